"""The trial's games between two bots, seated and scored as a ladder's are."""

from collections.abc import Sequence
from math import ceil, hypot, inf, isfinite
from statistics import fmean

from sim.inputs.errors import RulesweepError
from sim.stats.estimate import ALPHA, LEVEL, Estimate
from sim.stats.samples import z_of
from sim.studies.auto.entrants import Entrants, first_failure
from sim.studies.auto.race import UNKNOWN, Lead, Pair
from sim.studies.ladder.matches import Matches, plan_matches
from sim.studies.ladder.together import Measure, Record, Step, measure_of
from sim.sweep.manifest import Bout, Variant

LOOKS = (36, 108, 324, 972, 1944)  # a bout's games, each time that it is looked at
WIDER = z_of(1 - ALPHA / len(LOOKS)) / z_of(LEVEL)  # so that an interval holds at every look


def pooled(estimates: Sequence[Estimate], par: float = 0.0) -> Lead:
    """The mean over several sets of rules. Each end of its interval comes from their own."""
    value = fmean(each.value for each in estimates) - par
    ends = [(each.value, *(each.bounds or (-inf, inf))) for each in estimates]
    below = hypot(*(mid - low for mid, low, _ in ends)) * WIDER / len(ends)
    above = hypot(*(high - mid for mid, _, high in ends)) * WIDER / len(ends)
    return Lead(value, value - below, value + above)


def _reversed(lead: Lead) -> Lead:
    return Lead(-lead.value, -lead.high, -lead.low)


class TrialBouts:
    """In a bout, the dearer bot takes one seat or team, and the cheaper one all the others."""

    def __init__(self, entrants: Entrants, one_sided: bool) -> None:
        self.entrants, self.trial, self.one_sided = entrants, entrants.trial, one_sided
        self._order = sorted(entrants.by_cost, key=lambda bot: bot != "random")
        self._looks: dict[Pair, int] = {}  # by the cheaper and the dearer bot, as are the next two
        self._scores: dict[Pair, list[Estimate]] = {}  # under each set of rules
        self._records: dict[Pair, list[list[Record]]] = {}
        self._games: dict[Pair, int] = {}
        self._paid: dict[str, int] = {}  # games, by the key of their variant
        self._won = False  # whether any game between two bots has had a winner

    @property
    def bots(self) -> list[str]:
        return [bot for bot in self._order if bot in self.entrants.lengths]

    def _pair(self, bot: str, rival: str) -> Pair:
        return (bot, rival) if self._order.index(bot) < self._order.index(rival) else (rival, bot)

    # Playing.

    def _matches(self, pair: Pair, games: int) -> list[Matches]:
        tried = self.entrants.tried
        each = ceil(games / len(tried))
        return [plan_matches(self.trial.game, variant, list(pair), each) for variant in tried]

    def _price(self, variants: list[Variant]) -> float:
        return sum(
            max(each.games - self._paid.get(each.key, 0), 0)
            * fmean(map(self.entrants.per_game, each.bots))
            for each in variants
        )

    def extend(self, pairs: list[Pair]) -> bool:
        """A first look is always played, and a later one if the trial can still afford it."""
        entrants, due = self.entrants, {}
        for pair in (self._pair(*each) for each in pairs):
            if (look := self._looks.get(pair, 0)) == len(LOOKS):
                continue
            matches = self._matches(pair, LOOKS[look])
            price = self._price(_to_play(matches))
            if not look or entrants.spent + price <= entrants.for_trial:
                entrants.spent += price
                self._paid |= {
                    v.key: max(v.games, self._paid.get(v.key, 0)) for v in _to_play(matches)
                }
                due[pair] = matches
        if not due:
            return False
        every = [each for matches in due.values() for each in matches]
        if failure := first_failure(self.trial, _to_play(every)):
            self._blame(*failure)
        else:
            for pair, matches in due.items():
                self._count(pair, matches)
        return True

    def _blame(self, variant: Variant, error: RulesweepError) -> None:
        """Only the game's own bots are blamed: of two, any that fails against `random` too."""
        suspects = [bot for bot in dict.fromkeys(variant.bots) if bot in self.trial.game.bots]
        if not suspects:
            raise error

        def fails(bot: str) -> bool:
            match = plan_matches(self.trial.game, variant, ["random", bot], LOOKS[2])
            return first_failure(self.trial, match.to_play) is not None

        for bot in (len(suspects) > 1 and list(filter(fails, suspects))) or suspects:
            self.entrants.leave_out(bot, error, variant)

    # Scoring.

    def _count(self, pair: Pair, matches: list[Matches]) -> None:
        run, played = self.trial.run, sum(each.games for each in _to_play(matches))
        self._looks[pair] = self._looks.get(pair, 0) + 1
        self._games[pair] = played // 2 if self.one_sided else played
        if self.one_sided:
            self._records[pair] = [each.records(run).records for each in matches]
        else:
            rungs = [each.rungs(run).rungs[0] for each in matches]
            self._scores[pair] = [rung.score for rung in rungs]
            self._won |= any(rung.draws + rung.unfinished < rung.games for rung in rungs)

    @property
    def undecided(self) -> bool:
        return bool(self._scores) and not self._won

    @property
    def measure(self) -> Measure:
        """Of a game with one side."""
        records = [each for sets in self._records.values() for both in sets for each in both]
        return measure_of(records) if records else "win_rate"

    def _leads(self, bot: str, rival: str) -> tuple[Lead, list[Lead]]:
        """In all, and under each set of rules."""
        pair, par = self._pair(bot, rival), 0.0 if self.one_sided else 0.5
        estimates = self._scores.get(pair) or [
            Step(cheaper, dearer, self.measure).gain for cheaper, dearer in self._records[pair]
        ]
        leads = [pooled(estimates, par), *(pooled([each], par) for each in estimates)]
        whole, *parts = leads if pair[1] == bot else map(_reversed, leads)
        return whole, parts

    def lead(self, bot: str, rival: str) -> Lead:
        if (pair := self._pair(bot, rival)) not in self._looks:
            return UNKNOWN
        lead = self._leads(bot, rival)[0]
        if not self.one_sided or self.measure == "win_rate":
            return lead
        # Scaled so that scores vary as much as wins and losses do.
        spread = fmean(each.sample("score").spread for both in self._records[pair] for each in both)
        return Lead(*(part / (2 * spread or 1) for part in lead))

    def bout(self, bot: str, rival: str) -> Bout:
        """For the run's record."""
        whole, parts = self._leads(bot, rival)
        par, least, most = (0, -inf, inf) if self.one_sided else (0.5, 0, 1)
        if self.one_sided and self.measure == "win_rate":
            least, most = -1, 1
        value, low, high = (round(min(max(par + each, least), most), 6) for each in whole)
        names = map(self.entrants.name_of, self.entrants.tried)
        return Bout(
            rival=rival,
            games=self._games[self._pair(bot, rival)],
            value=value,
            low=low if isfinite(low) else None,
            high=high if isfinite(high) else None,
            lost_under=[name for name, lead in zip(names, parts, strict=True) if lead.high < 0],
        )


def _to_play(matches: list[Matches]) -> list[Variant]:
    return [variant for each in matches for variant in each.to_play]
