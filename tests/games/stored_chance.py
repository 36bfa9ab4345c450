"""Small games that keep chance in their state, each with the fields that its players cannot see."""

from textwrap import dedent, indent

FRAME = """
from collections import Counter, deque
from dataclasses import dataclass, field
from typing import Annotated
import numpy as np
from sim.engine import *

class Rules(GameRules):
    players: int = variant({players}, ge=1, le=6, doc="How many play.")

{top}

class State(GameState):
    score: list[int]

def start(s, rules, rng):
    n = rules.players
    s.score = [0] * n
{start}

def legal_moves(s, rules):
    me = s.mover
    return {moves}

def apply(s, rules, move, rng):
    me, n = s.mover, rules.players
{apply}
    end_turn(s)
    s.mover = {next}
    if s.turns == {turns}:
{last}
        finish(s, s.score.index(max(s.score)))
"""

COMPILED_FRAME = """
from typing import Annotated
from sim.engine import *

MAX_MOVES = 8

class State(GameState):
    score: Annotated[Ints, "i8", (MAX_SEATS,)]
    cards: Annotated[Ints, "i1", (40,)]
    held: Annotated[Ints, "i1", (MAX_SEATS, 6)]
    own: Annotated[Ints, "i1", (MAX_SEATS,)]
    top: int

@kernel
def mix_cards(s, count, rng):
    for i in range(count):
        j = below(rng, i + 1)
        s.cards[i] = s.cards[j]
        s.cards[j] = i + 1

@kernel
def start(s, rules, rng):
{start}

@kernel
def legal_moves(s, rules, moves):
{moves}

@kernel
def apply(s, rules, move, rng):
    me = s.mover
{apply}
    end_turn(s)
    s.mover = 1 - me
    if s.turns == 12:
        finish(s, int(s.score[1] > s.score[0]))
"""


def _body(text, depth=1):
    return indent(dedent(text).strip("\n"), "    " * depth)


def game(start, apply, moves="[1, 2]", last="", top="", players=2, turns=12, then="(me + 1) % n"):
    bodies = {"start": _body(start), "apply": _body(apply), "last": _body(last, 2)}
    return FRAME.format(
        **bodies, moves=moves, top=dedent(top), players=players, turns=turns, next=then
    )


def compiled(start, apply, moves="moves[0], moves[1] = 1, 2\nreturn 2"):
    return COMPILED_FRAME.format(start=_body(start), apply=_body(apply), moves=_body(moves))


SHUFFLE = "s.deck = list(range(30)); rng.shuffle(s.deck)"
POP = "s.score[me] += move * s.deck.pop()"
DEAL = "cards = rng.sample(range(30), 6 * n); s.hands = [cards[i::n] for i in range(n)]"
PLAY = "s.hands[me].remove(move); s.score[me] += move * s.turns"
BOARD = "s.board = [rng.randint(1, 9) for _ in range(40)]; s.at = [0] * n"
BAG = "s.bag = list(range(30))"
FROM_BAG = "s.bag.pop(rng.randrange(len(s.bag)))"
FACTIONS = "s.faction = rng.sample(range(1, 7), n)"
PLAYER = """
@dataclass
class Player:
    deck: list = field(default_factory=list)
    hand: list = field(default_factory=list)
    gold: int = 0
"""
CARD = "@dataclass{}\nclass Card:\n    suit: str\n    rank: int"
CARDS = "s.deck = [Card(c, r) for c in 'CDHS' for r in range(13)]; rng.shuffle(s.deck)"
FISHER_YATES = """
s.deck = list(range(30))
for i in range(29, 0, -1):
    j = int(rng.random() * (i + 1))
    s.deck[i], s.deck[j] = s.deck[j], s.deck[i]
"""
RESHUFFLE = """
if not s.deck:
    s.deck, s.discard = s.discard, []
    rng.shuffle(s.deck)
s.discard.append(s.deck.pop())
s.score[me] += move * s.discard[-1]
"""
LINKED = """
class Cell:
    def __init__(self, worth):
        self.worth, self.near = worth, []

def ring(rng):
    cells = [Cell(rng.randint(1, 9)) for _ in range(20)]
    for i, cell in enumerate(cells):
        cell.near = [cells[i - 1], cells[i - 2], cells[i - 19]]
    return cells
"""

