"""A report's warnings, the gravest first."""

from sim.report.prose.cautions import fairness, notes, play, trust
from sim.report.prose.cautions.trust import partial_run
from sim.report.prose.tags import tag_cautions
from sim.report.prose.text import Statement
from sim.stats.summary import Summary

__all__ = ["cautions", "partial_run"]

_CHECKS = (
    notes.old_faults,
    notes.search_bias,
    play.no_contest,
    trust.random_bots,
    trust.weak_bots,
    fairness.team_edges,
    fairness.first_team,
    fairness.order_edges,
    fairness.seat_edges,
    play.unfinished,
    play.many_draws,
    play.missing_endings,
    play.decided_by_deal,
    play.dead_time,
    tag_cautions,
    trust.too_few,
    trust.too_few_trainings,
    trust.flips,
    trust.poor_standing,
    trust.deal_or_snowball,
    notes.other_notes,
)


def cautions(summary: Summary) -> list[Statement]:
    return [statement for check in _CHECKS for statement in check(summary)]
