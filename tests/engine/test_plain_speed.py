"""Each trick that makes the plain engine fast, beside a slow and obvious way to do the same."""

import copy
import gc
from collections import deque
from dataclasses import dataclass
from random import Random

import numpy as np
import pytest

from sim.engine.contract import chance
from sim.engine.contract.chance import NO_TRAIL
from sim.engine.plain import backend, identities, spelling
from sim.engine.plain.backend import PlainBackend
from sim.engine.plain.copying import assign, copy_of
from sim.engine.plain.spelling import MoveSpeller, spell
from sim.engine.plain.stencil import Stencil
from sim.engine.play.batch import Batch, Twins
from sim.engine.play.dice import Dice
from sim.engine.play.python_bots import PythonBot
from sim.loading import load_game
from tests.commands import ROOT
from tests.games.files import write

MASK, SECOND = 2**64 - 1, 0x94D049BB133111EB


class SlowDice(Random):
    """SplitMix64 a number at a time, under Python's own `shuffle`, `sample` and the rest."""

    def __init__(self, word):
        self.word, self.trail, self.gauss_next = word & MASK, 0, None

    def _draw(self):
        word = self.word = (self.word + 0x9E3779B97F4A7C15) & MASK
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & MASK
        word = (word ^ word >> 27) * SECOND & MASK
        return word ^ word >> 31

    def _note(self, drawn):
        self.trail = (self.trail * SECOND + drawn + 1) & MASK
        return drawn

    def _randbelow(self, limit):
        if limit <= 2**20:
            return self._note((self._draw() >> 32) * limit >> 32)
        bits = limit.bit_length() + 64
        return self.getrandbits(bits) * limit >> bits

    def random(self):
        return self._note(self._draw() >> 11) / 2**53

    def getrandbits(self, k):
        words = [self._draw() for _ in range(-(-k // 64))]
        return self._note(sum(w << 64 * i for i, w in enumerate(words[::-1])) >> -k % 64)


def shuffled(dice, size):
    dice.shuffle(cards := list(range(size)))
    return cards


DRAWS = [
    shuffled,
    lambda dice, size: dice.sample(range(size), min(size, 7)),
    lambda dice, size: dice.choice(range(size + 1)),
    lambda dice, size: dice.randint(-3, size**3),
    lambda dice, size: dice.getrandbits(size % 200),
    lambda dice, size: dice.gauss(size, 1),
]


@pytest.mark.parametrize("trail", [0, NO_TRAIL])
def test_numbers_drawn_in_blocks_are_those_drawn_one_by_one(trail):
    script, dice = Random(1), Dice()
    for word in (0, -1, 2**63, *(script.getrandbits(64) for _ in range(20))):
        dice.restart(word, trail)
        slow = SlowDice(word)
        for _ in range(30):
            draw = script.choice(DRAWS)
            size = script.choice([0, 1, 2, 5, 20, 80, 81] * 5 + [1025, 1026])
            twin, expected = dice.twin(), draw(slow, size)
            assert draw(dice, size) == draw(twin, size) == expected
            assert dice.word == twin.word == slow.word
            assert dice.trail == (trail or slow.trail)


def test_a_stream_can_be_set_back_and_can_start_a_trail_at_any_time():
    dice = Dice(5, NO_TRAIL)
    shuffled(dice, 30), dice.random()
    dice.word, dice.trail, slow = 9, 0, SlowDice(9)
    assert (shuffled(dice, 9), dice.trail) == (shuffled(slow, 9), slow.trail)


def test_streams_start_in_python_where_the_kernels_start_them():
    for stream in (0, -1, 2**63 - 1, -(2**63), 2**64 - 1, np.int64(-77)):
        for game, seat in ((0, -1), (0, 3), (np.int64(10**9), 3)):
            slow = chance.mix.py_func(chance.mix.py_func(stream, game), seat)
            assert chance.stream_start(stream, game, seat) == slow


@dataclass(frozen=True)
class Card:
    held: object


class Box:
    def __init__(self, **fields):
        vars(self).update(fields)


def test_a_frozen_card_is_shared_only_if_that_very_card_cannot_change(monkeypatch):
    monkeypatch.setattr(identities, "MOST_REMEMBERED", 3)
    for number in range(20):  # new cards take the addresses of those that are forgotten
        fixed, loose = Card(number), Card([number])
        for cards in ([fixed], [fixed, fixed], [fixed, loose], [(1, 2), None, fixed, loose]):
            for card, twin in zip(cards, copy_of(cards), strict=True):
                assert twin == card and (twin is card) == (card is not loose)
        assert copy_of({fixed: loose})[fixed].held is not loose.held
        del fixed, loose
        gc.collect(0)


@pytest.mark.parametrize("holder", [list, tuple, deque])
def test_two_names_for_one_list_survive_also_what_is_left_to_deepcopy(holder):
    pile, other = [1], [2]
    source = Box(first=pile, held=holder([pile, other]), last=[(0, other)])
    source.itself, target, stencilled = source, Box(stale=1), Box(stale=1)
    assign(target, source)
    Stencil(source).assign_to(stencilled)
    for twin in (copy_of(source), target, stencilled):
        assert spell(twin) == spell(copy.deepcopy(source))
        assert twin.first is twin.held[0] is not pile and twin.itself is twin
        assert twin.last[0][1] is twin.held[1] is not other


def test_a_stencil_makes_deep_copies_that_share_nothing_that_can_change(monkeypatch):
    pile = [Card(1), (2, (3, "a"))]
    source = Box(piles={(0, 1): pile, Card(2): [pile, []]}, player=Box(hand=pile), turns=3)
    source.player.state = source
    stencil, expected = Stencil(source), spell(copy.deepcopy(source))
    monkeypatch.delattr("sim.engine.plain.stencil.assign")  # it must do without
    for twin in (Box(), Box(stale=1)):
        stencil.assign_to(twin)
        assert spell(twin) == spell(source) == expected and twin.player.state is twin
        assert twin.player.hand is twin.piles[0, 1] is twin.piles[Card(2)][0]
        twin.player.hand.pop(), twin.piles[Card(2)][1].append(1), vars(twin.player).clear()


def test_a_remembered_spelling_is_the_one_that_would_be_made_afresh(monkeypatch):
    monkeypatch.setattr(spelling, "MOST_REMEMBERED", 3)
    speller, changing = MoveSpeller(), Card([])
    for number in range(20):
        changing.held.append(number)
        for move in (Card(number), Card(True), Card(1), (1, "a"), (Card(1.0), ()), None, changing):
            assert speller.spell(move) == speller.spell(move) == spell(move)


def test_lists_are_spelt_as_in_the_release():
    """The order of a set of moves, and so a seed's games, depend on this text."""
    twice = [(1, "a"), [Card(2)]]
    assert spell((twice, twice, (), ((1,),))) == (
        "tuple(list((1, 'a'), list(Card('held': 2))), <the same list>, (), tuple((1,)))"
    )


BOTS = """

def blind(moves, seat):
    moves.reverse()
    return moves[seat % len(moves)]

def counting(*, moves, memory):
    memory["n"] = memory.get("n", 0) + 1
    return moves[memory["n"] % len(moves)]

def rolling(moves, rng):
    return rng.choice(moves)

def vandal(state, moves, rng):
    seen = len(repr([value for value in vars(state).values() if isinstance(value, list)]))
    for value in vars(state).values():
        if isinstance(value, list):
            value.clear()
    return moves[(seen + rng.randrange(2)) % len(moves)]

def trying(table, moves):
    return moves[table.chance.word % len(moves)]

def cheat(moves):
    return "nothing"

BOTS = {bot.__name__: bot for bot in (blind, counting, rolling, vandal, trying, cheat)}
"""
GAMES = {
    "deckbuilder": ("benchmarks/games/deckbuilder.py", {"max_rounds": 5}),
    "teams": ("benchmarks/games/teams.py", {}),
    "at_once": ("sim/cli/templates/draft.txt", {}),
    "open": ("sim/cli/templates/race.txt", {"target": 15}),
}


def game_with_bots(folder, name, more=""):
    path, changes = GAMES[name]
    write(folder / "cards.csv", (ROOT / "benchmarks/games/cards.csv").read_text("utf-8"))
    text = (ROOT / path).read_text("utf-8") + BOTS + more
    game = load_game(write(folder / f"{name}.py", text))
    return game, game.rules(changes)


def without_shortcuts(patch):
    """Only the shared loop, a view for every bot, a trail of every draw, and no stencil."""
    patch.setattr(PlainBackend, "hurry", lambda *_: backend.Status.DONE)
    patch.setattr(PlainBackend, "hurry_playout", lambda self, state, last, most, rng: most)
    patch.setattr(PlainBackend, "assign", staticmethod(assign))
    patch.setattr(PythonBot, "is_blind", lambda *_: False)
    patch.setattr(PlainBackend, "reseed", staticmethod(Dice.restart))


def all_moves(game, rules, monkeypatch):
    """The moves that reach `apply`, in playouts too, and how each batch ends."""
    seen, apply = [], game.module.apply

    def watched(state, rules, move, rng):
        seen.append((spell(move), rng.word))
        apply(state, rules, move, rng)

    with monkeypatch.context() as patch:
        patch.setattr(game.module, "apply", watched)
        for bot in ("random", "mcts:6", *game.bots):
            bots = (bot, "random", bot, "blind")[: rules.seats]
            for twins in (None, Twins((1, 2), 9, -1)):
                played = game.play(Batch(rules, bots, 4, 6, rotate=True, twins=twins))
                assert (played.fault is None) == (bot != "cheat")
                seen.append((str(played.fault), played.winners.tolist(), played.starters.tolist()))
            seen.append(game.table(rules).choose(bot, 3))
    return seen


@pytest.mark.parametrize("name", GAMES)
def test_the_shortcuts_change_no_move(tmp_path, monkeypatch, name):
    game, rules = game_with_bots(tmp_path, name)
    quick = all_moves(game, rules, monkeypatch)
    without_shortcuts(monkeypatch)
    assert len(quick) > 300 and quick == all_moves(game, rules, monkeypatch)


@pytest.mark.parametrize(
    ("bot", "redraws"), [("blind", 0), ("counting", 0), ("rolling", 21), ("trying", 21)]
)
def test_only_a_bot_that_could_tell_has_the_state_redrawn(tmp_path, bot, redraws):
    more = "\nCALLS = []\ndef redraw(state, rules, seat, rng): CALLS.append(seat)\n"
    game, rules = game_with_bots(tmp_path, "teams", more)
    for logs_until in (0, 1):
        game.module.CALLS.clear()
        assert game.play(Batch(rules, (bot,) * 4, logs_until=logs_until)).fault is None
        assert len(game.module.CALLS) == redraws


@pytest.mark.parametrize(
    ("late", "words"),
    [
        ("[]", "no legal move"),
        ("[*usual(state, rules), [1]]", "can change"),
        ("[*usual(state, rules), Card([], 0, 0, 0, 0, 0, '')]", "can change"),
        ("None", "must return a list"),
    ],
)
def test_a_bad_list_of_moves_is_found_after_many_good_ones(tmp_path, late, words):
    more = (
        "\nusual = legal_moves\ndef legal_moves(state, rules):\n"
        f"    return usual(state, rules) if state.turns < 7 else {late}\n"
    )
    game, rules = game_with_bots(tmp_path, "deckbuilder", more)
    quick, logged = (game.play(Batch(rules, ("blind",) * 2, logs_until=n)).fault for n in (0, 1))
    assert words in str(quick) and str(quick) == str(logged)
