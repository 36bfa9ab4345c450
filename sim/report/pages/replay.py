"""The replay page, and the replays inside a report."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from markupsafe import Markup

from sim.inputs.errors import RulesweepError
from sim.report.pages.replay_frames import page_data
from sim.report.pages.templating import render
from sim.report.prose.replay import faithfulness, result_words
from sim.report.prose.text import UNNAMED
from sim.stats.notable_games import Notable
from sim.sweep.replay import Replay

FRAMES_ALONE, FRAMES_IN_REPORT = 10_000, 500
_TITLES = {
    "typical": "A typical game",
    "win": "A typical win",
    "loss": "A typical loss",
    "best": "The best score",
    "worst": "The worst score",
    "shortest": "The shortest game",
    "comeback": "The greatest comeback",
}

Replays = Sequence[tuple[Notable, Replay | Exception]]  # each game, or why it cannot be replayed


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


def _player(replay: Replay, title: str, about: str, most_frames: int) -> dict[str, Any]:
    sound = replay.faithful and not replay.code_changed
    return {
        "title": title,
        "about": about,
        "warning": "" if sound else faithfulness(replay),
        "standing": replay.game.standing,
        "standing_named": replay.game.standing != UNNAMED,
        "page_data": page_data(replay, most_frames),
    }


def replay_page(replay: Replay, title: str) -> str:
    """A whole page for one game."""
    values = {"title": title, "replay": replay, "faithfulness": faithfulness(replay)}
    return render(
        "replay.html", players=[_player(replay, "", "", FRAMES_ALONE)], notes=[], **values
    )


def highlights(replays: Replays) -> Highlights:
    players, chosen, notes = [], [], []
    for notable, replay in replays:
        title = _TITLES[notable.kind]
        try:
            if isinstance(replay, Exception):
                raise replay
            if not replay.faithful:
                raise RulesweepError(faithfulness(replay))
            variant, index = replay.variant.name, replay.index
            detail = f", from {notable.behind:g} behind the leader" * bool(notable.behind)
            about = f"Game {index} of {variant}: {result_words(replay.row)}{detail}."
            players.append(_player(replay, title, about, FRAMES_IN_REPORT))
        except Exception as error:  # a fault in a game's own picture must not cost the report
            notes.append(f"{title} cannot be shown. {error}")
            continue
        words = ["rulesweep", "replay", "RUN", "--variant", variant, "--game", str(index)]
        chosen.append(Pick(title, variant, index, shlex.join(words)))
    html = render("replay-players.html", players=players, notes=notes) if replays else ""
    return Highlights(Markup(html), chosen)
