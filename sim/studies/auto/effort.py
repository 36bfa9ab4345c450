"""What play costs, counted in moves of a plain game, so that it is the same on every machine."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, Self

import polars as pl

from sim.engine.contract.bots import search_budget
from sim.engine.contract.rules import GameRules
from sim.engine.play.game import Game
from sim.learning import effort_of_a_move
from sim.sweep.manifest import TRAININGS, Variant
from sim.sweep.tables import TWIN_PHASES

# These are rounded from timings of a dozen games.
COMPILED_MOVE = 0.01
PLAIN_BOT, COMPILED_BOT = 4.0, 0.5  # a decision of one of the game's own bots
TREE = 5.0  # a simulation's copy of the state and its way down the tree, in the game's own moves
QUICK_MOVE = 3.0  # a move of a playout that the game chooses, in the game's own moves
ADVICE = 4.0  # a simulation that calls the game's `evaluate` or `rate_moves`
BOOK = 4_000_000  # what a bot works out before its first game may be a whole solver's work


class Length(NamedTuple):
    """Of the average game."""

    moves: float
    decisions: float  # moves with a choice
    turns: float

    @classmethod
    def of(cls, games: pl.LazyFrame) -> Self:
        log = pl.col("table_log")
        choices = log.list.eval(pl.element().struct.field("options") > 1).list.sum()
        means = games.select(moves=log.list.len(), choices=choices, turns="turns").mean()
        return cls(*(max(each or 0, 1) for each in means.collect().row(0)))

    @classmethod
    def mean(cls, lengths: Iterable[Self]) -> Self:
        return cls(*map(fmean, zip(*lengths, strict=True)))


def _move(game: Game) -> float:
    return COMPILED_MOVE if game.runs_compiled else 1.0


def _simulation(game: Game, random: Length) -> float:
    """On average it starts half way through a game, and plays the rest at random."""
    steps = min(game.advice.playout_steps, game.advice.horizon_steps)
    playout = min(random.moves / 2, steps * random.moves / random.turns)
    moves = TREE + playout * (QUICK_MOVE if game.part("quick_move") else 1)
    advised = bool(game.part("evaluate") or game.part("rate_moves"))
    return moves * _move(game) + ADVICE * advised


def effort_of_a_game(
    game: Game, rules: Sequence[GameRules], bot: str, length: Length, random: Length
) -> float:
    """With `bot` in every seat, where such a game has this `length` and a random one has that."""
    if simulations := search_budget(bot):
        thinking = length.decisions * simulations * _simulation(game, random)
    elif game.learns(bot):
        thinking = length.decisions * fmean(effort_of_a_move(game, each) for each in rules)
    else:
        own = COMPILED_BOT if game.runs_compiled else PLAIN_BOT
        thinking = length.moves * own * (bot != "random")
    return length.moves * _move(game) + thinking


@dataclass(frozen=True)
class Demand:
    """What a run will ask of the bot that plays as `auto`."""

    variants: list[Variant]  # one for each set of rules that is known by now, the baseline first
    games: float  # twins included; a game counts by the share of its seats that `auto` has
    rule_sets: int  # each needs its own book, or its own trainings
    trainings: int  # for each of those
    quick: bool  # nobody has asked for `auto`: it plays as the game's default

    @property
    def digest(self) -> str:
        """With one game and seed, demands of the same digest get the same pick."""
        asked = [each.training_key for each in self.variants], self.games, self.trainings
        return hashlib.sha256(repr((*asked, self.quick)).encode()).hexdigest()[:16]

    @classmethod
    def of(cls, game: Game, variants: Iterable[Variant], quick: bool) -> Self:
        """Of a run that plays all these variants in full."""
        wanting: dict[str, Variant] = {}
        for each in sorted(variants, key=lambda each: each.baseline is not None):
            if any(map(game.is_auto, each.bots)):
                wanting[each.key] = max(wanting.get(each.key, each), each, key=lambda v: v.games)
        games = sum(
            (each.games + len(TWIN_PHASES) * each.twinned) * fmean(map(game.is_auto, each.bots))
            for each in wanting.values()
        )
        by_rules = {each.training_key: each for each in wanting.values()}
        trainings = max((each.trainings_asked or TRAININGS for each in wanting.values()), default=0)
        return cls(list(by_rules.values()), games, len(by_rules), trainings, quick)
