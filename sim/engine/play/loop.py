"""The play loop, written once for every game. It runs compiled or as Python, as `game` does."""

from typing import Any

from sim.engine.contract.chance import CHANCE, Rng, stream_start
from sim.engine.contract.joint_moves import TOGETHER, whose_go
from sim.engine.contract.kernels import in_python_as, kernel, never_inlined
from sim.engine.contract.primitives import bit_count
from sim.engine.contract.result import Flaw, clear_result, flaw_in, winning_seats
from sim.engine.contract.state import OVER
from sim.engine.play.backend import Backend
from sim.engine.play.recording import log_move, seats_out, take_go, take_standings
from sim.engine.play.tree import BEATS
from sim.engine.play.workspace import (
    MOST_STANDINGS,
    MOST_TURNS,
    NO_FORK,
    RANDOM,
    SEARCH,
    Player,
    Progress,
    Recording,
    Status,
    Workspace,
)


@kernel(inline=True)
def is_forced(game: Backend, moves: Any, count: int) -> bool:
    """Whether the legal moves are all the same one."""
    place = 1
    while place < count and game.place_of(moves[place], moves, count) == 0:
        place += 1
    return place == count


@never_inlined
def choose(
    game: Backend, work: Workspace, player: Player, state: Any, rules: Any, count: int
) -> int:
    """A thinking bot's move. It gets a copy in which all that its seat cannot see is redrawn."""
    searches = player.kind == SEARCH
    if searches and is_forced(game, work.moves, count):
        return work.moves[0]
    seat, view = state.mover, state
    if not player.blind:
        view = game.copy_of(state)
        game.redraw(view, rules, seat, work.rngs[seat])
    if searches:
        return game.run_search(work, player, view, rules)
    return game.run_bot(work, player, view, rules, count)


@kernel(inline=True)
def deal(
    game: Backend, work: Workspace, progress: Progress, seating: Any, state: Any, rules: Any
) -> Rng:
    """Start a game from a blank state, and return the stream of its chance."""
    for seat in range(rules.seats):
        if not work.players[seating[seat]].keeps_nothing:
            game.reseed(work.rngs[seat], stream_start(progress.stream, progress.game, seat))
            game.forget(work, seat)
    chance = work.rngs[rules.seats]
    game.reseed(chance, stream_start(progress.stream, progress.game, CHANCE))
    clear_result(state)
    game.start(state, rules, chance)
    return chance


@never_inlined
def become_twin(
    game: Backend, work: Workspace, progress: Progress, seating: Any, state: Any, rules: Any
) -> None:
    """Go on with fresh chance, and redraw what one of the seats that are still in cannot see."""
    seats, index = rules.seats, progress.game
    for seat in range(seats):
        game.reseed(work.rngs[seat], stream_start(progress.twin_stream, index, seat))
    game.reseed(work.rngs[seats], stream_start(progress.twin_stream, index, CHANCE))
    # The seats take turns. Each keeps its turn while the bots rotate once, so that they all get it.
    out = seats_out(game, state, rules) & ~(1 << state.mover)
    place = index // seats % (seats - bit_count(out))
    for seat in range(seats):
        still_in = not out >> seat & 1
        if still_in and place == 0:
            game.redraw(state, rules, seat, work.rngs[seats])
        elif progress.twins_forget >> seating[seat] & 1:
            game.forget(work, seat)
        place -= still_in


def _hurry_in_python(game: Backend, *arguments: Any) -> Status:
    return game.hurry(*arguments) if game.PLAIN else Status.DONE