# By name: the fields that are hidden, and the game.
HIDDEN = {
    "shuffle and pop": ("deck", game(SHUFFLE, POP)),
    "sample and pop(0)": (
        "deck",
        game("s.deck = rng.sample(range(30), 30)", "s.score[me] += move * s.deck.pop(0)"),
    ),
    "sorted by a random key, and sliced": (
        "deck",
        game(
            "s.deck = sorted(range(60), key=lambda _: rng.random())",
            "s.score[me] += sum(s.deck[:move]); s.deck = s.deck[move:]",
        ),
    ),
    "Fisher-Yates and an index": (
        "deck",
        game(FISHER_YATES + "s.top = 4", "s.score[me] += move * s.deck[s.top]; s.top += 1"),
    ),
    "mixed by pop(randrange), in a deque": (
        "deck",
        game(
            f"{BAG}; s.deck = deque({FROM_BAG} for _ in range(30))",
            "s.score[me] += move * s.deck.popleft()",
        ),
    ),
    "NumPy seeded from rng": (
        "deck",
        game(
            "s.deck = np.random.default_rng(rng.getrandbits(32)).permutation(30)",
            "s.score[me] += move * int(s.deck[0]); s.deck = s.deck[1:]",
        ),
    ),
    "a tuple for a deck": (
        "deck",
        game("s.deck = tuple(rng.sample(range(30), 30))", "s.score[me] += s.deck[s.turns]"),
    ),
    "cards that go under the deck": (
        "deck",
        game(SHUFFLE, "s.deck.append(s.deck.pop(0)); s.score[me] += move * s.deck[-1]"),
    ),
    "frozen cards": (
        "deck",
        game(CARDS, "s.score[me] += s.deck.pop().rank", top=CARD.format("(frozen=True)")),
    ),
    "cards that can change": (
        "deck",
        game(CARDS, "s.score[me] += s.deck.pop().rank", top=CARD.format("")),
    ),
    "a deck that is mostly blanks": (
        "deck",
        game("s.deck = [0] * 16 + [1] * 4; rng.shuffle(s.deck)", POP),
    ),
    "cards that may be passed unseen": (
        "deck",
        game(SHUFFLE, "s.score[me] += (move - 1) * s.deck.pop()"),
    ),
    "an event for each turn, which may pass unused": (
        "deck",
        game(SHUFFLE, "s.score[me] += (move - 1) * s.deck[s.turns]"),
    ),
    "a deck in a very short game": ("deck", game(SHUFFLE, POP, turns=2)),
    "letters for cards": (
        "deck",
        game(
            "s.deck = ''.join(rng.sample('abcdefghijklmnop', 16))",
            "s.score[me] += ord(s.deck[0]); s.deck = s.deck[1:]",
        ),
    ),
    "a deck that is seldom drawn from": (
        "deck",
        game(SHUFFLE, f"if move == 0: {POP} + s.deck.pop()", "list(range(5))", turns=24),
    ),
    "five cards at a time": (
        "deck",
        game(
            "s.deck = rng.sample(range(80), 80)",
            "s.score[me] += sum(s.deck.pop() for _ in range(5))",
        ),
    ),
    "a deck behind an open market": (
        "deck",
        game(
            f"{SHUFFLE}; s.market = [s.deck.pop() for _ in range(3)]",
            "s.score[me] += move; s.market.remove(move); s.market.append(s.deck.pop())",
            "list(s.market)",
        ),
    ),
    "a deck in a game for one": ("deck", game(SHUFFLE, POP, players=1)),
    "a deck in a game for six": ("deck", game(SHUFFLE, POP, players=6)),
    "a deck in a long game": (
        "deck",
        game("s.deck = rng.sample(range(999), 999)", POP, turns=900),
    ),
    "a deck for each player": (
        "players[].deck",
        game(
            "s.players = [Player(rng.sample(range(12), 12)) for _ in range(n)]",
            "p = s.players[me]; p.gold += rng.randint(1, 6); s.score[me] += p.deck.pop()",
            top=PLAYER,
        ),
    ),
    "decks in a dict": (
        "piles.events",
        game(
            "s.piles = {'events': rng.sample(range(20), 20), 'used': []}",
            "s.piles['used'].append(s.piles['events'].pop()); s.score[me] += s.piles['used'][-1]",
        ),
    ),
    "three decks to choose from": (
        "decks",
        game(
            "s.decks = [rng.sample(range(20), 20) for _ in range(3)]",
            "s.score[me] += s.decks[move].pop()",
            "[0, 1, 2]",
        ),
    ),
    "a deck first mixed in mid-game": (
        "deck",
        game("s.deck, s.discard = list(range(7)), []", RESHUFFLE, turns=20),
    ),
    "a deck and its open discards": (
        "deck",
        game("s.deck, s.discard = rng.sample(range(7), 7), []", RESHUFFLE, turns=20),
    ),
    "hands": ("hands", game(DEAL, PLAY, "sorted(s.hands[me])")),
    "hands for four": ("hands", game(DEAL, PLAY, "sorted(s.hands[me])", players=4, turns=24)),
    "hands as sets, in a dict": (
        "hands",
        game(f"{DEAL}; s.hands = dict(enumerate(map(set, s.hands)))", PLAY, "s.hands[me]"),
    ),
    "hands as counts": (
        "hands",
        game(
            "s.hands = [Counter(rng.choices('abcd', k=6)) for _ in range(n)]",
            "s.hands[me][move] -= 1; s.score[me] += ord(move) * s.turns",
            "sorted(+s.hands[me])",
        ),
    ),
    "hands played by position": (
        "hands",
        game(DEAL, "s.score[me] += s.turns * s.hands[me].pop(move)", "range(len(s.hands[me]))"),
    ),
    "a field for each hand": (
        "north south",
        game(
            "s.north, s.south = rng.sample(range(30), 6), rng.sample(range(30), 6)",
            "(s.south if me else s.north).remove(move); s.score[me] += move * s.turns",
            "list(s.south if me else s.north)",
        ),
    ),
    "hands that are refilled from a deck": (
        "deck players[].hand",
        game(
            f"{SHUFFLE}; s.players = [Player([], [s.deck.pop() for _ in 'abc']) for _ in range(n)]",
            "h = s.players[me].hand; h.remove(move); h.append(s.deck.pop()); s.score[me] += move",
            "list(s.players[me].hand)",
            top=PLAYER,
        ),
    ),
    "racks that are refilled from a bag": (
        "hands",
        game(
            f"{BAG}; s.hands = [[{FROM_BAG} for _ in range(4)] for _ in range(n)]",
            f"{PLAY}; s.hands[me].append({FROM_BAG})",
            "list(s.hands[me])",
        ),
    ),
    "dice rolled in advance": (
        "rolls",
        game(
            "s.rolls = [(rng.randint(1, 6), rng.randint(1, 6)) for _ in range(12)]",
            "s.score[me] += s.rolls[s.turns][move - 1]",
        ),
    ),
    "dice rolled in advance for each seat": (
        "rolls",
        game(
            "s.rolls = [[rng.randint(1, 6) for _ in range(6)] for _ in range(n)]",
            "s.score[me] += s.rolls[me][s.turns // n]",
        ),
    ),
    "dice under cups": (
        "cups",
        game(
            "s.cups = [[rng.randint(1, 6) for _ in range(3)] for _ in range(n)]",
            """
            if s.turns % 4 == 3:
                s.score[me] += sum(cup.count(move) for cup in s.cups)
                s.cups = [[rng.randint(1, 6) for _ in range(3)] for _ in range(n)]
            """,
        ),
    ),
    "dice that random bids never depend on": (
        "dice",
        game(
            "s.dice = [[rng.randint(1, 6) for _ in range(3)] for _ in range(n)]",
            "if s.turns == 3: s.score[me] += sum(map(sum, s.dice)) >= move",
            "[1, 2, 99]",
        ),
    ),
    "a secret number": (
        "number",
        game(
            "s.number = rng.randrange(10); s.guess = [0] * n",
            "s.guess[me] = move",
            "range(10)",
            "s.score = [-abs(guess - s.number) for guess in s.guess]",
        ),
    ),
    "a secret goal for each seat": (
        "goal",
        game(
            "s.goal = [rng.randint(1, 2) for _ in range(n)]; s.made = []",
            "s.made.append(move)",
            last="s.score = [s.made.count(goal) for goal in s.goal]",
        ),
    ),
    "a face-down tile in each round": (
        "tile",
        game(
            "s.tile = None",
            """
            if s.turns % 4 == 0: s.tile = rng.randint(1, 9)
            if s.turns % 4 == 3: s.score[move - 1] += s.tile
            """,
        ),
    ),
    "face-down tiles that are turned up in a later phase": (
        "tiles",
        game(
            "s.tiles = {(x, y): rng.randint(1, 9) for x in range(3) for y in range(4)}",
            "if s.turns > 5: s.score[me] += s.tiles.pop(move)",
            "list(s.tiles)",
        ),
    ),
    "face-down tiles that are turned up from the first move": (
        "tiles",
        game(
            "s.tiles = rng.sample(range(12), 12); s.left = list(range(12))",
            "s.left.remove(move); s.score[me] += s.tiles[move]",
            "list(s.left)",
            turns=6,
        ),
    ),
    "face-down tiles that are taken, and a die": (
        "tiles",
        game(
            "s.tiles = rng.sample(range(20), 20)",
            "s.score[me] += s.tiles.pop(move) + rng.randint(1, 6)",
            "range(len(s.tiles))",
            players=4,
        ),
    ),
    "mines in a grid": (
        "mines",
        game(
            "s.mines = [[rng.random() < 0.2 for _ in range(6)] for _ in range(6)]",
            "s.score[me] -= s.mines[move // 6][move % 6]",
            "range(36)",
            turns=20,
        ),
    ),
    "ships that are sunk": (
        "ships",
        game(
            "s.ships = [set(rng.sample(range(9), 3)) for _ in range(n)]",
            "s.ships[1 - me].discard(move)",
            "range(9)",
            "s.score = [len(ships) for ships in s.ships]",
            turns=18,
        ),
    ),
    "ships whose hits are counted": (
        "ships",
        game(
            "s.ships = [rng.sample(range(16), 5) for _ in range(n)]",
            "s.score[me] += move in s.ships[1 - me]",
            "range(16)",
            turns=18,
        ),
    ),
    "a dict for a deck": (
        "deck",
        game(f"{SHUFFLE}; s.deck = dict(enumerate(s.deck))", "s.score[me] += s.deck.pop(s.turns)"),
    ),
    "compiled: face-down tiles": (
        "cards",
        compiled(
            "mix_cards(s, 8, rng)",
            "s.score[me] += s.cards[move]",
            "for i in range(8): moves[i] = i\nreturn 8",
        ),
    ),
    "compiled: a deck in an array": (
        "cards",
        compiled("mix_cards(s, 30, rng); s.top = 30", "s.top -= 1; s.score[me] += s.cards[s.top]"),
    ),
    "compiled: hands in an array": (
        "held",
        compiled(
            "for i in range(12): s.held[i % 2, i // 2] = 1 + below(rng, 20)",
            "s.score[me] += s.held[me, move] * s.turns; s.held[me, move] = 0",
            """
            count = 0
            for i in range(6):
                if s.held[s.mover, i]:
                    moves[count] = i
                    count += 1
            return count
            """,
        ),
    ),
}

