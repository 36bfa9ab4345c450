"""How the report speaks of each built-in metric. One that has no entry goes by its label."""

import re
from typing import NamedTuple

from sim.report.prose.fitting import (
    FIRST_TEAM,
    SCORE_WHEN_WON,
    SETTLED_ALONE,
    TEAM_SCORE,
    UNORDERED_SEAT,
    WIN_RATE,
    Fitted,
    role_of,
    team_words,
)
from sim.report.prose.tag_words import value_of
from sim.report.prose.text import plain, quoted
from sim.stats.summary import MetricInfo


class Words(NamedTuple):
    """Whatever is left empty is made from the metric's label."""

    does: str = ""  # said of a change: [when it rises|when it falls], and {} is a family's member
    noun: str = ""  # for the middle of a sentence
    value: str = ""  # what stands around a value, as in "52% of games against 48%"
    games: str = "games"  # of a length: which games become longer or shorter
    heading: str = ""  # of its column
    meaning: str = ""  # a sentence under a table that shows it


_LEADER = Words("[lets|makes] the leader {} win [more|less] often")
_SEAT = Words("[lets|makes] seat {} win [more|less] often")
_SETTLED = Words("settles [more|less] of the result {}", noun="how much is settled {}")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
STAGE_WORDS = {
    "0": "at the start",
    "25": "at a quarter of the way",
    "50": "at halfway",
    "75": "at three quarters",
}

# By a metric's role in this run, its name, or its family's.
_WORDS = {
    "turns": Words(noun="length"),
    "turns_median": Words(value="a median of {}"),
    "turns_p10": Words(games="the shortest games"),
    "turns_p90": Words(games="the longest games"),
    "turns_p95": Words(games="the very longest games"),
    "minutes": Words(noun="time at the table", value="{} minutes by estimate,"),
    "minutes_median": Words(value="a median of {} minutes by estimate,"),
    "waiting": Words(
        "leaves players out [of the game for longer|for less time]",
        noun="waiting",
        value="{} of the time",
    ),
    "seat_wins": _SEAT,
    UNORDERED_SEAT: _SEAT._replace(noun="the wins of seat {}"),
    "order_wins": Words("[lets|makes] {} win [more|less] often", noun="the wins of {}"),
    "team_wins": Words("[lets|makes] {} win [more|less] often", noun="the wins of {}"),
    WIN_RATE: Words(
        "[raises|cuts] the win rate",
        noun="the win rate",
        meaning="The win rate is that of these bots, not of people.",
    ),
    "losses": Words("makes the players lose together [more|less] often", noun="losses"),
    "shared_wins": Words(
        "makes shared wins [more common|rarer]",
        noun="shared wins",
        meaning="A win that two sides share counts as half a win for each, and so on.",
    ),
    "score": Words("[raises|lowers] the mean score of seat {}", noun="the score of seat {}"),
    TEAM_SCORE: Words("[raises|lowers] the mean score of {}", noun="the score of {}"),
    "score.mean": Words(noun="the mean score"),
    "score.winner": Words(noun="the winning score"),
    SCORE_WHEN_WON: Words(noun="the score of a won game"),
    "score.margin": Words(
        "makes games [less close|closer]",
        noun="the winning margin",
        value="a winning margin of {}",
        meaning="The margin is how far the winner’s score is from the runner-up’s.",
    ),
    FIRST_TEAM: Words(
        "shifts the odds [towards|away from] the team that moves first",
        noun="the starting team’s edge",
        value="an edge of {} points",
        heading="Starting team’s edge",
        meaning="The starting team is that of whoever moves first, and the edge is how many "
        "points more of the wins it takes than if the start were still to be drawn by lot.",
    ),
    "tag_edge": Words(
        "makes {} [stronger|weaker]", noun="the strength of {}", value="an edge of {} points"
    ),
    "draws": Words("leaves [more|fewer] games without a winner", noun="draws"),
    "unfinished": Words("leaves [more|fewer] games unfinished", noun="unfinished games"),
    "first_player_edge": Words(
        "shifts the odds [towards|away from] the first player",
        noun="the first player’s edge",
        value="an edge of {} points",
        heading="First player’s edge",
        meaning="The first player is whoever moves first, and the edge is how many points above a "
        "fair share that player wins.",
    ),
    "bot_wins": Words("[lets|makes] the bot {} win [more|less] often"),
    "ending": Words("makes the ending {} [more common|rarer]"),
    "settled": _SETTLED,
    "settled.0": _SETTLED._replace(
        does="lets the deal decide [more|less] of the result",
        noun="how much the deal decides",
        heading="Settled by the deal",
    ),
    "settled.25": _SETTLED._replace(heading="Settled at a quarter"),
    "settled.50": _SETTLED._replace(
        heading="Settled at halfway",
        meaning="Settled is how much of the doubt about the result is gone; at halfway it is 33% "
        "in a long fair race for two, less in one for more, and it can be below 0 by chance.",
    ),
    SETTLED_ALONE: _SETTLED._replace(
        heading="Settled at halfway",
        meaning="Settled is how much of the doubt about the result is gone; it can be below 0 by "
        "chance.",
    ),
    "settled.75": _SETTLED._replace(heading="Settled at three quarters"),
    "snowball": Words(
        noun="snowballing",
        meaning="Snowball is how much a lead grows in a step; it is 0 in a fair race.",
    ),
    "leader_wins": _LEADER,
    "leader_wins.50": _LEADER._replace(
        noun="the halfway leader’s wins", heading="Halfway leader wins"
    ),
    "comebacks": Words("makes comebacks [from last place more common|rarer]", noun="comebacks"),
    "lead_changes": Words(
        "makes the lead change hands [more|less]", noun="lead changes", value="{} times a game"
    ),
    "volatility": Words("makes the standings swing [more|less]", value="{} a step"),
    "dead_time": Words(
        "leaves [more|less] to play once the game is decided",
        noun="dead time",
        value="{} of the game",
        meaning="Dead time is the share of a game played after it is as good as decided.",
    ),
}

