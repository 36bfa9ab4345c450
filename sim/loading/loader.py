"""From what a user calls a game or a bot to the loaded thing."""

import copy
import hashlib
import importlib
import inspect
import logging
import os
import threading
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from types import ModuleType
from weakref import WeakKeyDictionary

from sim.engine.contract.bots import PYTHON_ARGUMENTS, SHARED_BOTS, Bot, arguments_of
from sim.engine.contract.sheet_rules import sheet_rules
from sim.engine.plain.game import PlainGame
from sim.engine.play.game import Game
from sim.engine.play.priority_bot import PriorityBot, priority_bot
from sim.inputs.errors import InputError, MissingFile, fold, pick, shorten
from sim.inputs.forms import about
from sim.inputs.priority_lists import is_priority_list, read_priority_list
from sim.loading.blame import loading
from sim.loading.compiled_game import ExplainedGame
from sim.loading.names import MAIN, as_typed, built_in_names, holds_game, is_openspiel, is_reserved
from sim.loading.reads import FilesRead
from sim.loading.sources import Sources
from sim.loading.validation import check_one_mover, check_parts, is_compiled
from sim.loading.versions import bot_version, game_version, our_version
from sim.loading.watching import forget_modules

_lock = threading.RLock()
_log = logging.getLogger("rulesweep")
_games: dict[Path, Game] = {}  # by its file, or its folder
_bot_files: dict[tuple[Path, Sources | None], tuple[Sources, ModuleType]] = {}
_sources: WeakKeyDictionary[Game, list[Sources]] = WeakKeyDictionary()  # its own, then its bots'


@cache
def _built_in(name: str) -> Game:
    module = importlib.import_module(f"sim.games.{name}")
    game = ExplainedGame(module, name, name)
    game.code = our_version()
    return game


def _existing(typed: str, folder: Path, what: str) -> Path:
    try:
        path = (folder / os.path.expanduser(typed)).resolve()  # noqa: PTH111
        if path.is_file():
            path.open("rb").close()
            return path
        beside = [file.name for file in path.parent.glob("*.py") if file.is_file()]
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"{shorten(typed, 200)}: cannot read the {what} ({reason})") from None
    close = get_close_matches(path.name, beside, n=1, cutoff=0.75)
    mend = f"did you mean {close[0]}?" if close else f"it was sought in {path.parent}"
    raise MissingFile(f"{shorten(typed, 200)}: there is no such {what}; {mend}")


def _still_good(sources: Sources) -> bool:
    """Whether loaded code may be used again. It may have kept what it read, as with `@cache`."""
    if sources.changed():
        forget_modules(sources.reads)
        return False
    sources.reads.working_folder = Path.cwd()
    return True


def _users(path: Path, name: str, source: Path) -> Game:
    """The game whose main file is `path`. Its `source` is that, or its folder."""
    if source in _games and _still_good(_sources[_games[source]][0]):
        sheets = sheet_rules(_games[source].rules_class).values()
        if not any(rule.is_stale() for rule in sheets):
            return _games[source]
    forget_modules()
    sources = Sources(path)
    with loading(path):
        module = sources.load()
        check_parts(module)
    check_one_mover(module)
    with loading(path):
        game = (ExplainedGame if is_compiled(module) else PlainGame)(module, name, str(source))
        game.code = game_version(sources, getattr(game, "backend", None))
        if not sheet_rules(game.rules_class):  # a stored run needs no sheet's file
            game.rules()  # its defaults may break its own limits
    _games[source], _sources[game] = game, [sources]
    return game


@cache
def _say_passed_over(source: str, _: Path) -> None:
    message = "%s is the built-in game. For the one in your folder of that name, write ./%s."
    _log.warning(message, source, source)


def _not_a_game(source: str, folder: Path, error: InputError) -> InputError:
    place = folder / os.path.expanduser(source)  # noqa: PTH111
    if os.path.isfile(f"{place}.py"):  # noqa: PTH113
        return InputError(f"{source} is not a game; did you mean {source}.py?")
    if source and os.path.isdir(place):  # noqa: PTH112
        return InputError(f"{source} is not a game: it is a folder without a {MAIN}")
    beside = [main.parent.name for main in _mains_in(place.parent)]
    if close := get_close_matches(place.name, beside, n=1, cutoff=0.75):
        meant = as_typed(Path(source).with_name(close[0]))
        return MissingFile(f"{shorten(source, 200)} is not a game; did you mean {meant}?")
    if len(Path(source).parts) > 1:
        return MissingFile(f"{shorten(source, 200)}: there is no such game folder")
    if "did you mean" in str(error):
        return error
    return InputError(f"{error}, or give a .py file, a game's folder or openspiel:NAME")


def _mains_in(folder: Path) -> list[Path]:
    try:
        return list(folder.glob(f"*/{MAIN}"))
    except (OSError, ValueError):
        return []


