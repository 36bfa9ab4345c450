"""Does `redraw` replace all that a seat cannot see, and nothing else?"""

import time
from collections import Counter, defaultdict
from functools import partial
from random import Random
from statistics import fmean, pstdev

from sim.check.findings import Findings, Found
from sim.check.leaves import Place, ask, leaves
from sim.check.tracing import line_that_changes
from sim.engine.contract.breaches import Kind
from sim.engine.contract.teams import team_of
from sim.engine.plain.spelling import contents, spell
from sim.engine.play.game import Game, Table
from sim.loading.blame import Line, defined_at
from sim.loading.exposure import THE_TEAMS, changed_fields, grounds, in_words
from sim.loading.faults import Problem, Trial

SAMPLES = 250  # redraws of one position, in the test of whether they depend on what they replace
SAMPLED_POSITIONS, SAMPLING_SECONDS = 6, 0.3
SURE = 6.0  # standard errors, which chance alone all but never reaches
ENOUGH = 30  # redraws that all kept another seat's secret


def _seen_by(table: Table, seat: int) -> dict[str, str]:
    status, game = table.state, table.game
    seen = {f"state.{name}": spell(getattr(status, name)) for name in ("mover", "turns")}
    if game.part("secret"):
        seen["its secret"] = spell(ask(table, "secret", seat))
    if game.part("is_out"):
        seen["who is out"] = str([bool(ask(table, "is_out", s)) for s in range(table.rules.seats)])
    if seat == status.mover:
        seen["its legal moves"] = str(sorted(map(spell, table.legal_moves())))
    return seen


def _redrawn(table: Table, seat: int, seed: int) -> Table:
    twin = table.copy()
    twin.redraw(seat, seed)
    return twin


