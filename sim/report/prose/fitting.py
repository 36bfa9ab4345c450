"""Fits a summary's metrics to the kind of game: in co-op, "Team all wins" is the win rate."""

from dataclasses import asdict, dataclass, replace

from sim.stats.changes import Side
from sim.stats.summary import MetricInfo, Summary
from sim.studies.diagnosis import has_first_player
from sim.studies.kinds import has_teams, kind_of, one_side, worth_telling

WIN_RATE, ONLY_SCORE = "win rate", "only score"  # what a report on such a game is mostly about
FIRST_TEAM, TEAM_SCORE, SCORE_WHEN_WON = "first team", "team score", "score when won"
SETTLED_ALONE, UNORDERED_SEAT = "settled for one side", "seat without an order of play"


@dataclass(frozen=True)
class Fitted(MetricInfo):
    """A metric with the part that it plays in this run, by which its words are found."""

    role: str = ""
    team: str = ""


def fitted(summary: Summary) -> Summary:
    """The summary as the page and the terminal tell it. The metrics that lead come first."""
    summary = worth_telling(summary)
    infos = [
        _fit(summary, info, [each for each in summary.variants if each.applies(name)])
        for name, info in summary.metrics.items()
    ]
    infos.sort(key=lambda info: not leads(info))
    return replace(summary, metrics={info.name: info for info in infos})


def role_of(info: MetricInfo) -> str:
    return info.role if isinstance(info, Fitted) else ""


def leads(info: MetricInfo) -> bool:
    return role_of(info) in (WIN_RATE, ONLY_SCORE)


def team_words(name: str) -> str:
    """What goes before a team's name: nothing before "Team A"."""
    return "" if name.lower().startswith("team") else "team "


def _fit(summary: Summary, info: MetricInfo, having: Side) -> MetricInfo:
    def cast(role: str, label: str, meaning: str, team: str = "") -> Fitted:
        return replace(Fitted(**asdict(info)), label=label, meaning=meaning, role=role, team=team)

    key, having = info.name.partition(".")[2], [each for each in having if each.games]
    if not having:
        return info
    of_one_side = all(kind_of(summary, each) in ("together", "score") for each in having)
    if info.family == "team_wins":
        if all(each.outcomes.cooperative and len(each.outcomes.teams) == 1 for each in having):
            return cast(WIN_RATE, "Win rate", "The share of all games that the players won.")
        return replace(info, label=f"{team_words(key).capitalize()}{key} wins")
    if info.family == "first_player_edge" and all(map(has_teams, having)):
        meaning = "A team's share of the wins when it starts, minus that with a start by lot."
        return cast(FIRST_TEAM, "Starting team's edge", meaning)
    if info.family == "seat_wins" and not any(has_first_player(v) or one_side(v) for v in having):
        return cast(UNORDERED_SEAT, info.label, info.meaning)
    if info.name == "settled.50" and info.group == "settled" and of_one_side:
        return cast(SETTLED_ALONE, info.label, info.meaning)
    if info.family != "score":
        return info
    if key == "mean" and all(kind_of(summary, each) == "score" for each in having):
        return cast(ONLY_SCORE, "Mean score", "The mean score of a game.")
    if key == "mean" and of_one_side:
        return replace(info, meaning="The mean score of a game, whether it is won or lost.")
    if key == "winner" and all(map(one_side, having)):
        return cast(SCORE_WHEN_WON, "Score when won", "The mean score of the games that were won.")
    if info.by_seat and all(each.outcomes.fixed_teams for each in having):
        teams = {lineup[int(key) - 1] for each in having for lineup in each.outcomes.lineups}
        if len(teams) == 1:
            (team,) = teams
            label = f"Score of {team_words(team)}{team}"
            return cast(TEAM_SCORE, label, "This team's mean score.", team)
    return info
