"""The files of a run's tables. A name says which games the file holds, and proves it whole."""

import hashlib
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl

from sim.sweep.tables import GAMES

_NAME = re.compile(r"([0-9a-f]{16}(?:x\d+)?)-(\d{10})-(\d{10})-([0-9a-f]{12})\.parquet")


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def encode(games: pl.DataFrame) -> bytes:
    """A table as a Parquet file."""
    buffer = io.BytesIO()
    games.write_parquet(buffer, compression="zstd", compression_level=1)
    return buffer.getvalue()


@dataclass(frozen=True, order=True)
class BatchFile:
    """Games `first` up to `end` of the variant in `slot`."""

    slot: str
    first: int
    end: int
    digest: str
    table: str = GAMES

    @classmethod
    def holding(cls, slot: str, first: int, end: int, content: bytes, table: str) -> Self:
        return cls(slot, first, end, digest_of(content), table)

    @classmethod
    def all_in(cls, run: Path, table: str = GAMES) -> list[Self]:
        """In order. Files of other names are not ours."""
        names = (_NAME.fullmatch(path.name) for path in (run / table).glob("*.parquet"))
        return sorted(cls(n[1], int(n[2]), int(n[3]), n[4], table) for n in names if n)

    @property
    def key(self) -> str:
        """Its variant's key."""
        return self.slot.partition("x")[0]

    @property
    def name(self) -> str:
        """Its path within the run's folder."""
        return f"{self.table}/{self.slot}-{self.first:010}-{self.end:010}-{self.digest}.parquet"

    def is_whole(self, run: Path) -> bool:
        return digest_of((run / self.name).read_bytes()) == self.digest


def gaps(files: list[BatchFile], games: int) -> list[range]:
    """The indexes below `games` that none of one variant's files holds."""
    missing, reached = [], 0
    for file in sorted(files):
        missing.append(range(reached, min(file.first, games)))
        reached = max(reached, file.end)
    return [gap for gap in [*missing, range(reached, games)] if gap]
