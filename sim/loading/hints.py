"""What to add to an error that may come from a mistake with `at_once`, `set_teams` or seats."""

import re
import traceback
from typing import Any

from sim.engine.contract.breaches import Breach
from sim.engine.contract.joint_moves import at_once
from sim.engine.contract.parts import FUNCTIONS
from sim.engine.contract.rules import GameRules, seats_advice
from sim.engine.contract.teams import set_teams
from sim.engine.plain.game import PlainGame
from sim.engine.play.game import Game
from sim.inputs.errors import shorten
from sim.loading.blame import Line, raised_at
from sim.loading.calls import calls_of

JOINT_PARTS = ("apply", "tally", "handling")  # which get all the choosers' moves together
NUMBERED_TEAMS = (
    "a compiled game gives set_teams a number for each seat, as in (0, 1, 0, 1), and names the "
    'teams with @team_names("red", "blue") above class State'
)


def compiled_teams(game: Game) -> list[Line]:
    """Where a compiled game sets its teams."""
    return [] if isinstance(game, PlainGame) else calls_of(game.module, set_teams)


def gets_a_dict(part: str, moves: dict[int, Any]) -> str:
    return f"after at_once, {part} gets a dict from seat to move, here {shorten(repr(moves))}"


def _given(game: Game, error: BaseException) -> tuple[str, str, Any] | None:
    """The part that an error came out of, what it calls its move, and that move."""
    codes = {getattr(game.part(part), "__code__", None): part for part in JOINT_PARTS}
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if part := codes.get(frame.f_code):
            place = FUNCTIONS[part].arguments().index("move")
            name = "".join(frame.f_code.co_varnames[: frame.f_code.co_argcount][place:][:1])
            # The game may have used the name for something else by now. Its caller has not.
            ours = frame.f_back.f_locals if frame.f_back else {}
            return part, name, ours.get("moves") or ours.get("move")
    return None


def hint_for_crash(game: Game, error: BaseException) -> str:
    """For a part that took several moves for one, or one for several, or a word for a team."""
    if isinstance(error, TypeError) and raised_at(error) in compiled_teams(game):
        return f"; {NUMBERED_TEAMS}"
    likely = isinstance(error, TypeError | AttributeError | LookupError | ValueError)
    if not (likely and (given := _given(game, error)) and calls_of(game.module, at_once)):
        return ""
    (part, name, move), line = given, raised_at(error)
    if isinstance(move, dict):
        return f"; {gets_a_dict(part, move)}"
    used = line and name in re.findall(r"\w+", line.text)
    if used or type(move).__name__ in re.findall(r"\w+", str(error)):
        return (
            f"; {part} got one seat's move here, {shorten(repr(move))}. If several seats were to "
            "choose, call at_once again: it holds for one choice only"
        )
    return ""


def with_seats_hint(words: str, error: BaseException, rules: GameRules | None) -> str:
    """Where a rule such as `num_players` is the likely cause, that replaces any other advice."""
    advice = rules and isinstance(error, Breach | LookupError | ValueError) and seats_advice(rules)
    if not advice:
        return words
    return f"{words.removesuffix('; to end the game, call finish')}. The rule {advice}"


def hint_for_no_move(game: Game) -> str:
    return ", or leave the seat out of at_once" if calls_of(game.module, at_once) else ""
