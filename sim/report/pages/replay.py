"""The replay page, and the replays inside a report."""

import shlex
from dataclasses import dataclass
from typing import Any, NamedTuple

from markupsafe import Markup

from sim.engine.play.game import Game
from sim.inputs.errors import RulesweepError
from sim.report.pages.replay_frames import film
from sim.report.pages.templating import render
from sim.stats import notable_games
from sim.sweep.manifest import Variant
from sim.sweep.replay import Replay, result_of
from sim.sweep.run import Run

FRAMES_ALONE, FRAMES_IN_REPORT = 10_000, 500


class Pick(NamedTuple):
    title: str
    variant: str
    game: int
    command: str  # with RUN for the run's folder


@dataclass(frozen=True)
class Highlights:
    """`html` carries its own style and script, and says why if a replay is missing."""

    html: Markup
    picks: list[Pick]


def _player(story: Replay, title: str, about: str, most_frames: int) -> dict[str, Any]:
    sound = story.faithful and not story.code_changed
    return {
        "title": title,
        "about": about,
        "warning": "" if sound else story.verdict,
        "standing": story.game.standing,
        "film": film(story, most_frames),
    }


def replay_page(story: Replay, title: str) -> str:
    """A whole page for one game."""
    player = _player(story, "", "", FRAMES_ALONE)
    return render("replay.html", title=title, story=story, players=[player], notes=[])


def _worth_watching(run: Run, variant: Variant) -> list[tuple[str, int, str]]:
    games = run.scan(variant)
    chosen = [
        ("A typical game", notable_games.typical(games), ""),
        ("The shortest game", notable_games.shortest(games), ""),
    ]
    if comeback := notable_games.greatest_comeback(games):
        index, behind = comeback
        chosen.append(("The greatest comeback", index, f", from {behind:g} behind the leader"))
    return chosen


def highlights(run: Run, game: Game | None) -> Highlights:
    """A typical game, the shortest and the greatest comeback of the baseline."""
    stored = (v for v in run.manifest.variants if not run.scan(v).head(1).collect().is_empty())
    variant = next(stored, None)
    if variant is None or game is None:
        return Highlights(Markup(), [])
    players, chosen, notes = [], [], []
    for title, index, detail in _worth_watching(run, variant):
        try:
            story = Replay(run, game, variant, index)
            if not story.faithful:
                raise RulesweepError(story.verdict)
            summary = result_of(story.row) + detail
            about = f"Game {index} of {variant.name}: {summary}."
            players.append(_player(story, title, about, FRAMES_IN_REPORT))
        except Exception as error:  # a fault in a game's own picture must not cost the report
            notes.append(f"{title} cannot be shown. {error}")
            continue
        words = ["rulesweep", "replay", "RUN", "--variant", variant.name, "--game", str(index)]
        chosen.append(Pick(title, variant.name, index, shlex.join(words)))
    return Highlights(Markup(render("replay-players.html", players=players, notes=notes)), chosen)
