"""What one variant plays like, in a few sentences."""

from sim.report.prose import numbers, scores, teams, together
from sim.report.prose.decided import when_decided
from sim.report.prose.edges import edges
from sim.report.prose.headline import pace_words
from sim.report.prose.numbers import NEVER_VARIED, number, true_range, value, with_interval
from sim.report.prose.standing import side_word
from sim.report.prose.text import Statement, counted, listed, named, quoted
from sim.report.prose.topics import DEAL_MAY_SNOWBALL
from sim.stats.summary import Summary, VariantSummary
from sim.studies.decided import deal_may_snowball
from sim.studies.diagnosis import ENOUGH, snowball_verdict
from sim.studies.kinds import Kind, has_teams, kind_of, one_side, partners_alike
from sim.studies.trust_in_leads import seats_in, sides, standing_fault
from sim.sweep.manifest import BOTS_AXIS

MOST_RESULTS = 4  # that a report with comparisons begins with
_SNOWBALL = {
    "unclear": "No clear snowball was found.",
    "grows": "Leads snowball: being ahead earns more lead.",
    "shrinks": "Leads tend to shrink: whoever is behind gains more.",
}
_WHY_LEADS_SHRINK = (
    "A rule may help those behind, or a lead may cost something, such as coins or cards, that its "
    "holder then lacks."
)


def describe_variant(
    summary: Summary, each: VariantSummary, introduce: bool = False
) -> list[Statement]:
    """With `introduce`, each sentence names the variant."""
    if not each.games:
        return [Statement("No game has been played yet.")]
    decided, at_fault = when_decided(summary, each), bool(standing_fault(each))
    kind = kind_of(summary, each)
    lost = together.how_lost(summary, each) if kind == "together" else None
    statements = [
        main_result(summary, each),
        lost,
        *decided * at_fault,
        _length(summary, each),
        _bots(each),
        *edges(summary, each),
        teams.shared_wins(each),
        scores.spread(summary, each) if kind != "score" else None,
        scores.winning(summary, each),
        *decided * (not at_fault),
        _snowball(each),
        _leader(each),
        None if _told_by_results(each) else _endings(summary, each),
        *_measures(summary, each),
    ]
    name = f"{named(each.name)}: " * introduce
    return [Statement(name + part.claim, part.evidence) for part in statements if part]


def main_result(summary: Summary, each: VariantSummary) -> Statement | None:
    """What a designer of such a game asks first. Nothing where each seat plays for itself."""
    match kind_of(summary, each):
        case "score":
            return scores.spread(summary, each)
        case "together":
            return together.how_often_won(each)
        case "teams":
            return teams.wins_by_team(summary, each)
    return None


def main_results(summary: Summary) -> list[Statement]:
    """Of the first variant of each kind and line-up: no comparison crosses those."""
    groups: dict[tuple[Kind, str | None], list[VariantSummary]] = {}
    for each in summary.variants:
        if each.games:
            key = kind_of(summary, each), each.variant.levels.get(BOTS_AXIS)
            groups.setdefault(key, []).append(each)
    statements = []
    for (kind, _), (first, *others) in groups.items():
        if result := main_result(summary, first):
            evidence = result.evidence
            if kind == "together" and len(others) > 1 and _rates_differ(summary, others):
                evidence += f" {together.range_of_rates([first, *others])}"
            statements.append(Statement(f"{named(first.name)}: {result.claim}", evidence))
    return statements[:MOST_RESULTS]


def _rates_differ(summary: Summary, variants: list[VariantSummary]) -> bool:
    rates = {(v.name, f"team_wins.{team}") for v in variants for team in v.outcomes.teams}
    return any(c.significant and (c.variant, c.metric) in rates for c in summary.comparisons)


def _told_by_results(each: VariantSummary) -> bool:
    """Whether the endings only say again who won, or how a co-operative game was lost."""
    results = [result for result in each.outcomes.results if result.finished]
    if each.outcomes.cooperative:
        return len({result.ending for result in results if result.winners}) < 2
    pairs = {(result.ending, result.winning_teams) for result in results}
    return has_teams(each) and len(pairs) == len(dict(pairs)) == len({won for _, won in pairs})


def other_line_ups(summary: Summary) -> list[Statement]:
    """Line-ups are never compared with each other, so each further baseline is described."""
    statements = []
    for each in summary.variants[1:]:
        if each.variant.baseline is None and each.games:
            found = main_result(summary, each), _length(summary, each), _bots(each)
            parts = [part for part in found if part]
            claims = " ".join(part.claim for part in parts)
            evidence = " ".join(part.evidence for part in parts).strip()
            statements.append(Statement(f"{named(each.name)}: {claims}", evidence))
    return statements


def endings_seen(summary: Summary) -> list[str]:
    """The endings that happened, the commonest first."""
    games = {
        name: sum(each.outcomes.ended(name) for each in summary.variants)
        for name in summary.manifest.game.endings
    }
    return sorted((name for name in games if games[name]), key=lambda name: -games[name])


