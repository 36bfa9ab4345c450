"""What the experiments have shown."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

import numpy as np
from scipy.stats import theilslopes

from sim.engine.play.game import Game
from sim.stats.estimate import Estimate
from sim.studies.impact.bans import Ban
from sim.studies.impact.columns import Columns, chosen_column, is_price, lumped, never_offered
from sim.studies.impact.experiments import Experiment, Status
from sim.studies.impact.inquiry import Inquiry, Move, Verdict
from sim.studies.impact.records import Measure
from sim.sweep.manifest import Manifest

FEWEST_FOR_A_TREND = 5  # moves


@dataclass(frozen=True)
class Effect:
    """Of one experiment. With no games, it was sure to change nothing."""

    change: Estimate
    status: Status
    games: int
    reach: float = 1.0  # the share of seats that it can touch
    handed_over: int = 0  # choices that a search made for a bot that would not keep to the limit
    unadapted: Estimate | None = None
    stored_as: str | None = None  # the variant that `replay` knows its games by

    def to_json(self) -> dict[str, Any]:
        return asdict(self.change)


@dataclass(frozen=True)
class MoveImpact:
    name: str
    columns: Columns
    offered: Estimate
    taken: Estimate
    banned: Effect
    forced: Effect
    worth: Estimate
    verdict: Verdict
    stands_in_for: str | None  # a move that the bot prefers, though this one does as well
    lost_ending: str | None  # the usual way to win, if it vanishes when nobody has this move
    only_delayed: bool  # whether a banned seat has to make it in the end
    # Those that are clearly worth less though they cost more, or more though they cost no more.
    beats_dearer: list[str] = field(default_factory=list)
    beaten_by_cheaper: list[str] = field(default_factory=list)
    price: Literal["cheap", "dear"] | None = None  # if it stands out for its price

    def to_json(self) -> dict[str, Any]:
        effects = {"banned": self.banned, "forced": self.forced}
        return asdict(self) | {
            **{name: each.to_json() for name, each in effects.items()},
            "games": {name: each.games for name, each in effects.items()},
            "choosing": self.forced.reach,
            "banned_unadapted": self.banned.unadapted and asdict(self.banned.unadapted),
        }


@dataclass(frozen=True)
class VariantImpact:
    name: str
    rules: dict[str, Any]
    measure: Measure
    par: float
    much: float
    games: int  # in all its experiments
    moves: list[MoveImpact]  # the most worth first
    slips: dict[str, Effect]
    joint_bans: dict[tuple[str, ...], Effect]
    worst_traps: list[str]  # the one that is worth least, and those that are not clearly better
    untested: list[str]
    never_offered: list[str]  # rows of a sheet
    lumped: dict[str, list[str]]  # moves that stand for several cards, with those
    anything_is_won: bool
    adapts: bool  # whether the bot plans for a ban
    never_varies: bool  # whether its free games are all one game
    notes: list[str]

    def trend(self, column: str) -> tuple[float, float] | None:
        """The slope and the intercept of worth against a column, which outliers do not move."""
        points = [(m.columns[column], m.worth.value) for m in self.moves if column in m.columns]
        if len(points) < FEWEST_FOR_A_TREND or len({x for x, _ in points}) < 2:
            return None
        xs, ys = np.array(points).T
        with np.errstate(invalid="ignore"):  # in the slope's interval, if many points are equal
            slope, intercept, *_ = theilslopes(ys, xs, method="joint")
        return float(slope), float(intercept)

    def to_json(self) -> dict[str, Any]:
        kept = (
            "name",
            "rules",
            "measure",
            "par",
            "much",
            "games",
            "untested",
            "never_offered",
            "notes",
        )
        return {name: getattr(self, name) for name in kept} | {
            "moves": [move.to_json() for move in self.moves],
            "slips": {third: each.to_json() for third, each in self.slips.items()},
            "joint_bans": [
                {"moves": list(moves), "banned": each.to_json()}
                for moves, each in self.joint_bans.items()
            ],
        }


@dataclass(frozen=True)
class Shift:
    """How a move's worth differs from what it is under the baseline's rules."""

    variant: str
    baseline: str
    move: str
    difference: Estimate
    significant: bool


@dataclass(frozen=True)
class Impact:
    variants: list[VariantImpact]
    shifts: list[Shift]
    column: str | None  # that worth is set against

    def to_json(self, manifest: Manifest) -> dict[str, Any]:
        return {
            "game": manifest.game.name,
            "seed": manifest.seed,
            "command": manifest.command,
            "bot": manifest.variants[0].bots[0],
            "against": self.column,
            "variants": [each.to_json() for each in self.variants],
            "comparisons": [asdict(each) for each in self.shifts],
        }


def _effect(of: Experiment | Ban) -> Effect:
    each, unadapted = (of.experiment, of.unadapted) if isinstance(of, Ban) else (of, None)
    stored_as = each.treated.name if each.treated else None
    return Effect(
        each.estimate, each.status, each.games, each.reach, each.handed_over, unadapted, stored_as
    )


def _excludes_0(estimate: Estimate) -> bool:
    return estimate.bounds is not None and not estimate.bounds[0] <= 0 <= estimate.bounds[1]


def _for_its_price(inquiry: Inquiry, move: Move, column: str) -> dict[str, Any]:
    """A move stands out if it is on the wrong side of most, and two or more, of its rivals."""
    if (own := move.columns.get(column)) is None:
        return {}
    others = [m for m in inquiry.moves.values() if column in m.columns and m is not move]
    dearer = [other for other in others if other.columns[column] > own]
    cheaper = [other for other in others if other.columns[column] <= own]
    beats = [other.name for other in dearer if inquiry.is_above(move, other)]
    beaten = [other.name for other in cheaper if inquiry.is_above(other, move)]
    price = None
    if move.verdict == "must_take" and not inquiry.lost_ending(move):
        price = "cheap" if 2 * len(beats) > max(len(dearer), 2) else None
    elif move.verdict == "trap":
        price = "dear" if 2 * len(beaten) > max(len(cheaper), 2) else None
    return {"beats_dearer": beats, "beaten_by_cheaper": beaten, "price": price}


def _variant(game: Game, name: str, inquiry: Inquiry, column: str | None) -> VariantImpact:
    table, yardstick = inquiry.table, inquiry.table.yardstick
    price = column if column and is_price(column) else ""
    free, rules = yardstick.free, game.rules(table.base.rules)
    moves = [
        MoveImpact(
            *(move.name, move.columns, move.offered, move.taken),
            *(_effect(move.ban), _effect(move.force), move.worth.estimate(table.levels.changes)),
            verdict=move.verdict,
            stands_in_for=move.stands_in_for,
            lost_ending=inquiry.lost_ending(move),
            only_delayed=move.ban.only_delays,
            **_for_its_price(inquiry, move, price),
        )
        for move in inquiry.moves.values()
    ]
    return VariantImpact(
        name=name,
        rules=table.base.rules,
        measure=yardstick.measure,
        par=yardstick.par,
        much=yardstick.much,
        games=len(free.games) + sum(each.games_played for each in inquiry.experiments),
        moves=sorted(moves, key=lambda move: (-move.worth.value, move.name)),
        slips={third: _effect(each) for third, each in inquiry.slips.items()},
        joint_bans={names: _effect(ban) for names, ban in inquiry.joint_bans.items()},
        worst_traps=[move.name for move in inquiry.worst_traps()],
        untested=[name for name in free.names if name not in inquiry.moves],
        never_offered=never_offered(rules, free.names),
        lumped={
            move: cards for move, cards in lumped(game, rules).items() if move in inquiry.moves
        },
        anything_is_won=inquiry.anything_is_won,
        adapts=table.adapts,
        never_varies=free.never_vary,
        notes=table.base.notes,
    )


def _shifts(inquiries: dict[str, Inquiry]) -> list[Shift]:
    (baseline, first), *others = inquiries.items()
    pairs = [
        (name, move, first.moves[move.name])
        for name, each in others
        if each.table.yardstick.measure == first.table.yardstick.measure
        for move in each.moves.values()
        if move.name in first.moves
    ]
    level = first.table.looks.level(len(pairs))
    found = (
        (name, now.name, (now.worth - then.worth).estimate(level)) for name, now, then in pairs
    )
    return [Shift(name, baseline, move, apart, _excludes_0(apart)) for name, move, apart in found]


def conclude(game: Game, inquiries: dict[str, Inquiry], against: str | None) -> Impact:
    columns = [move.columns for each in inquiries.values() for move in each.moves.values()]
    column = chosen_column(columns, against)
    variants = [_variant(game, name, each, column) for name, each in inquiries.items()]
    return Impact(variants, _shifts(inquiries), column)
