"""The command at the foot of a report reproduces its run, in the shell of the platform."""

import html
import random
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import sim
from sim.inputs.errors import InputError
from sim.inputs.shell import command_line, from_store, to_store
from sim.report.prose.text import plain
from sim.sweep.run import read_manifest
from sim.workflows import balance
from tests.commands import ROOT, rulesweep, stored_games
from tests.released.cases import HERE

GAME = """
from dataclasses import dataclass
from sim.engine import GameRules, GameState, Sheet, end_turn, finish, hides_nothing, sheet

@dataclass(frozen=True)
class Card:
    name: str
    cost: int
    text: str

class Rules(GameRules):
    word: str = "a"
    words: list[str] = ["a"]
    size: int = 1
    share: float = 0.5
    steps: list[int] = [1]
    maybe: int | None = None
    cards: Sheet[Card] = sheet("cards.csv", doc="The cards.")

@hides_nothing
class State(GameState):
    pass

def start(state, rules, rng):
    pass

def legal_moves(state, rules):
    return ["left", "right"]

def apply(state, rules, move, rng):
    end_turn(state)
    finish(state, rng.randint(0, 1))
"""
PIECES = [*"ab ,,\"'=[]\\$%&#;-é“\n\t`!", "..", "1", "05", "1..3", "10.000", "true", "none"]
PIECES += ["1/6", "10%", "0xFF", "inf", "2026-01-01"]
FILES = ["odd.py", "-odd.py", "my games/it's odd.py"]
CASES = 40


@pytest.fixture(autouse=True)
def beside_the_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path in map(Path, FILES):
        path.parent.mkdir(exist_ok=True)
        path.write_text(GAME)
        for name in ("cards.csv", "new, better.csv"):
            path.with_name(name).write_text(f"name,cost,text\nBig Axe,{len(name)},x\nbow,2,y\n")
    Path("my bots.py").write_text("def first(moves):\n    return moves[0]\n")


def odd_text(rng):
    return "".join(rng.choices(PIECES, k=rng.randint(0, 4)))


def odd_options(rng):
    makers = {
        "word": lambda: odd_text(rng),
        "words": lambda: [odd_text(rng) for _ in range(rng.randint(0, 2))],
        "size": lambda: rng.choice([-3, 0, 5, "05", "2k"]),
        "share": lambda: rng.choice([0, 0.05, 1e-07, 10.0, 1 / 6, "1/6", "10%"]),
        "steps": lambda: rng.sample(range(9), rng.randint(0, 3)),
        "maybe": lambda: rng.choice([None, 4]),
        "cards": lambda: rng.choice(["cards.csv", "new, better.csv"]),
        "cards.Big Axe.cost": lambda: rng.randint(0, 9),
        "cards.bow.text": lambda: odd_text(rng),
    }
    fixed, swept, bare = rng.sample([*makers], 3)
    lone = rng.choice(["2..4", "3,4", range(2)]) if bare == "size" else makers[bare]()
    literal = odd_text(rng).replace("'", "''")
    more = {
        "title": f"-{odd_text(rng)}",
        "bots": rng.choice(["mcts:2,random", ["random", "my bots.py:first"]]),
        "measures": {"odd one": rng.choice([f"variant = '{literal}'", '"turns" >= 1', "1"])},
        "pace": rng.choice(["slow", {"median_minutes": 2.5}]),
        "seed": rng.choice([-5, 2**63]),
        "fixed_seats": True,
        "one_at_a_time": True,
    }
    rules = {"rules": {fixed: makers[fixed]()}}
    rules["sweep"] = {swept: [makers[swept](), makers[swept]()], bare: lone}
    return rules | dict(rng.sample([*more.items()], 2))


def paste(command, *more):
    program, *words = shlex.split(command)
    if program == "python":
        exec(words[1])
    else:
        rulesweep(*words, *more)


