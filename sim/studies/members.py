"""A name that ends in `.*` stands for every member of a family, such as each seat or faction."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sim.inputs.errors import InputError, fold, pick, shorten
from sim.stats.catalogue import MEASURE, Measures, list_metrics, pick_metric
from sim.stats.dict_counters import dict_counters
from sim.stats.metrics import FAMILIES
from sim.stats.samples import Sample
from sim.stats.summary import MetricInfo
from sim.stats.tags.measuring import seat_tags
from sim.sweep.manifest import TEAMS_CALL, GameInfo

EVERY = ".*"
Members = Mapping[str, Sample | None]  # by metric; None for one that these games do not have
_UNLIKE = ("score", "counter")  # whose members measure different things


def is_family(info: MetricInfo) -> bool:
    """A user's own metric whose name ends so is only itself."""
    return info.name.endswith(EVERY) and not info.label


def members_of(family: str, known: Mapping[str, MetricInfo]) -> list[MetricInfo]:
    stem = family.removesuffix("*")
    return [
        each for each in known.values() if each.name.startswith(stem) and each.family != MEASURE
    ]


def _stems(game: GameInfo, known: Mapping[str, MetricInfo]) -> list[str]:
    """With those whose members only play can show."""
    ours = (info for info in known.values() if info.family != MEASURE and not info.dict_counter)
    parts = [info.name.split(".") for info in ours]
    stems = [".".join(each[:length]) for each in parts for length in range(1, len(each))]
    stems += [stem for each in dict_counters(game) for stem in ("counter", f"counter.{each.name}")]
    stems += ["team_wins"] * (TEAMS_CALL in game.code_words)
    stems += [f"{name}.{tag.name}" for name in ("tag_wins", "tag_edge") for tag in seat_tags(game)]
    return list(dict.fromkeys(stems))


def pick_metrics(
    typed: str, game: GameInfo, seats: int, bots: Sequence[str], measures: Measures
) -> MetricInfo:
    """The metric that `typed` means, or the family, which has no label."""
    known = list_metrics(game, seats, bots, measures)
    if not (typed := typed.strip()).endswith(EVERY) or fold(typed) in map(fold, known):
        return pick_metric(typed, game, seats, bots, measures)
    stems = _stems(game, known)
    if (stem := fold(typed.removesuffix(EVERY))) in _UNLIKE and stem in stems:
        names = ", ".join(info.name for info in members_of(stem + EVERY, known)[:3])
        raise InputError(f"{shorten(typed)} would mix unlike things, such as {names}; name one")
    families = [stem + EVERY for stem in stems if stem not in _UNLIKE]
    name = pick(typed, families, f"a family of metrics of {game.name}")
    return replace(FAMILIES[name.partition(".")[0]].info, name=name, label="")


def joint_level(level: float, count: int) -> float:
    """Intervals at this level all hold together at `level` (Bonferroni).

    So the interval of whichever member looks worst can be trusted too.
    """
    return level if count < 2 else 1 - (1 - level) / count