def _length(summary: Summary, each: VariantSummary) -> Statement | None:
    if (mean := each.metrics.get("turns")) is None:
        return None
    length = numbers.turns("at least " * each.at_least + value(mean, "turns"))
    table = _at_the_table(summary, each)
    if each.games == 1:
        return Statement(f"The one game lasted {length}{table}.")
    if each.outcomes.unfinished == each.games:
        return Statement(f"No game finished, so a game lasts {length}{table}.")
    if "turns" in each.never_varied and not each.at_least:
        evidence = f"The length {NEVER_VARIED} in {counted(each.games, 'game')}."
        return Statement(f"Every game lasted {length}{table}.", evidence)
    lasts = "A game lasts" if each.games >= ENOUGH else f"These {each.games} games lasted"
    evidence = "" if each.at_least else true_range(mean, "turns", "The true average")
    short, long = each.metrics.get("turns_p10"), each.metrics.get("turns_p90")
    if short and long and each.games >= ENOUGH and short.value < long.value:
        ends = numbers.turns(f"{short.value:,.0f} to {long.value:,.0f}")
        ends += " or more" * _stopped_by(each, long.value)
        evidence = f"Eight games in ten last from {ends}. {evidence}".strip()
    return Statement(f"{lasts} {length} on average{table}.", evidence)


def _stopped_by(each: VariantSummary, turns: float) -> bool:
    """Whether a game may have been stopped this early. Most limits stop all at the same length."""
    longest = max(each.lengths)
    return each.at_least and (turns >= longest or each.lengths[longest] < each.outcomes.unfinished)


def _at_the_table(summary: Summary, each: VariantSummary) -> str:
    if (minutes := each.metrics.get("minutes")) is None:
        return ""
    rounded = number(minutes.value, "minutes", int(minutes.value < 10))
    return f", an estimated {rounded} minutes{' or more' * each.at_least} {pace_words(summary)}"


def _bots(each: VariantSummary) -> Statement | None:
    bots = list(dict.fromkeys(each.variant.bots))
    if len(bots) < 2 or one_side(each):
        return None
    shares = []
    for bot in bots:
        won = with_interval(each.metrics.get(f"bot_wins.{bot}"), "share")
        held = each.variant.bots.count(bot)
        shares.append(f"{named(bot)} won {won}" + f" from {held} seats" * (held > 1))
    seating = "took turns in the seats" if each.variant.rotate else "kept their seats"
    seating += ", and also changed their order round the table" * each.variant.reorder
    evidence = f"The bots {seating}."
    if has_teams(each) and partners_alike(each):
        evidence += " Partners always had the same bot, so this is team against team."
    elif each.outcomes.bots_win_together(each.variant.bots):
        evidence += " They won together, as partners, so this says nothing about their strength."
    elif has_teams(each):
        evidence += " A team could have unlike bots, and its win is divided among its seats."
    else:
        evidence += teams.divided(each)
    return Statement(f"Of {counted(each.games, 'game')}, {listed(shares)}.", evidence)


def _snowball(each: VariantSummary) -> Statement | None:
    if (verdict := snowball_verdict(each)) is None:
        return None
    slope = with_interval(each.metrics["snowball"], "slope")
    if "snowball" in each.never_varied:
        slope = f"{value(each.metrics['snowball'], 'slope')} (it {NEVER_VARIED})"
    evidence = f"In a step, a lead changes by {slope} of itself on average."
    if verdict == "grows" and deal_may_snowball(each):
        claim = "Leads grow, but that may be the deal and not a snowball."
        return Statement(claim, f"{evidence} {DEAL_MAY_SNOWBALL}")
    return Statement(
        _SNOWBALL[verdict], evidence + f" {_WHY_LEADS_SHRINK}" * (verdict == "shrinks")
    )


def _leader(each: VariantSummary) -> Statement | None:
    leader, comebacks = each.metrics.get("leader_wins.50"), each.metrics.get("comebacks")
    if leader is None or each.used["leader_wins.50"] < ENOUGH or each.variant.seats < 2:
        return None
    if standing_fault(each):
        return None
    evidence = true_range(leader, "share", "The true share")
    side = side_word([each])
    if comebacks and sides(each) > 2:
        left = number(seats_in([each])).removesuffix(".0")
        last = f"The {side} that is last then"
        if left != str(sides(each)):
            last = f"On average {left} {side}s are still in then, and the last of them"
        evidence += f" {last} wins {with_interval(comebacks, 'share')}."
    who = "leading team" if side == "team" else "leader"
    return Statement(f"The {who} at halfway wins {value(leader, 'share')} of the time.", evidence)


def _endings(summary: Summary, each: VariantSummary) -> Statement | None:
    shares = [
        (estimate, quoted(name))
        for name in summary.manifest.game.endings
        if (estimate := each.metrics.get(f"ending.{name}")) and estimate.value
    ]
    if len(shares) < 2 or each.games < ENOUGH:
        return None
    first, *rest = sorted(shares, key=lambda pair: -pair[0].value)
    others = [f"{name} {value(estimate, 'share')}" for estimate, name in rest]
    return Statement(
        f"The most common ending is {first[1]}, in {with_interval(first[0], 'share')} of games.",
        f"Then {listed(others, 4)}.",
    )


def _measures(summary: Summary, each: VariantSummary) -> list[Statement]:
    return [
        Statement(
            f"Your measure {named(name)} is {value(estimate, info.unit)} "
            f"over {counted(each.used[name], 'game')}.",
            f"It {NEVER_VARIED}."
            if name in each.never_varied
            else true_range(estimate, info.unit, "Its true value"),
        )
        for name, info in summary.metrics.items()
        if info.group == "measures" and (estimate := each.metrics.get(name))
    ]
