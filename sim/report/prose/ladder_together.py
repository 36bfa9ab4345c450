"""In words, the ladder of a game with one side. It has the same names as `ladder.py`."""

from sim.report.prose import numbers
from sim.report.prose.ladder import ADJUSTED, apart, grouped, pairing
from sim.report.prose.ladder_doubts import too_few
from sim.report.prose.text import counted, listed, named
from sim.stats.estimate import Estimate
from sim.stats.summary import Unit
from sim.studies.ladder.scores import Comparison
from sim.studies.ladder.together import OneSidedLadder, Step, VariantSteps

SUBTITLE = "Ever stronger bots, each at a table of its own"
METHOD = [
    "The better a stronger bot does than a weaker one, the more the rules reward skill. Rules "
    "that nearly every bot wins, or nearly none, leave skill little room to show. These are bots, "
    "though, and a scripted one may simply suit some rules better than others.",
    ADJUSTED.format("0"),
]


def unit(ladder: OneSidedLadder) -> Unit:
    return "share" if ladder.measure == "win_rate" else "number"


def measured(ladder: OneSidedLadder) -> str:
    return "win rate" if ladder.measure == "win_rate" else "mean score"


def values(ladder: OneSidedLadder, variant: VariantSteps) -> dict[str, Estimate]:
    """By bot, the lowest first."""
    return {each.bot: each.sample(ladder.measure).estimate() for each in variant.records}


def lowest_wins(ladder: OneSidedLadder) -> bool:
    return ladder.measure == "score" and any(v.records[0].lowest_wins for v in ladder.variants)


def findings(ladder: OneSidedLadder) -> list[str]:
    """How each variant compares with the baseline, then whether skill counts in each."""
    compared = [
        _against_baseline(
            ladder, variant, [c for c in ladder.comparisons if c.variant == variant.name]
        )
        for variant in ladder.variants[1:]
    ]
    found = compared + grouped({v.name: _climb(ladder, v) for v in ladder.variants})
    if len(ladder.variants) == 1:
        first, *_, last = values(ladder, ladder.variants[0]).items()
        ends = (f"{numbers.value(value, unit(ladder))} for {bot}" for bot, value in (first, last))
        found[0] += f" The {measured(ladder)} is {' and '.join(ends)}."
    return found


def _climb(ladder: OneSidedLadder, variant: VariantSteps) -> str:
    verb = "wins" if ladder.measure == "win_rate" else "scores"
    better, worse = ("more often", "less often") if verb == "wins" else ("better", "worse")

    def told(steps: list[Step], sign: int, how: str) -> list[str]:
        clear = (s for s in steps if s.significant and s.gain.value * sign > 0)
        return [f"{s.upper.bot} {verb} {how} than {s.lower.bot}" for s in clear]

    up, down = told(variant.steps, 1, better), told(variant.steps, -1, worse)
    if len(up) == len(variant.steps) > 1:
        return f"skill counts all the way up: each bot {verb} {better} than the one below it."
    up, down = up or told([variant.climb], 1, better), down or told([variant.climb], -1, worse)
    level = [f"{s.upper.bot} from {s.lower.bot}" for s in variant.steps if not s.significant]
    none = "no bot is shown to do better than the one below it."
    words = [f"skill counts: {listed(up)}." if up else none]
    words += [f"The ladder is out of order where {listed(down)}."] if down else []
    words += [f"These games cannot tell {listed(level, last='or')}."] if level else []
    return " ".join(words)


def _against_baseline(
    ladder: OneSidedLadder, own: VariantSteps, comparisons: list[Comparison]
) -> str:
    whole, *steps = comparisons
    variant, baseline, shown = named(whole.variant), named(whole.baseline), unit(ladder)
    gain = f"the gain in {measured(ladder)} from {own.climb.lower.bot} to {own.climb.upper.bot}"
    moved = [
        f"the gain of {pairing(c)} is {apart(c.difference, shown)}" for c in steps if c.significant
    ]
    if whole.significant:
        more = "more" if whole.difference.value > 0 else "less"
        sentence = f"{variant} rewards skill {more} than {baseline}: "
        sentence += f"{gain} is {apart(whole.difference, shown)}."
        return sentence + (f" By rung, {listed(moved)}." if moved else "")
    sentence = f"No overall difference in the reward for skill was found between {variant} and "
    farthest = whole.difference.farthest
    allowed = f"; {gain} may differ by up to {numbers.at_most(farthest, shown)}" if farthest else ""
    return f"{sentence}{baseline}{allowed}." + (f" But {listed(moved)}." if moved else "")


def warnings(ladder: OneSidedLadder) -> list[str]:
    many = [
        f"{record.unfinished / record.games:.0%} for {record.bot}"
        + (f" with {named(variant.name)}" if len(ladder.variants) > 1 else "")
        for variant in ladder.variants
        for record in variant.records
        if record.many_unfinished
    ]
    how = "count as not won" if ladder.measure == "win_rate" else "may have no score"
    cautions = list(dict.fromkeys(note for v in ladder.variants for note in v.cautions))
    cautions += too_few(ladder, unit(ladder))
    return cautions + [f"Many games were unfinished, and {how}: {listed(many, 4)}."] * bool(many)


def meaning(ladder: OneSidedLadder) -> str:
    lower = " A lower score is better." * lowest_wins(ladder)
    won = any(record.wins for variant in ladder.variants for record in variant.records)
    none = " No game was won." * (not won)
    return (
        f"This game has only one side, so each bot plays all its seats.{none}{lower} A gain is how "
        f"much better a bot's {measured(ladder)} is than that of the bot below. Intervals are 95%."
    )


def _has_scores_too(ladder: OneSidedLadder) -> bool:
    scored = any(record.score for variant in ladder.variants for record in variant.records)
    return scored and ladder.measure == "win_rate"


def headings(ladder: OneSidedLadder) -> list[str]:
    if ladder.measure == "score":
        return ["Bot", "Mean score", "Gain", "Games", "Unfinished"]
    score = ["Mean score"] * _has_scores_too(ladder)
    return ["Bot", "Win rate", "Gain (points)", *score, "Won", "Lost", "Unfinished"]


def _gain(gain: Estimate, shown: Unit) -> str:
    return numbers.with_interval(gain, "points" if shown == "share" else shown)


def rows(ladder: OneSidedLadder, variant: VariantSteps) -> list[list[str]]:
    """A variant's rows, under the `headings`."""
    gains = [numbers.MISSING, *(_gain(step.gain, unit(ladder)) for step in variant.steps)]
    made = []
    for record, gain in zip(variant.records, gains, strict=True):
        value = numbers.with_interval(record.sample(ladder.measure).estimate(), unit(ladder))
        score = [numbers.with_interval(record.score.estimate() if record.score else None)]
        counts = [record.games] if ladder.measure == "score" else [record.wins, record.losses]
        cells = [f"{count:,}" for count in (*counts, record.unfinished)]
        made.append([record.bot, value, gain, *score * _has_scores_too(ladder), *cells])
    return made


def played(ladder: OneSidedLadder) -> str:
    games = sum(record.games for variant in ladder.variants for record in variant.records)
    bots = counted(len(ladder.variants[0].records), "bot")
    return f"{counted(len(ladder.variants), 'variant')}, {bots}, {counted(games, 'game')}"
