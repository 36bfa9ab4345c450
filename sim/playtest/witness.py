"""What one person has seen and heard of one game."""

from sim.engine.contract.joint_moves import picks_in
from sim.engine.contract.scenes import REVEALS_ALL, marked
from sim.playtest.match import Match
from sim.playtest.position import position, revealed
from sim.playtest.sight import Reader, Sight
from sim.playtest.telling import UNSEEN, Teller
from sim.playtest.view import Event, Position
from sim.report.prose.text import plain

MOST_EVENTS = 300
CHOSEN = "has chosen"


class Witness:
    """Follows a match from one seat."""

    def __init__(self, match: Match, reader: Reader, seat: int, pictures: bool) -> None:
        self.match, self.reader, self.seat, self.pictures = match, reader, seat, pictures
        self._reveals = marked(match.setting.game.module, REVEALS_ALL)
        self._teller = Teller()
        self._sights: dict[int, Sight] = {}  # the latest few, by the moves made until then
        self._heard: list[tuple[str, Position | None]] = []  # of each move that has had its effect

    def sight(self, made: int | None = None) -> Sight:
        """After so many moves, or else now."""
        made = len(self.match.moves) if made is None else made
        if made not in self._sights:
            table = self.match.tables[made].copy()  # a careless `draw` might sort a hand
            earlier = self.sight(made - 1).known if table.over and made else None
            kept = {n: sight for n, sight in self._sights.items() if n == len(self._heard)}
            self._sights = kept | {made: Sight(self.reader, table, self.seat, earlier)}
        return self._sights[made]

    def forget_after(self, made: int) -> None:
        """After an undo. Moves that were chosen at once are told together, or not at all."""
        made -= len(picks_in(self.match.tables[made].state))
        del self._heard[made:]
        self._sights = {n: sight for n, sight in self._sights.items() if n <= made}

    def catch_up(self, most: int | None = None) -> bool:
        """Hear the moves not yet heard, or only so many. Returns whether there were any."""
        match, heard = self.match, len(self._heard)
        for end in range(len(self._heard) + 1, len(match.moves) + 1):
            if picks_in(match.tables[end].state):
                continue
            first = len(self._heard)
            played = match.record.moves[first:end]
            made = [
                (m.seat - 1, move) for m, move in zip(played, match.moves[first:], strict=False)
            ]
            table, move = match.tables[first], match.moves[first]
            move = dict(made) if table.choosers else move
            shown = None
            tables, hides = match.tables[first:end], self.reader.hides
            words = list(map(self.reader.describe, tables, match.moves[first:end]))
            if hides and self._reveals and self._reveals(table.state, table.rules, move):
                shown = revealed(table, move, self.sight(end), self.pictures)
            elif hides:
                words = self._teller.tell(self.sight(first), made, self.sight(end))
            if not table.game.part("describe"):
                words = [each if each == UNSEEN else f"chooses {each}" for each in words]
            self._heard += [(each, None) for each in words[:-1]] + [(words[-1], shown)]
            if most and len(self._heard) - heard >= most:
                break
        return len(self._heard) > heard

    def events(self) -> list[Event]:
        self.catch_up()
        played = self.match.record.moves
        own = [n for n, move in enumerate(played) if move.seat == self.seat + 1]
        # The news begin with the person's latest move, and any that were chosen together with it.
        news = own[-1] - len(picks_in(self.match.tables[own[-1]].state)) if own else 0
        events = []
        for n in range(max(len(played) - MOST_EVENTS, 0), len(played)):
            words, shown = self._heard[n] if n < len(self._heard) else (CHOSEN, None)
            new = n >= news
            events.append(
                Event(played[n].seat, played[n].turn, plain(words), new, shown if new else None)
            )
        return events

    def position(self) -> Position:
        """With the latest move marked, if the game has a `scene` and no secrets."""
        match, latest = self.match, None
        if match.moves and not self.reader.hides and not picks_in(match.table.state):
            first = len(match.moves) - 1 - len(picks_in(match.tables[-2].state))
            before, made = match.tables[first], match.moves[first:]
            latest = before, dict(zip(before.choosers, made, strict=False)) or made[0]
        return position(self.sight(), latest, self.pictures)
