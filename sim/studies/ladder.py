"""The skill ladder: each bot against the one below it, under each variant of the rules."""

import json
import logging
import shlex
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import pairwise
from math import ceil, hypot, sqrt
from statistics import fmean
from typing import Any

from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.inputs.forms import about
from sim.loading import load_game
from sim.stats.contrast import difference, holm, p_value
from sim.stats.estimate import ALPHA, LEVEL, Estimate, between
from sim.stats.samples import Mean, at_least, wilson
from sim.stats.variant_metrics import VariantMetrics
from sim.sweep.folder import slug
from sim.sweep.manifest import Manifest, Variant
from sim.sweep.plan import MAX_VARIANTS, make_variant, new_manifest, plan
from sim.sweep.request import flags
from sim.sweep.run import Run
from sim.sweep.session import Options, open_session
from sim.sweep.spec import Sweep, read_lineups

DEFAULT_GAMES = 200  # for each rung
MOST_BOTS = 20
COMPILED_SEARCHES = ("mcts:100", "mcts:400", "mcts:1600")
PYTHON_SEARCHES = ("mcts:10", "mcts:40", "mcts:160")
_log = logging.getLogger("rulesweep")


@dataclass
class Rung:
    """One stronger bot's games against weaker ones in all the other seats."""

    stronger: str
    weaker: str
    seats: int
    wins: int
    losses: int
    draws: int
    unfinished: int
    p_adjusted: float = 1.0  # against "the two bots are equally good"

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws + self.unfinished

    @property
    def significant(self) -> bool:
        return self.p_adjusted < ALPHA

    def _share(self, added: int = 0) -> tuple[float, float]:
        """The stronger bot's mean part of a win, and its spread, with some wins and losses added.

        A game without a winner is shared equally among the seats.
        """
        games, shared = self.games + 2 * added, self.draws + self.unfinished
        share = (self.wins + added + shared / self.seats) / games
        square = (self.wins + added + shared / self.seats**2) / games
        return share, sqrt(max(square - share**2, 0))

    def _head_to_head(self, share: float) -> float:
        """The stronger bot's wins, as a share of its own and one weaker bot's."""
        return share / (share + (1 - share) / (self.seats - 1))

    @property
    def score(self) -> Estimate:
        share, spread = self._share()
        bounds = wilson(share, spread, self.games, LEVEL)
        return between(*(self._head_to_head(part) for part in (share, *bounds)))

    @property
    def sample(self) -> Mean:
        """The score, for comparing. As for any share, two wins and two losses widen its error."""
        share, spread = self._share(added=2)
        slope = (self.seats - 1) / (1 + (self.seats - 2) * share) ** 2
        error = slope * spread / sqrt(self.games)
        return Mean(self.score.value, error, self.games, max(self.games - 1, 1), 0, 1)

    @property
    def p_value(self) -> float:
        """If the bots are equal, the stronger takes each won game with a chance of 1 / seats."""
        won, fair = self.wins + self.losses, 1 / self.seats
        tails = at_least(self.wins, won, fair), at_least(self.losses, won, 1 - fair)
        return min(2 * float(min(tails)), 1.0)

    def to_json(self) -> dict[str, Any]:
        names = ("games", "wins", "losses", "draws", "unfinished", "p_adjusted", "significant")
        bots = {"stronger": self.stronger, "weaker": self.weaker}
        return bots | {"score": self.score.to_json()} | {n: getattr(self, n) for n in names}


@dataclass
class VariantRungs:
    """One variant's rungs, the lowest first."""

    name: str
    rules: dict[str, Any]
    rungs: list[Rung]
    notes: list[str] = field(default_factory=list)

    @property
    def sample(self) -> Mean:
        """The mean of the rungs' scores."""
        samples = [rung.sample for rung in self.rungs]
        error = hypot(*(sample.error for sample in samples)) / len(samples)
        games, freedom = sum(s.games for s in samples), sum(s.freedom for s in samples)
        return Mean(fmean(sample.value for sample in samples), error, games, freedom, 0, 1)

    @property
    def mean_score(self) -> Estimate:
        return self.sample.estimate() if len(self.rungs) > 1 else self.rungs[0].score

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "rules": self.rules,
            "rungs": [rung.to_json() for rung in self.rungs],
            "mean_score": self.mean_score.to_json(),
            "notes": self.notes,
        }


@dataclass
class Comparison:
    """A variant's score minus the baseline's: on one rung, or with no `stronger` on the mean."""

    variant: str
    baseline: str
    stronger: str | None
    weaker: str | None
    difference: Estimate
    p_adjusted: float

    @property
    def significant(self) -> bool:
        return self.p_adjusted < ALPHA

    def to_json(self) -> dict[str, Any]:
        more = {"difference": self.difference.to_json(), "significant": self.significant}
        return vars(self) | more


@dataclass
class Ladder:
    """What the games showed. The first variant is the baseline."""

    variants: list[VariantRungs]
    comparisons: list[Comparison]

    def to_json(self, manifest: Manifest) -> dict[str, Any]:
        return {
            "game": manifest.game.name,
            "seed": manifest.seed,
            "variants": [variant.to_json() for variant in self.variants],
            "comparisons": [comparison.to_json() for comparison in self.comparisons],
        }


