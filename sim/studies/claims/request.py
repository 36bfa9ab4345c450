"""From the games and files that were named to the planned claims about each game."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sim.engine.play.game import Game
from sim.inputs.errors import InputError, fold
from sim.inputs.files import UserFile
from sim.inputs.forms import about
from sim.inputs.shell import as_argument, to_store
from sim.loading import built_in_names, load_game
from sim.studies.claims.form import FileForm
from sim.studies.claims.plan import Claim, Planner
from sim.sweep.folder import slug
from sim.sweep.request import game_for, is_toml

SHIPPED = "claims.toml"


@dataclass(frozen=True)
class Asked:
    """The options that shape the results."""

    quick: bool = False
    budget: int | None = None
    seed: int | None = None


@dataclass
class Study:
    """The claims that share a game, and so a run's folder and its games."""

    game: Game
    title: str
    seed: int
    name: str  # of its default folder
    quick: bool
    command: str
    claims: list[Claim]


def own_claims(game: Game) -> Path:
    """The claims that lie beside a game's code."""
    code = getattr(game.module, "__file__", None)
    if code is None or (Path(code).name != "__init__.py" and not Path(game.source).is_absolute()):
        raise InputError(f"{game.source} comes with no claims; write a claims file, and name that")
    places = [Path(code).with_suffix(f".{SHIPPED}"), Path(code).with_name(SHIPPED)]
    if found := next((place for place in places if place.is_file()), None):
        return found
    raise InputError(
        f"{game.name} has no claims: there is no {places[0].name} or {SHIPPED} beside its code; "
        "write one, or name a claims file"
    )


def _read(path: Path, game: Game | None) -> tuple[UserFile, FileForm, Game]:
    """`game` is the one that the file is about unless it names its own."""
    file = UserFile(path, "claims")
    with file.blamed():
        form = FileForm.read(file.tables)
        source = form.game or (game and game.source)
        if not source:
            raise InputError('game is missing; start the file with a line such as game = "mine.py"')
        return file, form, game_for(source, path.parent, form.lineups(), path.parent)


def _files(targets: Sequence[str]) -> Iterator[tuple[UserFile, FileForm, Game, str]]:
    """A game stands for its own claims, unless a file about that game follows it."""
    named = None
    for target, following in zip(targets, [*targets[1:], None], strict=True):
        if is_toml(target):
            yield *_read(Path(target), named), slug(Path(target).stem.replace("claims", ""))
            continue
        named = load_game(target)
        next_game = _read(Path(following), named)[2] if following and is_toml(following) else None
        if next_game and next_game.source == named.source:
            continue
        file, form, game = _read(own_claims(named), named)
        if game.source != named.source:
            raise InputError(f"{file.path} is about {game.name}, not {named.name}")
        yield file, form, game, slug(game.name)


def _command(targets: Sequence[str], asked: Asked, seed: int | None) -> str:
    budget = [] if asked.budget is None else ["--budget", str(asked.budget)]
    flags = [*["--quick"] * asked.quick, *budget, *["--seed", str(seed)] * (seed is not None)]
    return to_store(["rulesweep", "claims", *map(as_argument, targets), *flags])


def read_studies(targets: Sequence[str], asked: Asked) -> list[Study]:
    """Everything is validated here, before any game is played."""
    studies: dict[object, Study] = {}
    seen: set[tuple[Path, str]] = set()
    files = list(_files(targets))
    seeds = {form.seed if asked.seed is None else asked.seed for _, form, _, _ in files}
    command = _command(targets, asked, min(seeds) if len(seeds) == 1 else None)  # or each its own
    for file, form, game, name in files:
        if (file.path.resolve(), game.source) in seen:
            continue
        seen.add((file.path.resolve(), game.source))
        seed = form.seed if asked.seed is None else asked.seed
        name = f"{slug(game.name) if name == slug('') else name}-claims"
        title = form.title or f"{game.title}: the claims"
        key = game.source, seed, tuple(sorted(game.bot_sources.items()))
        study = studies.setdefault(key, Study(game, title, seed, name, asked.quick, command, []))
        shipped = game.source in built_in_names()
        model = FileForm.read(UserFile(own_claims(game), "claims").tables) if shipped else None
        with file.blamed():
            planner = Planner(game, form, model, asked.quick, asked.budget)
            for claim in form.claims():
                with about(f"claim {claim.id}"):
                    if any(fold(other.form.id) == fold(claim.id) for other in study.claims):
                        raise InputError("another claim has this id; choose another")
                    study.claims.append(planner.plan(claim))
    return list(studies.values())
