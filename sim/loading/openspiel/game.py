"""`openspiel:NAME`: finding the game, and refusing what cannot be played."""

from functools import cache
from types import ModuleType
from typing import Any, NoReturn

from sim.engine.contract.breaches import Breach
from sim.engine.contract.primitives import Ints
from sim.engine.plain.backend import PlainBackend
from sim.engine.plain.game import PlainGame
from sim.engine.play.batch import Batch, Played
from sim.inputs.errors import InputError, pick
from sim.loading.openspiel.limits import JUDGES
from sim.loading.versions import openspiel_version


def _cannot_redraw(*_: Any) -> NoReturn:
    raise Breach("OpenSpiel cannot redraw this game's hidden information", "redraw")


class SpielGame(PlainGame):
    """Where OpenSpiel cannot redraw what is hidden, no bot that looks at the state may play."""

    def _refuse_peeking(self, rules: Any, bots: tuple[str, ...]) -> None:
        if rules.exposed and (bot := next((b for b in bots if b != "random"), None)):
            raise InputError(
                f"{bot} cannot play {self.name}: OpenSpiel cannot redraw this game's hidden "
                "information, so the bot would see it; use --bots random"
            )

    @property
    def default_bot(self) -> str:
        rules: Any = self.rules()
        return "random" if rules.exposed else super().default_bot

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
        self._refuse_peeking(batch.rules, batch.bots)
        return super().play(batch)


def _obstacle(kind: Any) -> str | None:
    types = type(kind)
    if kind.dynamics == types.Dynamics.SIMULTANEOUS:
        return "its players move simultaneously, and rulesweep plays only turn-based games"
    if kind.dynamics == types.Dynamics.MEAN_FIELD:
        return "it is a mean-field game, with a crowd in place of players who take turns"
    if not kind.default_loadable:
        return "it is not a game by itself, but needs another game or a file to be built from"
    if kind.chance_mode == types.ChanceMode.SAMPLED_STOCHASTIC:
        return "it draws its own random numbers, so no seed could play a game of it again"
    return None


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
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    kind = kinds[pick(typed, sorted(kinds), "a game of OpenSpiel")]
    name = f"openspiel:{kind.short_name}"
    if obstacle := _obstacle(kind):
        raise InputError(f"{name} cannot be played: {obstacle}")
    rules = rules_for(kind)
    module = ModuleType(name, f"{kind.long_name}, as OpenSpiel plays it.")
    parts = {part: value for part, value in vars(play).items() if not part.startswith("_")}
    if (usual := rules.read({})).exposed or not usual.hidden:
        del parts["redraw"], parts["secret"]
    if kind.short_name not in JUDGES:
        del parts["tally"]
    vars(module).update(parts, Rules=rules, TITLE=kind.long_name)
    game = SpielGame(module, name, name)
    game.code = openspiel_version(pyspiel.__version__, name)
    return game
