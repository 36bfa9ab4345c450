"""Made-up games with known answers, and the manifests and tables that hold them.

run = made_up_run({"base": race(2000), "loop": race(2000, feedback=0.05, seed=2)})
summary = summarise(run.manifest, run.scan)
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from sim.stats.variant_metrics import VariantMetrics
from sim.sweep.manifest import (
    BOTS_AXIS,
    LOGS_KEPT,
    NAMED_AXIS,
    STANDINGS_KEPT,
    CounterInfo,
    GameInfo,
    Manifest,
    Variant,
)
from sim.sweep.schema import DETAILS, LOWEST_WINS, SCORES, TEAMS, WINNERS, detailed_schema
from sim.sweep.tables import GAMES, GOES, SCHEMAS, TWIN_PHASES, TWINS

GAME = GameInfo(
    name="race",
    source="race",
    title="A made-up race",
    code="0",
    standing="points scored",
    endings={
        "ahead": "One seat has the most points.",
        "level": "The best seats are level.",
        "resigned": "A seat gives up, which none ever does.",
        "unfinished": "The game reached its limit.",
    },
    counters=[
        CounterInfo(name="margin", doc="Points between the best seat and the worst."),
        CounterInfo(name="points", doc="Points scored.", by_seat=True),
        CounterInfo(name="board", doc="The board that was dealt.", tag=True),
    ],
)


@dataclass
class MadeUpRun:
    manifest: Manifest
    tables: dict[str, pl.DataFrame]

    def scan(self, variant: Variant, table: str = GAMES) -> pl.LazyFrame:
        games = self.tables[variant.name]
        return {GAMES: lambda games: games, GOES: goes_of, TWINS: twins_of}[table](games).lazy()


def goes_of(games: pl.DataFrame) -> pl.DataFrame:
    """Each step is a go, and the seats take turns from seat 1 or from a column `first_mover`."""
    seats, standings = pl.col("bots").list.len(), pl.col("standings")
    entries = pl.int_ranges(standings.list.len())
    gone = pl.element().list.eval(pl.element().is_null() * 2 ** pl.int_range(pl.len())).list.sum()
    goes = games.with_columns(
        first_mover=pl.col("first_mover") if "first_mover" in games else 1,
        movers=entries % seats + 1,
        out=standings.list.eval(gone),
        choosers=None,
        teams=None,
        checkpoints=entries,
        changed_tags=entries * 0,
        standings=standings.list.eval(pl.element().explode().fill_null(float("nan"))),
        failure=None,
    )
    return goes.select(SCHEMAS[GOES].names()).cast(SCHEMAS[GOES])


def twins_of(games: pl.DataFrame) -> pl.DataFrame:
    """From a column `twin_winners`: for each phase a seat, or 0 for a draw."""
    if "twin_winners" not in games:
        return SCHEMAS[TWINS].to_frame()
    twins = games.drop_nulls("twin_winners").with_columns(percent=list(TWIN_PHASES))
    twins = twins.explode("twin_winners", "percent").with_columns(
        winner=pl.col("twin_winners").replace(0, None),
        ending=pl.when(pl.col("twin_winners") > 0).then(pl.lit("ahead")).otherwise(pl.lit("level")),
        failure=None,
    )
    return twins.select(SCHEMAS[TWINS].names()).cast(SCHEMAS[TWINS])


def move(seat: int, turn: int, options: int = 1, **handling: Any) -> dict[str, Any]:
    """An entry of a table log."""
    nothing = {"moved": 0, "rolled": 0, "counted": [], "shaken": [], "out": 0}
    return {"seat": seat, "turn": turn, "options": options} | nothing | handling


def table(seats: int = 2, **columns: Any) -> pl.DataFrame:
    """Games with the given columns. The others are null, or the plainest value that fits."""
    schema = detailed_schema(GAME)
    given = pl.DataFrame({name: pl.Series(values) for name, values in columns.items()})
    won = pl.col("winner").is_not_null() if "winner" in columns else pl.lit(False)
    defaults = {
        "game": pl.int_range(pl.len()),
        "turns": pl.lit(10),
        "ending": pl.when(won).then(pl.lit("ahead")).otherwise(pl.lit("level")),
        "bots": pl.lit(["scripted"] * seats),
    }
    missing = {name: defaults.get(name, pl.lit(None)) for name in schema if name not in columns}
    return given.with_columns(**missing).select(schema.names()).cast(dict(schema))


def results(
    winners: Sequence[Sequence[int]],
    seats: int = 4,
    teams: Sequence[Sequence[str] | None] | None = None,
    scores: Sequence[Sequence[float] | None] | None = None,
    lowest_wins: bool = False,
    first_mover: Sequence[int | None] | None = None,
    **columns: Any,
) -> pl.DataFrame:
    """Games with teams, shared wins or scores. Each list has an item a game; seats count from 1.

    `winners` must name all the seats of a winning team.
    """
    won = [[int(seat) for seat in each] for each in winners]
    given = {
        "winner": pl.Series([each[0] if len(each) == 1 else None for each in won], dtype=pl.Int64),
        "ending": ["ahead" if each else "level" for each in won],
        WINNERS: pl.Series(won, dtype=DETAILS[WINNERS]),
    }
    if teams is not None:
        given[TEAMS] = pl.Series([each and list(each) for each in teams], dtype=DETAILS[TEAMS])
    if scores is not None:
        rows = [None if each is None else [float(score) for score in each] for each in scores]
        given[SCORES] = pl.Series(rows, dtype=DETAILS[SCORES])
        given[LOWEST_WINS] = [None if each is None else lowest_wins for each in rows]
    games = table(seats, **given | columns)
    if first_mover is None:
        return games
    return games.with_columns(first_mover=pl.Series(first_mover, dtype=pl.Int8))


def race(
    games: int,
    seats: int = 2,
    steps: int | tuple[int, int] = (15, 30),
    feedback: float = 0.0,
    edge: float = 0.0,
    limit: int | None = None,
    logs: bool = True,
    seed: int = 1,
    twins: int = 0,
) -> pl.DataFrame:
    """In each step one seat scores a point, with chance 1 / seats + feedback × its lead.

    So `snowball` is `feedback`, while no chance is pushed below 0. `edge` is added to seat 1's
    chance. The most points win. A game of more steps than `limit` stops there, unfinished.
    """
    rng = np.random.default_rng(seed)
    fewest, most = (steps, steps) if isinstance(steps, int) else steps
    wanted = rng.integers(fewest, most + 1, games)
    turns = np.minimum(wanted, limit or most)
    points = np.zeros((games, most + 1, seats))
    bias = np.array([edge] + [-edge / (seats - 1)] * (seats - 1))

    def play_on(now, step):
        chances = np.maximum(1 / seats + bias + feedback * (now - step / seats), 0).cumsum(axis=1)
        scorer = (rng.random((len(now), 1)) * chances[:, -1:] > chances).sum(axis=1)
        return now + np.eye(seats)[scorer]

    def twin_winners(percent):
        forks = turns[:twins] * percent // 100
        now = points[np.arange(twins), forks]
        for step in range(most):
            now = np.where(
                ((forks <= step) & (step < turns[:twins]))[:, None], play_on(now, step), now
            )
        return (now.argmax(axis=1) + 1) * ((now == now.max(axis=1, keepdims=True)).sum(axis=1) == 1)

    for step in range(most):
        points[:, step + 1] = play_on(points[:, step], step)
    final = points[np.arange(games), turns]
    alone = (final == final.max(axis=1, keepdims=True)).sum(axis=1) == 1
    ending = np.where(turns < wanted, "unfinished", np.where(alone, "ahead", "level"))
    games_table = table(
        seats,
        turns=turns,
        winner=pl.Series(np.where(ending == "ahead", final.argmax(axis=1) + 1.0, np.nan)).fill_nan(
            None
        ),
        ending=ending,
        margin=np.ptp(final, axis=1),
        points=final,
        board=rng.integers(0, 1000, games),
        standings=pl.Series(points.ravel()).reshape(points.shape),
    )
    kept = pl.when(pl.col("game") < STANDINGS_KEPT).then(
        pl.col("standings").list.head(pl.col("turns") + 1)
    )
    games_table = games_table.with_columns(standings=kept)
    if twins:
        winners = pl.Series(np.column_stack([twin_winners(p) for p in TWIN_PHASES]).tolist())
        padded = winners.extend_constant(None, games - twins)
        games_table = games_table.with_columns(twin_winners=padded)
    return with_logs(games_table, seats) if logs else games_table


def with_logs(games: pl.DataFrame, seats: int) -> pl.DataFrame:
    """Adds table logs in which the seats take turns to choose from 8 moves and move a piece."""
    dtype = games.schema["table_log"]
    longest = max(games["turns"], default=0)
    moves = [move(turn % seats + 1, turn, 8, moved=1, rolled=1) for turn in range(longest)]
    logs = pl.Series([moves], dtype=dtype).gather([0] * min(len(games), LOGS_KEPT))
    logs = logs.list.head(pl.lit(games["turns"].head(LOGS_KEPT)))
    return games.with_columns(table_log=logs.extend_constant(None, len(games) - len(logs)))


def made_up_run(tables: Mapping[str, pl.DataFrame], **manifest: Any) -> MadeUpRun:
    """Named variants, of which the first is the baseline. Keywords go to the manifest."""
    first = next(iter(tables))
    variants = [
        _variant(name, games, {NAMED_AXIS: name}, None if name == first else first)
        for name, games in tables.items()
    ]
    axes = {NAMED_AXIS: list(tables)} if len(tables) > 1 else {}
    return _run(variants, list(tables.values()), {"axes": axes} | manifest)


def made_up_grid(
    axes: Mapping[str, Sequence[str]], play: Callable[..., pl.DataFrame], **manifest: Any
) -> MadeUpRun:
    """Every combination of the axes. `play(index, **levels)` makes a variant's games."""
    variants, tables = [], []
    for index, values in enumerate(product(*axes.values())):
        levels = dict(zip(axes, values, strict=True))
        base = {axis: levels[axis] if axis == BOTS_AXIS else axes[axis][0] for axis in axes}
        tables.append(play(index, **levels))
        baseline = None if base == levels else _name(base)
        variants.append(_variant(_name(levels), tables[-1], levels, baseline))
    return _run(variants, tables, {"axes": {a: list(v) for a, v in axes.items()}} | manifest)