OPEN = {
    "no chance": game("", "s.score[me] += move"),
    "factions": game(FACTIONS, "s.score[me] += move * s.faction[me] + rng.randint(0, 1)"),
    "factions for four": game(FACTIONS, "s.score[me] += move * s.faction[me]", players=4),
    "factions from the top of a shuffled list": game(
        "s.faction = rng.sample(range(1, 7), 6)", "s.score[me] += move * s.faction[me]", players=3
    ),
    "factions whose powers wake later": game(
        FACTIONS, "s.score[me] += move * (s.faction[me] if s.turns > 3 else 1)"
    ),
    "factions with a list of powers": game(
        "s.powers = [rng.sample(range(9), 4) for _ in range(n)]",
        "s.score[me] += s.powers[me][move]",
        "range(4)",
    ),
    "a random start player": game(
        "s.mover = s.first = rng.randrange(n)",
        "s.score[me] += move",
        last="s.score[s.first] -= 1",
        players=3,
    ),
    "a random order of play": game(
        "s.order = rng.sample(range(n), n); s.mover = s.order[0]",
        "s.score[me] += move",
        players=4,
        then="s.order[s.turns % n]",
    ),
    "a new order of play in each round": game(
        "s.order = list(range(1, n))",
        "s.score[me] += move\nif not s.order: s.order = rng.sample(range(n), n)",
        players=5,
        turns=20,
        then="s.order.pop()",
    ),
    "a die that is rolled and then used": game(
        "s.die = 0",
        """
        if move == 'roll':
            s.die = rng.randint(1, 6)
            return
        s.score[me] += move * s.die; s.die = 0
        """,
        "[1, 2] if s.die else ['roll']",
    ),
    "a die that is used two moves later in the go": game(
        "s.die, s.pawn = rng.randint(1, 6), None",
        """
        if s.pawn is None:
            s.pawn = move
            return
        s.score[me] += s.pawn * move * s.die; s.die, s.pawn = rng.randint(1, 6), None
        """,
    ),
    "dice that a seat spends in its go": game(
        "s.dice = [[] for _ in range(n)]; s.dice[0] = [rng.randint(1, 6) for _ in range(4)]",
        """
        s.dice[me].remove(move); s.score[me] += move * len(s.dice[me])
        if s.dice[me]: return
        s.dice[1 - me] = [rng.randint(1, 6) for _ in range(4)]
        """,
        "list(s.dice[me])",
    ),
    "scores that grow by dice": game("", "s.score[me] += rng.randint(1, 6)", players=3),
    "scores that seldom grow by dice": game(
        "", "if move == 0: s.score[me] += rng.randint(1, 6)", "range(4)"
    ),
    "random gold to start with": game(
        "s.gold = [rng.randint(1, 6) for _ in range(n)]",
        "s.gold[me] += move",
        last="s.score = s.gold",
    ),
    "goods that grow by dice and are spent": game(
        "s.goods = [{'wood': 0, 'ore': 0} for _ in range(n)]",
        """
        if move: s.goods[me][move] -= 2; s.score[me] += 1
        for goods in s.goods: goods[rng.choice(['wood', 'ore'])] += 1
        """,
        "[None, *(kind for kind, held in s.goods[me].items() if held > 1)]",
        turns=24,
    ),
    "a record of the rolls": game(
        "s.rolls = []",
        "s.rolls.append(rng.randint(1, 6))",
        last="s.score = [sum(s.rolls[i::n]) for i in range(n)]",
    ),
    "a board that pays once the players have set up": game(
        f"{BOARD}; s.setting_up = True",
        """
        if s.setting_up: s.at[me], s.setting_up = move, me == 0
        else: s.score[me] += s.board[s.at[me]]
        """,
        "range(40)",
    ),
    "a board that shapes the legal moves": game(
        BOARD,
        "s.score[me] += s.board[move]; s.board[move] = 9",
        "[i for i in range(40) if s.board[i] > 3]",
    ),
    "a row to draft from": game(
        "s.row = rng.sample(range(30), 12)", "s.row.remove(move); s.score[me] += move", "s.row[:]"
    ),
    "a track that is walked by dice": game(
        BOARD, "s.at[me] += rng.randint(1, 6); s.score[me] += s.board[s.at[me]]"
    ),
    "cells that link to each other": game(
        "s.cells = ring(rng); s.pawn = s.cells[0]",
        "s.pawn = s.pawn.near[move]; s.score[me] += s.pawn.worth",
        top=LINKED,
    ),
    "pawns that start at random": game(
        "s.pawns = [rng.sample(range(50), 3) for _ in range(n)]",
        "s.pawns[me][move] += 7; s.score[me] += s.pawns[me][move] % 5",
        "range(3)",
    ),
    "a market that is dear at first": game(
        "s.market = [rng.randint(3, 8) for _ in range(3)]; s.gold = [0] * n",
        """
        s.gold[me] += 2
        if move is not None:
            s.gold[me] -= s.market[move]; s.score[me] += 1; s.market[move] = rng.randint(3, 8)
        """,
        "[None, *(i for i in range(3) if s.market[i] <= s.gold[me])]",
    ),
    "a bag": game(BAG, f"s.score[me] += move * {FROM_BAG}"),
    "a bag that is shaken first": game(
        f"{BAG}; rng.shuffle(s.bag)", f"s.score[me] += move * {FROM_BAG}"
    ),
    "a bag that is shaken for each draw": game(
        BAG, "rng.shuffle(s.bag); s.score[me] += move * s.bag.pop()"
    ),
    "a bag that is drawn from once a round": game(
        f"{BAG}; rng.shuffle(s.bag)", f"if s.turns % 3 == 2: s.score[me] += {FROM_BAG}", players=3
    ),
    "a discard pile that goes back into the bag": game(
        "s.bag, s.discard = list(range(7)), []",
        f"""
        if not s.bag: s.bag, s.discard = s.discard, []
        s.discard.append({FROM_BAG}); s.score[me] += move * s.discard[-1]
        """,
        turns=20,
    ),
    "a bag and a discard pile for each seat": game(
        "s.bags = [rng.sample(range(9), 4) for _ in range(n)]; s.used = [[] for _ in range(n)]",
        """
        if not s.bags[me]: s.bags[me], s.used[me] = s.used[me], []
        s.used[me].append(s.bags[me].pop(rng.randrange(len(s.bags[me]))))
        s.score[me] += move * s.used[me][-1]
        """,
        turns=24,
    ),
    "a deck that is never used": game(SHUFFLE, "s.score[me] += move"),
    "a known queue that a die moves on": game(
        "s.queue = list(range(80))", "del s.queue[: rng.randint(1, 6)]; s.score[me] += s.queue[0]"
    ),
    "compiled: factions": compiled(
        "s.own[0], s.own[1] = below(rng, 5), below(rng, 5)",
        "s.score[me] += move * s.own[me] + below(rng, 6)",
    ),
    "compiled: a bag in an array": compiled(
        "s.top = 30\nfor i in range(30): s.cards[i] = i",
        """
        i = below(rng, s.top)
        s.score[me] += s.cards[i]; s.top -= 1; s.cards[i] = s.cards[s.top]
        """,
    ),
}

