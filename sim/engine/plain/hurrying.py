"""The rest of a game of which nothing more is recorded, played with as few calls as possible.

This makes the same moves as `loop.play_game`, which takes about three times as long over each,
apart from the game's own code. The tests compare the two.
"""

from typing import Any

from sim.engine.plain.copying import copy_of
from sim.engine.play.loop import choose
from sim.engine.play.workspace import RANDOM, Progress, Status


def hurry(game: Any, progress: Progress, seating: Any, state: Any, most: int) -> Status:
    """Make up to `most` moves. `game` is a `PlainBackend`."""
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
