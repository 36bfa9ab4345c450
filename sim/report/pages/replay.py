"""The replay page, and the replays inside a report."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from markupsafe import Markup

from sim.inputs.errors import RulesweepError
from sim.inputs.shell import command_line
from sim.report.pages.replay_frames import page_data
from sim.report.pages.templating import render
from sim.report.prose.replay import faithfulness, result_words
from sim.report.prose.text import UNNAMED, counted
from sim.stats.notable_games import Notable
from sim.sweep.replay import Replay

FRAMES_ALONE, FRAMES_IN_REPORT = 10_000, 500
MOST_BYTES = 3_000_000  # of replays in a report, past which no more are added
ANY_GAME = "rulesweep replay RUN --variant NAME --game 0"
_TITLES = {
    "typical": "A typical game",
    "win": "A typical win",
    "loss": "A typical loss",
    "best": "The best score",
    "worst": "The worst score",
    "shortest": "The shortest game",
    "longest": "The longest game",
    "comeback": "The greatest comeback",
}


class Offered(NamedTuple):
    variant: str
    notable: Notable
    replay: Replay | Exception | None = None  # or why it cannot be played; None if there is no room


class Replays(NamedTuple):
    offered: Sequence[Offered]  # variant by variant
    variants_left_out: int = 0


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
    left_out: str = ""  # a sentence on the variants that have no picks, leading up to `any_game`
    any_game: str = ANY_GAME


def player(replay: Replay, title: str, about: str, most_frames: int) -> dict[str, Any]:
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
    return render("replay.html", players=[player(replay, "", "", FRAMES_ALONE)], notes=[], **values)


def _highlight(offer: Offered, replay: Replay | Exception) -> dict[str, Any]:
    if isinstance(replay, Exception):
        raise replay
    if not replay.faithful:
        raise RulesweepError(faithfulness(replay))
    behind = offer.notable.behind
    detail = f", from {behind:g} behind the leader" * bool(behind)
    about = f"Game {replay.index} of {offer.variant}: {result_words(replay.row)}{detail}."
    title = _TITLES[offer.notable.kind]
    return player(replay, title, about, FRAMES_IN_REPORT) | {"variant": offer.variant}


def _pick(offer: Offered) -> Pick:
    variant, index = offer.variant, offer.notable.game
    words = ["rulesweep", "replay", "RUN", "--variant", variant, "--game", str(index)]
    return Pick(_TITLES[offer.notable.kind], variant, index, command_line(*words))


def highlights(replays: Replays | None) -> Highlights:
    if not (replays and replays.offered):
        return Highlights(Markup(), [])
    players, picks, unshown, size = list[dict[str, Any]](), [], [], 0
    faults: dict[str, str] = {}  # each is told once, however many games it spoils
    for offer in replays.offered:
        pick = _pick(offer)
        if offer.replay is None or size >= MOST_BYTES:
            unshown.append(pick)
        else:
            try:
                players.append(_highlight(offer, offer.replay))
            except Exception as error:  # a fault in a game's own picture must not cost the report
                faults.setdefault(str(error), f"{pick.title} cannot be shown for {pick.variant}.")
                continue
            size += len(json.dumps(players[-1]["page_data"]))
        picks.append(pick)
    more, left_out = replays.variants_left_out, ""
    if more:
        left_out = f"No games were picked for {counted(more, 'more variant')}. This shows a game "
        left_out += "of any variant, where RUN is the folder that the sweep wrote:"
    html = render(
        "replay-picks.html",
        players=players,
        variants=list(dict.fromkeys(player["variant"] for player in players)),
        notes=[f"{which} {fault}" for fault, which in faults.items()],
        unshown=unshown,
        left_out=left_out,
        any_game=ANY_GAME,
    )
    return Highlights(Markup(html), picks, left_out)
