"""A skill ladder in words."""

from sim.report.prose import numbers
from sim.report.prose.ladder_doubts import too_few
from sim.report.prose.text import counted, listed, named
from sim.stats.estimate import Estimate
from sim.stats.summary import Unit
from sim.studies.ladder.scores import Comparison, Ladder, Rung, VariantRungs

MEAN = "Mean of the rungs"
SUBTITLE = "Ever stronger bots, each against the one below it"
_UNDECIDED = {"unfinished": lambda rung: rung.unfinished, "drawn": lambda rung: rung.draws}
ADJUSTED = (
    "A finding is stated only if it survives Holm's adjustment over all the tests on this page. "
    "The intervals are not adjusted, so one may miss {} without making a finding."
)
METHOD = [
    "The more a stronger bot wins, the more the rules reward skill. These are bots, though: a "
    "scripted one may simply suit some rules better than others, so trust most the rungs where a "
    "search plays a smaller search.",
    ADJUSTED.format("50%"),
]


def pairing(rung: Rung | Comparison) -> str:
    return f"{rung.stronger} against {rung.weaker}"


def scores(variant: VariantRungs) -> dict[str, Estimate]:
    """Each rung's score, and their mean if there are several."""
    by_rung = {pairing(rung): rung.score for rung in variant.rungs}
    return by_rung | ({MEAN: variant.mean_score} if len(by_rung) > 1 else {})


def findings(ladder: Ladder) -> list[str]:
    """How each variant compares with the baseline, then whether skill counts in each."""
    compared = [
        _against_baseline(comparisons)
        for variant in ladder.variants[1:]
        if (comparisons := [c for c in ladder.comparisons if c.variant == variant.name])
    ]
    return compared + grouped({variant.name: _climb(variant) for variant in ladder.variants})


def grouped(by_variant: dict[str, str]) -> list[str]:
    """One sentence for all the variants of which the same is to be said."""
    climbs: dict[str, list[str]] = {}
    for name, words in by_variant.items():
        climbs.setdefault(words, []).append(named(name))
    if len(climbs) == 1:
        sentence = "In every variant, " * (len(by_variant) > 1) + next(iter(climbs))
        return [sentence[0].upper() + sentence[1:]]
    return [f"With {listed(names, 6)}, {words}" for words, names in climbs.items()]


def _climb(variant: VariantRungs) -> str:
    clear = [rung for rung in variant.rungs if rung.significant]
    up = [f"{r.stronger} beats {r.weaker}" for r in clear if r.score.value > 0.5]
    down = [f"{r.stronger} loses to {r.weaker}" for r in clear if r.score.value < 0.5]
    level = [f"{r.stronger} from {r.weaker}" for r in variant.rungs if not r.significant]
    if len(up) == len(variant.rungs) > 1:
        return "skill counts all the way up: each bot beats the one below it."
    words = [f"skill counts: {listed(up)}." if up else "no bot is shown to beat the one below it."]
    words += [f"The ladder is out of order where {listed(down)}."] if down else []
    words += [f"These games cannot tell {listed(level, last='or')}."] if level else []
    return " ".join(words)


def apart(difference: Estimate, unit: Unit = "share") -> str:
    """As in "4.1 points higher (1.2 to 7.0)"."""
    places = numbers.decimals(difference, unit)
    words = numbers.amount(difference.value, unit, places)
    words += " higher" if difference.value > 0 else " lower"
    ends = sorted(abs(bound) for bound in difference.bounds or ())
    between = " to ".join(numbers.amount(end, unit, places, noun=False) for end in ends)
    return f"{words} ({between})" if between else words


def _against_baseline(comparisons: list[Comparison]) -> str:
    mean, *rungs = comparisons
    variant, baseline = named(mean.variant), named(mean.baseline)
    score = "the stronger bot's mean score" if rungs else "the stronger bot's score"
    moved = [f"{pairing(c)} scores {apart(c.difference)}" for c in rungs if c.significant]
    if mean.significant:
        more = "more" if mean.difference.value > 0 else "less"
        sentence = f"{variant} rewards skill {more} than {baseline}: "
        sentence += f"{score} is {apart(mean.difference)}."
        return sentence + (f" By rung, {listed(moved)}." if moved else "")
    sentence = f"No overall difference in the reward for skill was found between {variant} and "
    farthest = mean.difference.farthest
    allowed = f"; {score} may differ by up to {numbers.at_most(min(farthest or 1, 1), 'share')}."
    return sentence + baseline + allowed + (f" But {listed(moved)}." if moved else "")


