"""From what was typed to the matches of a ladder, and from their games to its rungs."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.inputs.forms import about
from sim.loading import load_game
from sim.studies.ladder.matches import Matches, plan_matches
from sim.studies.ladder.scores import Ladder, judge
from sim.studies.ladder.together import OneSidedLadder, judge_steps
from sim.sweep.command import command_for
from sim.sweep.folder import slug
from sim.sweep.manifest import Manifest
from sim.sweep.plan import MAX_VARIANTS, new_manifest, plan
from sim.sweep.run import Run
from sim.sweep.spec import Sweep, read_lineups

DEFAULT_GAMES = 200  # for each rung
MOST_BOTS = 20
COMPILED_SEARCHES = ("mcts:100", "mcts:400", "mcts:1600")
PYTHON_SEARCHES = ("mcts:10", "mcts:40", "mcts:160")
_log = logging.getLogger("rulesweep")


def _default_bots(game: Game) -> list[str]:
    """The game's LADDER, or else as much of the usual one as can play this game."""
    if (declared := game.part("LADDER")) is not None:
        with about(f"the LADDER of {game.name}"):
            return read_bots(game, read_lineups([declared])[0])
    bots = ["random", *["scripted"] * ("scripted" in game.bots)]
    searches = PYTHON_SEARCHES if game.holds_gil(("random",)) else COMPILED_SEARCHES
    try:
        return bots + [game.bot_name(search) for search in searches]
    except InputError as error:
        if len(bots) < 2:
            raise InputError(
                f"{error}\nSo there is no bot to set against random; "
                "write one, and give --rungs random,FILE.py:NAME"
            ) from None
        _log.warning("The ladder has no search bots: %s", error)
        return bots


def read_bots(
    game: Game,
    typed: Sequence[str],
    where: str = "on the ladder",
    order: str = "the weakest first, ",
) -> list[str]:
    if not 2 <= len(typed) <= MOST_BOTS:
        raise InputError(f"give 2 to {MOST_BOTS} bots, {order}as in random,mcts:100")
    bots = [game.bot_name(name) for name in typed]
    if twice := next((bot for bot in bots if bots.count(bot) > 1), None):
        raise InputError(f"{twice} is {where} twice; list each bot once")
    return bots


@dataclass(frozen=True)
class Plan:
    game: Game
    manifest: Manifest  # its variants are the matches
    name: str  # of its default folder
    matches: list[Matches]  # for each variant of the rules

    def judged(self, run: Run) -> Ladder | OneSidedLadder:
        """What the matches show, once they are played."""
        if self.matches[0].one_sided:
            return judge_steps([each.records(run) for each in self.matches])
        return judge([each.rungs(run) for each in self.matches])


def check_alike(matches: list[Matches], study: str = "ladder") -> None:
    names = {each.one_sided: each.variant.name for each in reversed(matches)}
    if len(names) > 1:
        raise InputError(
            f"{names[False]} sets two or more players against each other, and {names[True]} "
            f"does not, so their {study}s cannot be compared; run a {study} for each"
        )


def plan_ladder(source: str, given: dict[str, Any], rungs: str | None) -> Plan:
    """`given` has a sweep's `sweep`, `games`, `trainings`, `seed` and `one_at_a_time`."""
    sweep = Sweep.read({"game": source, "bots": "random"} | given)
    with about("--rungs"):
        typed = [] if rungs is None else read_lineups(rungs)[0]
    game = load_game(source, bots=typed)
    with about("--rungs") if typed else nullcontext():
        bots = read_bots(game, typed) if typed else _default_bots(game)
    planned, games = plan(game, sweep), sweep.games or DEFAULT_GAMES
    if (count := len(planned.variants) * (len(bots) - 1)) > MAX_VARIANTS:
        raise InputError(
            f"these variants have {count:,} rungs in all, which is past the limit of "
            f"{MAX_VARIANTS:,}; use fewer values, or --one-at-a-time"
        )
    matches = [
        plan_matches(game, variant, bots, games, sweep.trainings) for variant in planned.variants
    ]
    check_alike(matches)
    stated = given | {"games": games, "seed": sweep.seed}
    command = command_for(source, stated, "ladder", ["--rungs", ",".join(typed or bots)])
    distinct = list({m.name: m for each in matches for m in each.to_play}.values())
    manifest = new_manifest(game, game.title, sweep.seed, command, kind="ladder", variants=distinct)
    return Plan(game, manifest, slug(game.name, "ladder", *planned.axes), matches)
