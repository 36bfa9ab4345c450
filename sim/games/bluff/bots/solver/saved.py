"""Solved rounds on disk, filed under the solver's code, the round and the effort."""

import hashlib
import io
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np

from sim.engine import DiskCache
from sim.games.bluff.bots.solver.plans import Plan
from sim.games.bluff.bots.solver.rounds import Round
from sim.games.bluff.bots.solver.search import Proven, Solution, solve_round

SOURCES = ("rounds", "tree", "regret", "plans", "proof", "search", "saved")
SOLVED = DiskCache("bluff", entries_kept=20_000)


def key_of(round_: Round, effort: int) -> bytes:
    return _code() + repr((round_, effort)).encode()


def solution(round_: Round, effort: int) -> Solution:
    """`solve_round`, unless it was done before."""
    key = key_of(round_, effort)
    if content := SOLVED.fetch(key):
        return _unpack(content)
    found = solve_round(round_, effort)
    SOLVED.store(key, _pack(found))
    return found


@cache
def _code() -> bytes:
    sources = (Path(__file__).with_name(f"{name}.py").read_bytes() for name in SOURCES)
    return hashlib.sha256(b"".join(sources)).digest()


def _pack(found: Solution) -> bytes:
    file = io.BytesIO()
    for plan, wins in found:
        for array in (np.array(wins.as_integer_ratio(), np.int64), *plan):
            np.save(file, array)
    return file.getvalue()


def _unpack(content: bytes) -> Solution:
    file = io.BytesIO(content)

    def read() -> Proven:
        wins = Fraction(*np.load(file).tolist())
        return Proven(Plan(*(np.load(file) for _ in Plan._fields)), wins)

    return read(), read()
