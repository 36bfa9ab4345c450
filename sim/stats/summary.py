"""What measuring a run gives: all that a report needs, without the games."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sim.stats.estimate import Estimate
from sim.stats.json_data import json_data
from sim.stats.minutes import TableTime
from sim.stats.pace import Pace
from sim.stats.samples import Share, share
from sim.stats.snowballing import Snowballing
from sim.stats.tags.tables import TagTable
from sim.stats.tally import Outcomes
from sim.stats.trainings import Jackknife, Split
from sim.sweep.manifest import Manifest, Variant
from sim.sweep.sheet_differences import sheets_json

# A share is from 0 to 1, and points are a signed difference of shares. Show both times 100.
Unit = Literal["turns", "minutes", "share", "points", "standing", "slope", "number"]
Group = Literal[
    "length", "fairness", "scores", "tags", "settled", "snowballing", "counters", "measures"
]


@dataclass(frozen=True)
class MetricInfo:
    """A metric as people read it."""

    name: str
    label: str
    unit: Unit
    meaning: str
    group: Group
    family: str  # `seat_wins` for `seat_wins.2`; `measure` for a user's own; otherwise the name
    by_seat: bool = False  # means something else when the number of players changes
    dict_counter: str = ""  # the counter's name, if this is one of its keys

    @property
    def key(self) -> str:
        """Of a dict counter's metric."""
        return self.name.split(".", 2)[-1]


@dataclass(frozen=True)
class VariantSummary:
    """One variant's metrics, and the data of its figures."""

    variant: Variant
    games: int  # played; `variant.games` were asked for
    metrics: dict[str, Estimate | None]
    used: dict[str, int]  # the games that each metric rests on
    outcomes: Outcomes
    snowballing: Snowballing
    table_time: TableTime | None
    notes: list[str]  # sentences on what a metric leaves out, or should not be taken for
    starters: dict[int, int] = field(default_factory=dict)  # games by the seat that moved first
    never_varied: list[str] = field(default_factory=list)  # metrics, the same in every game
    # Metrics that cannot vary in such games, or only repeat another, each with a sentence on why.
    idle: dict[str, str] = field(default_factory=dict)
    tags: list[TagTable] = field(default_factory=list)  # one for each tag by seat
    # Only if a bot has learned: how many times as wide its trainings made each metric's interval,
    widened: dict[str, float] = field(default_factory=dict)
    # the same for the metrics in which they clearly differ from each other, the most first,
    trainings_differ: dict[str, float] = field(default_factory=dict)
    rests: Sequence[Outcomes] = ()  # and the outcomes without each of them in turn

    @property
    def jackknife(self) -> Jackknife[Outcomes]:
        return Jackknife(self.outcomes, self.rests, Split.of(self.variant).key)

    def share_of(self, count: Callable[[Outcomes], int]) -> Estimate:
        """The share of the games, of which there must be some, that `count` finds."""
        found = self.jackknife.sample(lambda each: share(count(each), each.results.total()))
        assert isinstance(found, Share)
        return found.estimate()

    @property
    def name(self) -> str:
        return self.variant.name

    @property
    def lengths(self) -> dict[int, int]:
        """Games by number of turns, shortest first."""
        return dict(sorted(self.outcomes.lengths.items()))

    @property
    def at_least(self) -> bool:
        """Whether some games were unfinished, so that lengths are lower bounds."""
        return self.outcomes.unfinished > 0

    @property
    def starting_teams(self) -> set[str]:
        """The teams that a seat which ever moved first was ever in."""
        return {lineup[seat - 1] for lineup in self.outcomes.lineups for seat in self.starters}

    @property
    def weak_standing(self) -> bool | None:
        """Whether the standing barely predicts the winner; None if the games cannot tell."""
        return self.snowballing.prediction.weak if self.snowballing.prediction else None

    @property
    def upside_down(self) -> bool:
        """Whether it is the lowest standing that predicts the winner."""
        return bool(self.snowballing.prediction and self.snowballing.prediction.upside_down)

    def applies(self, metric: str) -> bool:
        """Whether this variant has the metric, and it is worth showing."""
        return metric in self.metrics and metric not in self.idle

    def value(self, metric: str) -> float:
        """A metric without its interval; 0 if these games have none."""
        estimate = self.metrics.get(metric)
        return estimate.value if estimate else 0.0

    @property
    def partial(self) -> bool:
        return self.games < self.variant.games


@dataclass(frozen=True)
class Comparison:
    """A variant minus its baseline. Only a `significant` one is a finding."""

    variant: str
    baseline: str
    metric: str
    difference: Estimate
    p: float
    p_adjusted: float
    significant: bool
    size: float  # the difference in standard deviations between games, to rank findings
    same_games: bool = False  # the two have the same rules and line-up


@dataclass(frozen=True)
class SeatEdge:
    """A seat's share of the games with a winner, minus 1 / players. Real if `significant`."""

    variant: str
    seat: int
    edge: Estimate
    p_adjusted: float
    significant: bool
    confounded: bool  # unlike bots kept their seats, so the edge may be the bot's

    def share(self, seats: int) -> Estimate:
        """The edge as a share of the games with a winner."""
        ends = (self.edge.value, *(self.edge.bounds or ()))
        return Estimate(*(min(max(round(end + 1 / seats, 12), 0.0), 1.0) for end in ends))


