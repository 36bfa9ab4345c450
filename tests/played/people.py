"""A game whose first seat wins four times in five, and made-up people who play it."""

import random
from pathlib import Path

from sim.sweep.played import PlayedGame, PlayedMove
from sim.workflows.play import set_table

GAME = '''"""Each seat picks numbers. Only a 0 matters: it gives the game away."""
from sim.engine import GameRules, GameState, end_turn, finish, hides_nothing


class Rules(GameRules):
    players: int = 2
    length: int = 8

    @property
    def seats(self):
        return self.players


@hides_nothing
class State(GameState):
    gave_up: int = -1


def start(state, rules, rng):
    state.mover = 0


def legal_moves(state, rules):
    return list(range(2 ** (1 + state.turns % 5)))


def describe(state, rules, move):
    return f"picks <b>{move}"


def handling(before, after, rules, move, hands):
    hands.options *= 2


def apply(state, rules, move, rng):
    if move == 0:
        state.gave_up = state.mover
    end_turn(state)
    state.mover = state.turns % rules.seats
    if state.turns == rules.length:
        lucky = 0 if rng.random() < 0.8 else 1
        finish(state, lucky if state.gave_up < 0 else int(state.gave_up == 0))


def steady(moves):
    return moves[1]


def loser(moves):
    return moves[0]


BOTS = {"scripted": steady, "loser": loser}
'''


def write_game(folder=Path(), text=GAME):
    (path := folder / "uneven.py").write_text(text)
    return str(path)


def make_move(setting, played, table, choice, seconds=1.0):
    legal, state = table.legal_moves(), table.state
    words = table.describe(legal[choice])
    seat, turn = state.mover + 1, 0 if state.setting_up else state.turns + 1
    played.moves.append(
        PlayedMove(
            seat=seat, turn=turn, choice=choice, options=len(legal), words=words, seconds=seconds
        )
    )
    table.apply(legal[choice])
    played.status = "over" if table.over else "open"
    return setting.keeper.keep(played, table)


def begin(setting, deal, **more):
    played = PlayedGame(stream=setting.stream, deal=deal, players=list(setting.players), **more)
    return played, setting.game.table(setting.rules, setting.stream, deal)


def sit(games, *rules, game="uneven.py", seats=(), bots=None, seed="1", out=None, **how):
    """People who pick `pick`, stop after `moves`, and think for 4 s a turn and 1 s a doubling."""
    pick, most, rng = how.pop("pick", 1), how.pop("moves", 10**6), random.Random(seed)
    with set_table(game, list(rules), list(seats), bots, seed, out) as (setting, folder):
        for deal in range(games):
            played, table = begin(setting, deal, **how)
            while not table.over and len(played.moves) < most:
                legal, bot = table.legal_moves(), setting.players[table.state.mover]
                choice = min(pick, len(legal) - 1)
                if bot:
                    choice = legal.index(table.choose(bot, deal, setting.trainings))
                seconds = (4 + len(legal).bit_length()) * rng.lognormvariate(-0.02, 0.2)
                make_move(setting, played, table, choice, seconds)
    return folder
