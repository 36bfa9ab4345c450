"""The Python API, for notebooks and scripts. docs/python.md describes it."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from sim.inputs.errors import InputError, pick
from sim.loading.guards.watchdog import watched
from sim.stats.dict_counters import count_keys, dict_counters, long_table
from sim.studies.impact.plan import plan_impact
from sim.studies.precision import catch_up
from sim.studies.tournament.plan import plan_tournament
from sim.sweep.played_run import PlayedRun, is_played
from sim.sweep.request import read_request
from sim.sweep.results import WINNING_SEATS
from sim.sweep.run import Run as StoredRun
from sim.sweep.schema import WINNERS
from sim.sweep.session import Options
from sim.sweep.sheets import warn_of_edits
from sim.sweep.spec import Sweep, read_lineups
from sim.workflows import balance, impact, played, tournament

_INTERVAL = dict.fromkeys(("value", "low", "high"), pl.Float64)


GivenPace = str | os.PathLike[str] | Mapping[str, Any] | None


def _pace(given: GivenPace) -> dict[str, Any]:
    if isinstance(given, str | os.PathLike):
        return played.typed_pace([os.fspath(given)])
    return dict(given or {})


class Run:
    """A played sweep, or the games of another command. Get one from `run_sweep` or `open_run`."""

    def __init__(self, stored: StoredRun) -> None:
        self._stored = stored
        stored.path = stored.path.absolute()  # a notebook may change its directory

    def __repr__(self) -> str:
        return f"<Run {self.path}: {len(self.variants)} variants>"

    @property
    def path(self) -> Path:
        """Its folder."""
        return self._stored.path

    @property
    def variants(self) -> list[str]:
        """Their names, the baseline first."""
        return [variant.name for variant in self._stored.manifest.variants]

    @cached_property
    @watched()
    def summary(self) -> dict[str, Any]:
        """The stored games, measured; or the stored result of impact or a tournament."""
        manifest = self._stored.manifest
        if manifest.kind not in ("impact", "tournament"):  # released ones are measured as a sweep
            return self._measured
        warn_of_edits(manifest.variants, manifest.game.source)
        try:
            return json.loads((self.path / "summary.json").read_bytes())
        except (OSError, ValueError):
            command = manifest.typed_command
            raise InputError(
                f"{self.path} has no results of its {manifest.kind}; run `{command}` again"
            ) from None

    @cached_property
    @watched()
    def _measured(self) -> dict[str, Any]:
        """The stored games, measured as a sweep's are."""
        return balance.summary_of(self._stored).to_json()

    def scan(self, variant: str | None = None) -> pl.LazyFrame:
        """Like `games`, but lazy: for a run that is too large for memory."""
        names = self.variants if variant is None else [pick(variant, self.variants, "a variant")]
        chosen = [v for v in self._stored.manifest.variants if v.name in names]
        named = (self._stored.scan(v).with_columns(variant=pl.lit(v.name)) for v in chosen)
        # A game that is stored as a simple one has its winner only in `winner`.
        return self._stored.as_shown(pl.concat(named).with_columns(WINNING_SEATS.alias(WINNERS)))

    def games(self, variant: str | None = None) -> pl.DataFrame:
        """One row a game, of all variants or of one."""
        return self.scan(variant).collect()

    def counter(self, name: str, variant: str | None = None) -> pl.DataFrame:
        """A dict counter, with a row for each game, seat and key. A missing key has a 0."""
        game = self._stored.manifest.game
        counters = {each.name: each for each in dict_counters(game)}
        name = pick(name, counters, f"a dict counter of {game.name}")
        keys = {*(counters[name].keys or ()), *count_keys(game, self.scan())[name]}
        return long_table(self.scan(variant), counters[name], keys)

    def metrics(self) -> pl.DataFrame:
        """One row for each variant and metric, with its 95% interval."""
        rows = [
            {"variant": variant["name"], "metric": name, **(estimate or {})}
            for variant in self._measured["variants"]
            for name, estimate in variant["metrics"].items()
        ]
        return pl.DataFrame(rows, schema={"variant": pl.String, "metric": pl.String, **_INTERVAL})

    def comparisons(self) -> pl.DataFrame:
        """One row for each variant and metric: its difference from the baseline."""
        rows = [row | row["difference"] for row in self._measured["comparisons"]]
        names = dict.fromkeys(("variant", "baseline", "metric"), pl.String)
        verdict = {"p_adjusted": pl.Float64, "significant": pl.Boolean}
        return pl.DataFrame(rows, schema={**names, **_INTERVAL, **verdict})

    @watched()
    def report(
        self,
        *,
        pace: GivenPace = None,
        measures: Mapping[str, Any] | None = None,
    ) -> Path:
        """Write the report, perhaps at another pace or with more measures, and return its page."""
        if self._stored.manifest.kind == "tournament" and not (pace or measures):
            self.summary = tournament.to_json(*tournament.report(self.path, pages=True))
            return self.path / "report.html"
        self._stored, summary = balance.report(
            self.path, _pace(pace), dict(measures or {}), pages=True
        )
        self.summary = self._measured = summary.to_json()
        return self.path / "report.html"


