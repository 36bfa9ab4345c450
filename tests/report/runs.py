"""Made-up runs with known answers, measured once for all of the report's tests."""

import re
from functools import cache
from io import StringIO

import polars as pl
from rich.console import Console

from sim.report.prose.text import unmarked
from sim.report.terminal.balance import print_summary
from sim.stats.summarise import summarise
from sim.sweep.manifest import Measure
from sim.sweep.run import Run
from tests.stats.made_up import made_up_grid, made_up_run, race, table

NOT_A_NUMBER = re.compile(r"\b(nan|NaN|inf|None|null)\b")
ODD_NAMES = ["<script>", "=1+1", "[red]", "a|b", "$x_1$", "../x", "Съедание кубиков"]


def _grid(index, size, loop):
    steps = {"small": (15, 30), "large": (30, 45) if loop == "off" else (50, 65)}[size]
    return race(600, steps=steps, feedback=0.03 * (loop == "on"), seed=index, logs=False)


def _line_ups(index, rule, bots):
    longer = (rule == "b") == (bots == "scripted")
    return race(500, steps=(25, 35) if longer else (15, 25), seed=index, logs=False)


def _many(index, first, second):
    steps = 8 + int(first) + int(second)
    return race(40, steps=(steps, steps + 8), seed=index, logs=False)


def started_by_lot(games):
    seats = len(games["bots"][0])
    return games.with_columns(first_mover=pl.col("game") % seats + 1)


def _levels(count):
    return [str(level) for level in range(count)]


MAKERS = {
    "pair": lambda: made_up_run(
        {"base": race(2000), "long": race(2000, steps=(25, 40), feedback=0.04, edge=0.03, seed=2)},
        measures={"wide": Measure(expression="margin >= 5")},
    ),
    "twins": lambda: made_up_run(
        {
            name: started_by_lot(race(300, 3, feedback=0.02 * i, seed=i, logs=False, twins=200))
            for i, name in enumerate(["Базовая игра", "W" * 60, "a", "b", "c"])
        }
    ),
    "alike": lambda: made_up_run({"a": race(1000), "b": race(1000, seed=2)}),
    "single": lambda: made_up_run({"default": race(1000, seats=4, feedback=0.03)}),
    "one game": lambda: made_up_run({"a": race(1), "b": race(1, seed=3)}),
    "six nil": lambda: made_up_run({"default": table(winner=[1] * 6)}),
    "none finished": lambda: made_up_run({"a": race(50, limit=5), "b": race(50, limit=5, seed=2)}),
    "cut short": lambda: made_up_run(
        {"base": race(500), "stalls": race(500, steps=(25, 50), limit=40, seed=2)}
    ),
    "partial": lambda: made_up_run({"a": race(40), "b": race(40).clear()}),
    "empty": lambda: made_up_run({"a": race(40).clear()}),
    "solo": lambda: made_up_run(
        {
            "easy": table(1, winner=[1] * 160 + [None] * 40),
            "hard": table(1, winner=[1] * 60 + [None] * 140),
        }
    ),
    "ten seats": lambda: made_up_run(
        {"fair": race(500, 10, logs=False), "tilted": race(500, 10, edge=0.1, seed=2, logs=False)}
    ),
    "odd names": lambda: made_up_run(
        {
            name: race(60, steps=(8 + 4 * i, 14 + 4 * i), seed=i, logs=False)
            for i, name in enumerate([*ODD_NAMES, "W" * 150, "bell\x07\x1b[31m"])
        },
        title="<script>alert(1)</script> [red] $x_1$",
    ),
    "grid": lambda: made_up_grid({"size": ["small", "large"], "loop": ["off", "on"]}, _grid),
    "line-ups": lambda: made_up_grid({"rule": ["a", "b"], "bots": ["scripted", "bold"]}, _line_ups),
    "long grid": lambda: made_up_grid(
        {
            "variants": ["Базовая игра", "Съедание кубиков вместе с раундом «верю»", "Eating"],
            "a_rule_with_a_long_name": ["mover_loses", "both_lose_at_once", "drawn", "x", "y"],
        },
        lambda index, **levels: race(60, 3, steps=(90 + index, 120), seed=index, logs=False),
    ),
    "48": lambda: made_up_grid({"first": _levels(8), "second": _levels(6)}, _many),
    "200": lambda: made_up_grid({"first": _levels(20), "second": _levels(10)}, _many),
}


@cache
def made_up(name):
    return MAKERS[name]()


@cache
def measured(name):
    return summarise(made_up(name).manifest, made_up(name).scan)


def summary_of(**tables):
    run = made_up_run(tables)
    return summarise(run.manifest, run.scan)


def lasting(*turns, **columns):
    return table(turns=list(turns) * 200, **({"winner": [1, 1, 2, 2] * 100} | columns))


def said(statements):
    return [unmarked(str(each)) for each in statements]


def only(lines, words):
    (line,) = [line for line in lines if words in line]
    return line


def printed(summary, width=80, **options):
    console = Console(file=StringIO(), width=width, **options)
    print_summary(summary, console)
    return console.file.getvalue()


def stored(name, folder):
    """A run that writes to a real folder, and reads the made-up games."""
    folder.mkdir(parents=True, exist_ok=True)
    run = Run(folder, made_up(name).manifest)
    run.scan = made_up(name).scan
    return run
