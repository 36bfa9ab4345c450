"""How each bot did against each other one, counted from the stored games as on a ladder."""

from dataclasses import dataclass
from itertools import permutations
from typing import Any

import polars as pl

from sim.stats.estimate import Estimate
from sim.stats.json_data import json_data
from sim.stats.samples import FEW, Mean
from sim.studies.ladder.counting import count_record, count_rung
from sim.studies.ladder.scores import Rung
from sim.studies.ladder.together import Measure, Record, Step
from sim.studies.tournament.schedule import Round
from sim.sweep.manifest import LOGS_KEPT, Variant
from sim.sweep.results import RESULT_COLUMNS
from sim.sweep.run import Run


@dataclass
class Pair:
    """A bot in one place against its rival in all others. With one side, at two tables."""

    bot: str
    rival: str
    result: Rung | Step
    matches: list[str]  # the variants of the run that hold its games
    repeats: bool = False  # whether they seem to be one game for each seating, again and again
    mirrors: "Pair | None" = None  # the pair whose games these are, seen from the other side

    @property
    def score(self) -> Estimate:
        return self.result.score if isinstance(self.result, Rung) else self.result.gain

    @property
    def sample(self) -> Mean:
        return self.result.sample

    @property
    def tested(self) -> Rung | Step:
        return (self.mirrors or self).result

    @property
    def sign(self) -> int:
        """1 if the bot is shown to do better than the rival, −1 if worse, and otherwise 0."""
        par = 0.5 if isinstance(self.result, Rung) else 0
        return (1 if self.score.value > par else -1) * self.tested.significant

    def to_json(self) -> dict[str, Any]:
        counts = self.result.to_json()
        return (
            {"bot": self.bot, "rival": self.rival, "score": json_data(self.score)}
            | {name: counts[name] for name in counts if name not in ("stronger", "weaker", "gain")}
            | {"p_adjusted": self.tested.p_adjusted, "significant": self.tested.significant}
            | {"repeats": self.repeats, "matches": self.matches}
        )


def _repeats(run: Run, matches: list[Variant]) -> bool:
    """Whether all that is stored of the games is the same wherever the seating is."""
    games, players = pl.concat(map(run.scan, matches)), matches[0].players
    seatings = len(players) if matches[0].rotate else len(matches)
    if "random" in players or sum(match.games for match in matches) < max(FEW, 3 * seatings):
        return False
    results = games.select("bots", "turns", *RESULT_COLUMNS)
    logged = games.filter(pl.col("game") < LOGS_KEPT).drop("game", "variant")
    digests = logged.select(pl.struct(pl.all()).hash())  # the rows of long games are large
    return all(rows.collect().n_unique() <= seatings for rows in (results, digests))


def count_pairs(run: Run, played: Round, stored: dict[str, Variant]) -> list[Pair]:
    """Every ordered pair, in a game with several sides."""
    pairs = []
    for meeting in played.meetings:
        bot, rival, matches = meeting.bot, meeting.rival, meeting.matches(stored)
        rung = count_rung(run, matches, played.places, rival, bot)
        pairs.append(pair := Pair(bot, rival, rung, [*meeting.games], _repeats(run, matches)))
        if len(played.places) == 2:
            rung = count_rung(run, matches, played.places, bot, rival)
            pairs.append(Pair(rival, bot, rung, pair.matches, pair.repeats, pair))
    return pairs


@dataclass(frozen=True)
class Alone:
    """A bot's games at a table of its own."""

    record: Record
    match: str
    repeats: bool


def count_alone(run: Run, played: Round, stored: dict[str, Variant]) -> list[Alone]:
    matches = (meeting.matches(stored)[0] for meeting in played.meetings)
    return [Alone(count_record(run, each), each.name, _repeats(run, [each])) for each in matches]


def pairs_of_tables(tables: list[Alone], measure: Measure) -> list[Pair]:
    """Every ordered pair, in a game with one side."""
    pairs: dict[tuple[str, str], Pair] = {}
    for own, other in permutations(tables, 2):
        bot, rival, step = own.record.bot, other.record.bot, Step(other.record, own.record, measure)
        matches, repeats = [own.match, other.match], own.repeats and other.repeats
        pairs[bot, rival] = Pair(bot, rival, step, matches, repeats, pairs.get((rival, bot)))
    return list(pairs.values())
