"""One game as it is played: its moves, the table after each of them, and the bots."""

from time import perf_counter
from typing import Any

from sim.engine.contract.breaches import Breach, no_legal_move
from sim.engine.contract.chance import stream_start
from sim.engine.play.game import Table
from sim.loading.faults import problem_from
from sim.playtest.setting import Setting
from sim.sweep.played import PlayedGame, PlayedMove

MOST_MOVES = 20_000


class Match:
    """A call in which the game's code fails leaves it as it was."""

    def __init__(self, setting: Setting, deal: int) -> None:
        self.setting = setting
        self.record = PlayedGame(stream=setting.stream, deal=deal, players=list(setting.players))
        self.tables = [self._checked(setting.game.table(setting.rules, setting.stream, deal))]
        self.moves: list[Any] = []  # tables[n + 1] is tables[n] after moves[n]
        self._bots_table: Table | None = None  # which has their memories

    @property
    def table(self) -> Table:
        """As the game stands. It is never played on."""
        return self.tables[-1]

    @property
    def mover(self) -> int:
        return int(self.table.state.mover)

    def _checked(self, table: Table) -> Table:
        seat, seats = int(table.state.mover), self.setting.rules.seats
        if not table.over and not 0 <= seat < seats:
            raise Breach(f"state.mover is {seat}, but the seats are 0 to {seats - 1}", "apply")
        if not table.over and not table.legal_moves():
            raise no_legal_move(seat)
        return table

    def make(self, choice: int, seconds: float, timed: bool = True) -> None:
        """Make the legal move that has this place."""
        if len(self.moves) >= MOST_MOVES:
            raise Breach(f"the game has not ended after {MOST_MOVES:,} moves", "apply")
        before, legal = self.table, self.table.legal_moves()
        words, after = before.describe(legal[choice]), before.copy()
        try:
            after.apply(legal[choice])
            self._checked(after)
        except Exception:
            self._fail_in_python(legal[choice])
            raise
        self.record.moves.append(
            PlayedMove(
                seat=self.mover + 1,
                turn=0 if before.state.setting_up else int(before.state.turns) + 1,
                choice=choice,
                options=len(set(legal)),
                words=words,
                seconds=round(seconds, 3),
                timed=timed,
            )
        )
        self.tables.append(after)
        self.moves.append(legal[choice])
        self.record.status = "over" if after.over else "open"

    def _fail_in_python(self, move: Any) -> None:
        """Compiled code does not say in which line it failed."""
        if (game := self.setting.game).runs_compiled:
            copy = self.table.copy()
            table = game.in_python().table_at(copy.state, copy.rules, int(copy.chance.word))
            table.apply(move)
            table.legal_moves()

    def _ask(self, asker: Table, bot: str, made: int) -> Any:
        """A bot's move after so many moves. It gets the same chance whenever it is asked there."""
        asker.state = self.tables[made].copy().state
        seed = stream_start(self.setting.stream, self.record.deal, -made - 2)
        return asker.choose(bot, seed, self.setting.trainings)

    def _remembering(self) -> Table:
        """The bots' table. After an undo, they think through their earlier moves again."""
        if self._bots_table is None:
            asker, game = self.table.copy(), self.setting.game
            for made, move in enumerate(self.record.moves if game.part("Memory") else ()):
                if (bot := self.setting.players[move.seat - 1]) and bot in game.bots:
                    self._ask(asker, bot, made)
            self._bots_table = asker
        return self._bots_table

    def _place_of(self, move: Any, bot: str) -> int:
        legal = self.table.legal_moves()
        if move not in legal:
            raise Breach(f"the bot {bot} chose a move that is not legal", bot=bot)
        return legal.index(move)

    def let_bot_move(self) -> None:
        bot, asker = self.setting.players[self.mover], self._remembering()
        assert bot is not None
        started = perf_counter()
        move = self._ask(asker, bot, len(self.moves))
        self.make(self._place_of(move, bot), perf_counter() - started)

    def advice(self) -> Any:
        """The adviser's move for the mover. Like any bot, it sees only what that seat does."""
        bot = self.setting.adviser
        move = self._ask(self.table.copy(), bot, len(self.moves))
        self._place_of(move, bot)
        self.record.hints += 1
        return move

    def latest_by_a_person(self) -> int | None:
        """How many moves came before it."""
        players, moves = self.setting.players, self.record.moves
        return next(
            (n for n in reversed(range(len(moves))) if not players[moves[n].seat - 1]), None
        )

    def go_back(self, made: int) -> None:
        """To where only so many moves had been made."""
        self.record.undos += 1
        del self.tables[made + 1 :], self.moves[made:], self.record.moves[made:]
        self.record.status, self.record.error, self._bots_table = "open", "", None


def explained(setting: Setting, error: BaseException) -> str:
    """An error of the game's, with its line."""
    return "\n".join(problem_from(setting.game, error, None).lines(setting.game))