def judge(variants: list[VariantRungs]) -> Ladder:
    """Test each rung against 50% and each variant against the first, as one family of tests."""
    baseline, comparisons, p_values = variants[0], [], []
    for variant in variants[1:]:
        pairs: list[tuple[str | None, str | None, Mean, Mean]] = [
            (None, None, variant.sample, baseline.sample)
        ]
        if len(variant.rungs) > 1:
            rungs = zip(variant.rungs, baseline.rungs, strict=True)
            pairs += [(a.stronger, a.weaker, a.sample, b.sample) for a, b in rungs]
        for stronger, weaker, a, b in pairs:
            apart = difference(a, b)
            comparisons.append(Comparison(variant.name, baseline.name, stronger, weaker, apart, 1))
            p_values.append(p_value(a, b))
    every_rung = [rung for variant in variants for rung in variant.rungs]
    tested: list[Comparison | Rung] = [*comparisons, *every_rung]
    for test, p in zip(tested, holm(p_values + [r.p_value for r in every_rung]), strict=True):
        test.p_adjusted = p
    return Ladder(variants, comparisons)


def _default_bots(game: Game) -> list[str]:
    """The game's LADDER, or else as much of the usual one as can play this game."""
    if (declared := game.part("LADDER")) is not None:
        with about(f"the LADDER of {game.name}"):
            return _read_bots(game, read_lineups([declared])[0])
    bots = ["random", *["scripted"] * ("scripted" in game.bots)]
    searches = PYTHON_SEARCHES if game.holds_gil(("random",)) else COMPILED_SEARCHES
    try:
        return bots + [game.bot_name(search) for search in searches]
    except InputError as error:
        if len(bots) < 2:
            raise InputError(
                f"{error}\nSo there is no bot to set against random; "
                "write one, and give --rungs random,FILE.py:NAME"
            ) from None
        _log.warning("The ladder has no search bots: %s", error)
        return bots


def _read_bots(game: Game, typed: Sequence[str]) -> list[str]:
    if not 2 <= len(typed) <= MOST_BOTS:
        raise InputError(f"give 2 to {MOST_BOTS} bots, the weakest first, as in random,mcts:100")
    bots = [game.bot_name(name) for name in typed]
    if twice := next((bot for bot in bots if bots.count(bot) > 1), None):
        raise InputError(f"{twice} is on the ladder twice; list each bot once")
    return bots


def _matches(game: Game, variant: Variant, bots: list[str], games: int) -> list[Variant]:
    """A variant's rungs, with games enough for the stronger bot to sit equally in each seat."""
    if variant.seats < 2:
        raise InputError(
            "a ladder needs two or more players; to compare bots in a game for one, "
            "use `rulesweep sweep` with a --bots for each"
        )
    rules, games = game.rules(variant.rules), ceil(games / variant.seats) * variant.seats
    return [make_variant(game, rules, pair[::-1], games) for pair in pairwise(bots)]


def _measure(run: Run, match: Variant) -> Rung:
    outcomes = VariantMetrics(run.manifest, run.scan, match).outcomes
    stronger, weaker = match.bots[:2]
    draws = outcomes.games - outcomes.won - outcomes.unfinished
    wins, losses = outcomes.bots[stronger], outcomes.bots[weaker]
    return Rung(stronger, weaker, match.seats, wins, losses, draws, outcomes.unfinished)


def ladder(
    source: str, given: dict[str, Any], rungs: str | None, options: Options, pages: bool
) -> tuple[Run, Ladder]:
    """Play and judge a ladder. `given` has a sweep's `sweep`, `games`, `seed`, `one_at_a_time`."""
    sweep = Sweep.read({"game": source, "bots": "random"} | given)
    with about("--rungs"):
        typed = [] if rungs is None else read_lineups(rungs)[0]
    game = load_game(source, bots=typed)
    with about("--rungs") if typed else nullcontext():
        bots = _read_bots(game, typed) if typed else _default_bots(game)
    planned, games = plan(game, sweep), sweep.games or DEFAULT_GAMES
    if (count := len(planned.variants) * (len(bots) - 1)) > MAX_VARIANTS:
        raise InputError(
            f"these variants have {count:,} rungs in all, which is past the limit of "
            f"{MAX_VARIANTS:,}; use fewer values, or --one-at-a-time"
        )
    matches = {v.name: _matches(game, v, bots, games) for v in planned.variants}
    stated = flags(given | {"games": games, "seed": sweep.seed})
    command = ["rulesweep", "ladder", source, *stated, "--rungs", ",".join(typed or bots)]
    distinct = list({m.name: m for listed in matches.values() for m in listed}.values())
    manifest = new_manifest(
        game, game.title, sweep.seed, shlex.join(command), kind="ladder", variants=list(distinct)
    )
    with open_session(game, manifest, slug(game.name, "ladder", *planned.axes), options) as session:
        session.play(distinct)
        session.close()
        run = session.run
        result = judge(
            [
                VariantRungs(v.name, v.rules, [_measure(run, m) for m in matches[v.name]], v.notes)
                for v in planned.variants
            ]
        )
        run.write("summary.json", json.dumps(result.to_json(manifest), indent=1) + "\n")
        if pages:
            from sim.report.prose.ladder import write_pages

            write_pages(run, result)
    return run, result
