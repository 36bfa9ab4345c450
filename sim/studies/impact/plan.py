"""From what was typed to the sets of rules whose moves are tested."""

from dataclasses import dataclass, replace
from typing import Any

from sim.engine.contract.bots import AUTO
from sim.engine.contract.rules import GameRules
from sim.engine.play.game import Game
from sim.engine.play.move_names import MoveNames, random_offers
from sim.engine.play.trials import apart
from sim.inputs.errors import InputError
from sim.inputs.forms import about
from sim.loading import load_game
from sim.studies.auto.effort import Demand
from sim.studies.impact.columns import chosen_column, columns_by_move
from sim.sweep.command import command_for, with_lists
from sim.sweep.folder import slug
from sim.sweep.manifest import Manifest, Variant
from sim.sweep.plan import make_variant, new_manifest, plan, read_lineup
from sim.sweep.request import plain_values
from sim.sweep.spec import Sweep, read_lineups

DEFAULT_GAMES = 2_000  # that one experiment may get
MOST_GAMES = 1_000_000
MOST_MOVES = 100  # that are tested under one set of rules
MOST_VARIANTS = 20
USUAL_SHARE = 1 / 3  # of its games, that `auto` expects an experiment to use
SLIPS = 12  # a slip in each third has a control, and both first play the free game
ADAPTING = 1.5  # times the trainings' cost, with the adapted ones


@dataclass(frozen=True)
class Plan:
    game: Game
    manifest: Manifest  # it has no variants yet
    name: str  # of its default folder
    bases: dict[str, Variant]  # by the name of each variant of the rules; these are never played
    games: int
    moves: list[str]  # as typed; none means all
    against: str | None  # the column, as typed

    @property
    def demand(self) -> Demand:
        rules = self.game.rules(next(iter(self.bases.values())).rules)
        moves = len(self.moves) or min(len(_surveyed(self.game, rules)), MOST_MOVES)
        games = round(self.games * (1 + USUAL_SHARE * (2 * moves + SLIPS)))
        sized = (base.model_copy(update={"games": games}) for base in self.bases.values())
        demand = Demand.of(self.game, sized, quick=False)
        return replace(demand, trainings=round(ADAPTING * demand.trainings))


def _surveyed(game: Game, rules: GameRules) -> list[str]:
    """The names of the moves in a few random games."""
    names, found = MoveNames(game, rules), set[str]()
    with apart():
        for table, moves in random_offers(game, rules):
            found.update(*names.of(table.state, moves))
    return sorted(found)


def plan_impact(
    source: str, given: dict[str, Any], bots: Any, moves: list[str], against: str | None
) -> Plan:
    """`given` has a sweep's `sweep`, `rules`, `games`, `trainings`, `seed` and `one_at_a_time`."""
    with about("--bots"):
        typed = read_lineups(bots or AUTO)
    game = load_game(source, bots=[bot for lineup in typed for bot in lineup])
    if len(typed) > 1 or len(read_lineup(game, typed[0])) > 1:
        raise InputError("impact gives every seat the same bot; name one in --bots")
    given = plain_values(given)
    sweep = Sweep.read({"game": source, "bots": typed} | given)
    planned, games = plan(game, sweep), sweep.games or DEFAULT_GAMES
    if games > MOST_GAMES:
        raise InputError(f"--games {games:,} is past impact's limit of {MOST_GAMES:,}")
    if len(planned.variants) > MOST_VARIANTS:
        raise InputError(
            f"{len(planned.variants):,} variants are past impact's limit of {MOST_VARIANTS}; "
            "use fewer values, or find the right one with `rulesweep sweep`"
        )
    bases = {}
    for each in planned.variants:
        base = make_variant(
            game, game.rules(each.rules), each.bots, games, trainings=sweep.trainings
        )
        bases[each.name] = base.model_copy(update={"notes": each.notes})
    rules = [game.rules(base.rules) for base in bases.values()]
    if against is not None:
        with about("--against"):
            found = (columns_by_move(game, each, _surveyed(game, each)) for each in rules)
            chosen_column([columns for each in found for columns in each.values()], against)
    options = [word for move in moves for word in ("--moves", move)]
    options += [] if against is None else ["--against", against]
    own = {"bots": ",".join(typed[0]), "moves": moves, "against": against}
    stated = with_lists(game, given | {"bots": typed, "games": games, "seed": sweep.seed})
    command = command_for(source, stated, "impact", options, own)
    manifest = new_manifest(game, game.title, sweep.seed, command, kind="impact")
    manifest.game = planned.game
    name = slug(game.name, "impact", *planned.axes)
    return Plan(game, manifest, name, bases, games, moves, against)
