"""People at one screen, game after game. The page and the terminal both only `act` and `view`."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from time import perf_counter

from sim.engine.play.whereabouts import note_deal
from sim.inputs.errors import RulesweepError
from sim.inputs.values import show
from sim.loading.guards import watchdog
from sim.loading.guards.halts import Halted, explain_exit
from sim.playtest.match import Match, explained
from sim.playtest.offers import Offer, offer
from sim.playtest.outline import BLANK
from sim.playtest.position import sheet_fields
from sim.playtest.seats import seats_of, verdict
from sim.playtest.setting import Setting
from sim.playtest.sight import Reader
from sim.playtest.telling import UNSEEN
from sim.playtest.view import Action, Hint, Phase, Refused, View
from sim.playtest.witness import Witness
from sim.report.prose.text import UNNAMED, plain

QUICKEST = 0.1  # seconds. A move that comes sooner was typed ahead or piped in, and is not timed.
ON_BLANKS = (
    "Of another's move you hear only what the position then shows. To hear what is only "
    "said aloud, keep it in the state, as with state.last_move = move in apply."
)
Failure = (Exception, SystemExit, Halted)  # of a game's code


class Sitting:
    """Not for several threads at once. Without `pictures`, positions come as text."""

    def __init__(self, setting: Setting, pictures: bool = True) -> None:
        self.setting, self.pictures = setting, pictures
        self.people = [seat for seat, bot in enumerate(setting.players) if bot is None]
        self.stored: dict[int, int] = {}  # each stored game's number in the run, by its deal
        self._sheets = sheet_fields(setting.rules)
        self._version, self._deal, self._unstored = 0, -1, ""
        self._view: View | None = None
        self._match: Match | None = None  # None if the game could not be set up
        self._hint: Hint | None = None
        self._blanked = False  # whether part of another's move has been hidden
        self._attempt(self._rematch)

    def view(self) -> View:
        if self._view is None:
            self._attempt(self._look)
        if self._view is None:
            self._view = self._bare_view()
        return self._view

    def act(self, action: Action, version: int, move: int | None = None) -> View:
        """Do what the person asks, in answer to the view with this version."""
        view = self.view()
        allowed: dict[str, tuple[bool, Callable[[], None]]] = {
            "move": (view.phase == "choose", lambda: self._move(move or 0)),
            "next": (view.phase == "bots", lambda: self._playing.let_bot_move()),
            "ready": (view.phase == "handover", self._sit_down),
            "undo": (view.can_undo, self._undo),
            "hint": (view.phase == "choose", self._advise),
            "rematch": (True, self._rematch),
        }
        if version != view.version:
            raise Refused("The game has moved on since then.")
        if action not in allowed or not allowed[action][0]:
            raise Refused("There is nothing to undo." if action == "undo" else "Not now.")
        if action == "move" and not (type(move) is int and 1 <= move <= len(view.moves)):
            raise Refused(f"The moves are numbered from 1 to {len(view.moves)}.")
        self._version, self._view = version + 1, None
        self._hint = self._hint if action == "hint" else None
        self._attempt(allowed[action][1])
        if action != "rematch":
            self._keep()
        return self.view()

    def work_ahead(self) -> bool:
        """While a person thinks, tell one move to one who waits. Returns whether it could.

        That makes no difference to any view, except that it comes sooner.
        """
        view = self.view()
        if view.phase not in ("choose", "handover"):
            return False
        in_turn = sorted(self.people, key=lambda seat: (seat + 1 - view.seat) % len(view.seats))
        with suppress(*Failure):  # it will be shown when that person's view needs it
            steps = (self._witnesses[seat].catch_up(most=1) for seat in in_turn)
            return watchdog.interruptibly(lambda: any(steps))
        return False

    def _attempt(self, step: Callable[[], None]) -> None:
        def noted() -> None:
            note_deal(self.setting.stream, self._deal)
            step()

        try:
            watchdog.interruptibly(noted)
        except Failure as error:
            stuck = isinstance(error, Halted) and watchdog.explained(error)
            exited = isinstance(error, SystemExit) and explain_exit(error)
            self._error = stuck or exited or explained(self.setting, error)
            if self._match and not self._match.table.over:
                self._match.record.status, self._match.record.error = "failed", self._error
                self._keep()

    def _keep(self) -> None:
        match = self._match
        if match is None or (self._deal not in self.stored and match.latest_by_a_person() is None):
            return
        try:
            self.stored[self._deal] = self.setting.keeper.keep(match.record, match.table)
            self._unstored = ""
        except (OSError, RulesweepError) as error:
            self._unstored = f"This game could not be stored: {error}"

    @property
    def _playing(self) -> Match:
        assert self._match is not None
        return self._match

    def _rematch(self) -> None:
        self._deal += 1
        self._match = self._hint = None
        self._error, self._helped, self._failed_move = "", False, False
        self._at_screen = self.people[0] if len(self.people) == 1 else None
        self._match = Match(self.setting, self._deal)
        self._reader = Reader(self._match.table)
        self._witnesses = {
            seat: Witness(self._match, self._reader, seat, self.pictures) for seat in self.people
        }

    def _move(self, number: int) -> None:
        seconds, self._failed_move = perf_counter() - self._shown_at, True
        timed = seconds >= QUICKEST and not self._helped
        self._playing.make(self._offer.choices[number - 1], seconds, timed)
        self._helped = self._failed_move = False

    def _sit_down(self) -> None:
        self._at_screen = self._next_person()

    def _advise(self) -> None:
        if self._hint is None:
            self._helped = True
            number = self._offer.numbers[self._playing.advice()]
            self._hint = Hint(number, plain(self.setting.adviser))

    def _undo_to(self) -> int | None:
        """After a person's move that failed, the game still stands where it was."""
        if (match := self._match) is None:
            return None
        return len(match.moves) if self._failed_move else match.latest_by_a_person()

    def _undo(self) -> None:
        made = self._undo_to()
        assert made is not None
        self._playing.go_back(made)
        for witness in self._witnesses.values():
            witness.forget_after(made)
        self._error, self._helped, self._failed_move = "", True, False

    def _next_person(self) -> int:
        """Whose view it is. While bots move, the screen stays with whoever had it."""
        if (mover := self._playing.mover) in self.people:
            return mover
        return self.people[0] if self._at_screen is None else self._at_screen

    def _phase(self) -> Phase:
        table, seat = self._playing.table, self._next_person()
        together = len(set(table.choosers) & set(self.people)) > 1
        if seat != self._at_screen and (self._reader.hides or together):
            return "handover"
        return "over" if table.over else "choose" if self._playing.mover == seat else "bots"

    def _notes(self) -> list[str]:
        return [*self.setting.notes, *filter(None, [ON_BLANKS * self._blanked, self._unstored])]

    def _bare_view(self) -> View:
        """What anybody may see. As it stands, it is the view of an error."""
        game, seat = self.setting.game, self._at_screen or self.people[0]
        return View(
            version=self._version,
            title=plain(game.title),
            about=plain(game.about),
            rules=[plain(f"{k}={show(v)}") for k, v in game.changes(self.setting.rules).items()],
            notes=self._notes(),
            game=self._deal + 1,
            phase="error",
            seat=seat + 1,
            prompt="The game's code has failed. Earlier games are kept.",
            seats=seats_of(self.setting, None, seat, None),
            can_undo=self._undo_to() is not None,
            error=self._error,
        )

    def _look(self) -> None:
        if self._error:
            return
        match, seat, phase = self._playing, self._next_person(), self._phase()
        view = replace(self._bare_view(), phase=phase, seat=seat + 1)
        if phase == "handover":
            self._at_screen, seats = None, seats_of(self.setting, match.table, -1, None)
            self._view = replace(view, prompt=f"Pass the screen to seat {seat + 1}.", seats=seats)
            return
        self._at_screen, witness = seat, self._witnesses[seat]
        events = witness.events()
        self._blanked |= self._reader.hides and any(
            event.seat != seat + 1 and (event.words == UNSEEN or BLANK in event.words.split())
            for event in events
        )
        standing = self.setting.game.standing
        view = replace(
            view,
            prompt=f"Seat {match.mover + 1} is thinking.",
            seats=seats_of(self.setting, match.table, seat, witness.sight()),
            standing=plain("standing" if standing == UNNAMED else standing or ""),
            position=witness.position(),
            sheets=self._sheets,
            events=events,
            notes=self._notes(),
            hint=self._hint,
        )
        if phase == "over":
            prompt, ending = verdict(self.setting, match.table)
            view = replace(view, prompt=prompt, ending=ending)
        if phase == "choose":
            self._offer: Offer = offer(witness.sight())
            prompt = "Your move." if len(self.people) == 1 else f"Seat {seat + 1}, your move."
            prompt += " Others choose at the same time." * (len(match.table.choosers) > 1)
            view = replace(view, prompt=prompt, moves=self._offer.moves, spots=self._offer.spots)
            self._shown_at: float = self._shown_at if self._hint else perf_counter()
        self._view = view
