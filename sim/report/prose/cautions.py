"""Sentences on what looks broken in the game, and what limits the trust that a run deserves."""

from collections import defaultdict
from collections.abc import Iterator

from sim.report.prose import teams, together
from sim.report.prose.decided import taken_as_known
from sim.report.prose.edges import fair_share, games_behind, who, who_starts
from sim.report.prose.metric_words import noun
from sim.report.prose.numbers import (
    NEVER_VARIED,
    amount,
    at_most,
    decimals,
    interval,
    value,
    with_interval,
)
from sim.report.prose.standing import FAULTS, by_fault, what_to_do
from sim.report.prose.tags import tag_cautions
from sim.report.prose.text import Statement, counted, listed, named, plain, quoted
from sim.report.prose.topics import LEADING, follows, topic_of
from sim.stats.changes import Side, at_level, level_name, variant_changes
from sim.stats.summary import Flip, SeatEdge, Summary, VariantSummary
from sim.stats.turn_order import SAME_TEAM_FIRST
from sim.studies import diagnosis
from sim.studies.decided import deal_may_snowball, decided_by_the_deal
from sim.studies.diagnosis import ENOUGH
from sim.studies.kinds import (
    has_teams,
    kind_of,
    notes_on_old_faults,
    notes_on_search,
    of_kind,
    only_random_can_play,
    search_takes_sides,
)
from sim.studies.trust_in_leads import trusted

GAMES_FOR_2_POINTS = 2400
MOST_NOTES = 8
_KEPT_SEATS = " Unlike bots kept their seats; without --fixed-seats they rotate."
_NEGATED = {" in both variants": " in either variant", " in every variant": " in any variant"}


def partial_run(summary: Summary) -> str | None:
    if not summary.partial:
        return None
    played = sum(min(each.games, each.variant.games) for each in summary.variants)
    asked = sum(each.variant.games for each in summary.variants)
    return (
        f"This run is partial: it has {played:,} of the {counted(asked, 'game')} asked for. "
        "Run the same sweep again to play the rest."
    )


def cautions(summary: Summary) -> list[Statement]:
    checks = (
        *(_old_faults, _search_bias, _no_contest, _random_bots, _team_edges, _first_team),
        *(_order_edges, _seat_edges, _unfinished, _draws, _missing_endings, _deal, _dead_time),
        *(tag_cautions, _too_few, _flips, _standing, _deal_or_snowball, _notes),
    )
    return [statement for check in checks for statement in check(summary)]


def _under(summary: Summary, variants: Side) -> str:
    """Says where something holds, unless there is only one variant for it to hold in."""
    if len(summary.variants) == 1:
        return ""
    if len(variants) == len(summary.variants):
        return " in both variants" if len(variants) == 2 else " in every variant"
    names = {each.name for each in variants}
    for axis, level in variants[0].variant.levels.items() if len(variants) > 1 else ():
        if names == {each.name for each in at_level(summary, {axis: level})}:
            return f" with {named(level_name(axis, level))}"
    return f" with {listed([named(each.name) for each in variants], 2)}"


def _only_under(summary: Summary, variants: Side) -> str:
    """Says where something holds, unless it holds everywhere."""
    return _under(summary, variants) if len(variants) < len(summary.variants) else ""


def _also(summary: Summary, others: Side, what: str) -> str:
    if not others:
        return ""
    if len(others) == len(summary.variants) - 1 > 1:
        return f" {what} in every other variant too."
    return f" {what}{_under(summary, others)} too."


def _old_faults(summary: Summary) -> Iterator[Statement]:
    for note in dict.fromkeys(note for v in summary.variants for note in notes_on_old_faults(v)):
        yield _note(summary, note, [v for v in summary.variants if note in v.variant.notes])


def _search_bias(summary: Summary) -> Iterator[Statement]:
    found = [each for each in summary.variants if search_takes_sides(each)]
    for note in notes_on_search(found):
        yield _note(summary, note, found)


def _no_contest(summary: Summary) -> Iterator[Statement]:
    for found, result, verdict in (
        (diagnosis.never_won(summary), "won", "too hard for these bots, or cannot be won at all"),
        (
            diagnosis.never_lost(summary),
            "lost",
            "too easy for these bots, or cannot be lost at all",
        ),
    ):
        if found:
            under = _under(summary, found)
            yield Statement(
                f"No game was {result}{_NEGATED.get(under, under)}.",
                f"That is in {counted(diagnosis.finished_games(found), 'finished game')}. These "
                f"rules are {verdict}.",
            )


