"""What can be known of a game's teams and scores before it is played in earnest."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from sim.engine.contract.result import Result
from sim.engine.contract.rules import GameRules
from sim.engine.play.game import Game
from sim.engine.play.trials import once, trial_results
from sim.loading import game_files
from sim.sweep.manifest import SCORES_CALL, TEAMS_CALL

MOST_TRIED = 4  # sets of rules, of a sweep that may have thousands


def _code_words(game: Game) -> frozenset[str]:
    """Those in a user's files, or else its module's names. Empty without teams or scores."""
    files = game_files(game)
    words = set() if Path(game.source) in files else set(vars(game.module))
    for path in files:
        with suppress(OSError):
            text = path.read_text("utf-8", "replace") if path.suffix == ".py" else ""
            words.update(re.findall(r"\w+", text))
    return frozenset(words if words & {TEAMS_CALL, SCORES_CALL} else ())


def tried_results(game: Game, rules: GameRules) -> list[Result]:
    """Of a few random games. A game whose code never mentions teams or scores plays none."""
    return once(trial_results, game, rules) if _code_words(game) else []


def spread_over(rules: Sequence[GameRules]) -> list[GameRules]:
    """Those of a sweep's rules that get trial games."""
    places = {round(i * (len(rules) - 1) / (MOST_TRIED - 1)) for i in range(MOST_TRIED)}
    return [rules[place] for place in sorted(places)]


def kind_of_game(game: Game, rules: Sequence[GameRules]) -> dict[str, Any]:
    """The fields of a GameInfo that tell of its results, from trials spread over these rules."""
    if not (words := _code_words(game)):
        return {}
    tried = [result for each in spread_over(rules) for result in once(trial_results, game, each)]
    telling = [result for result in tried if result.teams or result.winners]
    return {
        "teams": list(dict.fromkeys(team for result in tried for team in result.teams)),
        "scored": any(result.scores for result in tried),
        "cooperative": bool(telling) and all(result.cooperative for result in telling),
        "code_words": words,
    }