@in_python_as(_hurry_in_python)
@kernel(inline=True)
def hurry(game: Backend, progress: Progress, seating: Any, state: Any, most: int) -> Status:
    """See `Backend.hurry`. Compiled, there is nothing to gain."""
    return Status.DONE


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
    row, moves, seats = progress.game - progress.first, work.moves, rules.seats
    seating = recording.seatings[min(row, len(recording.seatings) - 1)]
    chance = deal(game, work, progress, seating, state, rules)
    fork = int(recording.forks[row]) if len(recording.forks) else NO_FORK
    measured = progress.game < progress.standings_until
    logged = progress.game < progress.logs_until
    first_checkpoint, taken, out = progress.standings_used, -1, 0
    going, passed, out_at_go = OVER, False, 0  # whose go it is; whether another has had one
    in_round = False  # whether the go has passed on since the last checkpoint
    waiting, reached = True, -1  # for play to start, and then for the fork
    for made_so_far in range(progress.move_limit):
        if waiting and not state.setting_up:
            if reached < 0:
                recording.starters[row] = whose_go(state)
            elif state.turns > fork:  # the count has jumped past it, so round it down
                recording.forks[row] = reached
                return Status.AGAIN
            reached, waiting = state.turns, state.turns < fork
            if not waiting and fork != NO_FORK and 0 <= state.mover < seats:
                become_twin(game, work, progress, seating, state, rules)
            if not (waiting or measured or logged):
                status = hurry(game, progress, seating, state, progress.move_limit - made_so_far)
                if status != Status.DONE:
                    return status
        # Take the standings: at the start, for each checkpoint passed, and at the end.
        if measured and not state.setting_up:
            due = state.checkpoints - taken if taken >= 0 else 1
            due = max(due, 1 if state.mover == OVER else 0)
            if due > 1 and progress.standings_used - first_checkpoint + due > MOST_STANDINGS:
                return Status.TOO_MANY_STANDINGS  # merely to count such a leap could take hours
            for _ in range(due):
                out = take_standings(game, progress, recording, state, rules, out)
            # A go ends when another seat is to move. It also ends with a round of several goes, and
            # when a seat goes out. While one seat makes all the moves, each step is a go.
            # So it is while several seats choose at once.
            mover, each_step = whose_go(state), going == TOGETHER or not passed
            ends_here = due > 0 and (in_round or out != out_at_go or each_step)
            in_round = due == 0 and (in_round or mover != going)
            if progress.keeps_goes and (mover != going or ends_here):
                at = progress.standings_used - 1 - first_checkpoint
                out_at_go = take_go(game, progress, recording, state, rules, out_at_go, at, due > 0)
                going, passed = mover, passed or (going != OVER and mover != going)
            taken = state.checkpoints
        seat = progress.seat = state.mover
        if seat == OVER:
            flaw = flaw_in(state, seats)
            progress.flaw = flaw
            return Status.DONE if flaw == Flaw.NONE else Status.BAD_RESULT
        if not 0 <= seat < seats:
            return Status.BAD_SEAT
        # Let the mover's bot choose one of the legal moves.
        count = game.legal_moves(state, rules, moves)
        if not 0 < count <= game.MAX_MOVES:
            return Status.NO_LEGAL_MOVE if count <= 0 else Status.TOO_MANY_MOVES
        player = work.players[seating[seat]]
        if player.kind == RANDOM:
            choice = game.below(work.rngs[seat], count)
        else:
            move = choose(game, work, player, state, rules, count)
            choice = game.place_of(move, moves, count)
            if choice < 0:
                progress.move = move
                return Status.ILLEGAL_MOVE
        if not game.PLAIN:
            work.tree.counts[BEATS] += 1
        if work.stop[0]:
            return Status.STOPPED
        # Make the move, and log it.
        if logged:
            if not -MOST_TURNS <= state.turns <= MOST_TURNS:
                return Status.TOO_MANY_TURNS
            game.assign(before, state)
        game.tally(state, rules, moves[choice])
        game.apply(state, rules, moves[choice], chance)
        if logged:
            if progress.log_used < len(recording.log):
                entry, made = recording.log[progress.log_used], moves[choice]
                entry.options, entry.choice = game.distinct(moves, count, work.tree.places), choice
                log_move(game, entry, before, state, rules, made)
            progress.log_used += 1
    return Status.ENDLESS


@kernel(inline=True)
def play(
    game: Backend, work: Workspace, progress: Progress, recording: Recording, blank: Any, rules: Any
) -> Status:
    """Play from `progress.game` to `progress.end`, or until a game cannot be recorded."""
    state, before = game.copy_of(blank), game.copy_of(blank)
    while progress.game < progress.end:
        recording.in_play[0] = progress.game
        game.assign(state, blank)
        status = play_game(game, work, progress, recording, state, before, rules)
        if status == Status.AGAIN:
            continue
        if status != Status.DONE:
            return status
        if not -MOST_TURNS <= state.turns <= MOST_TURNS:
            return Status.TOO_MANY_TURNS
        checkpoints, goes, moves = progress.standings_used, progress.goes_used, progress.log_used
        full = checkpoints > len(recording.standings) or goes > len(recording.goes)
        if full or moves > len(recording.log):
            return Status.NEEDS_ROOM
        row = progress.game - progress.first
        game.keep(state, recording.rows[row])
        recording.standings_end[row], recording.log_end[row] = checkpoints, moves
        recording.goes_end[row], recording.winners[row] = goes, winning_seats(state, rules.seats)
        progress.game += 1
    return Status.DONE


@kernel(inline=True)
def decide(game: Backend, work: Workspace, state: Any, rules: Any) -> int:
    """The move that the mover's bot would make."""
    count, player = game.legal_moves(state, rules, work.moves), work.players[state.mover]
    if player.kind == RANDOM:
        return work.moves[game.below(work.rngs[state.mover], count)]
    return choose(game, work, player, state, rules, count)
