"""Each seat, place in the order of play, team and bot against its fair share of the wins."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from scipy.special import stdtr

from sim.stats.contrast import freedom_of, holm, p_against_fair, p_between_trainings
from sim.stats.estimate import ALPHA
from sim.stats.samples import Sample, Share, by_games, share_of_parts
from sim.stats.summary import Edge, FirstTeamEdge, SeatEdge, VariantSummary
from sim.stats.tally import Outcomes
from sim.stats.trainings import Jackknife
from sim.sweep.manifest import Variant


@dataclass(frozen=True)
class _Test:
    variant: Variant
    name: str
    edge: Share  # shifted down by its par
    alike: object  # the same for those of a variant that make one test, as two rivals do
    confounded: bool


def _p_of(edge: Sample) -> float:
    """Against an edge of 0."""
    if isinstance(edge, Share):
        p = p_against_fair(*edge.as_binomial, -edge.shift)
        return max(p, p_between_trainings(edge.share, -edge.shift, edge.luck))
    p = 2 * float(stdtr(freedom_of(edge), -abs(edge.value) / by_games(edge).error))
    return max(p, edge.luck.p_value(edge.value)) if edge.luck else p


def _seat_edge(seat: int, par: float, outcomes: Outcomes) -> Share | None:
    return share_of_parts(outcomes.parts(seat), outcomes.won, -par)


def _bot_edge(bot: str, par: float, outcomes: Outcomes) -> Share | None:
    return share_of_parts(outcomes.bot_parts(bot), outcomes.won, -par)


def _team_edge(name: str, outcomes: Outcomes) -> Share | None:
    team = outcomes.teams.get(name)
    if team is None or not team.contests:
        return None
    return share_of_parts(team.contested_wins, team.contests.total(), -team.par)


def _adjusted_ps(tests: list[tuple[Variant, Sample, object]]) -> list[float]:
    """By Holm's method, of (variant, edge, alike). Variants with the same games make one test."""
    keyed = [((variant.key, edge.games, alike), edge) for variant, edge, alike in tests]
    distinct = {key: _p_of(edge) for key, edge in keyed}
    adjusted = dict(zip(distinct, holm(list(distinct.values())), strict=True))
    return [adjusted[key] for key, _ in keyed]


def _adjusted(found: Iterable[_Test]) -> Iterator[tuple[_Test, float]]:
    tests = list(found)
    return zip(tests, _adjusted_ps([(t.variant, t.edge, t.alike) for t in tests]), strict=True)


def _bots_stay(variant: Variant) -> bool:
    return len(set(variant.bots)) > 1 and not variant.rotate


def _seat_tests(variant: Variant, jackknife: Jackknife[Outcomes]) -> Iterator[_Test]:
    seats, outcomes = variant.seats, jackknife.whole
    if seats == 1 or not outcomes.seats_have_par:
        return
    partners = outcomes.partners(seats)
    for seat, partner in enumerate(partners, start=1):
        if edge := jackknife.sample(partial(_seat_edge, seat, 1 / seats)):
            alike = partner if len(set(partners)) > 2 else 1
            yield _Test(variant, str(seat), edge, alike, _bots_stay(variant))


def seat_edges(
    variants: list[Variant], outcomes: Mapping[str, Jackknife[Outcomes]]
) -> list[SeatEdge]:
    """For the variants that have `outcomes`, whose seats may be counted from the first player."""
    given = (variant for variant in variants if variant.name in outcomes)
    tests = (test for variant in given for test in _seat_tests(variant, outcomes[variant.name]))
    return [
        SeatEdge(t.variant.name, int(t.name), t.edge.estimate(), p, p < ALPHA, t.confounded)
        for t, p in _adjusted(tests)
    ]


def _edges(tests: Iterable[_Test]) -> list[Edge]:
    return [
        Edge(
            variant=test.variant.name,
            name=test.name,
            share=replace(test.edge, shift=0.0).estimate(),
            par=-test.edge.shift,
            edge=test.edge.estimate(),
            games=int(test.edge.games),
            p_adjusted=p,
            significant=p < ALPHA,
            confounded=test.confounded,
        )
        for test, p in _adjusted(tests)
    ]


def _team_tests(each: VariantSummary) -> Iterator[_Test]:
    outcomes = each.outcomes
    teams = [team for team in outcomes.teams.values() if team.contests]
    confounded = _bots_stay(each.variant) and not outcomes.seats_have_par
    for team in teams:
        if edge := each.jackknife.sample(partial(_team_edge, team.name)):
            yield _Test(each.variant, team.name, edge, len(teams) > 2 and team.name, confounded)


def team_edges(variants: list[VariantSummary]) -> list[Edge]:
    return _edges(test for each in variants for test in _team_tests(each))


def first_team_edges(variants: list[Variant], edges: Mapping[str, Sample]) -> list[FirstTeamEdge]:
    """For the variants that have `edges`."""
    given = [variant for variant in variants if variant.name in edges]
    adjusted = _adjusted_ps([(variant, edges[variant.name], None) for variant in given])
    return [
        FirstTeamEdge(variant.name, edges[variant.name].estimate(), p, p < ALPHA)
        for variant, p in zip(given, adjusted, strict=True)
    ]


def _bot_tests(each: VariantSummary) -> Iterator[_Test]:
    variant, outcomes = each.variant, each.outcomes
    bots = list(dict.fromkeys(variant.bots))
    # Bots that stay in their teams have the par of those teams, not of their seats.
    has_par = not outcomes.cooperative and (variant.rotate or outcomes.seats_have_par)
    if len(bots) == 1 or not has_par or outcomes.bots_win_together(variant.bots):
        return
    confounded = not variant.rotate or variant.lacks_reordering
    for bot in bots:
        par = variant.bots.count(bot) / variant.seats
        if edge := each.jackknife.sample(partial(_bot_edge, bot, par)):
            yield _Test(variant, bot, edge, len(bots) > 2 and bot, confounded)


def bot_edges(variants: list[VariantSummary]) -> list[Edge]:
    return _edges(test for each in variants for test in _bot_tests(each))
