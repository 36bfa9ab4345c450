"""The report's fixed prose: what the measures mean, and how the numbers were had."""

import json
from dataclasses import dataclass
from typing import Any

from sim.report.prose.decided import short_games
from sim.report.prose.description import endings_seen
from sim.report.prose.fitting import leads
from sim.report.prose.headline import Column, bots_key, pace_words
from sim.report.prose.metric_words import noun, words_for
from sim.report.prose.numbers import MISSING, number
from sim.report.prose.scores import lowest_wins
from sim.report.prose.standing import FAULTS, by_fault, side_word, standing_words
from sim.report.prose.text import counted, listed, named, plain, quoted, unmarked
from sim.stats.pace import HANDLING, THINKING, Pace
from sim.stats.summary import Summary
from sim.studies.auto.strength import pick_of
from sim.studies.diagnosis import has_first_player, snowball_verdict
from sim.studies.kinds import has_teams, kind_of, of_kind, one_side
from sim.studies.trust_in_leads import misled
from sim.sweep.manifest import STANDINGS_KEPT

LEADER_IS_NO_SNOWBALL = (
    "A leader who usually wins is not yet a snowball. Being ahead helps in a fair race too: toss a "
    "coin twenty times, and whoever leads after ten usually wins. A snowball is a lead that earns "
    "more lead. So this report keeps two things apart: what a lead is worth, and whether it grows."
)
WHAT_IS_USUAL = (
    "Whoever has just moved looks ahead, and a stronger seat, bot or faction is both ahead and "
    "gaining. Neither is a snowball. So the snowball is measured over single goes, each of them "
    "one seat’s moves in a row, against what is usual for that go, mover, seating and tags."
)
AT_ONCE_IS_USUAL = (
    "A stronger seat, bot or faction is both ahead and gaining, which is no snowball. So the "
    "snowball is measured against what is usual for that point in the game, seating and tags."
)
_CALIBRATE = (
    " If you have timed real games, rulesweep report with --pace median_minutes=N scales the "
    "estimate to their median."
)
NO_GAME = (
    "The game could not be loaded as it was played, so its own figures and the replays are left "
    "out. Every number above comes from the stored games."
)


@dataclass(frozen=True)
class Glossary:
    title: str
    entries: list[tuple[str, str]]


def all_clear(summary: Summary) -> str:
    checked = {"seats": "seats", "teams": "teams", "together": "the win rate", "score": "length"}
    return (
        "Nothing looks broken: every game finished, and none of the checks that this run allows, "
        f"such as those on {checked[kind_of(summary, summary.variants[0])]} and endings, raised a "
        "warning."
    )


def parts_of_a_win(summary: Summary) -> list[str]:
    """How wins are counted, where several seats can hold one."""
    variants = summary.variants
    dealt = any(has_teams(each) and each.outcomes.seats_have_par for each in variants)
    shared = (
        "Some wins are shared. Such a win counts at its share: half a win each for two winners, a "
        "third each for three. So all the wins, with the games that have no winner, add up to "
        "100%. A win that everybody shares is a draw."
    )
    seats = (
        "Where no seat is tied to a team, the seats are compared too. A team’s win is then divided "
        "among its seats, so that each has the same share in a fair game."
    )
    return [shared] * any(each.outcomes.shared for each in variants) + [seats] * dealt


def glossary(summary: Summary, metrics: list[str], title: str) -> Glossary:
    infos = [summary.metrics[name] for name in metrics]
    return Glossary(title, [(plain(info.label), plain(info.meaning)) for info in infos])