@dataclass(frozen=True)
class Edge:
    """A team's or a bot's `share` of its `games` that had a winner. `edge` is that minus `par`.

    A team's par is 1 / teams, which says what is even, and not what a designer should want.
    """

    variant: str
    name: str
    share: Estimate
    par: float
    edge: Estimate
    games: int
    p_adjusted: float
    significant: bool
    confounded: bool  # unlike bots kept their seats, so a bot cannot be told from its seat or team


@dataclass(frozen=True)
class FirstTeamEdge:
    """A variant's `first_player_edge`, where that is a team's. Real if `significant`."""

    variant: str
    edge: Estimate
    p_adjusted: float
    significant: bool


@dataclass(frozen=True)
class Effect:
    """What one value of a rule does, against its first, averaged over a grid's other rules."""

    rule: str
    level: str
    baseline: str  # the rule's first value
    bots: str | None  # the value on the `bots` axis, if there is one
    metric: str
    difference: Estimate
    p_adjusted: float
    significant: bool


@dataclass(frozen=True)
class Interaction:
    """Two rules, at the pair of values where their effects most clearly fail to add up.

    `alone` is the effect of `rule=level` with `other` at its first value, `together` is its
    effect with `other=other_level`, and `difference` is the second minus the first.
    """

    rule: str
    level: str
    other: str
    other_level: str
    bots: str | None
    metric: str
    alone: float
    together: float
    difference: Estimate
    p_adjusted: float
    significant: bool


@dataclass(frozen=True)
class Flip:
    """One change of rules that really raises a metric for one line-up and lowers it for another."""

    metric: str
    up: Comparison
    down: Comparison


@dataclass(frozen=True)
class Summary:
    """A measured run."""

    manifest: Manifest
    metrics: dict[str, MetricInfo]  # every metric of any variant, in the order to show them
    variants: list[VariantSummary]
    comparisons: list[Comparison]
    seat_edges: list[SeatEdge]
    effects: list[Effect]  # only in a grid of two or more rules, as are interactions
    interactions: list[Interaction]
    flips: list[Flip]
    pace: Pace
    pace_scale: float | None  # what calibration multiplied all durations by; None without it
    # By place in the order of play, for the variants in which seat 1 does not always move first.
    order_edges: list[SeatEdge] = field(default_factory=list)
    team_edges: list[Edge] = field(default_factory=list)
    bot_edges: list[Edge] = field(default_factory=list)
    first_team_edges: list[FirstTeamEdge] = field(default_factory=list)

    @property
    def partial(self) -> bool:
        return any(variant.partial for variant in self.variants)

    @property
    def compared(self) -> bool:
        """Whether any variant has a baseline."""
        return any(variant.baseline is not None for variant in self.manifest.variants)

    def in_group(self, group: Group) -> list[str]:
        return [name for name, info in self.metrics.items() if info.group == group]

    def variant(self, name: str) -> VariantSummary:
        return {variant.name: variant for variant in self.variants}[name]

    def to_json(self) -> dict[str, Any]:
        """The content of summary.json."""
        edges = ("seat_edges", "order_edges", "team_edges", "bot_edges", "first_team_edges")
        tests = ("comparisons", *edges, "effects", "interactions", "flips")
        auto = self.manifest.auto
        return {
            "game": self.manifest.game.name,
            "seed": self.manifest.seed,
            "partial": self.partial,
            "variants": [_variant_json(variant) for variant in self.variants],
            **{name: json_data(getattr(self, name)) for name in tests},
            "pace": {**self.pace.model_dump(), "scale": self.pace_scale},
            **sheets_json(self.manifest),
            **({"auto": auto.model_dump(mode="json")} if auto else {}),
        }


def _players_json(summary: VariantSummary) -> dict[str, Any]:
    """Only what applies, so nothing unless a bot is `auto` or has learned."""
    variant, found = summary.variant, dict[str, Any]()
    if list(variant.players) != variant.bots:
        found["players"] = list(variant.players)
    if variant.trainings > 1 or variant.lessons:
        found["trainings"] = variant.trainings
        found["trainings_differ"] = summary.trainings_differ
    if variant.lessons:
        found["lessons"] = {
            bot: [each.model_dump(exclude={"digest"}) for each in lessons]
            for bot, lessons in variant.lessons.items()
        }
    return found


def _variant_json(summary: VariantSummary) -> dict[str, Any]:
    return {
        "name": summary.name,
        "rules": summary.variant.rules,
        "bots": summary.variant.bots,
        **_players_json(summary),
        "games": summary.games,
        "games_asked": summary.variant.games,
        "twins": summary.variant.twinned,
        "metrics": json_data(summary.metrics),
        "never_varied": summary.never_varied,
        "idle": list(summary.idle),
        "games_used": summary.used,
        "lengths_at_least": summary.at_least,
        "tags": json_data(summary.tags),
        "table_time": json_data(summary.table_time),
        "notes": summary.variant.notes + summary.notes,
    }
