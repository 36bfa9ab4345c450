"""From what was typed to the matches of a tournament."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import Any

from sim.engine.play.game import SMALL_SEARCH, Game
from sim.inputs.errors import InputError
from sim.inputs.forms import about
from sim.inputs.priority_lists import each_list
from sim.loading import load_game
from sim.studies.ladder.matches import Matches, plan_matches
from sim.studies.ladder.plan import MOST_BOTS, check_alike, read_bots
from sim.studies.tournament.schedule import KIND, Meeting, Round, Schedule
from sim.sweep.command import command_for, with_lists
from sim.sweep.folder import slug
from sim.sweep.manifest import Manifest, Variant
from sim.sweep.plan import MAX_VARIANTS, drop_default_note, new_manifest, plan
from sim.sweep.request import plain_values
from sim.sweep.spec import Sweep, read_lineups

DEFAULT_GAMES = 400  # for each match
_log = logging.getLogger("rulesweep")


@dataclass(frozen=True)
class Plan:
    game: Game
    manifest: Manifest  # its variants are the matches, and it has the schedule
    name: str  # of its default folder


def _can_play(game: Game, bot: str, variants: list[Variant]) -> bool:
    """A bot with a book may refuse some rules."""
    try:
        for variant in variants:
            game.book(bot, game.rules(variant.rules))
    except InputError as error:
        _log.warning("%s is left out: %s", bot, error)
        return False
    return True


def _default_bots(game: Game, variants: list[Variant]) -> list[str]:
    """The game's own. If they are too few, those that every game has join them."""
    bots = [bot for bot in game.bots if _can_play(game, bot, variants)]
    if len(bots) > MOST_BOTS:
        raise InputError(f"{game.name} has over {MOST_BOTS} bots; choose some with --bots")
    if len(bots) > 1:
        return bots
    shared = ["random"]
    with suppress(InputError):
        shared.append(game.bot_name(SMALL_SEARCH))
    if len(bots := list(dict.fromkeys(bots + shared))) < 2:
        raise InputError(f"{game.name} has no bot to set against random; name two with --bots")
    _log.warning(
        "%s has too few bots of its own, so the tournament is between %s. To compare strategies, "
        "give each as a list of moves: --bots priority:A+B,priority:B+C",
        *(game.name, ", ".join(bots)),
    )
    return bots


def _pairings(bots: list[str], places: int) -> list[tuple[str, str]]:
    """With two places a match is its own mirror. It is the same however the bots were listed."""
    if places == 1:
        return [(bot, bot) for bot in bots]
    return list(combinations(sorted(bots), 2) if places == 2 else permutations(bots, 2))


def _round(first: Matches, lineups: dict[tuple[str, str], list[Variant]]) -> Round:
    variant, matches = first.variant, [match for each in lineups.values() for match in each]
    drop_default_note(matches, [["random"]])
    notes = dict.fromkeys(note for match in matches for note in match.notes)
    return Round(
        name=variant.name,
        rules=variant.rules,
        places=list(first.places),
        meetings=[
            Meeting(bot=bot, rival=rival, games={match.name: match.games for match in each})
            for (bot, rival), each in lineups.items()
        ],
        notes=variant.notes,
        cautions=[note for note in notes if note not in variant.notes],
    )


def plan_tournament(source: str, given: dict[str, Any], bots: str | Sequence[str] | None) -> Plan:
    """`given` has a sweep's `sweep`, `rules`, `games`, `trainings`, `seed` and `one_at_a_time`."""
    given = plain_values(given)
    sweep = Sweep.read({"game": source, "bots": "random"} | given)
    with about("--bots"):
        listed = [] if bots is None else read_lineups(bots)
        typed = [each for lineup in listed for name in lineup for each in each_list(name)]
    game = load_game(source, bots=typed)
    with about("--bots"):
        named = read_bots(game, typed, "in the tournament", order="") if typed else []
    planned, games = plan(game, sweep), sweep.games or DEFAULT_GAMES
    field = named or _default_bots(game, planned.variants)

    def meet(variant: Variant, bot: str, rival: str) -> Matches:
        return plan_matches(game, variant, [rival, bot], games, sweep.trainings)

    def check_size(count: int) -> None:
        if count > MAX_VARIANTS:
            raise InputError(
                f"this tournament has {count:,} matches or more, which is past the limit of "
                f"{MAX_VARIANTS:,}; use fewer bots or values, or --one-at-a-time"
            )

    sides = len(meet(planned.variants[0], *field[:2]).places)
    check_size(len(planned.variants) * len(_pairings(field, min(sides, 2))))
    firsts = [meet(variant, *field[:2]) for variant in planned.variants]
    check_alike(firsts, KIND)
    check_size(sum(len(_pairings(field, len(first.places))) for first in firsts))
    rounds: list[Round] = []
    matches: dict[str, Variant] = {}
    for first in firsts:
        pairings = _pairings(field, len(first.places))
        lineups = {pair: meet(first.variant, *pair).lineups[0] for pair in pairings}
        rounds.append(_round(first, lineups))
        matches |= {match.name: match for each in lineups.values() for match in each}
    stated = with_lists(game, given | {"games": games, "seed": sweep.seed})
    entered = ",".join(typed or field)
    command = command_for(source, stated, KIND, ["--bots", entered], {"bots": entered})
    asked = Schedule(bots=field, rounds=rounds).model_dump(mode="json")
    manifest = new_manifest(
        game, game.title, sweep.seed, command, kind=KIND, asked=asked, variants=[*matches.values()]
    )
    return Plan(game, manifest, slug(game.name, KIND, *planned.axes))