class Hiding:
    """Gathers evidence about `redraw` from the positions that a check passes through."""

    def __init__(self, game: Game) -> None:
        self.game, self.line = game, defined_at(game.part("redraw"))
        self.replaced: set[str] = set()
        self.replaced_within: set[str] = set()  # by their whole names, such as players[].deck
        self.own_replaced: set[str] = set()
        self.not_by_seat: set[str] = set()  # a deck, too, at times has an item for each seat
        self.rivals_secrets: set[str] = set()
        self.own_team: tuple[int, Line | None] | None = None  # a seat whose team was changed
        self.teams_by_secret: dict[tuple[str, int, str], set[str]] = defaultdict(set)
        self.kept = self.changed = self.sampled = 0
        self.to_sample = SAMPLED_POSITIONS

    def probe(self, table: Table, seed: int) -> Table:
        """Examine one position. Returns it as redrawn for its mover."""
        mover, seats = int(table.state.mover), table.rules.seats
        self._probe_seat(table, (mover + 1) % seats, seed)
        twin = self._probe_seat(table, mover, seed)
        if self.sampled < self.to_sample:
            self.sampled += 1
            self._independent(table, mover, seed)
        return twin

    def _probe_seat(self, table: Table, seat: int, seed: int) -> Table:
        before, twin = _seen_by(table, seat), _redrawn(table, seat, seed)
        after = _seen_by(twin, seat)
        if what := next((name for name in before if before[name] != after.get(name)), None):
            fresh = table.copy()
            line = line_that_changes(
                lambda: _seen_by(fresh, seat).get(what), partial(fresh.redraw, seat, seed)
            )
            message = f"redraw for seat {seat + 1} changed what that seat can see: {what}"
            raise Found(Kind.REDRAW_CHANGES_SEEN, message, line or self.line)
        self.replaced_within |= changed_fields(table.state, twin.state, table.rules.seats)
        if table.teams and team_of(table.state, seat) >= 0:  # too few teams are reported in play
            self._probe_team(table, twin, seat, seed)
        fields = contents(table.state) or {}
        for place, _ in leaves(table) ^ leaves(twin):
            self.replaced.add(place[0])
            if len(contents(fields.get(place[0])) or ()) != table.rules.seats:
                self.not_by_seat.add(place[0])
            elif place[1:2] == (seat,):
                self.own_replaced.add(place[0])
        for rival in range(table.rules.seats):
            if rival != seat and self.game.part("secret"):
                old, new = (spell(ask(each, "secret", rival)) for each in (table, twin))
                self.rivals_secrets.add(old)
                self.kept, self.changed = self.kept + (old == new), self.changed + (old != new)
        return twin

    def _probe_team(self, table: Table, twin: Table, seat: int, seed: int) -> None:
        if table.teams != twin.teams:
            self.replaced_within.add(THE_TEAMS)
        if self.game.part("secret"):
            secret = table.rules.model_dump_json(), seat, spell(ask(table, "secret", seat))
            self.teams_by_secret[secret].add(table.teams[seat])
        if table.teams[seat] != twin.teams[seat] and not self.own_team:
            fresh = table.copy()
            line = line_that_changes(lambda: fresh.teams, partial(fresh.redraw, seat, seed))
            self.own_team = seat, line or self.line

    def _conclude_own_team(self, findings: Findings, trial: Trial) -> None:
        """A seat knows its own team, unless the game's `secret` shows that it does not."""
        if not self.own_team:
            return
        if any(len(teams) > 1 for teams in self.teams_by_secret.values()):
            findings.warn(
                "redraw changes a seat's own team, so its bot does not know whom it plays for. "
                "That is right only if the player does not know either."
            )
            return
        seat, line = self.own_team
        message = (
            f"redraw for seat {seat + 1} changed what that seat can see: its own team; deal only "
            "the other seats' roles again (if a player cannot know its team, leave that out of "
            "secret(state, rules, seat))"
        )
        findings.add(Problem(Kind.REDRAW_CHANGES_SEEN, message, line, trial, alone=False))

    def _independent(self, table: Table, seat: int, seed: int) -> None:
        """In a chain of redraws, each must be as like the one before as like any other."""
        chain: list[set[tuple[Place, str]]] = []
        deadline = time.process_time() + SAMPLING_SECONDS
        while len(chain) < (SAMPLES if time.process_time() < deadline else SAMPLES // 4):
            table = _redrawn(table, seat, seed * SAMPLES + len(chain))
            chain.append(leaves(table))
        rng, count = Random(seed), len(chain)
        pairs = [
            (chain[i] & chain[i + 1], chain[i] & chain[(i + rng.randrange(2, count)) % count])
            for i in range(count - 1)
        ]
        gaps = [len(next_shares) - len(other_shares) for next_shares, other_shares in pairs]
        if abs(fmean(gaps)) * len(gaps) ** 0.5 <= SURE * max(pstdev(gaps), 0.1):
            return
        excess = Counter(place[0] for shared, _ in pairs for place, _ in shared)
        excess.subtract(place[0] for _, shared in pairs for place, _ in shared)
        name = max(excess, key=lambda field: abs(excess[field]))
        raise Found(
            Kind.REDRAW_LEAKS,
            f"what redraw puts into {in_words([name])} depends on what was there, so a bot learns "
            "something hidden; gather all that the seat cannot see, and deal it all again",
            self.line,
        )

    def _was_replaced(self, field: str) -> bool:
        """Whether `redraw` ever changed this field, a part of it, or a field that holds it."""
        ours = f"{field}.".replace("[]", "")
        changed = (f"{name}.".replace("[]", "") for name in self.replaced_within)
        return any(name.startswith(ours) or ours.startswith(name) for name in changed)

    def conclude(self, findings: Findings, trial: Trial, hidden: list[str]) -> None:
        """`hidden` names the fields that seem hidden, going by how the game uses them."""
        self._conclude_own_team(findings, trial)
        if not self.changed and self.kept >= ENOUGH and len(self.rivals_secrets) > 1:
            message = f"redraw never changed another seat's secret in {self.kept} tries, so a bot "
            message += "sees it; deal the other seats' hidden things again"
            findings.add(Problem(Kind.REDRAW_LEAKS, message, self.line, trial, alone=False))
        elif self.line is None:  # it is OpenSpiel's, and the fields say nothing
            return
        elif self.replaced:
            fields = ", ".join(sorted(self.replaced, key=lambda name: (name == THE_TEAMS, name)))
            findings.note(f"redraw replaces only {fields}. The bots see every other field.")
        elif self.sampled:
            findings.note("redraw never changed anything, so the bots see every field.")
        if self.sampled and (left := [name for name in hidden if not self._was_replaced(name)]):
            findings.note(
                f"The game seems to hide {in_words(left)}, which redraw never changed. That is a "
                f"guess: {grounds(left)}. If players cannot see it, "
                f"deal it again in redraw{', and call set_teams there' * (THE_TEAMS in left)}."
            )
        if not self.game.part("secret"):
            by_seat = sorted(self.own_replaced - self.not_by_seat)
            own = "".join(f" It changes {name}[seat]." for name in by_seat)
            findings.note(
                "Without secret(state, rules, seat), it is not known whether redraw keeps what "
                f"only that seat sees.{own}"
            )
