"""The backend of a compiled game: its kernels, and the few of ours that depend on its names."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any, cast

from sim.engine.compiled.reach import may_call
from sim.engine.contract.bots import COMPILED_ARGUMENTS, QUICK_MOVE_ARGUMENTS, Bot, arguments_of
from sim.engine.contract.chance import Rng, below, mix
from sim.engine.contract.finishing import finish_by_score
from sim.engine.contract.kernels import Kernel, kernel, never_inlined
from sim.engine.contract.parts import Part, called_by
from sim.engine.contract.primitives import Ints, add64, assign, copy_of
from sim.engine.contract.teams import set_teams
from sim.engine.play import loop
from sim.engine.play.backend import SearchBackend
from sim.engine.play.margins import by_margin, take_note
from sim.engine.play.search import search
from sim.engine.play.shares import pool_by_team
from sim.engine.play.tree import Tree
from sim.engine.play.workspace import MOST_TAGS, Player, Workspace
from sim.inputs.errors import InputError


class CompiledBackend(SearchBackend):
    """Only a type. The real one is a module, the one kind of object that Numba looks into.

    Numba takes each module for a type of its own, and its attributes for constants. So the loop is
    compiled once for each game, with every `game.apply(...)` a direct call that can be inlined.
    """

    QUICK: bool  # whether the game has a `quick_move`
    own_kernels: tuple[Kernel, ...]  # those that the game defines
    play: Kernel  # `loop.play` with this backend,
    decide: Kernel  # and `loop.decide`
    try_moves: Kernel  # lists a state, and then what each of some moves makes of it


def _kernel(function: Any, name: str) -> Kernel:
    if not isinstance(function, Kernel):
        raise InputError(f"a compiled game needs {name} to be a function marked with @kernel")
    return function


def write_kernel(header: str, lines: list[str], **names: Any) -> Kernel:
    """A kernel from its text, for code that Numba could not express otherwise."""
    space: dict[str, Any] = {"__name__": __name__, **names}
    exec(f"def {header}:\n    " + "\n    ".join(lines), space)
    return Kernel(space[header.partition("(")[0]], inline=True)


def _default(game: ModuleType, name: str, part: Part) -> Kernel:
    """The method of `Parts`, with the backend as its `self`."""
    arguments, method = ", ".join(part.arguments()), Kernel(part.default, inline=True)
    return write_kernel(
        f"{name}({arguments})", [f"return do(game, {arguments})"], do=method, game=game
    )


def _playout_move(legal_moves: Kernel, quick: Kernel | None) -> Kernel:
    lines = ["return moves[below(rng, max(legal_moves(state, rules, moves), 0))]"]
    if quick is not None:
        names = arguments_of(quick, QUICK_MOVE_ARGUMENTS)
        listed = ["legal = moves[: legal_moves(state, rules, moves)]"] if "moves" in names else []
        lines = [*listed, f"return quick({', '.join(names).replace('moves', 'legal')})"]
    header = "playout_move(state, rules, moves, rng)"
    return write_kernel(header, lines, quick=quick, below=below, legal_moves=legal_moves)


def _run_bot(bots: list[Kernel]) -> Kernel:
    """Gives each bot the arguments that it names."""
    lines = [
        "for i in range(count): work.offered[i] = work.moves[i]",
        "moves, book = work.offered[:count], work.books[player.book_start : player.book_end]",
        "rng, memory = work.rngs[state.mover], work.memories[state.mover]",
    ]
    for kind, bot in enumerate(bots):
        arguments = ", ".join(arguments_of(bot, COMPILED_ARGUMENTS))
        lines.append(f"if player.kind == {kind}: return int(bot_{kind}({arguments}))")
    names = {f"bot_{kind}": bot for kind, bot in enumerate(bots)}
    return write_kernel("run_bot(work, player, state, rules, count)", [*lines, "return 0"], **names)


def _keep(row_type: Any) -> Kernel:
    lines = [
        f"for i in range(len(row.{name})): row.{name}[i] = state.{name}[i]"
        if row_type[name].shape
        else f"row.{name} = state.{name}"
        for name in row_type.names
    ]
    return write_kernel("keep(state, row)", lines)


def _changed_tags(state: type, row_type: Any) -> Kernel:
    tags = [name for name in row_type.names if getattr(getattr(state, name, None), "tag", False)]
    lines = ["changed = 0"]
    for place, name in enumerate(tags[:MOST_TAGS]):
        whole = "int(1e6 * {})" if row_type[name].base.kind == "f" else "int({})"
        lines += ["hashed = 0"]
        lines += [
            f"for i in range(len(state.{name})): "
            f"hashed = mix(hashed, {whole.format(f'state.{name}[i]')})"
            if row_type[name].shape
            else f"hashed = mix(hashed, {whole.format(f'state.{name}')})"
        ]
        lines += [f"changed |= int(hashed != seen[{place}]) << {place}", f"seen[{place}] = hashed"]
    return write_kernel("changed_tags(state, seen)", [*lines, "return changed"], mix=mix)


@kernel(inline=True)
def reseed(rng: Rng, word: int) -> None:
    rng.word = word


@kernel(inline=True)
def forget(work: Workspace, seat: int) -> None:
    assign(work.memories[seat], work.memories[len(work.players)])


@kernel
def place_of(move: int, moves: Ints, count: int) -> int:
    for i in range(count):
        if moves[i] == move:
            return i
    return -1


@never_inlined
def drop_repeats(moves: Ints, count: int, places: Ints) -> int:
    """`distinct` by a hash table, of which only as much is cleared and used as the moves need."""
    slots, kept = 4, 0
    while slots < 4 * count:
        slots *= 2
    if slots > len(places):  # more moves than MAX_MOVES, which the loop reports
        return count
    for slot in range(slots):
        places[slot] = -1
    for i in range(count):
        move = int(moves[i])
        slot = mix(0, move) & (slots - 1)
        while places[slot] >= 0 and moves[places[slot]] != move:
            slot = (slot + 1) & (slots - 1)
        if places[slot] < 0:
            places[slot], moves[kept] = kept, move
            kept += 1
    return kept


@kernel
def distinct(moves: Ints, count: int, places: Ints) -> int:
    # Many games list their moves in rising order, perhaps with one such as a pass at the end.
    # A single sweep shows that those are all different.
    different = True
    for i in range(1, count - 1):
        different &= (moves[i - 1] < moves[i]) & (moves[i] != moves[count - 1])
    if count < 2 or (different and moves[0] != moves[count - 1]):
        return count
    return drop_repeats(moves, count, places)


def _left_out(sides: bool) -> list[Kernel]:
    """In place of what this game's search never calls, but Numba would take seconds to compile."""
    results = {
        "pick_together(root, depth, history, state, rng)": "depth, history, 0, False",
        "learn_together(depth, end)": "None",
        "move_together(root, rng)": "0",
    }
    if not sides:
        results["take_note(tree, step, end, seats)"] = "None"
        results["by_margin(tree, slot, pull, untried, final)"] = "0"
        results["pool_by_team(state, seats, shares)"] = "None"
    return [write_kernel(header, [f"return {result}"]) for header, result in results.items()]


