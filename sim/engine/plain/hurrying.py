"""The moves of which nothing is recorded, made with as few calls as possible.

These are the same moves that `loop.play_game` and `search.play_out` would make. The tests compare
them. In both functions, `game` is a `PlainBackend`.
"""

from typing import Any

from sim.engine.contract.state import OVER
from sim.engine.plain.copying import copy_of
from sim.engine.play.dice import Dice
from sim.engine.play.loop import choose
from sim.engine.play.workspace import RANDOM, Progress, Status


def hurry(game: Any, progress: Progress, seating: Any, state: Any, most: int) -> Status:
    """See `Backend.hurry`."""
    work, rules, module = game.work, game.rules, game.game.module
    legal_moves, apply, are_known = module.legal_moves, module.apply, game.are_known
    stop, chance, tallies = work.stop, work.rngs[-1], game.tallies
    seats = {}
    for seat, place in enumerate(seating):
        player = work.players[place]
        seats[seat] = player, player.ask, player.blind, work.rngs[seat]
    for _ in range(most):
        seat = state.mover
        if seat not in seats:
            return Status.DONE
        player, ask, blind, rng = seats[seat]
        moves = legal_moves(state, rules)
        try:
            known = type(moves) is list and are_known(moves)
        except TypeError:
            known = False
        if not known:
            moves, are_known = game.checked(moves), game.are_known
        if not moves:
            progress.seat = seat
            return Status.NO_LEGAL_MOVE
        if player.kind == RANDOM:
            move = moves[rng._randbelow(len(moves))]
        else:
            moves = moves.copy()  # the game may use its list again, if the bot asks for moves
            if not ask:
                work.moves[:] = moves
                chosen = choose(game, work, player, state, rules, len(moves))
            elif blind:
                chosen = ask(None, moves.copy(), rng, None, seat, None)
            else:
                view = copy_of(state)
                game.redraw(view, rules, seat, rng)
                chosen = ask(view, moves.copy(), rng, None, seat, None)
            try:
                move = moves[moves.index(chosen)]
            except ValueError:
                progress.seat, progress.move = seat, chosen
                return Status.ILLEGAL_MOVE
            if move is not chosen:
                move = moves[game.place_of(chosen, moves, len(moves))]
        if stop[0]:
            return Status.STOPPED
        if tallies:
            game.tally(state, rules, move)
        if state.__rulesweep_choosers__:
            game.apply(state, rules, move, chance)
            continue
        result = apply(state, rules, move, chance)
        usual = result is None and state.ending is None and state.mover in seats
        if not usual or state.__rulesweep_choosers__:
            game.check_after("apply", result, state)
    return Status.ENDLESS


def hurry_playout(game: Any, state: Any, last: int, most: int, rng: Dice) -> int:
    """See `SearchBackend.hurry_playout`."""
    if game.has_quick_move or state.mover == OVER or state.__rulesweep_choosers__:
        return most
    rules, seats, module, below = game.rules, game.seats, game.game.module, rng._randbelow
    legal_moves, apply = module.legal_moves, module.apply
    for left in range(most, 0, -1):
        if state.checkpoints >= last:
            return left
        moves = legal_moves(state, rules)
        if type(moves) is not list or not moves:
            return left
        result = apply(state, rules, moves[below(len(moves))], rng)
        usual = result is None and state.ending is None and state.mover in seats
        if not usual or state.__rulesweep_choosers__:
            game.check_after("apply", result, state)
            return left - 1
    return 0
