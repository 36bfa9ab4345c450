"""Playing the experiments, round by round, until no verdict is open or the games are spent."""

import logging
from collections import Counter
from itertools import count
from math import comb

from sim.engine.contract.move_groups import groupings
from sim.engine.play.restraints import Restraint
from sim.inputs.errors import InputError, fold, pick
from sim.inputs.forms import about
from sim.stats.estimate import ALPHA
from sim.studies.impact.bans import MOST_SWAPS
from sim.studies.impact.columns import columns_by_move
from sim.studies.impact.experiments import THIRDS, Levels, Looks, Table
from sim.studies.impact.inquiry import Inquiry, most_joint_bans
from sim.studies.impact.plan import MOST_MOVES, Plan
from sim.studies.impact.records import Records, Yardstick
from sim.sweep.manifest import Variant
from sim.sweep.restrained import restrained
from sim.sweep.session import Session

PILOT = 120  # free games that tell how long a game is, whatever number is asked for
LONGER, LEAST_MOVES = 5, 200  # a game is given up at this many times the longest of the pilot
_log = logging.getLogger("rulesweep")


def _free_games(session: Session, plan: Plan) -> dict[str, Records]:
    free = {}
    for name, base in plan.bases.items():
        games = max(Looks.up_to(size, base.seats).sizes[-1] for size in (plan.games, PILOT))
        free[name] = restrained(base, Restraint(), "free").model_copy(update={"games": games})
    session.play(list(free.values()))
    return {name: Records(session.run, variant) for name, variant in free.items()}


def _asked_for(typed: list[str], free: list[Records]) -> set[str]:
    """A name may itself have a comma in it."""
    known = sorted({name for each in free for name in each.names})
    whole = set(map(fold, known))
    parts = (
        part for text in typed for part in ([text] if fold(text) in whole else text.split(","))
    )
    with about("--moves"):
        return {pick(part.strip(), known, "a move that these bots were offered") for part in parts}


def _to_test(free: Records, asked: set[str]) -> list[str]:
    """If there are too many, those that are taken most, and then those that are offered most."""
    names = [name for name in free.names if name in asked or not asked]
    names.sort(key=lambda name: [-free.counts(name, each).sum() for each in ("takes", "offers")])
    return sorted(names[:MOST_MOVES])


def _as_settled(base: Variant, free: Variant) -> Variant:
    settled = ("stand_ins", "trainings", "lessons", "hidden_choices")
    return base.model_copy(update={name: getattr(free, name) for name in settled})


def _begin(session: Session, plan: Plan) -> dict[str, Inquiry]:
    game, free = plan.game, _free_games(session, plan)
    asked = _asked_for(plan.moves, list(free.values()))
    columns = {
        name: columns_by_move(game, game.rules(each.variant.rules), _to_test(each, asked))
        for name, each in free.items()
    }
    if not any(columns.values()):
        raise InputError(f"the move_group of {game.name} gives no move a name")
    family = Counter[str]()
    for name, moves in columns.items():
        ways = 2 if free[name].variant.trainings > 1 else 1 + MOST_SWAPS  # to try one ban
        bans = ways * (len(moves) + most_joint_bans(moves))
        family.update(tests=bans + len(moves) + len(THIRDS), shares=2 * len(moves))
        family.update(pairs=comb(len(moves), 2))
    inquiries, several = {}, not game.has_kernels or bool(groupings(game.module))
    for name, each in free.items():
        base = _as_settled(plan.bases[name], each.variant)
        looks = Looks.up_to(plan.games, base.seats)
        most_moves = max(LONGER * max(each.choices["moves"][:PILOT]), LEAST_MOVES)
        once = 1 - ALPHA / family["shares"]  # the free games are looked at only once
        levels = Levels(looks.level(family["tests"]), looks.level(family["pairs"]), once)
        table = Table(base, looks, Yardstick(each), levels, most_moves, several)
        inquiries[name] = Inquiry(table, columns[name])
    return inquiries


def inquire(session: Session, plan: Plan) -> dict[str, Inquiry]:
    inquiries = _begin(session, plan)
    for number in count(1):
        every = [each for inquiry in inquiries.values() for each in inquiry.experiments]
        if not (due := [each for each in every if each.is_due]):
            break
        _log.info("Round %d: %d of %d experiments are open.", number, len(due), len(every))
        session.play([variant for each in due for variant in each.to_play])
        for each in due:
            each.measure(session.run)
        for inquiry in inquiries.values():
            inquiry.review()
    return inquiries