def standing(summary: Summary) -> list[str]:
    if summary.manifest.game.standing is None:
        return ["This game has no standing, a number for who is ahead, so leads are not measured."]
    large = any(each.games > STANDINGS_KEPT for each in summary.variants)
    words = standing_words(summary.manifest.game.standing) or "what the function standing returns"
    in_turn = any(map(has_first_player, summary.variants))
    side = side_word([each for each in summary.variants if each.games and not one_side(each)])
    teams = " Where there are teams, they are the sides." * (side == "side")
    if any(each.snowballing.own_standings for each in summary.variants):
        teams += " A team’s standing is the mean of its seats’."
    return [
        LEADER_IS_NO_SNOWBALL,
        f"In this game a {side}’s standing is {words}. Its lead is its standing minus the "
        f"average of the {side}s still in, and a step is the play between two looks at the "
        f"standings.{teams} All that follows is only as good as that standing."
        + f" It rests on the first {STANDINGS_KEPT:,} games of each variant."
        * large,
        *[WHAT_IS_USUAL if in_turn else AT_ONCE_IS_USUAL]
        * any(map(snowball_verdict, summary.variants)),
        *filter(None, [standing_at_fault(summary)]),
    ]


def standing_at_fault(summary: Summary) -> str:
    """Where the numbers on leads say nothing, or an empty string."""
    faults = [
        FAULTS[fault]
        + f" with {listed([named(each.name) for each in side], 4)}"
        * (len(side) < len(summary.variants))
        for fault, side in by_fault(summary.variants).items()
    ]
    return (
        f"The standing {listed(faults)}. Where that is so, the numbers on leads describe only how "
        "the standing moves, not who is ahead, and they give no finding."
    ) * bool(faults)


def table_time(summary: Summary) -> list[str]:
    timed = [each for each in summary.variants if each.table_time]
    if not timed or not (first := timed[0].table_time):
        return []
    turn = ""
    if first.seconds_a_turn:
        seconds = number(first.seconds_a_turn, places=int(first.seconds_a_turn < 10))
        turn = f" With {named(timed[0].name)} that comes to {seconds} seconds a turn."
    basis = "The pace is an assumption, which the intervals do not cover"
    if summary.pace.timed_moves:
        basis = (
            "The time to think was measured on people at a screen, and the time to handle things "
            "is assumed. The intervals cover an error in neither"
        )
    return [
        f"Minutes are an estimate, {pace_words(summary)}. A sample of the games was acted out at a "
        "simulated table, where thinking takes longer with more options and every piece and die "
        f"takes time to handle.{turn} {basis}, "
        "so trust the ratios between variants more than the minutes themselves."
        + _CALIBRATE
        * (summary.pace_scale is None)
    ]


def only_ending(summary: Summary) -> list[str]:
    """In place of a figure, if all games ended the same way."""
    seen = endings_seen(summary)
    if len(seen) != 1:
        return []
    meaning = plain(summary.manifest.game.endings[seen[0]])
    return [f"Every game had the same ending, {quoted(seen[0])}. {meaning}"]


def pace(summary: Summary) -> Glossary:
    scale = summary.pace_scale or 1
    return Glossary(
        "The pace, in seconds",
        [
            (
                f"{key} = {getattr(summary.pace, key) * scale:.3g}",
                Pace.model_fields[key].description or "",
            )
            for key in (*THINKING, *HANDLING)
        ],
    )


def table_key(summary: Summary, columns: list[Column]) -> str:
    compared = " A marked number really differs from the baseline’s." * any(
        each.significant for each in summary.comparisons
    )
    at_least = " ≥ means at least: some games were unfinished." * any(
        each.at_least for each in summary.variants
    )
    minutes = f" Minutes are an estimate, {pace_words(summary)}." * any(
        each.table_time for each in summary.variants
    )
    terms = "".join(f" {words_for(column.info).meaning}".rstrip() for column in columns)
    or_standing = ", or that rests on a standing which cannot be trusted there" * any(
        misled(column.info, summary.variants) for column in columns
    )
    shown = [column.info for column in columns]
    idle = any(
        info.name not in each.metrics or info.name in each.idle
        for info in shown
        for each in summary.variants
    )
    or_idle = ", or that does not apply to them" * idle
    if any(info.family == "bot_wins" for info in shown):
        terms += f" {bots_key(summary)}".rstrip()
    if any(info.group == "settled" for info in shown):
        terms += f" {unmarked(short_games(summary))}".rstrip()
    if any(info.group == "scores" for info in shown):
        terms += f" {unmarked(lowest_wins(summary))}".rstrip()
    dash = f" A dash is something that these games cannot measure{or_idle}{or_standing}." * any(
        cell.value == MISSING for column in columns for cell in column.cells
    )
    return f"Ranges are 95% intervals.{compared}{at_least}{minutes}{terms}{dash}"