# These are spoken of even when they do not move.
WATCHED = ("turns", "first_player_edge", "snowball", "settled.50")

# Metrics that tell the same story. The first that differs speaks for the rest of its topic.
PREFERRED = {
    "length": (
        "turns",
        "minutes",
        "turns_median",
        "turns_p90",
        "turns_p95",
        "turns_p10",
        "minutes_median",
    ),
    "leader": ("leader_wins.50", "comebacks", "leader_wins.25", "leader_wins.75"),
    "score": ("score.mean", "score.winner", "score.margin"),
    "swings": ("lead_changes", "volatility"),
}


def words_for(info: MetricInfo) -> Words:
    if info.group == "measures":  # it may have the name of a built-in metric
        return Words()
    keys = role_of(info), info.name, info.family
    return next((_WORDS[key] for key in keys if key in _WORDS), Words())


def noun(info: MetricInfo) -> str:
    """A metric in the middle of a sentence."""
    if info.group == "measures":
        return f"your measure “{plain(info.label)}”"
    if info.dict_counter:
        return f"the counter {quoted(info.dict_counter)}"
    if info.family == "ending":
        return f"the ending {_member(info)}"
    if words := words_for(info).noun:
        return words.format(_member(info))
    return f"“{plain(info.label[:1].lower() + info.label[1:])}”"


def player_words(place: int) -> str:
    """A place in the order of play, which is counted round the table from the first player."""
    if place == 1:
        return "whoever moves first"
    if place > len(_ORDINALS):
        return f"player {place} in the order of play"
    return f"the {_ORDINALS[place - 1]} player in the order of play"


def moves(info: MetricInfo, rises: bool) -> str:
    """What a change does to a metric, as in "leaves fewer games unfinished"."""
    if does := words_for(info).does:
        return re.sub(r"\[(.*?)\|(.*?)]", r"\1" if rises else r"\2", does).format(_member(info))
    return f"{'raises' if rises else 'lowers'} {noun(info)}"


def _member(info: MetricInfo) -> str:
    key = plain(info.name.partition(".")[2])
    if info.family == "ending":
        return quoted(key)
    if team := key if info.family == "team_wins" else isinstance(info, Fitted) and info.team:
        return f"{team_words(team)}“{plain(team)}”"
    if info.group == "tags":
        return value_of(info)
    if info.family == "order_wins":
        return player_words(int(key))
    return STAGE_WORDS[key] if info.family in ("leader_wins", "settled") else key
