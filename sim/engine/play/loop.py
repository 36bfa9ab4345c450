"""The play loop, written once for every game. It runs compiled or as Python, as `game` does."""

from math import nan
from typing import Any

from sim.engine.contract.chance import CHANCE, Rng, stream_start
from sim.engine.contract.kernels import kernel, never_inlined
from sim.engine.contract.result import clear_result, has_sound_result
from sim.engine.contract.state import OVER
from sim.engine.play.backend import Backend
from sim.engine.play.workspace import RANDOM, SEARCH, Player, Progress, Recording, Status, Workspace


@never_inlined
def choose(
    game: Backend, work: Workspace, player: Player, state: Any, rules: Any, count: int
) -> int:
    """A thinking bot's move. It gets a copy in which all that its seat cannot see is redrawn."""
    searches = player.kind == SEARCH
    if searches and count == 1:
        return work.moves[0]
    seat, view = state.mover, game.copy_of(state)
    game.redraw(view, rules, seat, work.rngs[seat])
    if searches:
        return game.run_search(work, player, view, rules)
    return game.run_bot(work, player, view, rules, count)


@kernel
def seats_out(game: Backend, state: Any, rules: Any) -> int:
    """A bit for each seat that is out of the game."""
    out = 0
    for seat in range(rules.seats):
        if game.is_out(state, rules, seat):
            out |= 1 << seat
    return out


@never_inlined
def take_standings(
    game: Backend, progress: Progress, recording: Recording, state: Any, rules: Any, out: int
) -> int:
    """Add a checkpoint, without the seats that were `out` at the last. Returns those out now."""
    row = progress.standings_used
    progress.standings_used += 1
    if row < len(recording.standings):
        for seat in range(rules.seats):
            gone = out >> seat & 1
            recording.standings[row, seat] = nan if gone else game.standing(state, rules, seat)
    return out | seats_out(game, state, rules)


@never_inlined
def log_move(game: Backend, entry: Any, before: Any, after: Any, rules: Any, move: int) -> None:
    entry.seat, entry.turn, entry.out = before.mover, before.turns, seats_out(game, before, rules)
    game.handling(before, after, rules, move, entry)


@kernel(inline=True)
def deal(game: Backend, work: Workspace, progress: Progress, state: Any, rules: Any) -> Rng:
    """Start a game from a blank state, and return the stream of its chance."""
    for seat in range(rules.seats):
        game.reseed(work.rngs[seat], stream_start(progress.stream, progress.game, seat))
        game.forget(work, seat)
    chance = work.rngs[rules.seats]
    game.reseed(chance, stream_start(progress.stream, progress.game, CHANCE))
    clear_result(state)
    game.start(state, rules, chance)
    return chance


@kernel(inline=True)
def play_game(
    game: Backend,
    work: Workspace,
    progress: Progress,
    recording: Recording,
    state: Any,
    before: Any,
    rules: Any,
) -> Status:
    """Play the game numbered `progress.game`, and say how that went."""
    chance, moves, seats = deal(game, work, progress, state, rules), work.moves, rules.seats
    shift = progress.game % seats if progress.rotate else 0
    measured = progress.game < progress.standings_until
    logged = progress.game < progress.logs_until
    taken, out = -1, 0
    for _ in range(progress.move_limit):
        # Take the standings: at the start, for each checkpoint passed, and at the end.
        if measured and not state.setting_up:
            due = state.checkpoints - taken if taken >= 0 else 1
            for _ in range(max(due, 1 if state.mover == OVER else 0)):
                out = take_standings(game, progress, recording, state, rules, out)
            taken = state.checkpoints
        seat = progress.seat = state.mover
        if seat == OVER:
            return Status.DONE if has_sound_result(state, seats) else Status.BAD_SEAT
        if not 0 <= seat < seats:
            return Status.BAD_SEAT
        # Let the mover's bot choose one of the legal moves.
        count = game.legal_moves(state, rules, moves)
        if not 0 < count <= game.MAX_MOVES:
            return Status.NO_LEGAL_MOVE if count <= 0 else Status.TOO_MANY_MOVES
        player = work.players[seat - shift if seat >= shift else seat - shift + seats]
        if player.kind == RANDOM:
            choice = game.below(work.rngs[seat], count)
        else:
            move = choose(game, work, player, state, rules, count)
            choice = game.place_of(move, moves, count)
            if choice < 0:
                progress.move = move
                return Status.ILLEGAL_MOVE
        if work.stop[0]:
            return Status.STOPPED
        # Make the move, and log it. A log that is full only counts, to learn how much it needs.
        if logged:
            game.assign(before, state)
        game.tally(state, rules, moves[choice])
        game.apply(state, rules, moves[choice], chance)
        if logged:
            if progress.log_used < len(recording.log):
                entry = recording.log[progress.log_used]
                entry.options, entry.choice = count, choice
                log_move(game, entry, before, state, rules, moves[choice])
            progress.log_used += 1
    return Status.ENDLESS


@kernel(inline=True)
def play(
    game: Backend, work: Workspace, progress: Progress, recording: Recording, blank: Any, rules: Any
) -> Status:
    """Play from `progress.game` to `progress.end`, or until a game cannot be recorded."""
    state, before = game.copy_of(blank), game.copy_of(blank)
    while progress.game < progress.end:
        game.assign(state, blank)
        status = play_game(game, work, progress, recording, state, before, rules)
        if status != Status.DONE:
            return status
        checkpoints, moves = progress.standings_used, progress.log_used
        if checkpoints > len(recording.standings) or moves > len(recording.log):
            return Status.NEEDS_ROOM
        row = progress.game - progress.first
        game.keep(state, recording.rows[row])
        recording.standings_end[row], recording.log_end[row] = checkpoints, moves
        progress.game += 1
    return Status.DONE


@kernel(inline=True)
def decide(game: Backend, work: Workspace, state: Any, rules: Any) -> int:
    """The move that the mover's bot would make."""
    count, player = game.legal_moves(state, rules, work.moves), work.players[state.mover]
    if player.kind == RANDOM:
        return work.moves[game.below(work.rngs[state.mover], count)]
    return choose(game, work, player, state, rules, count)
