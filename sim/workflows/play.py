"""Setting a table for people: the rules, the seats, the bots and the run that keeps their games."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sim.engine.contract.rules import GameRules
from sim.engine.contract.sheets import notes_on_sheets
from sim.engine.play.game import SMALL_SEARCH, Game
from sim.inputs.arguments import read_assignments, typed_values
from sim.inputs.errors import InputError
from sim.inputs.forms import about
from sim.inputs.shell import as_argument, to_store
from sim.loading import built_in_names
from sim.loading.exposure import exposure
from sim.loading.guards.watchdog import interruptibly
from sim.playtest.setting import Setting
from sim.studies.played.opponents import make_ready
from sim.sweep.keeper import FolderKeeper
from sim.sweep.plan import make_variant, new_manifest, rule_values
from sim.sweep.played_files import KIND
from sim.sweep.played_folder import choose_folder, enter, seated
from sim.sweep.priority_notes import priority_notes
from sim.sweep.request import game_for
from sim.sweep.spec import Sweep, read_lineups


def _rules(game: Game, assignments: list[str]) -> GameRules:
    values = rule_values(game, read_assignments(assignments))
    for rule, each in values.items():
        if len(each) != 1:
            raise InputError(
                f"{rule} has {len(each):,} values, but a game is played under one; "
                "give a single value, or compare them with `rulesweep sweep`"
            )
    return game.rules({rule: each[0] for rule, each in values.items()})


def _people(typed: list[str], seats: int) -> set[int]:
    """Their seats, from 1."""
    with about("--seat"):
        people = {seat for each in typed or ["1"] for seat in typed_values(each, int)}
        if wrong := sorted(people - set(range(1, seats + 1))):
            there = f"the seats count from 1 to {seats}" if seats > 1 else "there is only seat 1"
            raise InputError(f"there is no seat {wrong[0]}; under these rules {there}")
    return people


def _ready_bot(game: Game) -> str:
    """The game's default, unless that has to be trained or tried first."""
    if not game.may_learn(game.default_bot):
        return game.default_bot
    return "scripted" if "scripted" in game.bots else SMALL_SEARCH


def _players(game: Game, typed: list[str], people: set[int], seats: int) -> list[str | None]:
    bots = [game.bot_name(name) for name in typed] or [_ready_bot(game)]
    others = [seat for seat in range(1, seats + 1) if seat not in people]
    if len(bots) > 1 and not others:
        raise InputError("people have every seat, so --bots can name only one bot, to give hints")
    if len(bots) == seats:
        bots = [bots[seat - 1] for seat in others]
    elif len(bots) == 1:
        bots *= len(others)
    if len(bots) != len(others):
        raise InputError(
            f"--bots names {len(bots)} bots, and people leave {len(others)} of the {seats} seats; "
            "name one bot for all of those, or one for each"
        )
    return [dict(zip(others, bots, strict=True)).get(seat) for seat in range(1, seats + 1)]


def _prepare(game: Game, rules: GameRules, bots: list[str]) -> None:
    """Refuse what cannot be played, and compile all that a first move would wait for."""
    for bot in bots:
        game.book(bot, rules)
        # A built-in game needs no checks, and so is spared compiling the loop of a sweep.
        if game.source not in built_in_names() or bot in game.bot_sources:
            game.prepare(rules, (bot,) * rules.seats)
    with suppress(Exception):  # a fault in the game is shown at the table, with its line
        table = game.table(rules)
        table.choose("random")
        table.redraw(0, 1)


@contextmanager
def set_table(
    game: str,
    assignments: list[str],
    seats: list[str],
    bots: str | None,
    seed: str | None,
    out: Path | None,
) -> Iterator[tuple[Setting, Path]]:
    """From the arguments of `play` as they were typed. The path is that of the run."""
    with about("--bots"):
        typed = [] if bots is None else read_lineups(bots)[0]
    read_seed = None if seed is None else Sweep.read({"game": "", "seed": seed}).seed
    loaded = game_for(game, Path(), [typed], Path())
    rules = _rules(loaded, assignments)
    asked = _players(loaded, typed, _people(seats, rules.seats), rules.seats)
    folder, adviser = choose_folder(loaded, out), _ready_bot(loaded)
    advises = bool(typed) and not any(asked)
    adviser = loaded.bot_name(typed[0]) if advises else adviser
    named = [adviser] if advises else list(dict.fromkeys(filter(None, asked)))
    ready = [bot for bot in dict.fromkeys([*named, adviser]) if not loaded.may_learn(bot)]
    interruptibly(lambda: _prepare(loaded, rules, ready))

    words = [
        as_argument(game),
        *assignments,
        *(word for seat in seats for word in ("--seat", seat)),
    ]
    words += [*(["--bots", bots] if bots else []), *(["--out", str(out)] if out else [])]
    command = to_store(["rulesweep", "play", *words]).encode(errors="replace").decode()
    variant = make_variant(loaded, rules, ["random"], 0)
    notes = [*rules.notes(), *notes_on_sheets(rules), *priority_notes(loaded, rules, named)]
    variant.notes = [*notes, *filter(None, [exposure(loaded, variant.exposed)])]
    manifest = new_manifest(loaded, loaded.title, 1, command, kind=KIND, variants=[variant])
    manifest.variants = []
    if any(map(loaded.may_learn, named)):  # the folder is this run's before a training goes there
        enter(loaded, folder, manifest, [])
    stand_ins, trainings = make_ready(loaded, rules, named, folder, command)
    players = tuple(bot and stand_ins[bot] for bot in asked)
    (stored,) = enter(loaded, folder, manifest, [seated(loaded, variant, players)])

    notes = variant.notes + [f"auto plays as {p}." for bot, p in stand_ins.items() if p != bot]
    if advises:
        adviser = stand_ins[adviser]
        notes.append(f"People have every seat, so {adviser} only gives hints.")
    if named and not typed and adviser != loaded.default_bot:
        notes.append(
            f"{adviser} plays, so that you can start at once. The game's default bot has to be "
            f"prepared first; ask for it with --bots {loaded.default_bot}."
        )
    stream = secrets.randbits(63) if read_seed is None else (read_seed + 2**63) % 2**64 - 2**63
    keeper = interruptibly(lambda: FolderKeeper(folder, loaded, rules, stored.name))
    yield Setting(loaded, rules, players, adviser, stream, keeper, trainings, tuple(notes)), folder