def _game(source: str, folder: Path) -> Game:
    _, colon, name = source.partition(":")
    if holds_game(source, folder):
        if not is_reserved(source):
            home = (folder / os.path.expanduser(source)).resolve()  # noqa: PTH111
            return _users(_existing(MAIN, home, "game file"), home.name, home)
        _say_passed_over(source, folder.absolute())
    if source.lower().endswith(".py"):
        path = _existing(source, folder, "game file")
        return _users(path, path.stem, path)
    if is_openspiel(source):
        if not colon:
            raise InputError("name one of OpenSpiel's games, as in openspiel:tic_tac_toe")
        from sim.loading.openspiel.game import load_openspiel

        return load_openspiel(name.strip())
    try:
        return _built_in(pick(source, built_in_names(), "a game"))
    except InputError as error:
        raise _not_a_game(source, folder, error) from None


def is_own_bot(name: str) -> bool:
    """Whether a bot's name, such as mybot.py:careful, refers to a user's file."""
    return name.strip().lower().endswith(".py") or ".py:" in name.lower()


def _bot_file(path: Path, shared: Sources | None) -> tuple[Sources, ModuleType]:
    if (path, shared) not in _bot_files or not _still_good(_bot_files[path, shared][0]):
        sources = Sources(path, shared)
        with loading(path):
            _bot_files[path, shared] = sources, sources.load()
    return _bot_files[path, shared]


def _add_bot(game: Game, name: str, typed: str, folder: Path, shared: Sources | None) -> None:
    file, _, wanted = (f"{typed}:" if typed.lower().endswith(".py") else typed).rpartition(":")
    path = _existing(file, folder, "bot file")
    sources, module = _bot_file(path, shared)
    functions = {
        n: f for n, f in vars(module).items() if inspect.isroutine(getattr(f, "py_func", f))
    }
    if not wanted.strip():
        own = (n for n, f in functions.items() if f.__module__ == module.__name__)
        raise InputError(f"{file}: name the bot's function too, as in {file}:{next(own, 'NAME')}")
    wanted = pick(wanted.strip(), functions, f"a function in {file}")
    with about(file):
        arguments_of(functions[wanted], [name for name in PYTHON_ARGUMENTS if name != "book"])
    game.bots[name] = Bot(functions[wanted])
    game.bot_sources[name] = f"{path}:{wanted}"
    game.bot_code[name] = bot_version(sources, wanted)
    _sources[game].append(sources)


def _add_list(game: Game, given: str, typed: str, folder: Path) -> None:
    """Its spelling stands for a file's place, so that a worker or a replay needs nothing else."""
    listed = read_priority_list(typed, folder)
    name = given if given != typed else listed.short_name or listed.spelling
    ours = ("scripted", *(each.partition(":")[0] for each in SHARED_BOTS))
    taken = fold(name) in map(fold, (*game.bots, *ours))
    if taken and game.bot_sources.get(name) != listed.spelling:
        raise InputError(f"{name} is the name of another bot; give this list a name of its own")
    game.bots[name], game.bot_aliases[typed] = Bot(PriorityBot(game, listed.entries)), name
    game.bot_sources[name] = listed.spelling
    game.bot_code[name] = hashlib.sha256(ascii(listed.spelling).encode()).hexdigest()[:16]


def load_game(
    source: str, folder: Path = Path(), bots: Iterable[str] | Mapping[str, str] = ()
) -> Game:
    """A built-in game, `openspiel:NAME` or the game in a file or folder, with users' `bots` added.

    `bots` holds names as typed, or maps each to its file and function. Paths start from `folder`.
    """
    typed = bots if isinstance(bots, Mapping) else {name.strip(): name.strip() for name in bots}
    with _lock:
        game = _game(source, folder)
        named = set(map(fold, game.bots))
        lists = {
            n for n, place in typed.items() if is_priority_list(place) and fold(place) not in named
        }
        if not (lists or any(map(is_own_bot, typed.values()))):
            return game
        own, host = _sources.get(game, []), copy.copy(game)
        host.bots, host.bot_sources, host.bot_code = dict(game.bots), {}, {}
        host.bot_aliases, _sources[host] = {}, own.copy()
        for name, place in typed.items():
            if name in lists:
                _add_list(host, name, place, folder)
            elif is_own_bot(place):
                _add_bot(host, name, place, folder, own[0] if own else None)
        return host


def files_read(game: Game) -> FilesRead:
    """What a game and its bots have read in this process, beyond the files of their `code`."""
    found, sources = FilesRead(), _sources.get(game, [])
    in_files = [name for name in game.bot_sources if not priority_bot(game, name)]
    owners = [*[""] * (len(sources) - len(in_files)), *in_files]
    for owner, each in zip(owners, sources, strict=True):
        found.add(each.reads.beyond_code(owner))
    return found


def game_files(game: Game) -> list[Path]:
    """The user's files that a game and its bots need in order to load, the game's own first.

    They work anywhere, with the same `code`, if they keep their places relative to each other.
    """
    return list(dict.fromkeys(path for each in _sources.get(game, []) for path in each.contents))
