"""Redrawing what a seat cannot see, in the games where OpenSpiel's own way is wrong."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

from sim.loading.openspiel import tricks
from sim.loading.openspiel.limits import played_out

Redraw = Callable[[Any, int, Random], Any]
_RESPONDER = 2  # the seat in colored trails that chooses between the others' proposals


def resampled(state: Any, seat: int, rng: Random) -> Any:
    """OpenSpiel's own way."""
    return state.resample_from_infostate(seat, rng.random)


def _by_cards(find: Callable[..., tricks.Cards | None], state: Any, seat: int, rng: Random) -> Any:
    cards = find(state, seat)
    return tricks.dealt_again(state, cards, rng) if cards else resampled(state, seat, rng)


def _bargaining(state: Any, seat: int, rng: Random) -> Any:
    """OpenSpiel takes each chance of an early end for another deal."""
    deal, *later = state.history()
    world = resampled(played_out(state.get_game(), [deal]), seat, rng)
    for action in later:
        world.apply_action(action)
    return world


def _colored_trails(state: Any, seat: int, rng: Random) -> Any:
    """OpenSpiel keeps the other seats' secret proposals."""
    deal, *proposals = state.history()
    world = resampled(played_out(state.get_game(), [deal]), seat, rng)
    for proposer, proposal in enumerate(proposals):
        seen = seat == proposer or seat == state.current_player() == _RESPONDER
        world.apply_action(proposal if seen else rng.choice(world.legal_actions()))
    return world


def _leduc_poker(state: Any, seat: int, rng: Random) -> Any:
    """Without suits, OpenSpiel never deals a rival the rank of a card that the seat sees."""
    game, seats = state.get_game(), state.num_players()
    if not game.get_parameters()["suit_isomorphism"]:
        return resampled(state, seat, rng)
    history, deck = state.history(), [*range(seats + 1)] * 2
    shown = [step.action for step in state.full_history()[seats:] if step.player < 0]
    for rank in (history[seat], *shown):
        deck.remove(rank)
    ranks = rng.sample(deck, seats - 1)
    return played_out(game, [*ranks[:seat], history[seat], *ranks[seat:], *history[seats:]])


REDRAWS: dict[str, Redraw] = {
    "bargaining": _bargaining,
    "colored_trails": _colored_trails,
    "leduc_poker": _leduc_poker,
    # OpenSpiel deals a seat cards of a suit that it has failed to follow.
    "bridge": partial(_by_cards, tricks.bridge_dummy),
    "hearts": partial(_by_cards, tricks.hearts),
    # OpenSpiel never deals a card that was left over, which gives away those that were dealt.
    "euchre": partial(_by_cards, tricks.euchre),
    "oh_hell": partial(_by_cards, tricks.oh_hell),
}
