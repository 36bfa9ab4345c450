"""Playing in a terminal. Each line that is read is a move's number, a command, or a search."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from textwrap import indent

from sim.playtest.sitting import Sitting
from sim.playtest.view import Action, Field, Move, Position, Refused, Seat, View

MOST_LISTED = 40  # moves; of more, only their groups are listed
HELP = (
    "Type a move's number, or words to search the moves for. "
    "Or type undo, hint, rematch, all (every move), sheets or quit."
)
_ACTIONS: dict[str, Action] = {"undo": "undo", "hint": "hint", "rematch": "rematch"}
_SHORT = {"u": "undo", "h": "hint", "q": "quit", "exit": "quit", "?": "help"}
_CLEAR = "\x1b[2J\x1b[3J\x1b[H"  # the screen, and what has scrolled off it


def _field_lines(field: Field) -> list[str]:
    if len(field.lines) == 1:
        return [f"{field.name}: {field.lines[0]}"]
    return [f"{field.name}:", *(f"  {line}" for line in field.lines)]


def _position_lines(position: Position) -> list[str]:
    fields = [line for field in position.fields for line in _field_lines(field)]
    return fields if position.text is None else [position.text]


def _seats_line(view: View) -> str:
    def words(seat: Seat) -> str:
        team = f", team {seat.team}" * bool(seat.team)
        return f"Seat {seat.seat} ({seat.player}{team})" + f": {seat.standing}" * bool(
            seat.standing
        )

    counted = any(seat.standing not in ("", "out") for seat in view.seats)
    return " | ".join(map(words, view.seats)) + f" | by {view.standing}" * counted


def _listed(moves: list[Move]) -> Iterator[str]:
    return (f"{move.number:>4}  {move.words}" for move in moves)


def _move_lines(moves: list[Move]) -> Iterator[str]:
    if len(moves) <= MOST_LISTED:
        yield from _listed(moves)
        return
    groups = defaultdict(list)
    for move in moves:
        groups[move.group or move.words].append(move)
    for name, members in list(groups.items())[:MOST_LISTED]:
        first, last = members[0].number, members[-1].number
        numbers = f": {first} to {last}" * (last - first + 1 == len(members))
        many = f"      {name} … ({len(members):,} moves{numbers})"
        yield from _listed(members) if len(members) <= 2 else [many]
    yield f"There are {len(moves):,} moves. Type some words to list those that have them, or all."


class Terminal:
    """`ask` shows a prompt and returns a line, or None at the end of the input.

    `clear` empties the screen between two people. Without it, nobody is taken to be watching.
    """

    def __init__(
        self,
        sitting: Sitting,
        say: Callable[[str], None],
        ask: Callable[[str], str | None],
        clear: Callable[[str], None] | None = None,
    ) -> None:
        self.sitting, self.say, self.ask, self.clear = sitting, say, ask, clear
        self._legends: set[str] = set()

    def play(self) -> View:
        """Until the person quits or the input ends. Returns the last view."""
        view = self.sitting.view()
        rules = f" ({', '.join(view.rules)})" * bool(view.rules)
        self.say("\n".join(filter(None, [view.title + rules, view.about, *view.notes, HELP])))
        notes = set(view.notes)
        while True:
            while view.phase == "bots":
                view = self.sitting.act("next", view.version)
            for note in set(view.notes) - notes:
                self.say(note)
                notes.add(note)
            following = self._hand_over(view) if view.phase == "handover" else self._turn(view)
            if following is None:
                return view
            view = following

    def _work_ahead(self) -> None:
        """While the person reads. What they type meanwhile waits for them."""
        while self.sitting.work_ahead():
            pass

    def _hand_over(self, view: View) -> View | None:
        if self.clear:
            self.clear(_CLEAR)
        self.say(f"\n{view.prompt}")
        self._work_ahead()
        if self.clear and self.ask("Press Enter when only that player can see it. ") is None:
            return None
        return self.sitting.act("ready", view.version)

    def _show(self, view: View) -> None:
        self.say("")
        for event in view.events:
            if event.new:
                self.say(f"Seat {event.seat} {event.words}")
            if event.revealed:
                self.say(indent("\n".join(_position_lines(event.revealed)), "    | "))
        if view.phase == "error":
            return self.say(f"{view.prompt}\n{view.error}")
        legend = {view.position.legend} - {"", *self._legends}
        self._legends |= legend
        lines = ["", *_position_lines(view.position), *legend, _seats_line(view), view.prompt]
        return self.say("\n".join([*lines, *view.ending, *_move_lines(view.moves)]))

    def _turn(self, view: View) -> View | None:
        """Show a view, and read lines until one of them changes it."""
        self._show(view)
        self._work_ahead()
        ended = view.phase != "choose"
        prompt = "Type rematch or undo, or press Enter to leave. " if ended else "> "
        while (line := self.ask(prompt)) is not None:
            typed = " ".join(line.lstrip("\ufeff").lower().split())
            typed = _SHORT.get(typed, typed)
            if typed == "quit" or (ended and typed not in ("undo", "rematch")):
                break
            try:
                following = self._answer(view, typed)
            except Refused as refusal:
                self.say(str(refusal))
                continue
            if following.hint and following.phase == "choose":
                move = following.moves[following.hint.move - 1]
                self.say(
                    f"Hint from {following.hint.bot}: {move.number}  {move.words}"
                    * (typed == "hint")
                )
            elif following is not view:
                return following
            view = following
        return None

    def _answer(self, view: View, typed: str) -> View:
        if typed in _ACTIONS:
            return self.sitting.act(_ACTIONS[typed], view.version)
        if (digits := typed.rstrip(".").removeprefix("-")).isdecimal():
            number = int(digits) if len(digits) < 10 and typed[0] != "-" else 0
            return self.sitting.act("move", view.version, number)
        found = [m for m in view.moves if all(word in m.words.lower() for word in typed.split())]
        if named := [move for move in found if move.words.lower() == typed]:
            return self.sitting.act("move", view.version, named[0].number)
        if typed == "sheets":
            lines = [line for field in view.sheets for line in _field_lines(field)]
            self.say("\n".join(lines) or "This game has no card sheet.")
        elif typed == "all" or (typed and found and typed != "help"):
            self.say("\n".join(_listed(view.moves if typed == "all" else found)))
        elif typed:
            self.say(HELP if typed == "help" else f"No move has those words. {HELP}")
        return view
