"""The metrics of leads, from one pass over the standings."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from sim.stats import lead_curves
from sim.stats.dead_time import DeadTime
from sim.stats.estimate import Estimate
from sim.stats.feedback import Feedback
from sim.stats.lead_curves import PHASES, LeadChange, WinChance
from sim.stats.means import Moments
from sim.stats.samples import FEW, Floats, Mean, Share, share_of_parts
from sim.stats.standings import Block, Flags, Ints, only_seat
from sim.stats.trainings import Split

WEAK = 0.2  # a standing whose skill is surely under this barely predicts the winner
NO_CHECKPOINTS = (
    "The standings were taken only at the start and the end of each game, so nothing can be said "
    "of leads. To have them taken in between, call end_turn(state), or add 1 to state.checkpoints."
)
SURE = 0.999  # the level at which a standing is called upside down


@dataclass(frozen=True)
class Prediction:
    """How well the leader predicts the winner: 0 is no better than a guess, 1 is always."""

    skill: Estimate
    weak: bool  # the whole interval is under 0.2: the standing barely predicts the winner
    upside_down: bool = False  # in place of `weak`: it is the lowest standing that predicts it
    lowest_wins: bool = False  # the lowest score wins, so a score as the standing is upside down

    @property
    def sound(self) -> bool:
        return not (self.weak or self.upside_down)


@dataclass(frozen=True)
class Snowballing:
    """What a variant's standings show. Without standings, nothing."""

    snowball: Mean | None = None
    volatility: Mean | None = None
    lead_changes: Mean | None = None
    comebacks: Share | None = None
    last_seats_in: float | None = None  # the mean number of seats that `comebacks` has the last of
    steps: dict[int, int] = field(default_factory=dict)  # games by their number of steps
    dead_time: Mean | None = None
    leader_wins: dict[int, Share | None] = field(default_factory=dict)
    prediction: Prediction | None = None
    chance_curve: list[WinChance] = field(default_factory=list)
    change_curve: list[LeadChange] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    teams: bool = False  # whether the leads are those of teams; then read "team" for "seat"
    own_standings: bool = False  # whether partners' differ, so that a team's is their mean
    one_side: bool = False  # all games were co-operative, and so there is nothing else


def measure_snowballing(blocks: Iterable[Block], feedback: Feedback, split: Split) -> Snowballing:
    parts: list[dict[str, Floats]] = []
    leads, numbered, dead_time = [], [], DeadTime(split)
    steps = Counter[int]()
    teams = own_standings = lowest_wins = False
    with np.errstate(over="ignore", invalid="ignore"):
        for block in blocks:
            teams, lowest_wins = teams or bool(block.teams), lowest_wins or block.lowest_wins
            if not len(block.sizes):
                continue
            if not parts:
                whole = block.whole
            parts.append(_step_sums(block) | _favourites(block) | _skill(block))
            leads.append(lead_curves.phase_leads(block))
            numbered.append(block.numbers)
            steps.update((block.sizes - 1).tolist())
            own_standings |= bool(block.teams and not block.teams.shared)
            dead_time.add(block)
            feedback.add(block)
        if not parts:
            return Snowballing(one_side=teams)
        games = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        numbers, stepped = np.concatenate(numbered), max(steps) > 1
        seats_in = games["seats_in"][np.isfinite(games["last"])]
        snowball, change_curve, notes = feedback.measure()
        return Snowballing(
            snowball=snowball,
            volatility=split.ratio(numbers, games["moved"], games["seat_steps"], floor=0),
            lead_changes=split.sample(_mean_count, numbers, games["lead_changes"]),
            comebacks=split.sample(_share_won, numbers, games["last"]),
            last_seats_in=float(seats_in.mean()) if len(seats_in) else None,
            steps=dict(steps),
            dead_time=dead_time.sample(),
            leader_wins={
                phase: split.sample(_share_won, numbers, games[f"leader {phase}"])
                for phase in PHASES
            },
            prediction=_prediction(games, lowest_wins, numbers, split) if stepped else None,
            chance_curve=lead_curves.win_chances(leads, whole, numbers, split),
            change_curve=change_curve,
            notes=notes + [NO_CHECKPOINTS] * (not stepped and len(games["last"]) >= FEW),
            teams=teams,
            own_standings=own_standings,
        )


def _step_sums(block: Block) -> dict[str, Floats]:
    led = np.flatnonzero(block.leader)
    leader, game = block.leader[led], block.game[led]
    changed = (leader[1:] != leader[:-1]) & (game[1:] == game[:-1])
    return {
        "moved": block.by_game(np.abs(block.changes).sum(axis=0)),
        "seat_steps": block.by_game(block.still_in),
        "lead_changes": np.bincount(game[1:][changed], minlength=len(block.sizes)).astype(float),
    }


def _favourites(block: Block) -> dict[str, Floats]:
    """What the leader at each phase won, and the last at halfway. NaN if either is missing."""
    halfway = block.at(50)
    standings = np.where(block.stepping[:, halfway], block.standings[:, halfway], np.nan)
    last = only_seat(standings == np.fmin.reduce(standings)) * (block.still_in[halfway] > 1)
    leaders = {f"leader {phase}": block.leader[block.at(phase)] for phase in PHASES}
    games = np.arange(len(block.sizes))
    return {"seats_in": block.still_in[halfway]} | {
        name: np.where((seats > 0) & block.has_winner, block.won_by(seats, games), np.nan)
        for name, seats in {"last": last, **leaders}.items()
    }


def _mean_count(counts: Floats) -> Mean | None:
    return Moments().add(counts).mean(floor=0)


def _share_won(won: Floats) -> Share | None:
    parts, games = np.unique(won[np.isfinite(won)], return_counts=True)
    return share_of_parts(dict(zip(parts.tolist(), games.tolist(), strict=True)), games.sum())


def _skill(block: Block) -> dict[str, Floats]:
    """How much better than a guess it is to pick a top seat at each phase, or a bottom one."""
    at = np.array([block.at(phase) for phase in PHASES])
    counted = block.has_winner & (block.still_in[at] > 1)
    guessed = 1 / np.maximum(block.still_in[at], 1)
    standings = np.where(block.stepping[:, at], block.standings[:, at], np.nan)

    def gain(picks: Flags) -> Floats:
        picked = (picks * block.shares[:, None]).sum(axis=0) / np.maximum(picks.sum(axis=0), 1)
        return ((picked - guessed) * counted).sum(axis=0)

    return {
        "skill": gain(block.on_top[:, at]),
        "reversed_skill": gain(standings == np.fmin.reduce(standings)),
        "most_skill": (np.maximum(block.shares.max(axis=0) - guessed, 0) * counted).sum(axis=0),
    }


def _prediction(
    games: dict[str, Floats], lowest_wins: bool, numbers: Ints, split: Split
) -> Prediction | None:
    skill, reversed_skill = (
        split.ratio(numbers, games[name], games["most_skill"], ceiling=1)
        for name in ("skill", "reversed_skill")
    )
    if skill is None or reversed_skill is None:
        return None
    estimate, low = skill.estimate(), reversed_skill.estimate(SURE).low
    # Where the lowest score wins, the slip is so likely that a small skill is enough.
    enough = lowest_wins or reversed_skill.value >= WEAK
    upside_down = skill.value < 0 and enough and low is not None and low > 0
    weak = estimate.high is not None and estimate.high < WEAK
    return Prediction(estimate, weak and not upside_down, upside_down, lowest_wins)