def _random_bots(summary: Summary) -> Iterator[Statement]:
    """Beside other line-ups, random play is a floor that the user has asked for."""
    found = of_kind(summary, "together", "score")
    if found and all(map(together.at_random, found)):
        what = "win rate" if of_kind(summary, "together") else "score"
        yield Statement(
            f"The bots move at random, so the {what} says little about how hard the game is.",
            "Run the sweep again with --bots mcts:50, or with a bot of your own."
            * (not any(map(only_random_can_play, found))),
        )


def _team_edges(summary: Summary) -> Iterator[Statement]:
    by_name = {each.name: each for each in summary.variants}
    found = [e for e in summary.team_edges if not search_takes_sides(by_name[e.variant])]
    for confounded in (False, True):
        edges = diagnosis.real_team_edges(edge for edge in found if edge.confounded == confounded)
        if not edges:
            continue
        worst, each = edges[0], by_name[edges[0].variant]
        others = [by_name[name] for name in dict.fromkeys(edge.variant for edge in edges)][1:]
        has, hedge = _has_an_edge(worst.edge.value, worst.games, confounded, "its bots’")
        yield Statement(
            f"{teams.team(worst.name, True)} {has}{_under(summary, [each])}{hedge}.",
            f"It won {value(worst.share, 'share')} of the {teams.games_of(each, worst)}, where an "
            f"even match would give it {teams.even_share(worst)}; the true share is between "
            f"{interval(worst.share, 'share', 'and')}.{teams.about_the_teams(each)}"
            + _KEPT_SEATS * confounded
            + _also(summary, others, "The teams are not evenly matched"),
        )


def _first_team(summary: Summary) -> Iterator[Statement]:
    found = [
        each
        for each in summary.variants
        if diagnosis.first_team_verdict(each) in ("helps", "hurts") and not search_takes_sides(each)
    ]
    found.sort(key=lambda each: -abs(each.value("first_player_edge")))
    if found and (told := teams.moving_first(found[0])):
        yield Statement(
            f"{told.claim.removesuffix('.')}{_under(summary, found[:1])}.",
            told.evidence + _also(summary, found[1:], "The order of play matters"),
        )


def _has_an_edge(edge: float, games: int, confounded: bool, whose: str) -> tuple[str, str]:
    """The verb of a warning, and the doubt that ends it."""
    if games < ENOUGH:
        has = "may have an edge" if edge > 0 else "may be at a disadvantage"
        return has, f", but {games} games are too few to be sure"
    has = "has an edge" if edge > 0 else "is at a disadvantage"
    return has, f", but that may be {whose} doing" * confounded


def _order_edges(summary: Summary) -> Iterator[Statement]:
    """Where one seat always starts, the seats' edges are the same news."""
    varying = {each.name for each in summary.variants if diagnosis.starter_varies(each)}
    edges = [edge for edge in summary.order_edges if edge.variant in varying]
    return _edges(summary, edges, in_order=True)


def _seat_edges(summary: Summary) -> Iterator[Statement]:
    return _edges(summary, summary.seat_edges, in_order=False)


def _edges(summary: Summary, found: list[SeatEdge], in_order: bool) -> Iterator[Statement]:
    by_name = {each.name: each for each in summary.variants}
    found = [edge for edge in found if not search_takes_sides(by_name[edge.variant])]
    for confounded in (False, True):
        edges = diagnosis.real_edges(edge for edge in found if edge.confounded == confounded)
        if not edges:
            continue
        worst, each = edges[0], by_name[edges[0].variant]
        others = [by_name[name] for name in dict.fromkeys(edge.variant for edge in edges)][1:]
        share = worst.share(each.variant.seats)
        won = games_behind(each, in_order)
        has, hedge = _has_an_edge(worst.edge.value, won, confounded, "its bot’s")
        took = f"won {value(share, 'share')} of"
        if teams.divided(each):
            took = f"had {value(share, 'share')} of the wins in"
        it, unequal = ("It", "The seats are unequal")
        if in_order:
            it, unequal = "That player", "The order of play matters"
        yield Statement(
            f"{who(each, worst, in_order)} {has}{_under(summary, [each])}{hedge}.",
            f"{it} {took} the {won:,} games with a winner, where "
            f"{fair_share(each)} would be fair; the true share is between "
            f"{interval(share, 'share', 'and')}.{teams.divided(each)}"
            + who_starts(each, worst, in_order)
            + _KEPT_SEATS * confounded
            + _also(summary, others, unequal),
        )


