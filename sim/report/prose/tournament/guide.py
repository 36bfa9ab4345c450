"""How to read a tournament, and what may mislead in it."""

from collections.abc import Callable, Iterator

from sim.report.prose.ladder import ADJUSTED
from sim.report.prose.text import Statement, counted, listed, named, plain
from sim.report.prose.tournament.terms import measured, names
from sim.studies.ladder.scores import MANY_UNDECIDED, Rung
from sim.studies.tournament.judging import Tournament
from sim.studies.tournament.standings import Standings

MOST_MATCHES = 4  # that a warning names
_ONLY_THESE = (
    "A tournament knows only the strategies that are in it. A bot may dominate because the others "
    "play badly, and a ranking changes with the field."
)
_MIX = (
    "The best mix says how often to pick each bot, before a game, so that no single bot beats "
    "you. Two bots that these games cannot tell apart count as even in it. A range holds every "
    "share that the games allow, and all the ranges on this page hold together 95% of the time."
)
_CROWDED_MIX = (
    "With three or more sides, all the rivals at a table play alike. The best mix is then the mix "
    "of such tables at which a lone player has least to gain. Tables of three different bots are "
    "not played, so take it as a guide, and try one with `sweep --bots A,B,C`."
)


def played(found: Tournament) -> str:
    games = sum(rung.games for own in found.variants for rung in own.rungs)
    games += sum(each.record.games for own in found.variants for each in own.tables.values())
    variants, bots = len(found.variants), len(found.variants[0].bots)
    return f"{counted(variants, 'variant')}, {counted(bots, 'bot')}, {counted(games, 'game')}"


def meaning(own: Standings) -> str:
    """What a score is."""
    if own.tables:
        lowest = own.measure == "score" and any(t.record.lowest_wins for t in own.tables.values())
        return (
            "This game has only one side, so each bot plays all its seats. A lead is how much "
            f"better its {measured(own)} is than another's." + " A lower score is better." * lowest
        )
    teams = "A bot plays a whole team. " * any(rung.seating == "teams" for rung in own.rungs)
    if own.places == 2:
        score = "A score is a bot's share of the wins against one rival"
    else:
        score = (
            "With three or more sides, a bot plays alone among copies of one rival, and its score "
            "is its wins as a share of its own and one copy's"
        )
    return f"{teams}{score}: 50% is even. Sides rotate, and a game without a winner is shared."


def method(found: Tournament) -> list[str]:
    if found.variants[0].tables:
        return [_ONLY_THESE, ADJUSTED.format("0")]
    crowded = [
        "With three or more sides, one bot beats another only if it does better both alone among "
        "the other and in the crowd around it, and its mean score counts the two alike.",
        _CROWDED_MIX,
    ] * any(own.places > 2 for own in found.variants)
    return [_ONLY_THESE, ADJUSTED.format("50%"), _MIX, *crowded]


def _where(found: Tournament, some: list[Standings]) -> str:
    return f" with {names([own.name for own in some])}" * (len(some) < len(found.variants))


def _matches(found: Tournament, picked: Callable[[Standings], Iterator[str]]) -> str:
    several = len(found.variants) > 1
    each = (f"{m}{f' with {named(v.name)}' * several}" for v in found.variants for m in picked(v))
    return listed([*each], MOST_MATCHES)


def _repeated(own: Standings) -> Iterator[str]:
    if own.tables:
        return (named(bot) for bot, table in own.tables.items() if table.repeats)
    return (f"{named(p.bot)} against {named(p.rival)}" for p in own.distinct if p.repeats)


def _many(count: int, games: int, match: str) -> list[str]:
    return [f"{count / games:.0%} of {match}"] * (count >= MANY_UNDECIDED * games)


def _pairing(rung: Rung) -> str:
    return f"{named(rung.stronger)} against {named(rung.weaker)}"


def _unfinished(own: Standings) -> Iterator[str]:
    for bot, table in own.tables.items():
        yield from _many(table.record.unfinished, table.record.games, f"those of {named(bot)}")
    for rung in own.rungs:
        yield from _many(rung.unfinished, rung.games, _pairing(rung))


def _drawn(own: Standings) -> Iterator[str]:
    for rung in own.rungs:
        yield from _many(rung.draws, rung.games, _pairing(rung))


def _about_teams(found: Tournament) -> Iterator[Statement]:
    if dealt := [own for own in found.variants if own.dealt]:
        unlike = [own.name for own in found.variants if own.dealt != found.variants[0].dealt]
        yield Statement(
            f"The teams differ from game to game{_where(found, dealt)}.",
            "So a bot plays one seat, and has its rivals for partners. 50% is still even, but even "
            "a perfect bot may stay far below 100%."
            + f" The baseline is not compared with {names(unlike, 'or')}."
            * bool(unlike),
        )
    rungs = [rung for own in found.variants for rung in own.rungs if rung.seating == "teams"]
    if partnered := sum(rung.partnered for rung in rungs):
        yield Statement(
            f"In {counted(partnered, 'game')} the teams were not the usual ones.",
            "Two different bots were partners there, which pulls scores to 50%.",
        )


def warnings(found: Tournament) -> list[Statement]:
    told = []
    for note in dict.fromkeys(note for own in found.variants for note in own.played.cautions):
        where = _where(found, [own for own in found.variants if note in own.played.cautions])
        claim, stop, evidence = plain(note).partition(". ")
        told.append(Statement(f"W{where[2:]}: " * bool(where) + claim + stop.strip(), evidence))
    if repeated := _matches(found, _repeated):
        told.append(
            Statement(
                f"These matches may be one game for each seating, repeated: {repeated}.",
                "The length, the result and the counters never varied. If neither the game nor "
                "the bots use chance, such a score tells of one line of play, however many games "
                "stand behind it, and one other move might reverse it. Let a bot pick at random "
                "among moves that it likes equally.",
            )
        )
    effect = "They count as not won" if found.variants[0].tables else "That pulls scores to 50%"
    for what, picked in (("unfinished", _unfinished), ("drawn", _drawn)):
        if many := _matches(found, picked):
            told.append(Statement(f"Many games were {what}: {many}.", f"{effect}."))
    return [*told, *_about_teams(found)]