def bound_to(game: SearchBackend) -> list[Any]:
    """The kernels that need the backend itself."""

    @kernel
    def movers_key(tree: Tree, history: int, state: Any, rules: Any) -> int:
        key, options = mix(mix(history, state.mover), game.secret(state, rules, state.mover)), 0
        for i in range(game.legal_moves(state, rules, tree.moves)):
            options = add64(options, mix(0, tree.moves[i]))  # a sum, so that order does not count
        return mix(key, options)

    @kernel(inline=True)
    def run_search(work: Workspace, player: Player, view: Any, rules: Any) -> int:
        return search(game, work, player.budget, view, rules)

    @kernel
    def play(work: Workspace, progress: Any, recording: Any, blank: Any, rules: Any) -> Any:
        return loop.play(game, work, progress, recording, blank, rules)

    @kernel
    def decide(work: Workspace, state: Any, rules: Any) -> int:
        return loop.decide(game, work, state, rules)

    @kernel
    def try_moves(state: Any, rules: Any, moves: Ints, word: int, rng: Rng, results: Any) -> None:
        assign(results[0], state)
        for i in range(len(moves)):
            rng.word = word
            assign(results[i + 1], state)
            game.apply(results[i + 1], rules, moves[i], rng)

    return [movers_key, run_search, play, decide, try_moves]


def assemble(module: ModuleType, bots: Mapping[str, Bot], row_type: Any) -> CompiledBackend:
    """The backend of the game that `module` defines."""
    space, parts = ModuleType("backend"), called_by("loop", "search")
    game = cast(CompiledBackend, space)
    given = ((name, getattr(module, name, None)) for name in [*parts, "quick_move"])
    own = {name: _kernel(function, name) for name, function in given if function is not None}
    players = [_kernel(bot.function, f"the bot {name}") for name, bot in bots.items()]
    sides = any(may_call(own.values(), call) for call in (set_teams, finish_by_score))
    ours: list[Any] = [
        *(copy_of, assign, reseed, below, place_of, distinct, forget, mix, *bound_to(game)),
        *(take_note, by_margin, pool_by_team, *_left_out(sides)),
        *(_default(space, name, part) for name, part in parts.items() if name not in own),
        _playout_move(own["legal_moves"], own.get("quick_move")),
        _run_bot(players),
        _keep(row_type),
        _changed_tags(module.State, row_type),
    ]
    vars(space).update({function.__name__: function for function in ours} | own, is_backend=True)
    game.HIDDEN, game.RATED, game.MAX_MOVES = "redraw" in own, "rate_moves" in own, module.MAX_MOVES
    game.PLAIN, game.SIDES, game.own_kernels = False, sides, (*own.values(), *players)
    game.QUICK = "quick_move" in own
    return game
