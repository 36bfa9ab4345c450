"""Fitting the thinking of `time_simulation` to moves that people have made against the clock."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, starmap
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, special

from sim.stats.estimate import LEVEL, Estimate, between
from sim.stats.json_data import NOT_IN_JSON
from sim.stats.pace import Pace
from sim.stats.samples import Floats
from sim.sweep.played_files import KeptGame

FEWEST_GOES = 20  # for any fit
FEWEST_GAMES = 3  # for an interval
BREAK, LONGEST = 30.0, 3600.0  # seconds; no shorter go is taken for a break, and any longer one is
ODD = 4.0  # deviations of the logarithm, beyond which a go is taken for a break
BLUR = 0.25  # the standard error, in `choice`'s share of the time, past which it is not fitted
SHORTEST = 0.01  # seconds
_NORMAL = np.array([Pace().turn, Pace().choice])


class Go(NamedTuple):
    """One person's moves in a row within a turn, which the model gives one time to think."""

    game: int
    seat: int
    opens: float  # 1 if it has the seat's first choice of the turn
    doublings: float  # of the options, summed over its moves
    seconds: float
    moves: int


@dataclass(frozen=True)
class PaceFit:
    """In seconds. The intervals take games as the sampling unit, and hold for these people."""

    turn: Estimate
    choice: Estimate
    apart: bool  # if not, the two keep the proportion of the presets, and have no intervals
    seconds_a_go: Estimate
    assumed_a_go: float  # what the normal pace gives the same goes
    decision_spread: Estimate | None
    moves: int
    goes: int
    games: int
    used: list[Go] = field(repr=False, metadata=NOT_IN_JSON)

    @property
    def table(self) -> dict[str, Any]:
        """As a [pace] table."""
        fitted = {"turn": self.turn, "choice": self.choice, "decision_spread": self.decision_spread}
        values = {key: min(float(f"{e.value:.3g}"), LONGEST) for key, e in fitted.items() if e}
        return values | {"timed_moves": self.moves, "timed_games": self.games}


@dataclass(frozen=True)
class Timing:
    fit: PaceFit | None  # None with too few goes
    goes: int  # that could be used
    untimed: int  # goes that followed an undo or a hint, or were piped in
    breaks: list[float]  # the seconds of each go that was taken for a walk away from the screen


def goes_in(game: KeptGame) -> tuple[list[Go], int]:
    """The people's timed goes that had a choice, and how many others were not timed."""
    goes, untimed = [], 0
    opened: set[tuple[int, int]] = set()
    # The model counts the turns that are complete, so the set-up is part of the first.
    made = zip(game.moves, game.weighed, strict=True)
    for (seat, turn), group in groupby(made, lambda m: (m[0].seat, max(m[0].turn, 1))):
        chosen = [(move, options) for move, options in group if max(move.options, options) > 1]
        doublings = float(sum(np.log2(max(options, 1)) for _, options in chosen))
        if game.players[seat - 1] is not None or not doublings:
            continue
        opens = float((seat, turn) not in opened)
        opened.add((seat, turn))
        if all(move.timed for move, _ in chosen):
            seconds = max(sum(move.seconds for move, _ in chosen), SHORTEST)
            goes.append(Go(game.number, seat, opens, doublings, seconds, len(chosen)))
        else:
            untimed += 1
    return goes, untimed


def _weighted(work: Floats, seconds: Floats, rates: Floats) -> tuple[Floats, Floats]:
    """A go's time varies in proportion to its mean."""
    expected = np.maximum(work @ rates, 0.05 * seconds.mean())
    return work / expected[:, None], seconds / expected


def _fit(work: Floats, seconds: Floats, apart: bool) -> Floats:
    """`turn` and `choice` for the mean time, by reweighted least squares. Neither is negative."""
    rates = _NORMAL * seconds.sum() / (work @ _NORMAL).sum()
    for _ in range(20 * apart):
        rates = (rates + optimize.nnls(*_weighted(work, seconds, rates))[0]) / 2
    return rates


def _can_part(work: Floats) -> bool:
    """Whether the options varied enough. It looks at no times, so it selects no result."""
    relative = work / (work @ _NORMAL)[:, None]
    if np.linalg.matrix_rank(relative, 1e-6) < 2:
        return False
    error = Pace().decision_spread * np.sqrt(np.linalg.inv(relative.T @ relative)[1, 1])
    return bool(error * work[:, 1].sum() / (work @ _NORMAL).sum() < BLUR)


