"""Sentences on how much the deal decides, and by when a game is mostly over."""

from math import ceil

from sim.report.prose.metric_words import STAGE_WORDS
from sim.report.prose.numbers import number, with_interval
from sim.report.prose.text import Statement, counted, listed, named
from sim.stats.changes import Side
from sim.stats.estimate import Estimate
from sim.stats.same_result import Question
from sim.stats.summary import Summary, VariantSummary
from sim.studies.decided import STAGES, Deal, Settling, at_most, says_nothing, settling
from sim.studies.diagnosis import ENOUGH
from sim.studies.trust_in_leads import question

THE_DEAL = (
    "The deal is all that is fixed, and that one seat can see, when play starts: its hand, the "
    "board, the factions or who begins."
)
TWINS = (
    "To see when a game is decided, it is taken up at some point, all that one seat cannot see is "
    "dealt again, and the same bots play on with fresh luck. That is the game’s twin. What is "
    "settled is how much more often twins end as their games did than unrelated games do: at 0% "
    "the position says nothing about the result, and at 100% the game is over. It is not the "
    "chance of winning, and it needs no standing. What a seat or a bot gains in every game alike "
    "does not count."
)
_NO_CHANCE_LEFT = (
    "Where no luck is left, bots that always choose alike make it 100%, even if other choices "
    "would change the result."
)
_RESULT: dict[Question, str] = {
    "seats": "",
    "team": (
        "The result here is which team wins. If the teams are dealt, what one of them gains in "
        "every game alike does not count, so this is not the luck of being dealt the stronger."
    ),
    "together": "The result here is whether the players win or lose.",
    "score": "No game is lost, so the result here is whether the score is in the better half.",
}
_DEAL: dict[Deal, str] = {
    "nearly all": "The deal all but decides the game.",
    "most": "The deal decides most of the result.",
    "matters": "The deal decides a good part of the result.",
    "some": "The deal decides a part of the result.",
    "perhaps": "The deal seems to decide a part of the result, but that is not yet sure.",
    "little": "The deal decides little or nothing.",
    "unclear": "The deal was not found to decide anything, but it may.",
}
_NAMES = {25: "a quarter", 50: "halfway", 75: "three quarters"}
_BY = {
    0: "before play starts",
    25: "by a quarter of the way",
    50: "by halfway",
    75: "by three quarters of the way",
}


def when_decided(summary: Summary, each: VariantSummary) -> list[Statement]:
    """The two answers with their numbers, or nothing if the twins cannot give them."""
    if (found := settling(summary, each)) is None:
        return []
    deal = _joined(_start(found), _RESULT[found.question], THE_DEAL, taken_as_known([each]))
    chance = "of winning" if found.one_side else "that the leader wins"
    timing = _stages(found) + f" That is not the chance {chance}." * (found.question != "score")
    return [Statement(_DEAL[found.deal], deal), Statement(_timing(found), timing)]


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def in_one_statement(summary: Summary, each: VariantSummary) -> list[Statement]:
    """As `when_decided`, for one variant among several."""
    if (found := settling(summary, each)) is None:
        return []
    evidence = _start(found), _stages(found), _RESULT[found.question], taken_as_known([each])
    return [Statement(_both(summary, each, found), _joined(*evidence))]


def in_brief(summary: Summary, variants: Side) -> list[Statement]:
    """The two answers for each variant, without numbers."""
    found = [(each, settling(summary, each)) for each in variants]
    return [Statement(_both(summary, each, stages)) for each, stages in found if stages]


def taken_as_known(variants: Side) -> str:
    """A sentence on the fields that twins could not deal again, or nothing."""
    fields = list(dict.fromkeys(name for each in variants for name in each.variant.exposed))
    if not fields:
        return ""
    counts, it = ("counts", "it") if len(fields) == 1 else ("count", "them")
    return (
        f"The game has no redraw, so {listed([named(name) for name in fields], 6)} {counts} as "
        f"known: if players cannot see {it}, they know less of the result than this."
    )


def why_not_measured(summary: Summary) -> list[str]:
    """A sentence for each reason that some variants have no answer."""
    reasons: dict[str, list[VariantSummary]] = {}
    for each in summary.variants:
        if each.games and not settling(summary, each):
            reasons.setdefault(_reason(summary, each), []).append(each)
    return [
        "When the game is decided is not measured"
        + f" with {listed([named(each.name) for each in side], 3)}"
        * (len(side) < len(summary.variants))
        + f", as {reason}"
        for reason, side in reasons.items()
    ]


def _reason(summary: Summary, each: VariantSummary) -> str:
    if len(summary.in_group("settled")) < len(STAGES):
        return "one of your measures has the name of a metric that it needs."
    if each.variant.twins == 0:
        return "no twins were played. To add them, run the sweep again with --twins 1000."
    if alike := _all_alike(each):
        return alike
    if each.lengths.keys() == {0}:
        return "the game never counts a turn."
    twins = min(each.used.get(f"settled.{stage}", 0) for stage in STAGES)
    if twins >= ENOUGH and says_nothing(each):
        return "nearly all games had the same result. Raise --games or --twins."
    if twins or each.variant.twinned < ENOUGH:
        return f"that takes twins of at least {counted(ENOUGH, 'game')}. Raise --games or --twins."
    return "a twin failed, the twins are still to be played, or the bots’ seats decide all."


