"""An OpenSpiel game's parameters, as Rules."""

import json
import os
import re
import subprocess
import sys
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import pyspiel
from pydantic import ConfigDict, create_model, model_validator

from sim.engine import DiskCache, GameRules, InputError, derived, variant
from sim.inputs.errors import shorten
from sim.inputs.values import show
from sim.loading.openspiel.limits import LAST_TURN, SCORED_AT_LIMIT
from sim.loading.openspiel.quirks import AUTO, BROKEN, ONLY_RANDOM, SHOWS_ALL, WORKED_OUT
from sim.loading.openspiel.redrawing import REDRAWS
from sim.loading.openspiel.released import misreading
from sim.loading.openspiel.results import Scoring, scoring_of

_PROBE = Path(__file__).with_name("probe.py")
_PROBE_SECONDS = 30
_FOUND = DiskCache("openspiel")


def _run_probe(order: str) -> dict[str, Any]:
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    try:
        child = subprocess.run(
            [sys.executable, "-P", str(_PROBE)],
            input=order,
            capture_output=True,
            text=True,
            errors="replace",
            env=environment,
            timeout=_PROBE_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return {"error": f"it did not get through a game in {_PROBE_SECONDS} seconds"}
    return json.loads(child.stdout.splitlines()[-1]) if child.stdout else {"error": "it crashes"}


@cache
def _tried(order: str) -> dict[str, Any]:
    """What the probe finds. A success is kept on disk, since every worker asks again."""
    key = f"{pyspiel.__version__} {order}".encode() + _PROBE.read_bytes()
    if kept := _FOUND.fetch(key):
        return json.loads(kept)
    found = _run_probe(order)
    if "error" not in found:
        _FOUND.store(key, json.dumps(found).encode())
    return found


class SpielRules(GameRules):
    """A rule that is left to a game that works it out has the value AUTO."""

    model_config = ConfigDict(protected_namespaces=())
    kind: ClassVar[Any]  # OpenSpiel's GameType
    listed: ClassVar[dict[str, Any]]  # the defaults in its specification

    def _try(self, values: dict[str, Any]) -> dict[str, Any]:
        name = self.kind.short_name
        hides = self.kind.information == pyspiel.GameType.Information.IMPERFECT_INFORMATION
        try_redrawing = hides and not self.simultaneous and name not in REDRAWS
        order = [name, values, LAST_TURN.get(name), try_redrawing]
        return _tried(json.dumps(order, sort_keys=True))

    def _in_force(self, tried: dict[str, Any]) -> dict[str, Any]:
        """Each rule's value in a game that was tried. OpenSpiel reports only those that it read."""
        unknown = dict.fromkeys(WORKED_OUT.get(self.kind.short_name, ()), AUTO)
        return self.listed | unknown | tried.get("values", {})

    @cached_property
    def changes(self) -> dict[str, Any]:
        """What OpenSpiel is given, and what a variant's key is made from.

        A value is left out only if both the specification and the game have it as the default.
        """
        given = {n: getattr(self, n) for n in self.listed if n in self.model_fields_set}
        given = {name: value for name, value in given.items() if value != AUTO}
        unlisted = {name: value for name, value in given.items() if value != self.listed[name]}
        own = self._in_force(self._try(unlisted))
        return {n: value for n, value in given.items() if n in unlisted or value != own[n]}

    @cached_property
    def tried(self) -> dict[str, Any]:
        return self._try(self.changes)

    @cached_property
    def last_turn(self) -> int | None:
        return LAST_TURN.get(self.kind.short_name)

    @cached_property
    def spiel(self) -> Any:
        return pyspiel.load_game(self.kind.short_name, self.changes)

    @derived()
    def seats(self) -> int:
        return self.tried["seats"]

    @cached_property
    def simultaneous(self) -> bool:
        return self.kind.dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS

    @cached_property
    def scoring(self) -> Scoring:
        return scoring_of(self.kind.short_name, self.seats, self.changes, self.tried["widest"])

    @cached_property
    def search_sees_scores(self) -> bool:
        """Not where release 1 was right about who won: there it has to keep its moves."""
        name = self.kind.short_name
        if name == "cliff_walking":  # of all the ways to lose, jumping at once scores best
            return False
        return self.simultaneous or bool(misreading(name, self.seats))

    @property
    def hidden(self) -> bool:
        """Whether a seat cannot see all, apart from what the others are choosing at once."""
        return self.tried["hides"] and SHOWS_ALL.get(self.kind.short_name) not in self.changes

    @property
    def exposed(self) -> bool:
        """Whether a bot that looked at the state would see what its seat cannot."""
        return self.hidden and not (self.tried["redraws"] or self.kind.short_name in REDRAWS)

    @model_validator(mode="after")
    def _playable(self) -> Self:
        broken, reason = BROKEN.get(self.kind.short_name), self.tried.get("error")
        if broken and broken.rule in self.changes:
            reason = f"it {broken.why}"
        if reason:
            reason = re.sub(r"^\S*/\S+\.(?:cc|h):\d+ ", "", reason)
            setting = " ".join(f"{name}={show(value)}" for name, value in self.changes.items())
            raise InputError(
                f"OpenSpiel cannot play {self.kind.short_name} with "
                f"{shorten(setting, 100) or 'its defaults'}: {shorten(reason, 200)}"
            )
        # Show the rules that were left out as they are. Reading them back has to give the same
        # `changes`, so one that the game works out is a number only if it is the listed one.
        worked_out = WORKED_OUT.get(self.kind.short_name, ())
        for name, value in self._in_force(self.tried).items():
            if name in self.listed and name not in self.changes:
                vars(self)[name] = (
                    AUTO if name in worked_out and value != self.listed[name] else value
                )
        return self

    def notes(self) -> list[str]:
        notes, values = [], self.tried["values"]
        if worked_out := [n for n in self.listed if getattr(self, n) == AUTO and n in values]:
            setting = " ".join(f"{name}={show(value)}" for name, value in self.changes.items())
            found = " and ".join(f"{name}={show(values[name])}" for name in worked_out)
            notes.append(f"With {setting or 'the default rules'}, OpenSpiel works out {found}.")
        if self.kind.short_name in SCORED_AT_LIMIT:
            notes.append("A game that reaches its move limit is scored, and counts as finished.")
        if self.exposed:
            notes.append(ONLY_RANDOM)
        return notes + self.scoring.notes(self.tried["zero_sum"], searched=not self.exposed)


def rules_for(kind: Any) -> type[SpielRules]:
    """A rule for each parameter that is a number, a truth value or text."""
    specified = sorted(kind.parameter_specification.items())
    listed = {name: value for name, value in specified if type(value) in (bool, int, float, str)}
    fields: dict[str, Any] = {}
    for name, default in listed.items():
        hint: Any = type(default)
        doc = "A parameter of OpenSpiel's."
        if name in WORKED_OUT.get(kind.short_name, ()):
            hint = str if hint is str else hint | Literal["auto"]
            doc += f" Left out, or given as {AUTO}, it is worked out by the game."
        fields[name] = (hint, variant(default, doc=doc))
    rules = create_model("Rules", __base__=SpielRules, **fields)
    rules.kind, rules.listed = kind, listed
    return rules
