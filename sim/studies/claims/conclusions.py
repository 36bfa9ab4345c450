"""From a claim's checks to its result, with all that is shown beside it."""

from math import inf

from sim.report.prose.numbers import number
from sim.report.prose.text import listed, named
from sim.stats.variant_metrics import VariantMetrics
from sim.studies.claims.judging import cut_to
from sim.studies.claims.plan import Claim, unit_of
from sim.studies.claims.played import Games
from sim.studies.claims.proofs import Solver
from sim.studies.claims.results import CheckResult, ClaimResult, Column, Row, ShownMetrics


def _label(claim: Claim) -> str:
    form, main = claim.form, claim.checks[0]
    label = form.label or main.subject.label
    if form.spread_over is None:
        return label
    rule = next(iter(form.spread_over))
    return f"{label} (true standard deviation over {len(main.variants)} values of {rule})"


def _test(claim: Claim) -> str:
    assert claim.threshold is not None
    bar = claim.threshold.in_words(unit_of(claim.form, claim.checks[0].subject))
    names = [named(name) for name in claim.side_names]
    if len(names) == 2:
        joint = "as" if len(claim.threshold.target.ends) == 2 else "than"
        return f"{_label(claim)} must be {bar} with {names[0]} {joint} with {names[1]}."
    return f"{_label(claim)} must be {bar}{f', with {names[0]}' * bool(claim.form.rules)}."


def _table(claim: Claim, games: Games) -> ShownMetrics | None:
    rows = []
    for name, variant in claim.rows.items():
        measured = games.measured(claim, variant)
        samples = [measured.sample(subject.source) for subject in claim.columns]
        cells = [sample.estimate() if sample else None for sample in samples]
        rows.append(Row(name, measured.games, measured.outcomes.unfinished, cells))
    columns = [
        Column(s.source if isinstance(s.source, str) else s.label, s.label, s.unit)
        for s in claim.columns
    ]
    return ShownMetrics(columns, rows) if rows else None


def _pace(main: CheckResult, measured: VariantMetrics) -> list[str]:
    """All durations scale together, so the minutes are in proportion to the seconds a turn."""
    table = measured.minutes.table_time
    if not (main.estimate and main.estimate.value and table and table.seconds_a_turn):
        return []
    seconds = table.seconds_a_turn
    ends = [number(seconds * end / main.estimate.value) for end in main.target.ends]
    side = " or less" if main.target.low == -inf else " or more" if len(ends) == 1 else ""
    return [
        f"Minutes rest on an assumed pace, which comes to {number(seconds)} seconds a turn. "
        f"The claim would hold at about {' to '.join(ends)} seconds a turn{side}."
    ]


def _coin_toss(claim: Claim) -> list[str]:
    if claim.coin_toss is None:
        return []
    own, *others = (f"{standing:g}" for standing in claim.form.coin_toss or ())
    return [
        f"If every step were a coin toss, a seat with {own} against {listed(others)} "
        f"would win {number(claim.coin_toss, 'share', 2)}."
    ]


def conclude(
    claim: Claim, checks: list[CheckResult], games: Games, solver: Solver | None, notes: list[str]
) -> ClaimResult:
    """Without a `solver`, nothing is proven. `notes` are the game's own, on this claim's rules."""
    form, table = claim.form, _table(claim, games)
    if not checks:
        reason = form.not_testable.strip()
        return ClaimResult(form.id, form.says, form.implied, reason, table=table, facts=notes)
    main, subject = checks[0], claim.checks[0].subject
    played = [games.measured(claim, v) for v in cut_to(claim.checks[0].variants, main.games)]
    facts = _pace(main, played[0]) if subject.unit == "minutes" and len(played) == 1 else []
    proofs: list[CheckResult] = []
    refusals: list[str] = []
    if solver and form.best_play:
        draws = any(m.games > m.outcomes.won + m.outcomes.unfinished for m in played)
        proofs, refusals = solver.prove(claim, draws)
    elif form.best_play:
        facts.append("Proven bounds would outrank this verdict, and --quick leaves them out.")
    decides = bool(proofs) and not proofs[0].reading and proofs[0].verdict != "inconclusive"
    return ClaimResult(
        form.id,
        form.says,
        form.implied,
        test=_test(claim),
        label=_label(claim),
        unit=unit_of(form, subject),
        side_names=[named(name) for name in claim.side_names],
        checks=checks + proofs,
        outranking=len(checks) if decides else None,
        coin_toss=claim.coin_toss,
        table=table,
        facts=facts + _coin_toss(claim) + notes,
        left_out=claim.left_out + refusals,
    )
