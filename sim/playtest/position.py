"""A position as a seat sees it: the game's picture, or its text, or else the state's fields."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from sim.engine.contract.presentation import Picture, Shape
from sim.engine.contract.scenes import SCENE, marked
from sim.engine.contract.sheets import sheets_in
from sim.engine.contract.state import GameState, is_engines
from sim.engine.play.game import Table
from sim.playtest.blanking import has_blank
from sim.playtest.masking import common_drawing, common_text, parts_of
from sim.playtest.outline import (
    BLANK,
    DICT,
    LIST,
    TUPLE,
    Named,
    Node,
    Outliner,
    Tree,
    by_key,
    in_words,
    leaves,
)
from sim.playtest.sight import Sight
from sim.playtest.view import Drawing, Field, FlatShape, Position
from sim.report.pages.replay_frames import flat_shape
from sim.report.prose.text import listed, plain

MOST_LINES, LONGEST_LINE = 200, 2_000  # of a field
SHORT_LINE = 40
_BOARD = re.compile(r"(board|grid|map|field|cells|rows)$")  # even with a row for each seat
_BLANKS = "? stands for what you cannot see."
_LEFT_OUT = "What you cannot see is left out, grey, or marked with ?."
Latest = tuple[Table, Any] | None  # the table before a move, and that move


def _drawing(picture: Picture, flat: dict[Shape, FlatShape]) -> Drawing:
    """`flat` keeps the shapes that were met, as most of them are in every guess."""
    try:
        shapes = [flat.get(s) or flat.setdefault(s, flat_shape(s)) for s in picture.shapes]
    except TypeError:  # its points are lists
        shapes = list(map(flat_shape, picture.shapes))
    return Drawing((float(picture.width), float(picture.height)), shapes)


def _shapes(picture: Picture) -> Iterable[Hashable]:
    try:
        return set(picture.shapes)
    except TypeError:  # its points are lists
        return map(flat_shape, picture.shapes)


def _painter(sight: Sight, latest: Latest) -> Callable[[Table], Picture] | None:
    game = sight.table.game
    if scene := marked(game.module, SCENE):
        before, move = (latest[0].state, latest[1]) if latest else (None, None)
        return lambda table: scene(table.state, table.rules, sight.seat, before, move)
    picture = game.part("picture")
    return picture and (lambda table: picture(table.state, table.rules))


def _picture(sight: Sight, latest: Latest) -> tuple[Drawing | None, bool]:
    """And whether something is missing from it."""
    if (paint := _painter(sight, latest)) is None:
        return None, False
    first, *rest = sight.each(paint, _shapes)
    others = [each for each in rest if each != first]
    flat: dict[Shape, FlatShape] = {}
    return common_drawing([_drawing(each, flat) for each in (first, *others)]), bool(others)


def _plain_lines(text: str) -> str:
    return "\n".join(plain(line.expandtabs()) for line in text.splitlines())


def _text(sight: Sight) -> tuple[str | None, bool]:
    if not sight.table.game.part("draw"):
        return None, False
    texts = sight.each(lambda table: _plain_lines(table.draw()), parts_of)
    return common_text(texts), len(set(texts)) > 1


def _by_seat(items: tuple[Tree, ...], seat: int) -> list[str]:
    """A line for each seat, or one for each of its fields or rows if it has much."""
    lines, words = [], [in_words(item, outermost=True) for item in items]
    is_long = max(map(len, words)) > SHORT_LINE
    for each, item in enumerate(items):
        name = f"seat {each + 1}{' (you)' * (each == seat)}:"
        own = _lines("", item, 0, seat) if is_long else []
        lines += [name, *(f"  {one}" for one in own)] if own[1:] else [f"{name} {words[each]}"]
    return lines


def _lines(name: str, tree: Tree, seats: int, seat: int) -> list[str]:
    """A list of lists has a line for each, which is named after a seat if there is one for each."""
    if not isinstance(tree, Node) or not any(isinstance(item, Node) for item in tree.items):
        return [in_words(tree, outermost=True)]
    parts = [in_words(item, outermost=True) for item in tree.items]
    if tree.keys is not None:
        pairs = zip(tree.keys, parts, strict=True)
        return [f"{key}: {part}" for key, part in pairs] + [BLANK] * tree.more
    nodes = [item for item in tree.items if isinstance(item, Node)]
    if any(node.kind == TUPLE for node in nodes):
        return [in_words(tree, outermost=True)]
    if len(parts) == seats and not _BOARD.search(name):
        return _by_seat(tree.items, seat)
    cells = [[in_words(cell) for cell in node.items] for node in nodes if node.kind == LIST]
    if len(cells) == len(parts) and len(set(map(len, cells))) == 1 and cells[0]:
        width = max(len(cell) for row in cells for cell in row)
        return [" ".join(cell.rjust(width) for cell in row) for row in cells]
    return parts if any(node.kind in (LIST, DICT) for node in nodes) else [in_words(tree, True)]


def _named_in(trees: Iterable[Tree]) -> dict[str, Named]:
    """The cards and the like that can go by their names, as no two different ones share it."""
    found = {leaf for tree in trees for leaf in leaves(tree) if isinstance(leaf, Named)}
    uses = Counter(each.name for each in found)
    return {each: each for each in sorted(found) if uses[each.name] == 1}


def _by_name(tree: Tree, named: dict[str, Named]) -> Tree:
    if isinstance(tree, Node):
        return tree._replace(items=tuple(_by_name(item, named) for item in tree.items))
    return named[tree].name if tree in named else tree


def _field(name: str, lines: list[str]) -> Field:
    cut = [plain(line[:LONGEST_LINE]) + "…" * (len(line) > LONGEST_LINE) for line in lines]
    rest = [f"and {len(cut) - MOST_LINES:,} more"] * (len(cut) > MOST_LINES)
    return Field(plain(name), cut[:MOST_LINES] + rest)


def _own_fields(sight: Sight) -> dict[str, Tree]:
    return {
        name: tree
        for name, tree in by_key(sight.known).items()
        if not (name in GameState.__annotations__ or is_engines(name) or name.startswith("_"))
    }


def sheet_fields(rules: Any) -> list[Field]:
    """Each card sheet, as a reference: elsewhere a card goes by its name alone."""
    outliner = Outliner({})

    def line(name: str, row: Any) -> str:
        cells = ((key, in_words(outliner.of(cell))) for key, cell in vars(row).items())
        return f"{name}: " + ", ".join(f"{key} {cell}" for key, cell in cells if cell != name)

    return [
        _field(rule, list(map(line, sheet.names, sheet.rows)))
        for rule, sheet in sheets_in(rules).items()
        if all(hasattr(row, "__dict__") for row in sheet.rows)
    ]


def position(sight: Sight, latest: Latest, pictures: bool) -> Position:
    """`latest` must hold nothing that the seat may not see."""
    if sight.own_text is not None:
        return Position(text=_plain_lines(sight.own_text))
    if not sight.is_blind:
        drawing, partial = _picture(sight, latest) if pictures else (None, False)
        if drawing:
            return Position(picture=drawing, legend=_LEFT_OUT * partial)
        text, partial = _text(sight)
        if text is not None:
            return Position(text=text, legend=_BLANKS * partial)
    own, seats = _own_fields(sight), sight.table.rules.seats
    named = _named_in(own.values())
    fields = [
        _field(name, _lines(name, _by_name(tree, named), seats, sight.seat))
        for name, tree in own.items()
    ]
    if explained := [f"{each.name}: {each.details}" for each in named.values() if each.details]:
        fields.append(_field("(what these are)", explained))
    legend = [_BLANKS] * any(map(has_blank, own.values()))
    if left_out := sorted(sight.reader.left_out):
        legend.append(f"Counters may tell secrets, and are left out: {plain(listed(left_out))}.")
    return Position(fields=fields, legend=" ".join(legend))


def revealed(before: Table, move: Any, after: Sight, pictures: bool) -> Position:
    """What a move that `reveals_all` has shown."""
    if pictures and marked(before.game.module, SCENE) and not after.is_blind:
        return position(after, (before, move), pictures)
    return position(Sight(after.reader, before, after.seat, None, shown=True), None, pictures)
