"""claims.json, which `claims --json` also prints."""

from collections.abc import Sequence
from math import isinf
from typing import Any

from sim.report.prose import claims as words
from sim.report.prose.text import unmarked
from sim.stats.estimate import Estimate
from sim.studies.claims.results import CheckResult, ClaimResult, Findings, ShownMetrics


def to_json(studies: Sequence[Findings]) -> dict[str, Any]:
    claims = [_claim(claim, findings) for findings in studies for claim in findings.claims]
    return {"quick": studies[0].quick, "claims": claims}


def _estimate(estimate: Estimate | None) -> dict[str, float | None] | None:
    return None if estimate is None else estimate.to_json()


def _claim(claim: ClaimResult, findings: Findings) -> dict[str, Any]:
    return {
        "id": claim.id,
        "says": claim.says,
        "verdict": claim.verdict,
        "firm": claim.firm,
        "game": findings.game,
        "seed": findings.seed,
        "implied": claim.implied,
        "reason": claim.reason,
        "test": unmarked(claim.test) or None,
        "depends_on": unmarked(words.depends_on(claim)) if claim.checks else None,
        "decided_by": (claim.outranking or 0) if claim.checks else None,
        "checks": [_check(check) for check in claim.checks],
        "notes": [unmarked(note) for note in [*claim.facts, *claim.left_out]],
        "shown": _table(claim.table) if claim.table else [],
    }


def _check(check: CheckResult) -> dict[str, Any]:
    ends = (check.target.low, check.target.high)
    return {
        "kind": check.kind,
        "name": check.name,
        "bots": check.bots,
        "reading": check.reading,
        "estimate": _estimate(check.estimate),
        "verdict": check.verdict,
        "scale": check.scale,
        "target": [None if isinf(end) else end for end in ends],
        "level": check.level,
        "games": check.games,
        "sides": [_estimate(side) for side in check.sides],
        "notes": [unmarked(note) for note in check.notes],
    }


def _table(table: ShownMetrics) -> list[dict[str, Any]]:
    names = [column.name for column in table.columns]
    return [
        {
            "name": row.name,
            "games": row.games,
            "metrics": dict(zip(names, map(_estimate, row.cells), strict=True)),
        }
        for row in table.rows
    ]
