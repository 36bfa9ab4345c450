"""The plain engine against a bare loop over a game's own functions, and against the release."""

import sys
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from benchmarks.bare import bare_loop, games_share
from benchmarks.plain_cases import BOTS, SEARCH, timed
from benchmarks.released import COMMIT, released_engine
from benchmarks.timing import Spread, spread
from sim.sweep.manifest import LOGS_KEPT
from sim.sweep.spec import DEFAULT_GAMES

GAMES = {"deckbuilder": 100, "teams": 500}  # in a round
SEARCHED_GAMES = {"deckbuilder": 1, "teams": 6}
Timed = Callable[..., Any] | None


def _now_and_before(released: Timed, *case: Any) -> tuple[float, float | None]:
    now, winners = timed(*case)
    if released is None:
        return now, None
    before, their_winners = released(*case)
    if winners != their_winners:
        raise RuntimeError(f"{case[1]} plays other games of {case[0]} than in the release")
    return now, before


def _round(name: str, number: int, released: Timed) -> dict[str, float | None]:
    figures: dict[str, float | None] = {}
    count, first = GAMES[name], number * GAMES[name]
    records = {  # as in a sweep of the default size
        "standings_until": first + count,
        "logs_until": first + count * LOGS_KEPT // DEFAULT_GAMES,
        "keeps_goes": True,
    }
    for takes, bot in BOTS[name].items():
        bare = bare_loop(name, bot, number, count)
        now, before = _now_and_before(released, name, bot, first, count)
        figures |= {
            takes: now / bare,
            f"{takes}_recorded": timed(name, bot, first, count, **records)[0] / bare,
            f"{takes}_before": before and before / bare,
        }
    now, before = _now_and_before(released, name, SEARCH, first, SEARCHED_GAMES[name])
    figures["mcts_speed_up"] = before and before / now
    figures["mcts_in_game"] = games_share(name, first, SEARCHED_GAMES[name])
    return figures


def plain_ratios(rounds: int) -> tuple[dict[str, Spread], list[str]]:
    """Ratios of CPU times, and notes on any that are missing."""
    found = defaultdict(list)
    with released_engine() as released:
        for name in BOTS:
            print(f"The plain engine at {name}…", file=sys.stderr)
            _round(name, 0, released)  # loads and warms up
            for number in range(1, rounds + 1):
                for figure, ratio in _round(name, number, released).items():
                    if ratio is not None:
                        found[f"{name}_{figure}"].append(ratio)
    missing = f"Nothing is compared with the release: git cannot give its commit, {COMMIT[:7]}."
    return {name: spread(each) for name, each in found.items()}, [] if released else [missing]
