"""What a run's record shows of how well its picked and its learned bots play."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from sim.sweep.manifest import Bout, GameInfo, Lesson, Manifest, Pick, Variant

HARDLY = 0.05  # a lead over `random` that is smaller than this


class Learning(NamedTuple):
    """The trainings of one bot under one set of rules."""

    variant: Variant  # the first that they played
    lessons: list[Lesson]

    @property
    def games(self) -> int:
        return round(fmean(lesson.games for lesson in self.lessons))

    @property
    def against_random(self) -> float:
        return fmean(lesson.against_random for lesson in self.lessons)

    @property
    def par(self) -> float:
        return fmean(lesson.par for lesson in self.lessons)

    @property
    def improving(self) -> bool:
        """One training in several may look so by luck."""
        return fmean(lesson.improving for lesson in self.lessons) >= 0.5

    def hardly_beats_random(self, game: GameInfo) -> bool:
        """Wins say nothing of a game for a score, which every bot always wins, or never."""
        only_scored = game.scored and self.par == self.against_random and self.par in (0, 1)
        return self.against_random - self.par < min(HARDLY, (1 - self.par) / 2) and not only_scored


def as_played(manifest: Manifest, keys: Iterable[str]) -> Manifest:
    """Without the variants that only an earlier study in the same folder has played."""
    kept = set(keys)
    return manifest.model_copy(update={"variants": [v for v in manifest.variants if v.key in kept]})


def pick_of(manifest: Manifest) -> Pick | None:
    """None unless `auto` has played in these variants."""
    return manifest.auto if any(variant.stand_ins for variant in manifest.variants) else None


def learnings(manifest: Manifest) -> dict[str, list[Learning]]:
    """By bot, for each set of rules."""
    found: dict[str, dict[str, Learning]] = defaultdict(dict)
    for variant in manifest.variants:
        for bot, lessons in variant.lessons.items():
            if lessons and bot in variant.players:
                found[bot].setdefault(variant.training_key, Learning(variant, lessons))
    return {bot: list(each.values()) for bot, each in found.items()}


def weak_bout(pick: Pick) -> Bout | None:
    """The pick's bout with `random`, if that shows no lead, or hardly any."""
    bout = next((each for each in pick.bouts if each.rival == "random"), None)
    small = bout and pick.measure != "score" and bout.value - pick.par < HARDLY
    return bout if small or not pick.beats("random") else None