class _PeoplesRun(Run):
    """The games of `rulesweep play`, as they stand whenever they are asked for."""

    @cached_property
    @watched()
    def summary(self) -> dict[str, Any]:
        return played.to_json(*played.measure(self.path))

    @cached_property
    @watched()
    def _measured(self) -> dict[str, Any]:
        raise InputError(f"{self.path} holds people's games, which have no metrics; see `summary`")

    def scan(self, variant: str | None = None) -> pl.LazyFrame:
        games = PlayedRun(self.path).frame().lazy()
        if variant is None:
            return games
        return games.filter(pl.col("variant") == pick(variant, self.variants, "a variant"))

    def counter(self, name: str, variant: str | None = None) -> pl.DataFrame:
        raise InputError(f"{self.path} holds people's games, which keep no counters")

    @watched()
    def report(self, *, pace: GivenPace = None, measures: Mapping[str, Any] | None = None) -> Path:
        if pace or measures:
            raise InputError(f"{self.path} holds people's games, which take no pace or measures")
        run, found = played.measure(self.path)
        played.publish(run, found, pages=True)
        self.summary = played.to_json(run, found)
        return self.path / "report.html"


@watched()
def run_sweep(
    game: str | os.PathLike[str],
    sweep: Mapping[str, Any] | None = None,
    *,
    rules: Mapping[str, Any] | None = None,
    variants: Mapping[str, Mapping[str, Any]] | None = None,
    bots: str | Sequence[str] | None = None,
    games: int | None = None,
    precision: float | None = None,
    twins: int | None = None,
    trainings: int | None = None,
    seed: int | None = None,
    fixed_seats: bool | None = None,
    one_at_a_time: bool | None = None,
    title: str | None = None,
    measures: Mapping[str, Any] | None = None,
    pace: GivenPace = None,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    report: bool = True,
) -> Run:
    """Play a sweep of a game, or a sweep file. The arguments are a sweep file's keys."""
    tables = dict(sweep=sweep, rules=rules, variants=variants, measures=measures)  # noqa: C408
    given: dict[str, Any] = {name: table for name, table in tables.items() if table}
    given["pace"] = _pace(pace)
    given |= {"games": games, "precision": precision, "seed": seed, "title": title}
    given |= {"fixed_seats": fixed_seats, "one_at_a_time": one_at_a_time, "workers": workers}
    given |= {"twins": twins, "trainings": trainings}
    given["bots"] = None if bots is None else read_lineups(bots)
    request = read_request(os.fspath(game), {k: v for k, v in given.items() if v is not None})
    stored, summary = balance.sweep(request, _options(out, workers, scheduler, fresh, report))
    run = Run(stored)
    run._measured = summary.to_json()
    return run


@dataclass(frozen=True)
class Study:
    """What a command other than `sweep` has found."""

    path: Path  # its folder
    summary: dict[str, Any] = field(repr=False)  # what the command prints with --json


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _options(
    out: Any, workers: int | None, scheduler: str | None, fresh: bool, pages: bool
) -> Options:
    workers = Sweep.read({"game": "", "workers": workers}).workers
    return Options(None if out is None else Path(out), workers, scheduler, fresh, pages)


@watched()
def run_impact(
    game: str | os.PathLike[str],
    sweep: Mapping[str, Any] | None = None,
    *,
    rules: Mapping[str, Any] | None = None,
    bots: str | None = None,
    moves: str | Sequence[str] = (),
    against: str | None = None,
    games: int | None = None,
    trainings: int | None = None,
    seed: int | None = None,
    one_at_a_time: bool | None = None,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    report: bool = True,
) -> Study:
    """Ban and force each move, under each combination of the values in `sweep`."""
    given = _given(sweep=sweep, rules=rules, games=games, trainings=trainings, seed=seed)
    given |= _given(one_at_a_time=one_at_a_time)
    named = [moves] if isinstance(moves, str) else list(map(str, moves))
    plan = plan_impact(os.fspath(game), given, bots, named, against)
    stored, found = impact.run_impact(plan, _options(out, workers, scheduler, fresh, report))
    return Study(stored.path.absolute(), impact.to_json(stored, found))


@watched()
def run_tournament(
    game: str | os.PathLike[str],
    sweep: Mapping[str, Any] | None = None,
    *,
    rules: Mapping[str, Any] | None = None,
    bots: str | Sequence[str] | None = None,
    games: int | None = None,
    trainings: int | None = None,
    seed: int | None = None,
    one_at_a_time: bool | None = None,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    report: bool = True,
) -> Study:
    """Play every bot against every other, under each combination of the values in `sweep`."""
    given = _given(sweep=sweep, rules=rules, games=games, trainings=trainings, seed=seed)
    plan = plan_tournament(os.fspath(game), given | _given(one_at_a_time=one_at_a_time), bots)
    stored, found = tournament.play(plan, _options(out, workers, scheduler, fresh, report))
    return Study(stored.path.absolute(), tournament.to_json(stored, found))


@watched()
def open_run(path: str | os.PathLike[str]) -> Run:
    """The run in a folder."""
    stored = StoredRun.open(Path(path))
    if is_played(stored.path):
        return _PeoplesRun(stored)
    catch_up(stored)
    return Run(stored)
