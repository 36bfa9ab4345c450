"""Who partners whom when different bots play a game with teams."""

from collections.abc import Sequence
from math import factorial

import numpy as np

from sim.engine.contract.rules import GameRules
from sim.engine.play.game import Game
from sim.engine.play.seating import seatings
from sim.inputs.shell import command_line
from sim.sweep.kinds import tried_results
from sim.sweep.manifest import Variant

Teams = tuple[tuple[int, ...], ...]  # the seats of each, from 1
MOST_SEATINGS = 5_040  # that are looked at
FEWEST_ALIKE = 10  # trial games, to take teams for fixed
MIXED_PARTNERS = "This line-up makes"  # how that note begins


def _grouped(by_seat: Sequence[str]) -> Teams:
    """Without their names, which may go from one pair of partners to the other with the deal."""
    seats = range(1, len(by_seat) + 1)
    return tuple(
        tuple(s for s in seats if by_seat[s - 1] == team) for team in dict.fromkeys(by_seat)
    )


def _tried_teams(game: Game, rules: GameRules) -> list[Teams]:
    """A game without a winner may have ended before its teams were formed."""
    results = tried_results(game, rules)
    return [_grouped(result.teams) for result in results if result.teams or result.winners]


def fixed_teams(game: Game, rules: GameRules) -> Teams | None:
    """The teams, if trial games all have the same. None if they differ, or there are none."""
    tried = _tried_teams(game, rules)
    alike = len(set(tried)) == 1 and (len(tried) >= FEWEST_ALIKE or len(tried[0]) == 1)
    return tried[0] or None if alike else None


def holding(team: Sequence[int], seats: int, bot: str, other: str) -> list[str]:
    """The line-up in which one bot has the seats of a team, and another has the rest."""
    return [bot if seat in team else other for seat in range(1, seats + 1)]


def _mixed(bots: Sequence[str], teams: Teams, rotate: bool, reorder: bool) -> float:
    """The share of the games in which different bots are partners."""
    count = min(factorial(len(bots)), MOST_SEATINGS) if reorder else len(bots)
    seated = np.array(bots)[seatings(np.arange(count), len(bots), rotate, reorder)]
    differ = [seated[:, seat - 1] != seated[:, team[0] - 1] for team in teams for seat in team]
    return float(np.any(differ, axis=0).mean())


def _by_team(first: str, second: str, teams: Teams) -> str:
    """The options that set two bots against each other as whole teams."""
    lineups = [holding(team, sum(map(len, teams)), first, second) for team in teams]
    rotates = not _mixed(lineups[0], teams, True, False)
    words = [
        word for bots in lineups[: 1 if rotates else None] for word in ("--bots", ",".join(bots))
    ]
    return command_line(*words, *["--fixed-seats"] * (not rotates))


def partner_notes(game: Game, variant: Variant, with_options: bool = False) -> list[str]:
    """What a reader of a bot's wins must know, if its partners are other bots."""
    bots = list(dict.fromkeys(variant.bots))
    if len(bots) == 1:
        return []
    rules = game.rules(variant.rules)
    teams, ladder = fixed_teams(game, rules), "rulesweep ladder"
    if teams is None:
        partners = any(len(team) > 1 for each in _tried_teams(game, rules) for team in each)
        return [
            "The teams differ from game to game, so any of the bots may be partners, and a bot's "
            "wins are partly its partners' doing."
        ] * partners
    if len(teams) == 1:
        return [
            "The bots play on one side and win together, so their wins do not show which is "
            f"better. {ladder} gives each a table of its own."
        ]
    if not (share := _mixed(variant.bots, teams, variant.rotate, variant.reorder)):
        return []
    who = " and ".join(bots) if len(bots) == 2 else "different bots"
    often = "every game" if share == 1 else f"{share:.0%} of the games"
    way = f"give {_by_team(bots[0], bots[1], teams)}, or " * with_options
    return [
        f"{MIXED_PARTNERS} {who} partners in {often}, so a bot's wins are partly its partners' "
        f"doing. For team against team, {way}use {ladder}."
    ]
