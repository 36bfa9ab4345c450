"""Whole games, choice by choice, against the plain reference."""

import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.games.bluff import state as moves
from sim.games.bluff.display.text import faces_of
from tests.games.bluff.reference import Reference
from tests.games.bluff.table import GAME, play

WORDS = {
    moves.CHALLENGE: "challenge",
    moves.BELIEVE: "believe",
    moves.DOUBT: "doubt",
    moves.PASS: "pass",
    moves.NO_GIFT: "keep",
}
SWITCHES = {
    "wild_ones": [True, False],
    "pool": [0, 2, "players"],
    "believe_round": [False, True],
    "eating": [False, True],
    "help": [False, True],
    "next_opener": ["winner", "loser"],
    "pool_visible": [True, False],
    "pool_reroll": ["round", "bid"],
}
ANY_RULES = st.fixed_dictionaries(
    {name: st.sampled_from(values) for name, values in SWITCHES.items()}
    | {
        "players": st.integers(2, 10),
        "dice": st.integers(1, 10),
        "faces": st.integers(2, 20),
        "pool": st.integers(0, 20) | st.just("players"),
        "stake": st.integers(0, 10**9),
        "start_dice": st.none() | st.lists(st.integers(1, 4), min_size=2, max_size=5),
        "max_rounds": st.integers(1, 12),
    }
)


def as_choices(table):
    def choice(move):
        if move < 0:
            return WORDS.get(move, f"give {move - moves.GIFT}")
        return "raise" if blind else (counts[move], faces[move])

    legal, counts, faces = table.legal_moves(), table.rules.bid_count, table.rules.bid_face
    blind = table.describe(legal[0]).startswith("decides to raise")
    return [choice(move) for move in legal]


def follow(bot, given):
    """Play a game in the engine, and have the reference follow its choices and its dice."""
    played = play(1, bot, {"standings_until": 1, "logs_until": 1}, **given)
    table = GAME.table(GAME.rules(given))

    def roll(hand, count):
        dice = faces_of(table.state, moves.POOL if hand == "pool" else hand)
        assert len(dice) == count and all(1 <= die <= table.rules.faces for die in dice)
        return dice

    reference = Reference(table.rules.as_json(), roll)
    questions, answer = reference.play(), None
    for entry in played.log:
        question, choices = questions.send(answer), as_choices(table)
        assert (table.state.mover, choices) == (question.seat, question.choices)
        answer = choices[entry["choice"]]
        table.apply(table.legal_moves()[entry["choice"]])
    with pytest.raises(StopIteration):
        questions.send(answer)
    return played, reference


def check(bot, given):
    played, reference = follow(bot, given)
    row, seats, losers = played.rows[0], len(reference.dice), reference.losers
    assert row["winner"] == (-1 if reference.winner is None else reference.winner)
    ending = "unfinished" if reference.winner is None else "last_standing"
    assert list(GAME.endings)[row["ending"]] == ending
    for name in ("turns", "bids", "right_challenges", "gifts"):
        assert row[name] == getattr(reference, name), name
    for name in ("chips", "out_round"):
        assert row[name][:seats].tolist() == getattr(reference, name), name
    assert (row["rounds"], row["first_loser"]) == (len(losers), losers[0] + 1)
    assert row["first_losses"] == len(list(next(itertools.groupby(losers))[1]))
    assert (row["last_winner_dice"], row["last_loser_dice"]) == reference.last_dice
    standings = [[None if math.isnan(x) else x for x in step] for step in played.standings]
    assert standings == reference.standings


def test_every_combination_of_the_house_rules_and_readings():
    for index, values in enumerate(itertools.product(*SWITCHES.values())):
        sizes = {"players": 2 + index % 3, "dice": 2, "faces": 4, "stake": 1, "max_rounds": 12}
        check("random", dict(zip(SWITCHES, values, strict=True)) | sizes)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(["random", "scripted", "honest"]), ANY_RULES)
def test_any_rules(bot, rules):
    check(bot, rules)
