"""What a sweep asks for: a sweep file's keys, which the command line and the API fill in too."""

from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, model_validator

from sim.inputs.bare_words import BareWord, as_words
from sim.inputs.errors import InputError, fold
from sim.inputs.forms import Form, about, respell
from sim.inputs.lenient_toml import check_thousands
from sim.inputs.values import show
from sim.sweep.manifest import TRAININGS, Measure

DEFAULT_GAMES = 4_000
MAX_GAMES = 1_000_000_000
MAX_WORKERS = 1_024
MAX_TRAININGS = 1_000
MAX_NAME = 300


def _as_text(value: Any) -> Any:
    return show(value) if isinstance(value, int | float | BareWord) else value


def read_lineups(given: Any) -> list[list[str]]:
    """Line-ups, each a list of bots' names or one text with commas between them."""
    lineups, given = [], as_words(given)
    for lineup in given if isinstance(given, list | tuple) else [given]:
        names = lineup.split(",") if isinstance(lineup, str) else lineup
        if not isinstance(names, list | tuple) or not all(isinstance(n, str) for n in names):
            raise InputError(f'{show(lineup)} is not a line-up such as "mcts:200,scripted"')
        lineups.append([name.strip() for name in names if name.strip()])
        if not lineups[-1]:
            raise InputError("a line-up is empty")
    return lineups


class _MeasureTable(Form):
    key_noun: ClassVar[str] = "a key of a measure"
    expression: str
    where: str | None = None


def read_measures(given: Any) -> dict[str, Measure]:
    """A [measures] table: each is an expression, or a table with `expression` and `where`."""
    if not isinstance(given, dict):
        raise InputError('write a table, [measures], with lines such as long = "turns > 40"')
    measures = {}
    for name, measure in given.items():
        table = measure if isinstance(measure, dict) else {"expression": measure}
        table = {"expression" if fold(k) == "measure" else k: v for k, v in table.items()}
        with about(name):
            measures[name] = Measure(**dict(_MeasureTable.read(table)))
    return measures


def _table(given: Any) -> Any:
    if not isinstance(given, dict):
        raise InputError(f"{show(given)} is not a table; put its keys under a [heading]")
    return given


def _pace(given: Any) -> Any:
    given = as_words(given)
    return {"preset": given} if isinstance(given, str) else _table(given)


TomlTable = Annotated[dict[str, Any], BeforeValidator(_table)]
Lineups = Annotated[Any, BeforeValidator(read_lineups)]
Games = Annotated[int, Field(ge=1, le=MAX_GAMES)]
Trainings = Annotated[int, Field(ge=2, le=MAX_TRAININGS)]
Seed = Annotated[int, Field(ge=-(2**63), le=2**64)]
Workers = Annotated[int, Field(ge=1, le=MAX_WORKERS)]


class Sweep(Form):
    """One sweep, before its game has been asked about the names in it."""

    key_noun: ClassVar[str] = "a key of a sweep"

    game: str
    title: Annotated[Any, BeforeValidator(_as_text)] = None
    games: Games | None = None
    precision: Annotated[float, Field(ge=0.00002, le=0.5)] | None = None
    twins: Annotated[int, Field(ge=0, le=MAX_GAMES)] | None = None
    trainings: Trainings = TRAININGS
    seed: Seed = 1
    bots: Lineups = []
    fixed_seats: bool = False
    one_at_a_time: bool = False
    rules: TomlTable = {}
    sweep: TomlTable = {}
    variants: Annotated[dict[str, TomlTable], BeforeValidator(_table)] = {}
    measures: Annotated[Any, BeforeValidator(read_measures)] = {}
    pace: TomlTable = {}
    out: str | None = None
    workers: Workers | None = None

    @model_validator(mode="before")
    @classmethod
    def _unambiguous(cls, given: Any) -> Any:
        for name in ("games", "twins"):
            with about(name):
                check_thousands(show(given.get(name)))
        return given

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.out is not None and not self.out.isprintable():
            raise InputError("out: write / in a path, not a backslash")
        if self.games is not None and self.precision is not None:
            raise InputError("give either games or precision, not both")
        for name in [*self.variants, *([] if self.title is None else [self.title])]:
            if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME:
                raise InputError(f"a title or a variant's name is text of 1 to {MAX_NAME} letters")
        return self


def _without(table: dict[str, Any], names: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if fold(key) not in map(fold, names)}


def with_measures(measures: dict[str, Any], typed: dict[str, Any]) -> dict[str, Any]:
    """A [measures] table with more of them. One of the same name is replaced."""
    return _without(measures, typed) | typed


def with_pace(pace: dict[str, Any], typed: dict[str, Any]) -> dict[str, Any]:
    """A [pace] table with changes. A new preset replaces all of it, or the old could hide it."""
    kept = {} if "preset" in map(fold, typed) else _without(pace, typed)
    given = set(map(fold, typed))
    if "timed_moves" in given:  # a calibration would scale what was measured
        kept = _without(kept, {"median_minutes": None})
    elif given & {"turn", "choice"}:  # they are no longer what was measured
        kept = _without(kept, dict.fromkeys(("timed_moves", "timed_games")))
    return kept | typed


def overridden(tables: dict[str, Any], options: dict[str, Any]) -> Sweep:
    """A file's sweep, with options from the command line in place of its own."""
    merged = respell(tables, list(Sweep.model_fields), Sweep.key_noun)
    for name, read in (("rules", _table), ("sweep", _table), ("measures", _table), ("pace", _pace)):
        with about(name):
            merged[name] = read(merged.get(name, {}))
    if "games" in options or "precision" in options:
        merged.pop("games", None)
        merged.pop("precision", None)
    changed = options.get("rules", {}) | options.get("sweep", {})
    for name in ("rules", "sweep"):
        merged[name] = _without(merged[name], changed) | options.get(name, {})
    merged["measures"] = with_measures(merged["measures"], options.get("measures", {}))
    merged["pace"] = with_pace(merged["pace"], options.get("pace", {}))
    others = _without(options, dict.fromkeys(("rules", "sweep", "measures", "pace")))
    return Sweep.read(merged | others)
