"""The metrics of leads, from one pass over the standings."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from sim.stats import lead_curves
from sim.stats.dead_time import DeadTime
from sim.stats.estimate import Estimate
from sim.stats.lead_curves import PHASES, LeadChange, WinChance
from sim.stats.means import Moments, ratio_of_sums
from sim.stats.samples import Floats, Mean, Share, share
from sim.stats.seat_bias import SeatBias
from sim.stats.standings import Block, only_seat

WEAK = 0.2  # a standing whose skill is surely under this barely predicts the winner


@dataclass(frozen=True)
class Prediction:
    """How well the leader predicts the winner: 0 is no better than a guess, 1 is always."""

    skill: Estimate
    weak: bool  # the whole interval is under 0.2: the standing barely predicts the winner


@dataclass(frozen=True)
class Snowballing:
    """What a variant's standings show. Without standings, nothing."""

    snowball: Mean | None = None
    beyond_seats: float | None = None  # what is left of it, where the seats make most of it
    volatility: Mean | None = None
    lead_changes: Mean | None = None
    comebacks: Share | None = None
    dead_time: Mean | None = None
    leader_wins: dict[int, Share | None] = field(default_factory=dict)
    prediction: Prediction | None = None
    chance_curve: list[WinChance] = field(default_factory=list)
    change_curve: list[LeadChange] = field(default_factory=list)


def measure_snowballing(blocks: Iterable[Block], bias: SeatBias) -> Snowballing:
    parts: list[dict[str, Floats]] = []
    leads, won, dead_time = [], [], DeadTime()
    with np.errstate(over="ignore", invalid="ignore"):
        for block in blocks:
            if not parts:
                change_curve, whole = lead_curves.lead_changes(block), block.whole
            parts.append(_step_sums(block) | _favourites(block) | _skill(block))
            leads.append(lead_curves.phase_leads(block))
            won.append(block.won)
            dead_time.add(block)
            bias.add(block)
        if not parts:
            return Snowballing()
        games = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        snowball = ratio_of_sums(games["xy"], games["xx"])
        return Snowballing(
            snowball=snowball,
            beyond_seats=bias.corrected(snowball, float(games["xx"].sum())),
            volatility=ratio_of_sums(games["moved"], games["seat_steps"], floor=0),
            lead_changes=Moments().add(games["lead_changes"]).mean(floor=0),
            comebacks=_share_won(games["last"]),
            dead_time=dead_time.sample(),
            leader_wins={phase: _share_won(games[f"leader {phase}"]) for phase in PHASES},
            prediction=_prediction(ratio_of_sums(games["skill"], games["most_skill"], ceiling=1)),
            chance_curve=lead_curves.win_chances(np.dstack(leads), np.hstack(won), whole),
            change_curve=change_curve,
        )


def _step_sums(block: Block) -> dict[str, Floats]:
    x, y = block.leads, block.changes
    led = np.flatnonzero(block.leader)
    leader, game = block.leader[led], block.game[led]
    changed = (leader[1:] != leader[:-1]) & (game[1:] == game[:-1])
    return {
        "xy": block.by_game(np.einsum("sc,sc->c", x, y)),
        "xx": block.by_game(np.einsum("sc,sc->c", x, x)),
        "moved": block.by_game(np.abs(y).sum(axis=0)),
        "seat_steps": block.by_game(block.still_in),
        "lead_changes": np.bincount(game[1:][changed], minlength=len(block.sizes)).astype(float),
    }


def _favourites(block: Block) -> dict[str, Floats]:
    """Whether the leader at each phase won, and the last at halfway. NaN if either is missing."""
    halfway = block.at(50)
    standings = np.where(block.stepping[:, halfway], block.standings[:, halfway], np.nan)
    last = only_seat(standings == np.fmin.reduce(standings)) * (block.still_in[halfway] > 1)
    leaders = {f"leader {phase}": block.leader[block.at(phase)] for phase in PHASES}
    games = np.arange(len(block.sizes))
    return {
        name: np.where((seats > 0) & block.has_winner, block.won_by(seats, games), np.nan)
        for name, seats in {"last": last, **leaders}.items()
    }


def _share_won(won: Floats) -> Share | None:
    return share(int(np.nansum(won)), int(np.isfinite(won).sum()))


def _skill(block: Block) -> dict[str, Floats]:
    """How much better than a guess it is to pick a top seat at each phase, and could be."""
    at = np.array([block.at(phase) for phase in PHASES])
    counted = block.has_winner & (block.still_in[at] > 1)
    on_top = block.on_top[:, at]
    picked = (on_top & block.won[:, None]).sum(axis=0) / np.maximum(on_top.sum(axis=0), 1)
    guessed = 1 / np.maximum(block.still_in[at], 1)
    return {
        "skill": ((picked - guessed) * counted).sum(axis=0),
        "most_skill": ((1 - guessed) * counted).sum(axis=0),
    }


def _prediction(skill: Mean | None) -> Prediction | None:
    if skill is None:
        return None
    estimate = skill.estimate()
    return Prediction(estimate, weak=estimate.high is not None and estimate.high < WEAK)
