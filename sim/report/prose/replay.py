"""A replayed game in words."""

from collections.abc import Iterator
from typing import Any

from sim.report.prose.text import counted, plain
from sim.sweep.replay import Replay
from sim.sweep.results import read_result


def result_words(row: dict[str, Any]) -> str:
    """As in "seat 2 wins after 31 turns (sunk)"."""
    result, turns = read_result(row), counted(row["turns"], "turn")
    if not result.finished:
        return f"the game is stopped, unfinished, after {turns}"
    who = f"seat {result.winner} wins" if result.winners else "nobody wins"
    return f"{who} after {turns} ({result.ending.replace('_', ' ')})"


def faithfulness(replay: Replay) -> str:
    """Whether this is the game that was stored, as a sentence or two."""
    what = replay.file_change or "The game's code has changed"
    changed = f"{what} since this run. " * replay.code_changed
    if replay.faithful:
        return f"{changed}This replay reaches the stored result."
    cause = changed or "The game does not play the same from the same seed: try `check`. "
    return f"{cause}This replay is NOT the stored game, in which {result_words(replay.stored)}."


def move_by_move(replay: Replay, brief: bool) -> Iterator[str]:
    """Lines of text. Unless `brief`, the position is drawn at each checkpoint."""
    seats = ", ".join(f"seat {i} {bot}" for i, bot in enumerate(replay.row["bots"], 1))
    yield plain(f"{replay.game.title}: game {replay.index} of {replay.variant.name} ({seats})")
    drawn = None
    for step in replay.steps():
        state = step.table.state
        if step.seat:
            yield f"{step.turn or '-':>4}  Seat {step.seat} {plain(step.move)}"
        moment = (int(state.checkpoints), bool(state.setting_up), step.table.over)
        if moment != drawn and not brief:
            yield f"\n{step.table.draw()}"
            if replay.standings and not state.setting_up:
                now = ("out" if s is None else f"{s:g}" for s in replay.standings[step.checkpoint])
                yield f"Standings: {', '.join(now)}"
            yield ""
        drawn = moment
    yield f"Result: {result_words(replay.row)}."
    yield faithfulness(replay)
    yield from map(plain, replay.old_faults)
