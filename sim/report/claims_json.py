"""claims.json, which `claims --json` also prints."""

from collections.abc import Sequence
from math import isinf
from typing import Any

from sim.report.bots_json import bots_json
from sim.report.prose import claims as words
from sim.report.prose.claim_notes import facts, of_check, sentences
from sim.report.prose.claim_tests import requirement, subject_label
from sim.report.prose.text import unmarked
from sim.stats.json_data import json_data
from sim.studies.claims.results import CheckResult, ClaimResult, Findings, Row
from sim.sweep.sheet_differences import sheets_json


def to_json(studies: Sequence[Findings]) -> dict[str, Any]:
    claims = [_claim(claim, findings) for findings in studies for claim in findings.claims]
    sheets = sheets_json(*(findings.manifest for findings in studies))
    return {"quick": studies[0].quick, "claims": claims} | sheets


def _claim(claim: ClaimResult, findings: Findings) -> dict[str, Any]:
    return {
        "id": claim.form.id,
        "says": claim.form.says,
        "verdict": claim.verdict,
        "firm": claim.firm,
        "confirmed_by": len(claim.agreeing),
        "poor_standing": claim.poor_standing,
        "game": findings.manifest.game.name,
        "seed": findings.manifest.seed,
        "implied": claim.form.implied,
        "reason": None if claim.checks else unmarked(words.depends_on(claim)),
        "test": unmarked(requirement(claim)) or None,
        "depends_on": unmarked(words.depends_on(claim)) if claim.checks else None,
        "decided_by": (claim.outranking or 0) if claim.checks else None,
        "checks": [_check(claim, check) for check in claim.checks],
        "notes": [unmarked(note) for note in facts(claim) + sentences(claim, claim.left_out)],
        "shown": [_row(claim, row) for row in claim.rows],
    } | bots_json(findings.manifest)


def _check(claim: ClaimResult, check: CheckResult) -> dict[str, Any]:
    ends = (check.target.low, check.target.high)
    return {
        "kind": check.kind,
        "name": check.name,
        "bots": check.bots,
        "reading": check.reading,
        "estimate": json_data(check.estimate),
        "verdict": check.verdict,
        "scale": check.scale,
        "target": [None if isinf(end) else end for end in ends],
        "level": check.level,
        "games": check.games,
        "sides": json_data(check.sides),
        "never_varied": check.never_varied,
        "notes": [unmarked(note) for note in of_check(claim, check)],
    } | ({"members": [*map(_member, check.members)]} if check.members else {})


def _member(result: CheckResult) -> dict[str, Any]:
    return {
        "metric": result.subject and result.subject.source,
        "estimate": json_data(result.estimate),
        "verdict": result.verdict,
        "scale": result.scale,
        "sides": json_data(result.sides),
    }


def _row(claim: ClaimResult, row: Row) -> dict[str, Any]:
    names = [s.source if isinstance(s.source, str) else subject_label(s) for s in claim.columns]
    metrics = dict(zip(names, json_data(row.cells), strict=True))
    return {"name": row.name, "games": row.games, "metrics": metrics}
