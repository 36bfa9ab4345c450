"""Who sits where in the games of one variant's ladder."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from math import ceil

from sim.engine.play.game import Game
from sim.loading.exposure import seat_bias
from sim.studies.ladder.counting import count_record, count_rung
from sim.studies.ladder.scores import VariantRungs
from sim.studies.ladder.sides import Places
from sim.studies.ladder.together import VariantRecords
from sim.sweep.manifest import TRAININGS, Variant
from sim.sweep.partners import fixed_teams, holding
from sim.sweep.plan import make_variant
from sim.sweep.priority_notes import UNOFFERED
from sim.sweep.run import Run


@dataclass(frozen=True)
class Matches:
    variant: Variant
    bots: list[str]  # the weakest first
    places: Places  # what the stronger bot holds in turn: whole teams, or else single seats
    lineups: list[list[Variant]]  # those of each rung, or with one side that of each bot

    @property
    def one_sided(self) -> bool:
        return len(self.places) == 1

    @property
    def to_play(self) -> list[Variant]:
        return [match for listed in self.lineups for match in listed]

    @property
    def cautions(self) -> list[str]:
        """What misleads any of the bots."""
        biases = (seat_bias(match.hidden_choices or []) for match in self.to_play)
        notes = dict.fromkeys(note for match in self.to_play for note in match.notes)
        return next(filter(None, biases), []) + [n for n in notes if n.startswith(UNOFFERED)]

    def rungs(self, run: Run) -> VariantRungs:
        each = zip(pairwise(self.bots), self.lineups, strict=True)
        rungs = [count_rung(run, matches, self.places, *pair) for pair, matches in each]
        return VariantRungs(
            self.variant.name, self.variant.rules, rungs, self.variant.notes, self.cautions
        )

    def records(self, run: Run) -> VariantRecords:
        records = [count_record(run, match) for match in self.to_play]
        return VariantRecords(
            self.variant.name, self.variant.rules, records, self.variant.notes, self.cautions
        )


def plan_matches(
    game: Game, variant: Variant, bots: list[str], games: int, trainings: int = TRAININGS
) -> Matches:
    """With games enough for the stronger bot to hold each place equally often."""
    rules, seats = game.rules(variant.rules), variant.seats
    places = fixed_teams(game, rules) or [(seat + 1,) for seat in range(seats)]
    each = ceil(games / len(places))
    match = partial(make_variant, game, rules, trainings=trainings)

    def rung(weaker: str, stronger: str) -> list[Variant]:
        if len(places) == seats:
            return [match((stronger, weaker), each * seats)]
        lineups = (holding(team, seats, stronger, weaker) for team in places)
        return [match(lineup, each, fixed_seats=True) for lineup in lineups]

    if len(places) == 1:
        return Matches(variant, bots, places, [[match([b], games)] for b in bots])
    return Matches(variant, bots, places, [rung(*pair) for pair in pairwise(bots)])