def test_any_sweeps_command_plans_the_same_run(monkeypatch):
    class Planned(Exception):
        pass

    def only_plan(request, *_, **__):
        raise Planned(request.manifest)

    def planned(call, *words, **options):
        with pytest.raises(Planned) as stop:
            call(*words, **options)
        return stop.value.args[0]

    monkeypatch.setattr(balance, "sweep", only_plan)
    monkeypatch.setattr("sim.loading.explain_error", lambda error: None)
    rng, programs = random.Random(1), []
    for _ in range(CASES):
        try:
            first = planned(sim.run_sweep, rng.choice(FILES), **odd_options(rng))
        except InputError:
            continue
        again = planned(paste, plain(first.command))
        for each in (first, again):
            each.pace = {key: str(value) for key, value in each.pace.items()}
        told = {"command", "asked"}
        assert again.model_dump(exclude=told) == first.model_dump(exclude=told), first.asked
        programs.append(first.command.split()[0])
    assert programs.count("rulesweep") > CASES / 2 and "python" in programs


ODD = ("-odd.py", 'word="c,d"', "words=['x y',\"it's\"]", "cards.big_axe.cost=3")


@pytest.mark.parametrize(
    "words",
    [
        (
            "sweep",
            "--games",
            4,
            "--bots",
            "random",
            "--measure",
            "m=variant LIKE 'a,b'",
            "--",
            *ODD,
        ),
        ("ladder", "--games", 4, "--rungs", "random,my bots.py:first", "--", *ODD),
        ("tournament", "--games", 4, "--bots", "random,my bots.py:first", "--", *ODD),
        ("impact", "--games", 20, "--bots", "random", "--moves", "left", "--", *ODD),
        ("tune", "--budget=100", "--bots=random", "--target=turns=1..2", "--", *ODD, "size=1..2"),
        ("claims", "--quick", "my games/pig.py"),
    ],
    ids=lambda words: words[0],
)
def test_the_foot_of_every_report_plays_the_same_games(words, monkeypatch):
    monkeypatch.setattr("sim.report.figures.chart.styled", None)  # no figure, as they are slow
    for file in HERE.glob("games/pig.*"):
        shutil.copy(file, "my games")
    rulesweep(words[0], "--workers", 1, "--out", first := Path("first"), *words[1:])
    command = read_manifest(first).command
    if words[0] != "tune":  # which has no page
        foot = re.findall("<pre>(.*?)</pre>", (first / "report.html").read_text())[-1]
        assert html.unescape(foot) == command == (first / "report.md").read_text().split("\n")[-3]
    paste(command, "--workers", 1, "--no-report", "--out", "again")
    assert stored_games(Path("again")).equals(stored_games(first))
    assert read_manifest(Path("again")).variants == read_manifest(first).variants


def test_a_posix_shell_gets_the_words():
    rng = random.Random(2)
    words = [odd_text(rng) for _ in range(300)]
    printed = subprocess.check_output(["sh", "-c", command_line("printf", r"%s\0", *words)])
    assert printed.decode().split("\0")[:-1] == words == shlex.split(to_store(words))


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        (r"C:\games\pig.py", r"C:\games\pig.py"),
        ("--games", "--games"),
        ("-a.b", '"-a.b"'),
        ("target=20,30", '"target=20,30"'),
        ("long=turns>40", '"long=turns>40"'),
        ("word='c,d'", "\"word='c,d'\""),
        ("chance=10%,20%", '"chance=10%,20%"'),
    ],
)
def test_windows_gets_its_own_quotes(word, typed, monkeypatch):
    released = shlex.join(["rulesweep", word])
    monkeypatch.setattr("sys.platform", "win32")
    assert command_line("rulesweep", word) == from_store(released) == f"rulesweep {typed}"


def test_what_windows_cannot_quote_is_said_in_python(monkeypatch):
    """Within double quotes, cmd and PowerShell touch only the signs that are looked for here."""
    rng, got = random.Random(3), []
    monkeypatch.setattr("sim.cli.main", lambda: got.append(sys.argv[1:]))
    monkeypatch.setattr("sys.platform", "win32")
    for _ in range(200):
        words = [odd_text(rng), rng.choice(['"end" > 1', "$5", "%PATH%", "", "my games\\"])]
        for command in (("rulesweep", *words), ("python", "-c", f"got.append({words!r}) # $")):
            code = re.fullmatch('python -c "([^"“”$`%]*)"', command_line(*command))[1]
            monkeypatch.setattr("sys.argv", ["-c"])
            exec(code, {"got": got})
            assert got.pop() == words


def test_one_module_quotes_commands():
    quoting = [p.name for p in (ROOT / "sim").rglob("*.py") if "shlex" in p.read_text("utf-8")]
    assert quoting == ["shell.py"]
