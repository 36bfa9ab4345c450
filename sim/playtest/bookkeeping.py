"""Which counters a game only keeps for its report.

`redraw` has no reason to hide those, and yet "bluffs so far" would give a rival away.
"""

import ast
from collections.abc import Iterator

from sim.engine.play.game import Game
from sim.loading import game_files

_WRITING = {"append", "extend", "add", "update"}


def _field(node: ast.AST) -> str | None:
    """The field that `state.name[seat][key]` is a part of."""
    while isinstance(node, ast.Subscript):
        node = node.value
    return node.attr if isinstance(node, ast.Attribute) else None


def _written(statement: ast.AST) -> set[str | None]:
    """The fields that a statement sets. None stands for any other effect."""
    match statement:
        case ast.Assign(targets=targets):
            each = (part for one in targets for part in getattr(one, "elts", [one]))
            return set(map(_field, each))
        case ast.AugAssign(target=target) | ast.AnnAssign(target=target):
            return {_field(target)}
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr=call))):
            return {_field(owner) if call in _WRITING else None}
        case ast.If(body=body, orelse=otherwise):
            return set().union(*map(_written, body + otherwise))
    return {None}


def _used(node: ast.AST, counters: set[str]) -> Iterator[str]:
    """The fields that are read, other than in order to keep up counters."""
    if _written(node) <= counters or (isinstance(node, ast.FunctionDef) and node.name == "tally"):
        return
    if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
        yield node.attr
    for child in ast.iter_child_nodes(node):
        stored = isinstance(child, ast.Subscript) and isinstance(child.ctx, ast.Store)
        yield from () if stored else _used(child, counters)


def only_counted(game: Game) -> set[str]:
    """The counters and tags that nothing but counters depend on, as far as the code shows."""
    counters = set(game.counters)
    sources = (path.read_bytes() for path in game_files(game) if path.suffix == ".py")
    return counters.difference(*(_used(ast.parse(source), counters) for source in sources))
