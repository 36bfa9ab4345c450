"""A game whose length is the sum of its cards' costs, so every result shows which cells it had."""

import json
from pathlib import Path

from tests.commands import as_json

SHOP = """
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from sim.engine import *


class Suit(Enum):
    RED = 1
    BLUE = 2


@dataclass(frozen=True)
class Card:
    name: str
    cost: int
    suit: Suit = Suit.RED
    tags: tuple[str, ...] = ()
    text: str = ""


class Event(NamedTuple):
    title: str
    delay: int
    qty: int


class Rules(GameRules):
    extra: int = variant(0, ge=0, le=1, doc="More turns.")
    cards: Sheet[Card] = sheet("cards.csv", doc="The market.")
    events: Sheet[Event] = sheet("events.csv", doc="What delays the game.")


class State(GameState):
    market: Sheet
    deck: list


def start(state, rules, rng):
    state.market, state.deck = rules.cards, rules.cards.deck()


def legal_moves(state, rules):
    return list(state.market)


def apply(state, rules, card, rng):
    delay = sum(event.delay for event in rules.events.deck())
    state.turns = sum(card.cost for card in state.deck) + delay + rules.extra
    finish(state, rng.randrange(2))
"""
CARDS = "name,cost,copies,art\nGold,6,1,a.png\nDragon Hoard,3,2,b.png\nKing's Court,0,1,c.png\n"
QUICK = ("--bots", "random", "--games", 4, "--twins", 0, "--workers", 1, "--no-report")


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")


def edit(name, old, new):
    text = Path(name).read_text("utf-8")
    assert old in text
    write(name, text.replace(old, new))


def set_up(folder="."):
    """A game lasts 12 turns, and 20 with v2.csv."""
    write(f"{folder}/shop.py", SHOP)
    write(f"{folder}/cards.csv", CARDS)
    write(f"{folder}/v2.csv", CARDS.replace("Hoard,3", "Hoard,7"))
    write(f"{folder}/events.csv", "title,delay,qty\nRain,0,2\n")


def lengths_in(summary):
    return {each["name"]: each["metrics"]["turns"]["value"] for each in summary["variants"]}


def lengths(*words):
    return lengths_in(as_json("sweep", *words, *QUICK))


def manifest(folder):
    return json.loads(Path(folder, "run.json").read_text("utf-8"))
