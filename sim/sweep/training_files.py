"""learned/*.npz: a run's trainings. A name says which one the file holds, and proves it whole."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from sim.sweep.batch_files import digest_of
from sim.sweep.manifest import Variant

FOLDER = "learned"
TRIAL = "auto"  # the kind of the run that settles `auto`, and its folder inside the one it serves
_NAME = re.compile(r"([0-9a-f]{16})-(learned(?:_\d+)?)-(\d+)-([0-9a-f]{12})\.npz")


class Training(NamedTuple):
    """With the run's seed, all that decides what a bot learns."""

    key: str  # a variant's `training_key`
    bot: str
    number: int  # from 0


def learned_by(variant: Variant) -> dict[Training, str]:
    """The digest of each training that a variant's lessons tell of."""
    return {
        Training(variant.training_key, bot, number): lesson.digest
        for bot, lessons in variant.lessons.items()
        for number, lesson in enumerate(lessons)
    }


@dataclass(frozen=True, order=True)
class TrainingFile:
    training: Training
    digest: str

    @classmethod
    def all_in(cls, run: Path) -> list[Self]:
        """In order. Files of other names are not ours."""
        names = (_NAME.fullmatch(path.name) for path in (run / FOLDER).glob("*.npz"))
        found = (cls(Training(n[1], n[2].replace("_", ":"), int(n[3])), n[4]) for n in names if n)
        return sorted(file for file in found if (run / file.name).is_file())

    @property
    def name(self) -> str:
        """Its path within the run's folder."""
        key, bot, number = self.training
        return f"{FOLDER}/{key}-{bot.replace(':', '_')}-{number}-{self.digest}.npz"

    def is_whole(self, run: Path) -> bool:
        return digest_of((run / self.name).read_bytes()) == self.digest