def _misses(work: Floats, seconds: Floats, rates: Floats) -> Floats:
    return np.log(seconds / np.maximum(work @ rates, SHORTEST))


def _is_break(work: Floats, seconds: Floats) -> Any:
    """By medians, which breaks do not move: first at the normal proportion, then at the fitted."""
    rates = _NORMAL
    for _ in range(2):
        misses = _misses(work, seconds, rates)
        misses -= np.median(misses)
        spread = np.clip(1.4826 * np.median(np.abs(misses)), 0.5, 1.0)
        away = (seconds > LONGEST) | ((seconds > BREAK) & (misses > ODD * spread))
        if away.all():
            break
        rates = _fit(work[~away], seconds[~away], _can_part(work[~away]))
    return away


def _spread(misses: Floats, people: Any) -> float:
    """Within one person's game, as the model has another factor for who is playing."""
    _, person, sizes = np.unique(people, return_inverse=True, return_counts=True)
    own = misses - (np.bincount(person, misses) / sizes)[person]
    free = len(misses) - len(sizes)
    return float(np.sqrt((own**2).sum() / free)) if free >= FEWEST_GOES / 2 else np.nan


def _jackknife(value: float, others: Floats, sizes: Any, relative: bool = False) -> Estimate:
    """From the estimates without each game. Games of unequal size count as fewer."""
    if len(others) < FEWEST_GAMES or not np.isfinite(others).all():
        return Estimate(float(value))
    error = np.sqrt((len(others) - 1) / len(others) * ((others - value) ** 2).sum())
    free = max(sizes.sum() ** 2 / (sizes**2).sum() - 1, 1)
    reach = special.stdtrit(free, (1 + LEVEL) / 2) * error
    if relative and value:
        factor = np.exp(min(reach / value, 20))
        return between(value, value / factor, value * factor)
    return between(value, max(value - reach, 0), value + reach)


def _columns(goes: Sequence[Go]) -> tuple[Floats, Floats]:
    work = np.array([(go.opens, go.doublings) for go in goes])
    return work, np.array([go.seconds for go in goes])


def _fit_pace(goes: list[Go]) -> PaceFit:
    work, seconds = _columns(goes)
    games, people = np.array([(go.game, go.game << 8 | go.seat) for go in goes]).T
    apart = _can_part(work)

    def measured(at: Any) -> list[float]:
        rates = _fit(work[at], seconds[at], apart)
        spread = _spread(_misses(work[at], seconds[at], rates), people[at])
        # Intervals come from a fit that may be negative, as one that is held at 0 hardly varies.
        free = np.linalg.lstsq(*_weighted(work[at], seconds[at], rates), rcond=None)[0]
        return [*free, seconds[at].mean(), np.minimum(spread, 2)]

    numbers, sizes = np.unique(games, return_counts=True)
    whole, enough = measured(slice(None)), len(numbers) >= FEWEST_GAMES
    others = np.array([measured(games != each) for each in numbers if enough]).reshape(-1, 4).T

    def rate(place: int, value: float) -> Estimate:
        bounds = _jackknife(whole[place], others[place], sizes).bounds if apart else None
        return between(value, max(bounds[0], 0), bounds[1]) if bounds else Estimate(float(value))

    turn, choice = starmap(rate, enumerate(_fit(work, seconds, apart).round(4)))
    return PaceFit(
        turn=turn,
        choice=choice,
        apart=apart,
        seconds_a_go=_jackknife(whole[2], others[2], sizes, relative=True),
        assumed_a_go=float((work @ _NORMAL).mean()),
        decision_spread=None if np.isnan(whole[3]) else _jackknife(whole[3], others[3], sizes),
        moves=sum(go.moves for go in goes),
        goes=len(goes),
        games=len(numbers),
        used=goes,
    )


def time_goes(goes: list[Go], untimed: int = 0) -> Timing:
    away = _is_break(*_columns(goes)) if goes else []
    kept = [go for go, gone in zip(goes, away, strict=True) if not gone]
    breaks = [go.seconds for go, gone in zip(goes, away, strict=True) if gone]
    return Timing(_fit_pace(kept) if len(kept) >= FEWEST_GOES else None, len(kept), untimed, breaks)


def time_people(games: Sequence[KeptGame]) -> Timing:
    """Over all the games, whatever their rules and however they ended."""
    found = [goes_in(game) for game in games]
    return time_goes([go for goes, _ in found for go in goes], sum(count for _, count in found))
