"""From the checks of a study's claims to their results, with all that is shown beside them."""

from dataclasses import replace

from sim.stats.pace import read_pace
from sim.stats.variant_metrics import VariantMetrics, sharing_keys
from sim.studies.claims.cautions import of_the_deal
from sim.studies.claims.judging import judge
from sim.studies.claims.plan import Claim, unit_of
from sim.studies.claims.played import Games
from sim.studies.claims.proofs import Solver
from sim.studies.claims.request import Study
from sim.studies.claims.results import CheckResult, ClaimResult, Findings, PaceNeeded, Row


def find(study: Study, games: Games) -> Findings:
    """Test every claim of a study. A note on the rules that all its claims have is shown once."""
    results = judge(study.claims, games)
    solver = None if study.quick else Solver(study.game)
    notes = {c: list(dict.fromkeys(n for v in c.variants for n in v.notes)) for c in study.claims}
    played = [notes[claim] for claim in study.claims if claim.variants] or [[]]
    common = [note for note in played[0] if all(note in others for others in played)]
    claims = []
    for claim in study.claims:
        checks = [results[check] for check in claim.checks]
        own = [note for note in notes[claim] if note not in common]
        claims.append(conclude(claim, checks, games, solver, own))
    return Findings(games.manifest, study.quick, sum(games.read.values()), claims, common)


def _row(claim: Claim, name: str, games: VariantMetrics) -> Row:
    samples = [subject.sample(games) for subject in claim.columns]
    cells = [sample.estimate() if sample else None for sample in samples]
    never_varied = [sample is not None and sample.never_varied for sample in samples]
    return Row(name, games.games, games.outcomes.unfinished, cells, never_varied)


def _pace(main: CheckResult, games: VariantMetrics) -> PaceNeeded | None:
    """All durations scale together, so the minutes are in proportion to the seconds a turn."""
    time = games.minutes.table_time
    if not (main.estimate and main.estimate.value and time and (seconds := time.seconds_a_turn)):
        return None
    return PaceNeeded(seconds, [seconds * end / main.estimate.value for end in main.target.ends])


def conclude(
    claim: Claim, checks: list[CheckResult], games: Games, solver: Solver | None, notes: list[str]
) -> ClaimResult:
    """Without a `solver`, nothing is proven. `notes` are the game's own, on this claim's rules."""
    sides = sharing_keys([games.metrics_of(claim, variant) for variant in claim.rows.values()])
    shown = dict(zip(claim.rows, sides, strict=True))
    rows = [_row(claim, name, each) for name, each in shown.items()]
    untested = ClaimResult(claim.form, claim.columns, rows, notes, senseless=claim.senseless)
    if not checks:
        return untested
    if checks[0].why_null and all(check.why_null for check in checks):
        return replace(untested, senseless=checks[0].why_null)
    form, main, subject = claim.form, checks[0], claim.checks[0].subject
    played = sharing_keys([games.metrics_of(claim, v) for v in claim.checks[0].cut_to(main.games)])
    main = replace(main, notes=main.notes + of_the_deal(subject, list(shown.values())))
    proofs, refusals = solver.prove(claim, played) if solver and form.best_play else ([], [])
    decides = bool(proofs) and not proofs[0].reading and proofs[0].verdict != "inconclusive"
    return replace(
        untested,
        subject=subject,
        threshold=claim.threshold,
        unit=unit_of(form, subject),
        side_names=claim.side_names,
        variants=len(played),
        checks=[main, *checks[1:], *proofs],
        outranking=len(checks) if decides else None,
        proof_skipped=form.best_play and solver is None,
        cut_short=claim.cut_short,
        coin_toss=claim.coin_toss,
        pace=_pace(main, played[0]) if subject.unit == "minutes" and len(played) == 1 else None,
        thinking_timed=read_pace(claim.file.pace).timed_moves is not None,
        left_out=claim.left_out + refusals,
    )
