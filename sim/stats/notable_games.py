"""The games most worth watching."""

from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from sim.stats.same_result import SCORE, read_question
from sim.stats.standings import read_blocks
from sim.sweep.results import HAS_WINNER, IS_FINISHED, RESULT_COLUMNS
from sim.sweep.schema import LOWEST_WINS

TURNS_SEARCHED = 1_000_000  # for the comeback, so that very long games cannot fill the memory


class Notable(NamedTuple):
    kind: Literal["typical", "win", "loss", "best", "worst", "shortest", "longest", "comeback"]
    game: int
    behind: float = 0  # the leader, for the winner of a comeback


def notable_games(games: pl.LazyFrame) -> list[Notable]:
    question, found = read_question(games), [Notable("typical", typical(games))]
    if question == "score":
        return [*found, *_best_and_worst(games), Notable("longest", longest(games))]
    if question == "together":
        found = _win_and_loss(games)
    found += [Notable("shortest", shortest(games)), Notable("longest", longest(games))]
    comeback = greatest_comeback(games)
    return [*found, Notable("comeback", *comeback)] if comeback else found


def _has_any(games: pl.LazyFrame) -> bool:
    return not games.select("game").head(1).collect().is_empty()


def _win_and_loss(games: pl.LazyFrame) -> list[Notable]:
    won, lost = games.filter(HAS_WINNER), games.filter(IS_FINISHED & ~HAS_WINNER)
    found = [Notable("win", typical(won))] if _has_any(won) else []
    return [*found, Notable("loss", typical(lost))] if _has_any(lost) else found


def _best_and_worst(games: pl.LazyFrame) -> list[Notable]:
    """The first game with each of those scores, unless all are the same."""
    merit = pl.when(pl.col(LOWEST_WINS)).then(-SCORE).otherwise(SCORE)
    game = pl.col("game")
    ends = {"best": game.get(merit.arg_max()), "worst": game.get(merit.arg_min())}
    best, worst = games.filter(IS_FINISHED).select(**ends).collect().row(0)
    return [Notable("best", best), Notable("worst", worst)] * (best != worst)


def typical(games: pl.LazyFrame) -> int:
    """The first game with the commonest ending that is nearest to the median length."""
    sample = games.select("game", "turns", "ending").head(20_000).collect()
    usual = sample.filter(pl.col("ending") == sample["ending"].mode().min())
    distance = (pl.col("turns") - sample["turns"].median()).abs()
    return usual.sort(distance, "game")["game"][0]


def _first_by(games: pl.LazyFrame, order: pl.Expr) -> int:
    """Of the finished games, if there are any."""
    games = games.select("game", "turns", *RESULT_COLUMNS)
    finished = games.filter(IS_FINISHED) if _has_any(games.filter(IS_FINISHED)) else games
    return finished.bottom_k(1, by=[order, "game"]).collect(engine="streaming")["game"][0]


def shortest(games: pl.LazyFrame) -> int:
    """The first of the shortest finished games."""
    return _first_by(games, pl.col("turns"))


def longest(games: pl.LazyFrame) -> int:
    """The first of the longest finished games."""
    return _first_by(games, -pl.col("turns").cast(pl.Int64))


def greatest_comeback(games: pl.LazyFrame) -> tuple[int, float] | None:
    """The game whose winners were all once farthest behind the leader, and by how much."""
    sample = games.select("turns", seats=pl.col("bots").list.len()).head(20_000).collect()
    count = max(int((sample["turns"].cum_sum() <= TURNS_SEARCHED).sum()), 1)
    turns, best = float(sample["turns"][:count].sum()) / count, None
    for block in read_blocks(games, count, sample["seats"][0], turns):
        behind = -np.fmax.reduce(np.where(block.won[:, block.game], block.behind, np.nan))
        behind[block.starts + block.sizes - 1] = np.nan  # the last is the result
        if (most := np.fmax.reduce(behind, initial=0)) > (best[1] if best else 0):
            best = int(block.numbers[block.game[np.nanargmax(behind)]]), float(most)
    return best
