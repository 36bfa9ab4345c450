"""The command that reproduces a run."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from sim.engine.play.game import Game
from sim.inputs.arguments import read_assignments, read_pairs, read_values, typed_values
from sim.inputs.errors import InputError
from sim.inputs.shell import as_argument, to_store
from sim.inputs.spelling import reads_back, spell
from sim.inputs.values import show
from sim.sweep.plan import rule_values

CONSTANT = re.compile(r"-?[\d.]+|'[^']*'")  # a measure that the command line takes for a slip
_SWITCHES = ("fixed_seats", "one_at_a_time")


def _entries(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Python may give a sheet's cells as tables within tables."""
    for name, value in table.items():
        nested = isinstance(value, Mapping) and value
        yield from _entries(value, f"{prefix}{name}.") if nested else [(prefix + name, value)]


def with_lists(game: Game, options: dict[str, Any]) -> dict[str, Any]:
    """Only its rule's type says whether the swept text "a,b" is one value or two."""

    def listed(name: str, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: listed(f"{name}{key}.", each) for key, each in value.items()}
        if isinstance(value, str) and "," in value:
            with suppress(InputError):
                if rule_values(game, {name[:-1]: value}) == rule_values(game, {name[:-1]: [value]}):
                    return [value]
            return read_values(value)
        return value

    return options | {"sweep": listed("", options["sweep"])} if options.get("sweep") else options


def _assignments(options: dict[str, Any]) -> list[tuple[str, Sequence[Any]]]:
    fixed = [(rule, [value]) for rule, value in _entries(options.get("rules", {}))]
    swept = _entries(options.get("sweep", {}))
    return [*fixed, *((r, v if isinstance(v, list | tuple | range) else [v]) for r, v in swept)]


def _rule_words(options: dict[str, Any]) -> list[str]:
    return [f"{rule}={spell([*values])}" for rule, values in _assignments(options)]


def _pairs(table: dict[str, Any]) -> list[str]:
    return [f"{key}={show(value)}" for key, value in table.items()]


def flags(options: dict[str, Any]) -> list[str]:
    """The options that shape a run's results, as they are typed."""
    words = _rule_words(options)
    for lineup in options.get("bots", []):
        words += ["--bots", lineup if isinstance(lineup, str) else ",".join(lineup)]
    for name in ("games", "twins", "trainings", "precision", "seed", "title"):
        words += [f"--{name}", show(options[name])] if name in options else []
    words += [f"--{name.replace('_', '-')}" for name in _SWITCHES if options.get(name)]
    for name, flag in (("pace", "--pace"), ("measures", "--measure")):
        words += [word for pair in _pairs(options.get(name, {})) for word in (flag, pair)]
    return words


def _rules_can_be_typed(options: dict[str, Any]) -> bool:
    """The command line would take the fixed text "1..3" for a range, for one."""
    asked, words = _assignments(options), _rule_words(options)
    read = read_assignments(words)
    texts = (value for _, value in _entries(options.get("rules", {})) if isinstance(value, str))
    return (
        [*read] == [rule.strip() for rule, _ in asked]
        and reads_back([[*values] for _, values in asked], [*read.values()])
        and all(typed_values([text], str) == [text] for text in texts)
        and not any(word.startswith("-") for word in words)
    )


def _can_be_typed(target: str, options: dict[str, Any]) -> bool:
    """Some things only a file or Python can say."""
    measures = options.get("measures", {})
    if options.get("variants") or not all(isinstance(each, str) for each in measures.values()):
        return False
    if target.lower().endswith(".toml") and any(options.get(name) is False for name in _SWITCHES):
        return False
    with suppress(InputError):
        read = read_pairs(_pairs(measures))
        return (
            _rules_can_be_typed(options)
            and read == {name.strip(): text.strip() for name, text in measures.items()}
            and not any(map(CONSTANT.fullmatch, read.values()))
            and all(word.isprintable() for word in (target, *flags(options)))
        )
    return False


def command_for(
    target: str,
    options: dict[str, Any],
    kind: str = "sweep",
    more: Sequence[str] = (),
    in_python: dict[str, Any] | None = None,
) -> str:
    """What to type to get this run, as a run stores it.

    A study's own options are `more`. If the API has the study, they are `in_python` there.
    """
    if (kind == "sweep" or in_python is not None) and not _can_be_typed(target, options):
        arguments = "".join(f", {k}={v!r}" for k, v in (options | (in_python or {})).items())
        return to_store(["python", "-c", f"import sim; sim.run_{kind}({target!r}{arguments})"])
    return to_store(["rulesweep", kind, as_argument(target), *flags(options), *more])