def method(summary: Summary, metrics: list[str]) -> list[str | Glossary]:
    manifest = summary.manifest
    games = sum(each.games for each in summary.variants)
    blocks: list[str | Glossary] = [
        f"Bots played {counted(games, 'game')} of {plain(manifest.game.title)}, each with its own "
        "random numbers. Bots are not people: a result says what the rules do to this kind of "
        "play, and is firmer when it holds for several line-ups.",
        "Every range is a 95% interval: one made this way holds the true value 19 times in 20."
        + _holm(summary),
    ]
    if manifest.precision:
        blocks.append(_precision(summary, manifest.precision))
    blocks.append(glossary(summary, metrics, "What the metrics mean"))
    if rules := _rules(summary):
        blocks.append(Glossary(f"The rules of {named(manifest.variants[0].name)}", rules))
    if changes := _named_changes(summary):
        blocks.append(Glossary("How the other variants differ from it", changes))
    version, pick = plain(manifest.rulesweep), pick_of(manifest)
    unless = f", if auto picks {named(pick.bot)} again" if pick and pick.kept else ""
    return [
        *blocks,
        f"The seed was {manifest.seed}. With rulesweep {version}, this repeats the run{unless}:",
    ]


def _precision(summary: Summary, precision: float) -> str:
    known = f"known to {precision * 100:g} points."
    shares = ["every seat’s share of wins"] * bool(of_kind(summary, "seats"))
    shares += ["every team’s share of wins"] * bool(of_kind(summary, "teams"))
    shares += ["the win rate"] * bool(of_kind(summary, "together"))
    if not shares and of_kind(summary, "score"):
        got = "is to get" if summary.partial else "got"
        return f"Each variant {got} as many games as an even share of wins needs to be {known}"
    what = listed(shares, last="or") or "every seat’s share of wins"
    if summary.partial:
        return f"Each variant is to be played until {what} is {known} This run is not there yet."
    return f"Each variant was played until {what} was {known}"


def _holm(summary: Summary) -> str:
    if not summary.comparisons:
        return ""
    return (
        " Each variant is compared with the baseline that has the same bots. Among "
        f"{counted(len(summary.comparisons), 'comparison')} some would stand out by luck, so one "
        "counts as a finding only if it survives Holm’s correction, which holds the chance of any "
        "false one to 5%. Findings are ordered by their size against the differences between "
        "single games."
        + (
            " The keys of dict counters share at most a fifth of that 5%, so they do not hide "
            "other findings."
        )
        * any(info.dict_counter for info in summary.metrics.values())
        + "".join(
            f" Those on {noun(info)} come first."
            for info in list(filter(leads, summary.metrics.values()))[:1]
        )
    )


def _written(value: Any) -> str:
    if value is None:
        return "not set"
    return plain(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _rules(summary: Summary) -> list[tuple[str, str]]:
    return [(plain(rule), _written(v)) for rule, v in summary.manifest.variants[0].rules.items()]


def _named_changes(summary: Summary) -> list[tuple[str, str]]:
    """Only where a variant's name does not already say how it differs."""
    first, *others = summary.manifest.variants
    found = []
    for variant in others:
        changed = {rule: v for rule, v in variant.rules.items() if v != first.rules.get(rule)}
        if any(f"{rule}=" not in variant.name for rule in changed):
            settings = [f"{plain(rule)}={_written(v)}" for rule, v in changed.items()]
            found.append((plain(variant.name), listed(settings)))
    return found