def _unfinished(summary: Summary) -> Iterator[Statement]:
    found = [each for each in summary.variants if each.at_least]
    if not found:
        return
    worst, *others = sorted(found, key=lambda each: -each.outcomes.unfinished / each.games)
    count, under = worst.outcomes.unfinished, _under(summary, [worst])
    if all(each.outcomes.unfinished == each.games for each in found):
        under, others = _under(summary, found), []
    claim = (
        f"No game finished{_NEGATED.get(under, under)}."
        if count == worst.games
        else f"{count:,} of {worst.games:,} games did not finish{under}."
    )
    yield Statement(
        claim,
        "A game that reaches its limit is stopped, and counts at the length that it reached, so "
        "lengths are “at least”. Either the rules let play stall, or the limit is too low."
        + _also(summary, others, "Games were stopped"),
    )


def _draws(summary: Summary) -> Iterator[Statement]:
    if found := diagnosis.often_drawn(summary):
        draws = found[0].metrics["draws"]
        yield Statement(
            f"{value(draws, 'share')} of games are draws{_under(summary, found[:1])}.",
            f"The true share is between {interval(draws, 'share', 'and')}."
            + _also(summary, found[1:], "Draws are common")
            + " If the players win or lose together, say so with set_teams."
            * summary.manifest.game.source.lower().endswith(".py")
            * all(not each.outcomes.won and not each.outcomes.teams for each in summary.variants),
        )


def _missing_endings(summary: Summary) -> Iterator[Statement]:
    meanings = summary.manifest.game.endings
    for where, endings in diagnosis.missing_endings(summary):
        which = listed([quoted(ending) for ending in endings], 6)
        under = _only_under(summary, where)
        meaning = plain(meanings[endings[0]]).rstrip(".") * (len(endings) == 1)
        games = diagnosis.finished_games(where)
        yield Statement(
            f"The ending{'s' * (len(endings) > 1)} {which} never happened{under}.",
            f"It means: {meaning[:1].lower()}{meaning[1:]}. "
            * bool(meaning)
            # With no case in n games, the 95% bound on the chance is 3 / n.
            + f"With none in {games:,} finished games, it is rarer than about 1 in {games // 3:,}, "
            "or these rules leave no room for it.",
        )


def _deal(summary: Summary) -> Iterator[Statement]:
    if found := decided_by_the_deal(summary):
        start = with_interval(found[0].metrics["settled.0"], "share")
        yield Statement(
            f"Games are mostly decided before play starts{_under(summary, found[:1])}.",
            f"With these bots, the deal settles {start} of the result."
            + _also(summary, found[1:], "It settles most of it")
            + f" {taken_as_known(found)}".rstrip(),
        )


def _deal_or_snowball(summary: Summary) -> Iterator[Statement]:
    found = [v for v in summary.variants if diagnosis.snowball_verdict(v) == "grows"]
    if found := [each for each in found if deal_may_snowball(each)]:
        yield Statement(
            f"The snowball may come from the deal{_under(summary, found)}.",
            "The deal decides a good part of the result, and a lasting advantage from it that no "
            "tag names looks like a snowball: the lucky seat is ahead, and keeps gaining. If the "
            "deal gives one, such as a faction, make it a tag and run the sweep again.",
        )


def _dead_time(summary: Summary) -> Iterator[Statement]:
    if found := diagnosis.decided_early(summary):
        dead = found[0].metrics["dead_time"]
        spread = interval(dead, "share") if dead and dead.margin else f"it {NEVER_VARIED}"
        yield Statement(
            f"Games are decided long before they end{_under(summary, found[:1])}.",
            f"On average {value(dead, 'share')} of a game ({spread}) is played "
            "after the winner’s chance has passed 90% for good."
            + _also(summary, found[1:], "Dead time is long"),
        )


