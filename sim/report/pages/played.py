"""The pages on people's games: their report, and one game's replay."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from sim.report.figures.chart import attempt
from sim.report.figures.played import scores_chart, thinking_chart
from sim.report.pages.grids import Entry, Grid
from sim.report.pages.replay import FRAMES_ALONE, FRAMES_IN_REPORT, player
from sim.report.pages.studies import Section, write_study
from sim.report.pages.templating import render
from sim.report.prose import played as words
from sim.studies.played.judging import Playtest
from sim.sweep.played_replay import PlayedReplay
from sim.sweep.played_run import PlayedRun

MOST_LISTED = 200  # the latest games


def _results(found: Playtest) -> Grid:
    rows = [
        [
            Entry(each.bot, words.setting(found, each)),
            Entry(words.tally(each.unaided)),
            Entry(
                words.share(each.score),
                words.share_range(each.score),
                each.verdict in ("better", "worse"),
            ),
            Entry(words.share(each.par), words.share_range(each.par)),
            Entry(words.tally(each.aided)),
            Entry(str(each.left + each.failed)),
        ]
        for each in found.meetings
    ]
    headings = ["Bot", "Unaided", "Score", "An equal player", "Aided", "Never ended"]
    return Grid("With each bot", headings, rows, words.KEY, folded=False)


def _games(played: PlayedRun, found: Playtest) -> Grid:
    rows = [
        [
            Entry(str(game.number), game.begun[:16].replace("T", " ")),
            Entry(game.variant, f"version {played.versions[game.number]}" * played.is_edited),
            Entry(words.outcome(played, game)),
            Entry(found.statuses[game.number], words.aid(game)),
        ]
        for game in played.games[-MOST_LISTED:]
    ]
    title = "Every game" if len(rows) == len(played.games) else f"The latest {len(rows)} games"
    return Grid(title, ["Game", "Rules and seats", "Result", "Counts as"], rows)


def _players(replay: PlayedReplay, title: str, about: str, frames: int) -> list[dict[str, Any]]:
    """None if today's code cannot play the game, or fails to draw it."""
    if not replay.faithful:
        return []
    try:
        shown = player(replay, title, about, frames)
    except Exception as error:
        replay.faithful, replay.obstacle = False, f"it cannot be drawn today ({error!r})"
        return []
    return [shown | {"warning": words.about_replay(replay) * replay.code_changed, "variant": ""}]


def replay_page(played: PlayedRun, replay: PlayedReplay) -> str:
    players = _players(replay, "", "", FRAMES_ALONE)
    return render(
        "played-replay.html",
        title=played.manifest.title,
        replay=replay,
        seats=words.who_played(played, replay.kept),
        about="" if players and replay.code_changed else words.about_replay(replay),
        players=players,
        notes=[],
        moves=list(words.stored_moves(replay.kept)),
        outcome=words.outcome(played, replay.kept),
    )


def write_report(played: PlayedRun, found: Playtest, replays: Sequence[PlayedReplay]) -> None:
    players, notes, fit = [], [], found.timing.fit
    for replay in replays:
        title = f"Game {replay.index}"
        about = f"{title}, {replay.variant.name}: {words.outcome(played, replay.kept)}."
        players += _players(replay, title, about, FRAMES_IN_REPORT)
        if not replay.faithful:
            notes.append(f"{title} is not shown, as {replay.obstacle}. `replay` has its words.")
    grids = [_results(found)] * bool(found.meetings) + [_games(played, found)]
    scores = attempt("The figure of scores", partial(scores_chart, found))
    write_study(
        played.run,
        kind="Played games",
        title=f"{played.manifest.title}: how did the people do?",
        played=words.overview(found),
        findings=words.findings(found),
        warnings=list(words.warnings(played, found)),
        charts=[*scores, *attempt("The figure of times", partial(thinking_chart, fit))],
        sections=[Section("The games", [], grids)] * bool(played.games),
        method=words.METHOD,
        replay=f"rulesweep replay RUN --game {played.games[-1].number if played.games else 0}",
        pace=words.pace_table(fit) if fit else [],
        pace_command=words.pace_command(played, "RUN"),
        players=players,
        notes=notes,
    )