def _all_alike(each: VariantSummary) -> str | None:
    """The reason, if it is that the games leave nothing to decide."""
    results, asked = each.outcomes.results, question(each)
    if asked == "score":
        same = len(each.outcomes.scores.every.counts) == 1
        return "every game had the same score." if same else None
    if len({(result.finished, result.winners) for result in results}) == 1:
        if asked == "together":
            return f"the players {'won' if each.outcomes.won else 'lost'} every game."
        return "every game had the same result."
    teams = {result.winning_teams for result in results}
    if asked == "team" and len(teams) == 1 and all(teams) and not each.used.get("settled.0"):
        return "the same team won every game."
    return None


def _race(found: Settling) -> str:
    """The race that a game is compared with."""
    if found.one_side:
        return "a steady race" + " that is won as often" * (found.question == "together")
    return f"a fair race for {'two' if found.seats == 2 else found.seats}"


def _both(summary: Summary, each: VariantSummary, found: Settling) -> str:
    name = f"{named(each.name)}: " * (len(summary.variants) > 1)
    return f"{name}{_DEAL[found.deal]}" + f" {_timing(found)}" * (found.mostly_over != 0)


def _share(settled: Estimate) -> str:
    """An estimate can be below 0 by chance, but no share of the result can."""
    if settled.low is None or (high := at_most(settled)) is None or settled.low > 0:
        return with_interval(settled, "share")
    return f"at most {min(max(ceil(100 * high), 1), 100)}%"


def _start(found: Settling) -> str:
    return f"At the start, {_share(found.stages[0])} of the result is settled."


def _at(found: Settling, stage: int) -> str:
    """Where a stage's twins really start. In a short game that is well before its name."""
    if not found.moved(stage):
        return STAGE_WORDS[str(stage)]
    if found.turns:
        return f"after turn {stage * found.turns // 100} of {found.turns}"
    return f"after about {number(found.reached[stage] / 100, 'share', 0)} of the turns"


def _by(found: Settling, stage: int) -> str:
    return _at(found, stage) if found.moved(stage) else _BY[stage]


def _stages(found: Settling) -> str:
    first_at = {
        found.reached[stage]: stage for stage in found.in_play[::-1]
    }  # two may share a turn
    stages = {_at(found, stage): stage for stage in sorted(first_at.values())}
    if not stages:
        return "Twins start after a whole turn, so they show nothing but the deal."
    own = [f"{_share(found.stages[at])} {words}" for words, at in stages.items()]
    fair = [number(found.fair(at), "share", 0) for at in stages.values()]
    there = f"at {'those points' if len(fair) > 1 else 'that point'} " * found.rounded
    return _joined(
        f"The settled share is {listed(own)}; {there}in {_race(found)} it is {listed(fair)}.",
        _NO_CHANCE_LEFT * any(at.value == 1 for at in found.stages.values()),
    )


def short_games(summary: Summary) -> str:
    """For beside a table that calls the stages by their names. Or an empty string."""
    short = [(v, found) for v in summary.variants if (found := settling(summary, v))]
    if not (short := [(each, found) for each, found in short if found.rounded]):
        return ""
    each, found = min(short, key=lambda pair: pair[1].reached[50])
    where = f" with {named(each.name)}" * (len(summary.variants) > 1)
    moved = [
        f"“{name}” is really {_at(found, stage) if stage in found.in_play else STAGE_WORDS['0']}"
        for stage, name in _NAMES.items()
        if found.moved(stage)
    ]
    fair = f" At that “halfway”, {_race(found)} has {number(found.fair(50), 'share', 0)}."
    told = f"Settled is measured after a whole turn, so{where} {listed(moved)}."
    unlike = " A difference that the games’ lengths alone could make is no finding."
    return told + fair * found.moved(50) + unlike * (len(summary.variants) > 1)


def _timing(found: Settling) -> str:
    if (stage := found.mostly_over) is not None:
        claim = f"The game is mostly decided {_by(found, stage)}"
    elif found.still_open != STAGES[-1] and found.ends_about_half:
        claim = f"About half of the result is settled {_by(found, STAGES[-1])}"
    elif (stage := found.still_open) is not None:
        claim = f"Most of the result is still open {_at(found, stage)}"
    elif not found.in_play:
        claim = "The game has too few turns to say by when it is mostly decided"
    else:
        claim = "The twins are too few to say by when the game is mostly decided"
    return f"{claim}.{_against_a_fair_race(found)}"


def _against_a_fair_race(found: Settling) -> str:
    if found.mostly_over == 0:
        return ""
    race = "a steady race" if found.one_side else "a fair race"
    if found.early and found.late:
        return f" At some stages far more is settled than in {race}, and at others far less."
    if found.early:
        stage = _at(found, found.early[0])
        return f" Far more is settled {stage} than in {race}."
    if STAGES[-1] in found.late and found.still_open == STAGES[-1]:
        return f" Far more hangs on the end than in {race}."
    if found.late:
        return f" Far less is settled {_at(found, found.late[-1])} than in {race}."
    return ""
