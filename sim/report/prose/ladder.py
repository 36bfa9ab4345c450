"""A skill ladder in words."""

from sim.report.prose import numbers
from sim.report.prose.text import counted, listed, named
from sim.stats.estimate import Estimate
from sim.studies.ladder.scores import Comparison, Ladder, Rung, VariantRungs

MEAN = "Mean of the rungs"
HEADINGS = ("Rung", "Score", "Won", "Lost", "Drawn", "Unfinished")
_UNDECIDED = {"unfinished": lambda rung: rung.unfinished, "drawn": lambda rung: rung.draws}
METHOD = [
    "The more a stronger bot wins, the more the rules reward skill. These are bots, though: a "
    "scripted one may simply suit some rules better than others, so trust most the rungs where a "
    "search plays a smaller search.",
    "A finding is stated only if it survives Holm's adjustment over all the tests on this page. "
    "The intervals are not adjusted, so one may miss 50% without making a finding.",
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
        _against_baseline([c for c in ladder.comparisons if c.variant == variant.name])
        for variant in ladder.variants[1:]
    ]
    climbs: dict[str, list[str]] = {}
    for variant in ladder.variants:
        climbs.setdefault(_climb(variant), []).append(named(variant.name))
    if len(climbs) == 1:
        opening = "In every variant, " if compared else ""
        sentence = opening + next(iter(climbs))
        return [*compared, sentence[0].upper() + sentence[1:]]
    return compared + [f"With {listed(names, 6)}, {words}" for words, names in climbs.items()]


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


def _points(difference: Estimate) -> str:
    """As in "4.1 points higher (1.2 to 7.0)"."""
    places = numbers.decimals(difference, "share")
    words = numbers.amount(difference.value, "share", places)
    words += " higher" if difference.value > 0 else " lower"
    ends = sorted(abs(bound) for bound in difference.bounds or ())
    between = " to ".join(numbers.amount(end, "share", places, noun=False) for end in ends)
    return f"{words} ({between})" if between else words


def _against_baseline(comparisons: list[Comparison]) -> str:
    mean, *rungs = comparisons
    variant, baseline = named(mean.variant), named(mean.baseline)
    score = "the stronger bot's mean score" if rungs else "the stronger bot's score"
    moved = [f"{pairing(c)} scores {_points(c.difference)}" for c in rungs if c.significant]
    if mean.significant:
        more = "more" if mean.difference.value > 0 else "less"
        sentence = f"{variant} rewards skill {more} than {baseline}: "
        sentence += f"{score} is {_points(mean.difference)}."
        return sentence + (f" By rung, {listed(moved)}." if moved else "")
    sentence = f"No overall difference in the reward for skill was found between {variant} and "
    farthest = mean.difference.farthest
    allowed = f"; {score} may differ by up to {numbers.at_most(farthest or 1, 'share')}."
    return sentence + baseline + allowed + (f" But {listed(moved)}." if moved else "")


def warnings(ladder: Ladder) -> list[str]:
    """Where many games had no winner, which pulls a score towards 50%."""
    found = []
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


def meaning(ladder: Ladder) -> str:
    """What a score is."""
    words = "A score is the stronger bot's share of the wins, with its 95% interval"
    if any(variant.rungs[0].seats > 2 for variant in ladder.variants):
        words = (
            "One stronger bot plays weaker ones in all other seats. A score is its wins as a "
            "share of its own and one weaker bot's, with a 95% interval"
        )
    return (
        f"{words}: 50% is no better. Seats rotate, and a draw or an unfinished game is shared "
        "equally."
    )


def rows(variant: VariantRungs) -> list[list[str]]:
    """A variant's rows, under HEADINGS."""
    counts = {pairing(r): (r.wins, r.losses, r.draws, r.unfinished) for r in variant.rungs}
    return [
        [label, numbers.with_interval(score, "share")]
        + ([f"{count:,}" for count in counts[label]] if label in counts else [""] * 4)
        for label, score in scores(variant).items()
    ]


def played(ladder: Ladder) -> str:
    games = sum(rung.games for variant in ladder.variants for rung in variant.rungs)
    rungs = counted(len(ladder.variants[0].rungs), "rung")
    return f"{counted(len(ladder.variants), 'variant')}, {rungs}, {counted(games, 'game')}"
