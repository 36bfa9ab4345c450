"""An OpenSpiel game's parameters, as Rules."""

import json
import os
import re
import subprocess
import sys
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import pyspiel
from pydantic import ConfigDict, create_model, model_validator

from sim.engine import DiskCache, GameRules, InputError, derived, variant
from sim.inputs.errors import shorten
from sim.inputs.values import show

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
    return json.loads(child.stdout) if child.stdout else {"error": "it crashes"}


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
    model_config = ConfigDict(protected_namespaces=())
    kind: ClassVar[Any]  # OpenSpiel's GameType

    @cached_property
    def changes(self) -> dict[str, Any]:
        """OpenSpiel gets only these, since it works some defaults out from other parameters."""
        fields = type(self).model_fields
        return {n: value for n, value in self.as_json().items() if value != fields[n].default}

    @cached_property
    def tried(self) -> dict[str, Any]:
        return _tried(json.dumps([self.kind.short_name, self.changes], sort_keys=True))

    @cached_property
    def spiel(self) -> Any:
        return pyspiel.load_game(self.kind.short_name, self.changes)

    @derived()
    def seats(self) -> int:
        return self.tried["seats"]

    @property
    def hidden(self) -> bool:
        return self.kind.information != pyspiel.GameType.Information.PERFECT_INFORMATION

    @property
    def exposed(self) -> bool:
        """Whether a bot that looked at the state would see what its seat cannot."""
        return self.hidden and not self.tried["redraws"]

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if reason := self.tried.get("error"):
            reason = re.sub(r"^\S*/\S+\.(?:cc|h):\d+ ", "", reason)
            setting = " ".join(f"{name}={show(value)}" for name, value in self.changes.items())
            raise InputError(
                f"OpenSpiel cannot play {self.kind.short_name} with "
                f"{shorten(setting, 100) or 'its defaults'}: {shorten(reason, 200)}"
            )
        return self

    def notes(self) -> list[str]:
        notes = []
        if self.exposed:
            notes.append(
                "OpenSpiel cannot redraw this game's hidden information, so only random bots "
                "can play it."
            )
        if self.seats == 1:
            notes.append("A lone player wins with a return above 0. See also the counter payoff.")
        elif self.kind.utility != pyspiel.GameType.Utility.ZERO_SUM or self.seats > 2:
            notes.append(
                "The one seat with the highest return wins, and a shared highest return, as of "
                "partners, is a draw. A search plays to win, not for the counter payoff."
            )
        return notes


def rules_for(kind: Any) -> type[SpielRules]:
    """A rule for each parameter that is a number, a truth value or text."""
    fields: dict[str, Any] = {
        name: (type(default), variant(default, doc="A parameter of OpenSpiel's."))
        for name, default in sorted(kind.parameter_specification.items())
        if type(default) in (bool, int, float, str)
    }
    rules = create_model("Rules", __base__=SpielRules, **fields)
    rules.kind = kind
    return rules
