"""A replay as the data that its page steps through."""

from contextlib import suppress
from math import isfinite
from typing import Any

from sim.engine.contract.presentation import SEAT_COLOURS, Picture, Shape
from sim.engine.contract.scenes import SCENE, marked
from sim.engine.play.game import Table, standing_at
from sim.report.prose.replay import move_words, result_words, seat_words, why_it_ended
from sim.report.prose.text import plain
from sim.sweep.replay import Replay, Step

MOST_POINTS = 600  # on a seat's line in the chart of standings


def flat_shape(shape: Shape) -> tuple[str, tuple[float, ...], str, float, str, str]:
    """A shape as shapes.js takes it: kind, points as x, y, x, y…, fill, size, stroke and text."""
    points = tuple(round(float(axis), 2) for point in shape.points for axis in point)
    size, text = round(float(shape.size), 3), plain(shape.text)
    return shape.kind, points, shape.fill, size, shape.stroke, text


class _Shapes:
    """Each distinct shape is stored once, and a frame lists its shapes as runs of numbers."""

    def __init__(self) -> None:
        self.numbers: dict[tuple[Any, ...], int] = {}
        self._seen: dict[Shape, int] = {}  # most shapes recur in every frame

    def _number(self, shape: Shape) -> int:
        try:
            if (number := self._seen.get(shape)) is None:
                number = self._seen[shape] = self._listed(shape)
        except TypeError:  # its points are lists or arrays
            return self._listed(shape)
        return number

    def _listed(self, shape: Shape) -> int:
        return self.numbers.setdefault(flat_shape(shape), len(self.numbers))

    def runs(self, picture: Picture) -> list[int]:
        runs: list[int] = []
        for shape in picture.shapes:
            number = self._number(shape)
            if runs and runs[-2] + runs[-1] == number:
                runs[-1] += 1
            else:
                runs += [number, 1]
        return runs


def _scene(table: Table, before: Table | None, move: Any, shapes: _Shapes) -> dict[str, Any]:
    if draw := marked(table.game.module, SCENE):
        picture = draw(table.state, table.rules, None, before and before.state, move)
    elif draw := table.game.part("picture"):
        picture = draw(table.state, table.rules)
    else:
        return {"text": "\n".join(map(plain, table.draw().splitlines()))}
    return {"box": [float(picture.width), float(picture.height)], "runs": shapes.runs(picture)}


def _standings(replay: Replay, step: Step) -> list[float | None] | None:
    """After this very move. Those that are recorded change only at a checkpoint."""
    if not replay.standings:
        return None
    if not step.table.over:
        with suppress(Exception):  # a game need not have a standing between its checkpoints
            table = step.table.copy()  # reading a `defaultdict` changes it
            now = [standing_at(table, seat) for seat in range(table.rules.seats)]
            if all(each is None or isfinite(each) for each in now):
                return now
    return None if step.table.state.setting_up else replay.standings[step.checkpoint]


def _chart(replay: Replay) -> list[tuple[int, list[float | None]]]:
    rows = list(enumerate(replay.standings))
    return rows[:-1][:: len(rows) // MOST_POINTS + 1] + rows[-1:]


def page_data(replay: Replay, most_frames: int) -> dict[str, Any]:
    """Moves that are chosen at once share a frame. Past `most_frames`, the middle is left out."""
    shapes, frames, chosen, left_out = _Shapes(), [], [], 0
    skipped = range(most_frames // 2, replay.moves + 1 - most_frames // 2)
    has_scene = marked(replay.game.module, SCENE) is not None
    latest: Table | None = None
    for number, step in enumerate(replay.steps()):
        before = latest
        latest = step.table.copy() if has_scene and number + 1 not in skipped else None
        chosen.append(move_words(step))
        if step.waits:
            continue
        moves, chosen = chosen, []
        if number in skipped:
            left_out += len(moves)
            continue
        words = "At once: " * step.at_once + "; ".join(moves)
        if left_out:
            words, left_out = f"({left_out:,} moves are left out here.) {words}", 0
        place = f"Turn {step.turn}" if step.turn else "Set-up" if step.seat else ""
        now = _standings(replay, step)
        frames.append(
            {"move": number, "place": place, "words": words, "at": step.checkpoint, "now": now}
            | _scene(step.table, before, step.made, shapes)
        )
    result = plain(result_words(replay.row))
    return {
        "frames": frames,
        "shapes": list(shapes.numbers),
        "chart": _chart(replay),
        "seats": seat_words(replay.row),
        "colours": SEAT_COLOURS,
        "result": f"{result[:1].upper()}{result[1:]}.",
        "why": why_it_ended(replay),
    }