# What the probe gets wrong, with the fields that it names. Each of these does just what a game of
# the other kind does, and only the rulebook says which way up things lie.
MISJUDGED = {
    "a code that is guessed at from the first move": (
        "",
        game("s.code = rng.randrange(10)", "s.score[me] += move < s.code", "range(10)"),
    ),
    "secret roles that act in every turn": ("", OPEN["factions"]),
    "one die rolled in advance of the next move": (
        "",
        game("s.die = 1", "s.score[me] += move * s.die; s.die = rng.randint(1, 6)"),
    ),
    "hands as the bits of a number": (
        "",
        game(
            "s.hands = [sum(1 << c for c in rng.sample(range(20), 6)) for _ in range(n)]",
            "s.hands[me] ^= 1 << move; s.score[me] += move * s.turns",
            "[card for card in range(20) if s.hands[me] >> card & 1]",
        ),
    ),
    "an open goal that is scored at the end": HIDDEN["a secret goal for each seat"],
    "a face-up row of tiles, one for each turn": HIDDEN["a tuple for a deck"],
    "an open board that is of no use at first": (
        "board",
        game(BOARD, "if s.turns > 1: s.score[me] += s.board[move]", "range(40)"),
    ),
    "a board to pick from, face up": (
        "board",
        game(BOARD, "s.score[me] += s.board[move]; s.board[move] = 0", "range(40)"),
    ),
    "a track that is walked by choice, face up": (
        "board",
        game(BOARD, "s.at[me] += move; s.score[me] += s.board[s.at[me]]"),
    ),
    "a map that is walked, face up": (
        "map",
        game(
            "s.map = [[rng.randint(1, 9) for _ in range(6)] for _ in range(6)]\n"
            "s.at = [(0, 0)] * n",
            """
            x, y = s.at[me] = (s.at[me][0] + move[0]) % 6, (s.at[me][1] + move[1]) % 6
            s.score[me] += s.map[x][y]
            """,
            "[(0, 1), (1, 0), (0, -1), (-1, 0)]",
        ),
    ),
    "hands that lie face up": HIDDEN["hands"],
}
