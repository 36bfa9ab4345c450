"""Playing ever more games until each check has a verdict, or has used its budget."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from sim.stats.estimate import Estimate
from sim.stats.samples import Sample
from sim.stats.sql.values import MeasureError
from sim.stats.variant_metrics import VariantMetrics, sharing_keys
from sim.stats.widening import CLEARLY, p_of_no_luck
from sim.studies.claims.cautions import cautions
from sim.studies.claims.comparing import Evidence, compare
from sim.studies.claims.plan import Check, Claim
from sim.studies.claims.played import Games
from sim.studies.claims.results import CheckResult, Note
from sim.studies.claims.sequential_tests import InterimTest, interim_tests
from sim.studies.claims.spread import spread
from sim.studies.claims.subjects import DISTINCT, Subject
from sim.studies.members import joint_level
from sim.studies.poor_standing import flaw_of, is_in_doubt

_log = logging.getLogger("rulesweep")


_WORST_LAST = ("supported", "inconclusive", "refuted")


def _weigh_one(
    claim: Claim, check: Check, subject: Subject, test: InterimTest, played: list[VariantMetrics]
) -> CheckResult:
    threshold = claim.threshold
    assert threshold is not None
    evidence, level = Evidence(threshold.scale, threshold.target, None), test.level
    sides: list[Estimate | None] = []
    samples: list[Sample] = []
    if subject.family == DISTINCT:
        seen = subject.distinct_values(played[0].rows, played[0].manifest.game)
        evidence, level = evidence._replace(estimate=Estimate(seen, seen, None)), 1.0
    else:
        found = [subject.sample(each) for each in played]
        samples = [sample for sample in found if sample is not None]
        if len(found) == 2:
            sides = [sample.estimate(level) if sample else None for sample in found]
        if len(samples) == len(found) == 2:
            evidence = compare(samples[0], samples[1], threshold, level)
        elif len(samples) == len(found):
            estimate = samples[0].estimate(level) if len(found) == 1 else spread(samples, level)
            evidence = evidence._replace(estimate=estimate)
    about = check.kind, check.name, check.variants[0].bots, check.reading
    flaws = [flaw_of(each) for each in played] if subject.on_standing else []
    return replace(
        CheckResult(*about, *evidence, level, test.games, sides),
        subject=subject,
        form=check.form,
        flaws=flaws,
        trainings_differ=any(p_of_no_luck(each) * len(samples) < CLEARLY for each in samples),
        why_null=next(filter(None, map(subject.why_null, played)), ""),
        never_varied=len(samples) == len(played) <= 2
        and all(each.never_varied for each in samples),
    )


def _badness(result: CheckResult) -> tuple[int, float]:
    assert result.estimate is not None
    value, target = result.estimate.value, result.target
    return _WORST_LAST.index(result.verdict), max(target.low - value, value - target.high)


def _weigh(
    claim: Claim, check: Check, test: InterimTest, played: list[VariantMetrics]
) -> CheckResult:
    """A claim about every member of a family is as true as it is of the worst."""
    if not check.subject.every:
        return _weigh_one(claim, check, check.subject, test, played)
    listed = dict.fromkeys(
        each for games in played for each in check.subject.members(games.metrics)
    )
    had = [each for each in listed if all(each.sample(games) for games in played)]
    if not had:
        return _weigh_one(claim, check, check.subject, test, played)
    joint = test._replace(level=joint_level(test.level, len(had)))
    each = (replace(_weigh_one(claim, check, one, joint, played), name=one.label) for one in had)
    members = sorted(each, key=_badness, reverse=True)
    absent = [str(one.source) for one in listed if one not in had]
    return replace(
        members[0],
        name=check.name,
        subject=check.subject,
        members=members,
        notes=[Note("absent_members", absent)] * bool(absent),
    )


def _cautions(claim: Claim, result: CheckResult, played: list[VariantMetrics]) -> list[Note]:
    """One member is enough to refute a claim, but support rests on them all."""
    notes: dict[str, Note] = {}
    for each in result.members[: None if result.verdict == "supported" else 1] or [result]:
        for note in cautions(each, played, claim.side_names[-1]):
            notes.setdefault(note.reason + note.cause, note)
    return [*notes.values(), *result.notes]


def _wants_more_games(result: CheckResult, check: Check, played: list[VariantMetrics]) -> bool:
    """The main check goes on past its verdict, until it also knows what that verdict is worth."""
    if result.verdict == "inconclusive":
        return not result.why_null
    if check.kind != "main":
        return False
    base = result.sides[1] if result.scale == "margin" else None
    if result.never_varied or (base and base.bounds and base.bounds[0] <= 0 <= base.bounds[1]):
        return True
    return check.subject.on_standing and any(map(is_in_doubt, played))


def judge(claims: Sequence[Claim], games: Games) -> dict[Check, CheckResult]:
    """Each test depends on the seed and its own check alone, so a resumed run ends the same."""
    results: dict[Check, CheckResult] = {}
    fixed = [variant for claim in claims for variant in claim.fixed_games]
    pending = [(claim, check) for claim in claims for check in claim.checks]
    for number in count():
        due = [(claim, check, interim_tests(check.budget)[number]) for claim, check in pending]
        if due:
            _log.info(f"Look {number + 1}: {len(due):,} check{'s' * (len(due) > 1)} open.")
        games.play(fixed + [v for _, check, test in due for v in check.cut_to(test.games)])
        for claim, check, test in due:
            played = sharing_keys([games.metrics_of(claim, v) for v in check.cut_to(test.games)])
            try:
                result = _weigh(claim, check, test, played)
            except MeasureError as error:
                raise MeasureError(f"claim {claim.form.id}: {error}") from None
            if test.games == check.budget or not _wants_more_games(result, check, played):
                results[check] = replace(result, notes=_cautions(claim, result, played))
        pending = [(claim, check) for claim, check in pending if check not in results]
        if not pending:
            break
    return results