def _about_teams(ladder: Ladder) -> list[str]:
    def where(variants: list[VariantRungs]) -> str:
        some = len(variants) < len(ladder.variants)
        return f" with {listed([named(variant.name) for variant in variants], 4)}" * some

    found, baseline = [], ladder.variants[0]
    if dealt := [variant for variant in ladder.variants if variant.dealt]:
        found.append(
            f"The teams differ from game to game{where(dealt)}, so the stronger bot cannot be "
            "given a team. It plays one seat, and its partners are weaker bots who share its wins. "
            "50% is still no better, but even a perfect bot may stay far below 100%."
        )
    if unlike := [variant for variant in ladder.variants if variant.dealt != baseline.dealt]:
        names = listed([named(variant.name) for variant in unlike], 4, "or")
        found.append(f"For that reason {named(baseline.name)} is not compared with {names}.")
    rungs = [rung for v in ladder.variants for rung in v.rungs if rung.seating == "teams"]
    if partnered := sum(rung.partnered for rung in rungs):
        found.append(
            f"In {counted(partnered, 'game')} of {sum(rung.games for rung in rungs):,} the teams "
            "were not the usual ones, so the two bots were partners. That pulls scores to 50%."
        )
    return found


def warnings(ladder: Ladder) -> list[str]:
    """Too few games, and where partners or many games without a winner pull a score to 50%."""
    found = list(dict.fromkeys(note for v in ladder.variants for note in v.cautions))
    found += _about_teams(ladder) + too_few(ladder)
    for what, count in _UNDECIDED.items():
        many = [
            f"{count(rung) / rung.games:.0%} of {pairing(rung)}"
            + (f" with {named(variant.name)}" if len(ladder.variants) > 1 else "")
            for variant in ladder.variants
            for rung in variant.rungs
            if rung.are_many(count(rung))
        ]
        if many:
            found.append(f"Many games were {what}, which pulls scores to 50%: {listed(many, 4)}.")
    return found


def _has_shared_wins(ladder: Ladder) -> bool:
    return any(rung.shared_wins for variant in ladder.variants for rung in variant.rungs)


def meaning(ladder: Ladder) -> str:
    """What a score is."""
    rungs = [variant.rungs[0] for variant in ladder.variants]
    by_team = [rung.seating == "teams" for rung in rungs]
    words = "A score is the stronger bot's share of the wins, with its 95% interval"
    several = any(rung.seats > 2 for rung in rungs)
    if all(by_team):
        own = "A score is its wins out of its own and one other team's, with a 95% interval"
        words = "The stronger bot plays a whole team, and the weaker bot all other seats. " + (
            own if several else words
        )
    elif several:
        words = (
            "One stronger bot plays weaker ones in all other seats. A score is its wins as a "
            "share of its own and one weaker bot's, with a 95% interval"
        )
    turns = "The bots change sides evenly" if all(by_team) else "Seats rotate"
    words += f": 50% is no better. {turns}, and a draw or an unfinished game is shared equally."
    words += " A shared win counts at its share." * _has_shared_wins(ladder)
    some = any(by_team) and not all(by_team)
    return words + " Where there are fixed teams, a whole team takes the place of a seat." * some


def headings(ladder: Ladder) -> list[str]:
    shared = ["Shared"] * _has_shared_wins(ladder)
    return ["Rung", "Score", "Won", *shared, "Lost", "Drawn", "Unfinished"]


def rows(ladder: Ladder, variant: VariantRungs) -> list[list[str]]:
    """A variant's rows, under the `headings`."""
    shared = _has_shared_wins(ladder)
    counts = {
        pairing(r): (r.wins, *[r.shared_wins] * shared, r.losses, r.draws, r.unfinished)
        for r in variant.rungs
    }
    return [
        [label, numbers.with_interval(score, "share")]
        + ([f"{count:,}" for count in counts[label]] if label in counts else [""] * (4 + shared))
        for label, score in scores(variant).items()
    ]


def played(ladder: Ladder) -> str:
    games = sum(rung.games for variant in ladder.variants for rung in variant.rungs)
    rungs = counted(len(ladder.variants[0].rungs), "rung")
    return f"{counted(len(ladder.variants), 'variant')}, {rungs}, {counted(games, 'game')}"