def _name(levels: Mapping[str, str]) -> str:
    return " ".join(f"{axis}={level}" for axis, level in levels.items())


def _variant(
    name: str, games: pl.DataFrame, levels: dict[str, str], baseline: str | None
) -> Variant:
    bots = games["bots"][0].to_list() if len(games) else ["scripted"] * 2
    return Variant(
        name=name,
        key=name.encode().hex(),
        rules={
            axis: level for axis, level in levels.items() if axis not in (NAMED_AXIS, BOTS_AXIS)
        },
        bots=bots,
        rotate=len(set(bots)) > 1,
        levels=levels,
        baseline=baseline,
        reorder=len(set(bots)) > 2,
        games=len(games) or 100,
        twins=games["twin_winners"].count() if "twin_winners" in games else 0,
    )


def _run(variants: list[Variant], tables: list[pl.DataFrame], given: dict[str, Any]) -> MadeUpRun:
    usual = {"rulesweep": "0", "game": GAME, "title": "Made up", "seed": 1, "command": "rulesweep"}
    named = {
        variant.name: games.with_columns(variant=pl.lit(variant.name))
        for variant, games in zip(variants, tables, strict=True)
    }
    return MadeUpRun(Manifest(variants=variants, **(usual | given)), named)


def measured(games: pl.DataFrame, **manifest: Any) -> VariantMetrics:
    """One variant with these games."""
    run = made_up_run({"only": games}, **manifest)
    return VariantMetrics(run.manifest, run.scan, run.manifest.variants[0])
