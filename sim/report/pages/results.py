"""The report's sections on who wins: together, by seat or team, and by score."""

from collections.abc import Sequence

from sim.report.figures import fairness, scores, teams, together
from sim.report.pages.sections import Block, Points, Section, charts, numbers
from sim.report.prose import explanations
from sim.report.prose import scores as score_words
from sim.report.prose.teams import who_plays_together, wins_by_team
from sim.report.prose.text import Statement, counted, listed, named
from sim.report.prose.together import ALL_OR_NONE, how_lost
from sim.stats.changes import Side
from sim.stats.summary import Summary, VariantSummary
from sim.studies.diagnosis import other_starters
from sim.studies.kinds import of_kind
from sim.sweep.results import UNFINISHED

MOST_ANSWERS = 6  # variants that get words of their own in a section


def winning_together(summary: Summary) -> Section:
    blocks: list[Block] = []
    if variants := of_kind(summary, "together"):
        blocks += [_only_with(summary, variants, ALL_OR_NONE)]
        blocks += charts(summary, together.by_players, together.win_rates, together.losses)
        told = [(each.name, how_lost(summary, each)) for each in variants]
        blocks += _answers(summary, "The ways to lose", told)
        if not _has_rivals(summary):
            ways = {r.ending for each in variants for r in each.outcomes.results if r.winners}
            blocks += charts(summary, fairness.endings) if len(ways) > 1 else []
            blocks += numbers(summary, _on_results(summary), "All numbers on results")
    return Section("winning", "Winning and losing", blocks, "Win rate")


def fairness_of_sides(summary: Summary) -> Section:
    if not _has_rivals(summary):
        endings = [] if of_kind(summary, "together") else charts(summary, fairness.endings)
        table = numbers(summary, _on_results(summary), "All numbers on endings") if endings else []
        return Section("endings", "Endings", endings + table)
    with_teams = of_kind(summary, "teams")
    blocks = _line_ups(summary, with_teams) + charts(summary, teams.wins_by_team)
    if len(summary.variants) > 1:
        told = [(each.name, wins_by_team(summary, each)) for each in with_teams]
        blocks += _answers(summary, "Wins by team", told)
    blocks += explanations.parts_of_a_win(summary)
    blocks += charts(summary, fairness.order, fairness.seats, fairness.endings)
    blocks += explanations.only_ending(summary)
    blocks += numbers(summary, _on_results(summary), "All numbers on fairness")
    return Section("fairness", "Fairness", blocks)


def scoring(summary: Summary) -> Section:
    variants = [each for each in summary.variants if each.outcomes.scored]
    blocks = charts(summary, scores.spread)
    if margins := charts(summary, scores.margins):
        blocks += [*margins, score_words.MARGINS]
    told = [(each.name, score_words.in_brief(summary, each)) for each in variants]
    blocks += _answers(summary, "The scores in words", told)
    metrics = summary.in_group("scores")
    main = [name for name in metrics if not summary.metrics[name].by_seat]
    if len(summary.variants) <= 2 * MOST_ANSWERS:
        blocks += numbers(summary, main)
    if len(summary.variants) > 2 * MOST_ANSWERS or any(
        each.applies(name) for each in variants for name in metrics if name not in main
    ):
        blocks += numbers(summary, metrics, "All numbers on scores")
    return Section("scores", "Scores", blocks)


def _has_rivals(summary: Summary) -> bool:
    """Also if nothing has been played, or a released game for one has been."""
    return bool(of_kind(summary, "seats", "teams")) or not of_kind(summary, "together", "score")


def _on_results(summary: Summary) -> list[str]:
    mixed = any(len(set(each.variant.bots)) > 1 for each in summary.variants)
    news = {"bot_wins": mixed, "order_wins": other_starters(summary.variants)}
    return [
        name
        for name in summary.in_group("fairness")
        if name != f"ending.{UNFINISHED}" and news.get(summary.metrics[name].family, True)
    ]


def _line_ups(summary: Summary, variants: Side) -> list[Block]:
    """A paragraph for each way in which the teams are made up."""
    alike: dict[str, list[VariantSummary]] = {}
    for each in variants:
        alike.setdefault(who_plays_together(each), []).append(each)
    return [_only_with(summary, side, words) for words, side in list(alike.items())[:MOST_ANSWERS]]


def _only_with(summary: Summary, variants: Side, words: str) -> str:
    if len(variants) == len(summary.variants):
        return words
    names = listed([named(each.name) for each in variants], 2)
    return f"With {names}, {words[0].lower()}{words[1:]}"


def _answers(
    summary: Summary, title: str, told: Sequence[tuple[str, Statement | None]]
) -> list[Block]:
    """Statements by their variant's name."""
    found = [
        Statement(f"{named(name)}: " * (len(summary.variants) > 1) + said.claim, said.evidence)
        for name, said in told
        if said
    ]
    if (more := len(found) - MOST_ANSWERS) > 0:
        found[MOST_ANSWERS:] = [Statement(f"summary.csv has {counted(more, 'more variant')}.")]
    return [Points(title, found)] if found else []
