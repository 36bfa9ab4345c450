"""Variants that play the deals of another again, with something done to one seat."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

from sim.engine.play.restraints import Restraint
from sim.sweep.manifest import Variant


def _digest(*facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]


def restrained(base: Variant, restraint: Restraint, words: str, adapted: bool = False) -> Variant:
    """If `adapted`, the watched seat's bot first learns on, under the restraint's ban if any."""
    changes: dict[str, Any] = {
        "name": f"{base.name}: {words}{', adapted' * adapted}",
        "key": _digest(base.key, asdict(restraint), adapted),
        "stream_key": base.key,
        "restraint": restraint,
        "twins": 0,
        "baseline": None,
        "notes": [],
    }
    if adapted:
        key = _digest(base.training_key, restraint.moves)
        changes |= {"training_key": key, "parent_key": base.training_key, "lessons": {}}
    return base.model_copy(update=changes)
