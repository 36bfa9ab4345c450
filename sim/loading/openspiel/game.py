"""`openspiel:NAME`: finding the game, and refusing what cannot be played."""

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from sim.engine.contract.breaches import Breach
from sim.engine.contract.primitives import Ints
from sim.engine.plain.backend import PlainBackend
from sim.engine.plain.game import PlainGame
from sim.engine.play.batch import Batch, Played
from sim.engine.play.game import Table
from sim.inputs.errors import InputError, pick
from sim.loading.openspiel.goals import GOALS
from sim.loading.openspiel.limits import JUDGES
from sim.loading.openspiel.partners import ROLES
from sim.loading.openspiel.results import ONE_WINNER, SCORED_BY_A_RULE
from sim.loading.versions import openspiel_version

# Of the games that OpenSpiel has in Python, and registers only when asked, those that we can read.
_IN_PYTHON = ("python_block_dominoes", "python_team_dominoes")


def _cannot_redraw(*_: Any) -> NoReturn:
    raise Breach("OpenSpiel cannot redraw this game's hidden information", "redraw")


class SpielGame(PlainGame):
    """Where OpenSpiel cannot redraw what is hidden, no bot that looks at the state may play."""

    def _refuse_peeking(self, rules: Any, bots: tuple[str, ...]) -> None:
        if rules.exposed and (
            bot := next((b for b in bots if b != "random" and not self.is_auto(b)), None)
        ):
            raise InputError(
                f"{bot} cannot play {self.name}: OpenSpiel cannot redraw this game's hidden "
                "information, so the bot would see it; use --bots random"
            )

    @property
    def default_bot(self) -> str:
        rules: Any = self.rules()
        return "random" if rules.exposed else super().default_bot

    def seen_by(self, table: Table, seat: int) -> str | None:
        if not table.rules.exposed:
            return None
        spiel, kind = table.state.spiel.state, table.rules.kind
        seen = [spiel.observation_string(seat)] if kind.provides_observation_string else []
        if kind.provides_information_state_string:
            seen.append(spiel.information_state_string(seat))
        return "\n".join(dict.fromkeys(seen)) or "OpenSpiel does not say what you can see."

    def changes(self, rules: Any) -> dict[str, Any]:
        return dict(rules.changes)

    def _backend(self, rules: Any, bots: tuple[str, ...], stop: Ints) -> PlainBackend:
        backend = super()._backend(rules, bots, stop)
        if rules.exposed:  # or a twin would keep what is hidden, and seem settled by it
            vars(backend)["redraw"] = _cannot_redraw
        return backend

    def bot_name(self, typed: str) -> str:
        name = super().bot_name(typed)
        self._refuse_peeking(self.rules(), (name,))
        return name

    def play(self, batch: Batch) -> Played:
        self._refuse_peeking(batch.rules, batch.players)
        return super().play(batch)


def _obstacle(kind: Any) -> str | None:
    types = type(kind)
    if kind.dynamics == types.Dynamics.MEAN_FIELD:
        return "it is a mean-field game, with a crowd in place of players who take turns"
    if kind.short_name == "turn_based_simultaneous_game":
        return "it is not a game by itself, and is not needed: name the simultaneous game"
    if not kind.default_loadable:
        return "it is not a game by itself, but needs another game or a file to be built from"
    if kind.chance_mode == types.ChanceMode.SAMPLED_STOCHASTIC:
        return "it draws its own random numbers, so no seed could play a game of it again"
    return None


def _kind(typed: str) -> Any:
    """OpenSpiel's GameType."""
    import pyspiel

    built_in = [n for n in pyspiel.registered_names() if not n.startswith(("python_", "chat_"))]
    name = pick(typed, sorted([*built_in, *_IN_PYTHON]), "a game of OpenSpiel")
    if name in _IN_PYTHON:
        import_module("open_spiel.python.games")
    return next(kind for kind in pyspiel.registered_games() if kind.short_name == name)


def _is_simple(kind: Any, usual: Any) -> bool:
    """Whether under any rules its seats take turns, and one of them or none wins, with no score."""
    one_winner = kind.max_num_players == 2 or kind.short_name in ONE_WINNER
    scored = usual.scoring.scored or kind.short_name in SCORED_BY_A_RULE
    return one_winner and not (scored or usual.scoring.teams or usual.simultaneous)


@cache
def load_openspiel(typed: str) -> SpielGame:
    """One of OpenSpiel's games by its short name."""
    try:
        import pyspiel
    except ImportError:
        raise InputError(
            f"openspiel:{typed} needs OpenSpiel, which is not installed; "
            "run pip install open_spiel, or scripts/rulesweep with RULESWEEP_EXTRAS=openspiel"
        ) from None
    from sim.loading.openspiel import play
    from sim.loading.openspiel.parameters import rules_for

    if "(" in typed:
        example = typed.replace("(", " ").replace(",", " ").rstrip(")")
        raise InputError(f"give OpenSpiel's parameters as rules: openspiel:{example}")
    kind = _kind(typed)
    name = f"openspiel:{kind.short_name}"
    if obstacle := _obstacle(kind):
        raise InputError(f"{name} cannot be played: {obstacle}")
    rules = rules_for(kind)
    module = ModuleType(name, f"{kind.long_name}, as OpenSpiel plays it.")
    parts = {part: value for part, value in vars(play).items() if not part.startswith("_")}
    if (usual := rules.read({})).exposed or not usual.hidden:
        del parts["redraw"], parts["secret"]
    if _is_simple(kind, usual):  # a game that has these calls is stored with their columns
        del parts["at_once"], parts["finish_by_score"], parts["set_teams"]
        if kind.short_name not in JUDGES:
            del parts["tally"]
    vars(module).update(parts, Rules=rules, TITLE=kind.long_name)
    game = SpielGame(module, name, name)
    if goal := GOALS.get(kind.short_name):
        game.endings |= {"won": goal.won, "no_winner": goal.lost}
    elif usual.scoring.cooperative and kind.short_name != "coin_game":  # where three are rivals
        game.endings |= {"won": "It came to its end.", "no_winner": "It cannot be lost."}
    # Trial games are limited by lines of Python, and OpenSpiel may take seconds in one line.
    game.results_vary = kind.short_name in (*ROLES, *JUDGES)
    game.code = openspiel_version(pyspiel.__version__, name)
    return game
