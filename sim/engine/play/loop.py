"""The play loop, written once for every game. `binding.bind` supplies `game`."""

from math import nan
from typing import Any, cast

from sim.engine.contract.chance import CHANCE, Rng, below, stream_start
from sim.engine.contract.primitives import assign, copy_of
from sim.engine.contract.state import NOBODY, OVER
from sim.engine.play.parts import Parts
from sim.engine.play.search import search
from sim.engine.play.workspace import (
    BAD_SEAT,
    DONE,
    ENDLESS,
    ILLEGAL_MOVE,
    NEEDS_ROOM,
    NO_LEGAL_MOVE,
    RANDOM,
    SEARCH,
    STOPPED,
    TOO_MANY_MOVES,
    Desk,
    Progress,
    Sheet,
)

game = cast(Parts, None)


def choose(desk: Desk, player: Any, state: Any, rules: Any, count: int) -> int:
    """A thinking bot's move. It gets a copy in which all that its seat cannot see is redrawn."""
    seat, view = state.mover, copy_of(state)
    rng = desk.rngs[seat]
    if player.kind == SEARCH and count == 1:
        return desk.moves[0]
    game.redraw(view, rules, seat, rng)
    if player.kind == SEARCH:
        return search(desk.tree, view, rules, player.budget, rng, desk.stop)
    for i in range(count):
        desk.offered[i] = desk.moves[i]
    book, memory = desk.books[player.book_start : player.book_end], desk.memories[seat]
    return game.run_bot(player.kind, view, rules, desk.offered[:count], rng, memory, book)


def place_of(move: int, moves: Any, count: int) -> int:
    """Where a move stands among the legal ones, or -1."""
    for i in range(count):
        if moves[i] == move:
            return i
    return -1


def seats_out(state: Any, rules: Any) -> int:
    """A bit for each seat that is out of the game."""
    out = 0
    for seat in range(rules.seats):
        if game.is_out(state, rules, seat):
            out |= 1 << seat
    return out


def take_standings(progress: Progress, sheet: Sheet, state: Any, rules: Any, out: int) -> int:
    """Add a checkpoint, without the seats that were `out` at the last. Returns those out now."""
    row = progress.standings_used
    progress.standings_used += 1
    if row < len(sheet.standings):
        for seat in range(rules.seats):
            gone = out >> seat & 1
            sheet.standings[row, seat] = nan if gone else game.standing(state, rules, seat)
    return out | seats_out(state, rules)


def log_move(entry: Any, before: Any, after: Any, rules: Any, move: int) -> None:
    entry.seat, entry.turn, entry.out = before.mover, before.turns, seats_out(before, rules)
    game.handling(before, after, rules, move, entry)


def deal(desk: Desk, progress: Progress, state: Any, rules: Any) -> Rng:
    """Start a game from a blank state, and return the stream of its chance."""
    for seat in range(rules.seats):
        game.reseed(desk.rngs[seat], stream_start(progress.stream, progress.game, seat))
        assign(desk.memories[seat], desk.memories[rules.seats])
    chance = desk.rngs[rules.seats]
    game.reseed(chance, stream_start(progress.stream, progress.game, CHANCE))
    state.winner = NOBODY
    game.start(state, rules, chance)
    return chance


def play_game(
    desk: Desk, progress: Progress, sheet: Sheet, state: Any, before: Any, rules: Any
) -> int:
    """Play the game numbered `progress.game`, and say how that went."""
    chance, moves, seats = deal(desk, progress, state, rules), desk.moves, rules.seats
    shift = progress.game % seats if progress.rotate else 0
    measured = progress.game < progress.standings_until
    logged = progress.game < progress.logs_until
    taken, out = -1, 0
    for _ in range(progress.move_limit):
        if measured and not state.setting_up:
            due = state.checkpoints - taken if taken >= 0 else 1
            for _ in range(max(due, 1 if state.mover == OVER else 0)):
                out = take_standings(progress, sheet, state, rules, out)
            taken = state.checkpoints
        seat = progress.seat = state.mover
        if seat == OVER:
            return DONE if NOBODY <= state.winner < seats else BAD_SEAT
        if not 0 <= seat < seats:
            return BAD_SEAT
        count = game.legal_moves(state, rules, moves)
        if not 0 < count <= len(desk.offered):
            return NO_LEGAL_MOVE if count <= 0 else TOO_MANY_MOVES
        player = desk.players[seat - shift if seat >= shift else seat - shift + seats]
        if player.kind == RANDOM:
            choice = below(desk.rngs[seat], count)
        else:
            progress.move = choose(desk, player, state, rules, count)
            choice = place_of(progress.move, moves, count)
            if choice < 0:
                return ILLEGAL_MOVE
        if desk.stop[0]:
            return STOPPED
        if logged:
            assign(before, state)
        game.tally(state, rules, moves[choice])
        game.apply(state, rules, moves[choice], chance)
        if logged:
            if progress.log_used < len(sheet.log):
                entry = sheet.log[progress.log_used]
                entry.options, entry.choice = count, choice
                log_move(entry, before, state, rules, moves[choice])
            progress.log_used += 1
    return ENDLESS


def play(desk: Desk, progress: Progress, sheet: Sheet, blank: Any, rules: Any) -> int:
    """Play from `progress.game` to `progress.end`, or until a game cannot be recorded."""
    state, before = copy_of(blank), copy_of(blank)
    while progress.game < progress.end:
        assign(state, blank)
        status = play_game(desk, progress, sheet, state, before, rules)
        if status != DONE:
            return status
        if progress.standings_used > len(sheet.standings) or progress.log_used > len(sheet.log):
            return NEEDS_ROOM
        row = progress.game - progress.first
        game.keep(state, sheet.rows[row])
        sheet.standings_end[row], sheet.log_end[row] = progress.standings_used, progress.log_used
        progress.game += 1
    return DONE


def decide(desk: Desk, state: Any, rules: Any) -> int:
    """The move that the desk's bot for the mover would make."""
    count, player = game.legal_moves(state, rules, desk.moves), desk.players[state.mover]
    if player.kind == RANDOM:
        return desk.moves[below(desk.rngs[state.mover], count)]
    return choose(desk, player, state, rules, count)
