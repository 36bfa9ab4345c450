"""A game whose length is a number that it reads, in any of many ways."""

import sqlite3
from contextlib import closing

import numpy as np
import polars as pl

GAME = """
import functools, glob, importlib, os, sqlite3, sys, threading
from pathlib import Path
from pydantic import model_validator
from sim.engine import *
HERE = Path(__file__).parent
DEFAULT_GAMES = 6

@functools.cache
def number():
    {read}

class Rules(GameRules):
    long: bool = variant(False)
{more}
def start(state, rules, rng): pass
def legal_moves(state, rules): return [0]
def apply(state, rules, move, rng):
    state.turns = int({turns})
    finish(state, rng.randrange(2))
"""
TEXT = "return (HERE / 'n.txt').read_text()"
WAYS = {  # the body of `number`, and the file
    "pathlib": (TEXT, "n.txt"),
    "above": ("return open(HERE.parent / 'n.txt').read()", "../n.txt"),
    "numpy": ("import numpy; return numpy.load(HERE / 'n.npy')", "n.npy"),
    "memmap": ("import numpy; return numpy.memmap(HERE / 'n.txt')[0] - 48", "n.txt"),
    "polars": ("from polars import read_csv; return read_csv(HERE / 'n.csv').item()", "n.csv"),
    "scan": ("import polars; return polars.scan_csv(HERE / 'd/*').collect().item()", "d/n.csv"),
    "sqlite": ("return [*sqlite3.connect(HERE / 'n.db').execute('select * from t')][0][0]", "n.db"),
    "importlib": ("return importlib.import_module('sets.' + 'n').N", "sets/n.py"),
    "__import__": ("return __import__('n').N", "n.py"),
    "sys.path": ("sys.path.insert(0, str(HERE / 'lib')); import far; return far.N", "lib/far.py"),
    "r+": ("return open(HERE / 'n.txt', 'r+').read()", "n.txt"),
    "linecache": ("import linecache; return linecache.getline(f'{HERE}/n.txt', 1)", "n.txt"),
    "pool": (
        "from concurrent.futures import ThreadPoolExecutor as Pool; "
        "return Pool().submit(Path.read_text, HERE / 'n.txt').result()",
        "n.txt",
    ),
    "thread": (
        "got = []; t = threading.Thread(target=lambda: got.append(open(HERE / 'n.txt').read())); "
        "t.start(); t.join(); return got[0]",
        "n.txt",
    ),
}


def put(file, number):
    """Write the number as the file's suffix asks."""
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.suffix == ".npy":
        np.save(file, number)
    elif file.suffix == ".csv":
        pl.DataFrame({"n": [number]}).write_csv(file)
    elif file.suffix == ".db":
        with closing(sqlite3.connect(file)) as base:
            base.executescript(f"drop table if exists t; create table t as select {number}")
    else:
        file.write_text(f"N = {number}" if file.suffix == ".py" else str(number))


def lay_out(folder, read=TEXT, file="n.txt", turns="number()", more=""):
    """The game's file, with the number at 3."""
    folder.mkdir(parents=True, exist_ok=True)
    put(folder / file, 3)
    (folder / "game.py").write_text(GAME.format(read=read, turns=turns, more=more))
    return folder / "game.py"
