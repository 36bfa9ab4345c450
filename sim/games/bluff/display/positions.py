"""Position files, and the moves that `rulesweep moves` lists for them."""

from typing import Any, Literal

import numpy as np

from sim.engine import Form, InputError, Outcome, Table
from sim.games.bluff.play import name_bid
from sim.games.bluff.rules import Rules
from sim.games.bluff.state import (
    HAND_SIZE,
    NO_BID,
    POOL,
    Phase,
    State,
    bid_of,
    next_live,
    raises_blind,
)


class Position(Form):
    """Seats count from 1."""

    hands: list[list[int]]  # a seat that is out has []
    pool: list[int] = []
    bid: tuple[int, int] | None = None  # its count and face
    to_move: int = 1
    bidder: int | None = None  # by default the live seat before `to_move`
    phase: Literal["answer", "raise"] | None = None  # with believe_round; by default "answer"


def _check_dice(rules: Rules, position: Position) -> None:
    sizes, dealt = [len(hand) for hand in position.hands], list(map(int, rules.dealt))
    live = sum(size > 0 for size in sizes)
    if len(sizes) != rules.seats:
        raise InputError(
            f"hands lists {len(sizes)}, but there are {rules.seats} players; "
            "change the rule players, or write [] for a seat that is out"
        )
    if live < 2:
        raise InputError("hands: at least two seats need dice, or the game is over")
    if sum(sizes) > sum(dealt) or (rules.eating and sum(sizes) < sum(dealt)):
        mend = "with eating the total never changes" if rules.eating else "raise the rule dice"
        raise InputError(f"hands hold {sum(sizes)} dice, but {sum(dealt)} were dealt; {mend}")
    for seat, size in enumerate(sizes):
        if size > dealt[seat] and not (rules.eating or rules.help):
            raise InputError(
                f"hands: seat {seat + 1} has {size} dice but was dealt {dealt[seat]}; "
                "a hand grows only with eating or help"
            )
    if len(position.pool) != rules.pool_for[live]:
        raise InputError(
            f"pool lists {len(position.pool)} dice, but the rules call for {rules.pool_for[live]}"
        )
    for key, hands in (("hands", position.hands), ("pool", [position.pool])):
        for face in (face for hand in hands for face in hand):
            if not 1 <= face <= rules.faces:
                raise InputError(f"{key}: a die cannot show {face}; faces are 1 to {rules.faces}")


def _live_seat(state: State, rules: Rules, key: str, number: int) -> int:
    if not 1 <= number <= rules.seats:
        raise InputError(f"{key}: there is no seat {number}; seats are 1 to {rules.seats}")
    if state.held[number - 1] == 0:
        raise InputError(f"{key}: seat {number} is out; choose one that has dice")
    return number - 1


def _bid(state: State, rules: Rules, count: int, face: int) -> int:
    if not 1 <= count <= state.in_play:
        raise InputError(f"bid: the count comes first, and is from 1 to {state.in_play} here")
    if not rules.lowest_face <= face <= rules.faces:
        wild = ", since ones are wild" if face == 1 else ""
        raise InputError(f"bid: the face is from {rules.lowest_face} to {rules.faces}{wild}")
    return bid_of(rules, count, face)


def _bidder(state: State, rules: Rules, position: Position, mover: int) -> int:
    live = (seat for seat in range(rules.seats) if state.held[seat])
    before = next(seat for seat in live if next_live(state, rules, seat) == mover)
    if position.bidder is None:
        return before
    bidder = _live_seat(state, rules, "bidder", position.bidder)
    if bidder == mover:
        raise InputError("bidder: nobody answers their own bid; change bidder or to_move")
    if bidder != before and not rules.believe_round:
        raise InputError(f"bidder: without believe_round the bid has to be seat {before + 1}'s")
    return bidder


def set_up(state: State, rules: Rules, position: Position) -> None:
    _check_dice(rules, position)
    for hand, faces in [*enumerate(position.hands), (POOL, position.pool)]:
        state.held[hand] = len(faces)
        state.showing[hand] = np.bincount(np.array(faces, int), minlength=HAND_SIZE)
    state.live, state.in_play = sum(map(bool, position.hands)), state.held.sum()
    mover = state.opener = state.mover = _live_seat(state, rules, "to_move", position.to_move)
    if position.phase and not rules.believe_round:
        raise InputError("phase needs the rule believe_round; remove it")
    if position.bid is None:
        if position.bidder is not None or position.phase:
            raise InputError("bidder and phase need a bid, such as bid = [3, 5] for three fives")
        return
    state.opener = state.mover = _bidder(state, rules, position, mover)
    name_bid(state, rules, _bid(state, rules, *position.bid))
    state.mover, state.turns, state.bids = mover, 0, 0
    if position.phase == "raise":
        state.phase = Phase.RAISE


def _after(table: Table) -> dict[str, Any]:
    """What all can see. Dice that the move has rolled are chance, and are left out."""
    state, rules = table.state, table.rules
    bidding = not table.over and state.phase != Phase.GIVE and state.bid != NO_BID
    bid = [int(rules.bid_count[state.bid]), int(rules.bid_face[state.bid])]
    return {
        "dice": state.held[: rules.seats].tolist(),
        "bid": bid if bidding else None,
        "bidder": int(state.bidder) + 1 if bidding else None,
        "to_move": None if table.over else int(state.mover) + 1,
        "phase": None if table.over else list(Phase)[state.phase].name.lower(),
        "chips": state.chips[: rules.seats].tolist(),
    }


def list_moves(table: Table, winning: bool) -> list[Outcome]:
    """The decision to raise is listed once, however many bids may follow it."""
    state, outcomes = table.state, []
    for move in table.legal_moves():
        if move > state.bid + 1 and raises_blind(state, table.rules):
            continue
        trial = table.copy()
        trial.apply(move)
        if not winning or trial.winner == state.mover + 1:
            outcomes.append(
                Outcome(table.describe(move), _after(trial), trial.winner, trial.ending)
            )
    return outcomes