def _too_few(summary: Summary) -> Iterator[Statement]:
    if found := diagnosis.too_few_games(summary):
        worst = max(found, key=diagnosis.seat_margin)
        found_with = max(each.games for each in found)
        fewest = [each for each in summary.variants if each.games <= found_with]
        under = _only_under(summary, fewest)
        much = "small differences" if worst.games >= ENOUGH else "much"
        claim, kind = f"There are too few games{under} to tell {much}.", kind_of(summary, worst)
        if kind == "score":
            yield Statement(claim, f"A mean score needs at least {ENOUGH}.")
            return
        share = f"a {'team' if has_teams(worst) else 'seat'}’s share of wins"
        known = (
            f"After {counted(worst.games, 'game')}, "
            f"{'the win rate' if kind == 'together' else share} can be off by "
            f"{at_most(diagnosis.seat_margin(worst), 'points')}."
            if worst.games
            else f"No game has been played{_under(summary, [worst])}."
        )
        yield Statement(
            claim, f"{known} With --games {GAMES_FOR_2_POINTS} it is known to 2 points."
        )


def _flips(summary: Summary) -> Iterator[Statement]:
    """The largest flip of each headline topic."""
    summary = trusted(summary)
    changes = {each.new[0].name: each for each in variant_changes(summary) if summary.flips}
    largest: dict[str, Flip] = {}
    for flip in sorted(summary.flips, key=lambda each: (each.metric in LEADING, each.up.size)):
        info, sides = summary.metrics[flip.metric], (flip.up.variant, flip.down.variant)
        echo = any(follows(changes[side].shifts[flip.metric], changes[side]) for side in sides)
        if info.group != "counters" and not echo:
            largest[topic_of(info)] = flip
    for flip in sorted(largest.values(), key=lambda each: -min(each.up.size, each.down.size))[:3]:
        info = summary.metrics[flip.metric]
        up, down = changes[flip.up.variant], changes[flip.down.variant]
        rise, fall = (
            amount(each.difference.value, info.unit, decimals(each.difference, info.unit))
            for each in (flip.up, flip.down)
        )
        yield Statement(
            f"What {named(up.name)} does to {noun(info)} flips with who plays.",
            f"It goes up by {rise} with {named(up.bots)} and down by {fall} with "
            f"{named(down.bots)}, so try this one with people before you trust either.",
        )


def _standing(summary: Summary) -> Iterator[Statement]:
    for fault, found in by_fault(summary.variants).items():
        # That a handful of games prove nothing has a warning of its own.
        if fault != "unproven" or any(each.games >= ENOUGH for each in found):
            claim = f"The standing {FAULTS[fault]}{_under(summary, found)}."
            instead = " With --twins 1000 the sweep shows when games are decided all the same."
            lacking = all(each.variant.twins == 0 for each in found)
            yield Statement(claim, what_to_do(summary, fault) + instead * lacking)


def _told_elsewhere(note: str, each: VariantSummary) -> bool:
    """That one team always moves first is said beside its wins."""
    if note == SAME_TEAM_FIRST:
        return not diagnosis.starting_team_varies(each)
    return note in notes_on_search([each]) + notes_on_old_faults(each)


def _note(summary: Summary, note: str, variants: Side) -> Statement:
    under = _only_under(summary, variants)
    first, stop, rest = plain(note).partition(". ")
    return Statement(f"W{under[2:]}: " * bool(under) + first + stop.strip(), rest)


def _notes(summary: Summary) -> Iterator[Statement]:
    notes: dict[str, list[VariantSummary]] = defaultdict(list)
    for each in summary.variants:
        for note in dict.fromkeys(each.variant.notes + each.notes):
            if not _told_elsewhere(note, each):
                notes[note].append(each)
    for note, variants in list(notes.items())[:MOST_NOTES]:
        yield _note(summary, note, variants)
    if len(notes) > MOST_NOTES:
        yield Statement(f"summary.json has {counted(len(notes) - MOST_NOTES, 'more note')}.")
    if summary.pace.median_minutes and summary.pace_scale is None:
        yield Statement(
            "The pace could not be calibrated to your median minutes.",
            "The first variant has no table time to match it with.",
        )
