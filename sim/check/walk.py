"""One random game under the magnifying glass."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product
from typing import Any

from sim.check.choosing import Choosing
from sim.check.findings import Findings, Found
from sim.check.hiding import Hiding
from sim.check.leaves import ask, snapshot
from sim.check.scenes import try_scenes
from sim.check.tracing import global_chance, line_that_changes, line_that_varies, outside
from sim.engine.contract.breaches import Kind
from sim.engine.contract.parts import FUNCTIONS
from sim.engine.contract.primitives import Ints
from sim.engine.plain.game import PlainGame
from sim.engine.play.dice import Dice
from sim.engine.play.game import Game, Table
from sim.loading.blame import defined_at
from sim.loading.faults import Trial
from sim.loading.timeouts import Stuck

Readers = dict[str, Callable[[], str]]
MOST_MOVES = 3000  # of one game
PROBED = frozenset({0, 1, 3, 6, 11, 20, 35, 60, 100, 170, 300, 600, 1200})  # moves into a game


def _questions(table: Table) -> Iterator[tuple[str, Callable[[], Any]]]:
    """Calls of each function that may only look at a state."""
    moves = table.legal_moves()
    tried = {"seat": range(table.rules.seats), "move": moves[:: max(len(moves) // 3, 1)]}
    yield "legal_moves", table.legal_moves
    for name, part in FUNCTIONS.items():
        if part.only_looks and not part.required and table.game.part(name):
            for more in product(*(tried[argument] for argument in part.arguments()[2:])):
                call = table.describe if name == "describe" else partial(ask, table, name)
                yield name, partial(call, *more)


def _play_on(table: Table, rng: Dice) -> None:
    for _ in range(3):
        if moves := table.legal_moves():
            table.apply(rng.choice(moves))


class Walk:
    """Plays a trial as Python. A plain game is played twice, and must go the same way."""

    def __init__(
        self, game: Game, trial: Trial, hiding: Hiding, choosing: Choosing, findings: Findings
    ) -> None:
        self.game, self.hiding, self.findings = game, hiding, findings
        self.choosing = choosing
        self.trial = trial._replace(rules=game.rules(trial.rules.as_json()))  # it may get changed
        self.steps: list[bytes | str] = []

    def examine(self, stop: Ints) -> None:
        """Raises Found, or whatever the game raises."""
        plain = isinstance(self.game, PlainGame)
        readers = outside(self.game, self.trial.rules) if plain else {}
        before, chance = {name: read() for name, read in readers.items()}, global_chance()
        crash = None
        try:
            self._first_time(stop)
        except (Found, Stuck):
            raise
        except Exception as error:
            crash = error
        if global_chance() != chance:
            raise Found(
                Kind.RANDOMNESS,
                "this draws from Python's or NumPy's own generator, which bypasses the seed; "
                "take all chance from rng",
                line_that_changes(global_chance, self._with_probes),
            )
        changed = {name: read for name, read in readers.items() if read() != before[name]}
        if plain and not self._goes_the_same_way(crash is not None):
            self._explain(changed or self._changed_in_play(readers))
        if crash:
            raise crash

    def _first_time(self, stop: Ints) -> None:
        for step, table in enumerate(islice(self.trial.positions(self.game), MOST_MOVES)):
            self.steps.append(snapshot(table))
            self._maybe_probe(table, step)
            self.choosing.observe(table, step, self._seed(step))
            if stop[0]:
                return

    def _with_probes(self) -> None:
        for step, table in enumerate(islice(self.trial.positions(self.game), len(self.steps) + 1)):
            self._maybe_probe(table, step)

    def _quietly(self) -> list[bytes | str]:
        return [*map(snapshot, islice(self.trial.positions(self.game), max(len(self.steps), 1)))]

    def _goes_the_same_way(self, crashed: bool) -> bool:
        try:
            return self._quietly() == self.steps
        except Stuck:
            raise
        except Exception:
            return crashed

    def _changed_in_play(self, readers: Readers) -> Readers:
        """For something that is put back as it was before a game is over."""
        before = {name: read() for name, read in readers.items()}
        changed: Readers = {}
        try:
            for _ in islice(self.trial.positions(self.game), min(len(self.steps), 100)):
                changed |= {name: read for name, read in readers.items() if read() != before[name]}
        except Stuck:
            raise
        except Exception:  # the same fault, showing in another way
            pass
        return changed

    def _explain(self, changed: Readers) -> None:
        if changed:
            name, read = next(iter(changed.items()))
            raise Found(
                Kind.SHARED_STATE,
                f"{name} changes in play but lies outside the State, so all copies of a game share "
                "it; keep it in the State, or work on a copy of it",
                line_that_changes(read, self._with_probes) or defined_at(self.game.part("start")),
            )
        if line := line_that_varies(self._quietly):
            message = "the same seed gave another game, so this has randomness that bypasses the "
            raise Found(Kind.RANDOMNESS, message + "seed; take all chance from rng", line)
        raise Found(
            Kind.SHARED_STATE,
            "the same seed gave another game, so something that changes in play lies outside the "
            "State, or some chance does not come from rng",
            defined_at(self.game.part("apply")),
        )

    def _seed(self, step: int) -> int:
        return (self.trial.seed + 7919 * self.trial.index + step) % 2**40

    def _maybe_probe(self, table: Table, step: int) -> None:
        if not (table.over or step - self.trial.index % 5 in PROBED):
            return
        self._only_looks(table)
        try_scenes(table, self._seed(step), self.findings)
        moves = table.legal_moves()
        if not moves:
            return
        if len({(type(move), move) for move in moves}) < len(moves):
            self.findings.note(
                "legal_moves lists a move twice, so the bot random and random playouts favour that "
                "move. The search's own choices and the table time count it once."
            )
        seed, before = self._seed(step), snapshot(table)

        def on_copies() -> None:
            _play_on(table.copy(), Dice(seed))
            if self.game.part("redraw"):
                _play_on(self.hiding.probe(table, seed), Dice(seed))

        on_copies()
        if snapshot(table) != before:
            raise Found(
                Kind.SHARED_STATE,
                "a move on a copy of the state changed the original too, so they share something",
                line_that_changes(partial(snapshot, table), on_copies)
                or defined_at(self.game.part("State")),
            )

    def _only_looks(self, table: Table) -> None:
        """A first call may fill a cache in the state, but a second must change nothing."""
        twin = table.copy()
        for part, question in _questions(twin):
            question()
            before = snapshot(twin)
            question()
            if snapshot(twin) != before:
                line = line_that_changes(partial(snapshot, twin), question)
                message = f"{part} changes the state, which it may only look at"
                message += "; it is meant to show the position as text" * (part == "draw")
                raise Found(Kind.CONTRACT, message, line or defined_at(self.game.part(part)))
