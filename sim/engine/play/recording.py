"""What the play loop writes down as a game goes on. A table that is full only counts its rows."""

from math import isnan, nan
from typing import Any

from sim.engine.contract.joint_moves import whose_go
from sim.engine.contract.kernels import kernel, never_inlined
from sim.engine.play.backend import Backend
from sim.engine.play.workspace import (
    GO_CHECKPOINT,
    GO_CHOOSERS,
    GO_MOVER,
    GO_OUT,
    GO_STANDINGS,
    GO_TAGS,
    GO_TEAMS,
    Progress,
    Recording,
)


@kernel
def seats_out(game: Backend, state: Any, rules: Any) -> int:
    """A bit for each seat that is out of the game."""
    out = 0
    for seat in range(rules.seats):
        if game.is_out(state, rules, seat):
            out |= 1 << seat
    return out


@never_inlined
def take_standings(
    game: Backend, progress: Progress, recording: Recording, state: Any, rules: Any, was_out: int
) -> int:
    """Add a checkpoint, without the seats that have been out since the last. Returns those out."""
    row, out = progress.standings_used, seats_out(game, state, rules)
    progress.standings_used += 1
    if row < len(recording.standings):
        for seat in range(rules.seats):
            gone = (was_out & out) >> seat & 1
            recording.standings[row, seat] = nan if gone else game.standing(state, rules, seat)
    return out


@never_inlined
def take_go(
    game: Backend,
    progress: Progress,
    recording: Recording,
    state: Any,
    rules: Any,
    was_out: int,
    checkpoint: int,
    at_checkpoint: bool,
) -> int:
    """Like `take_standings`, between two goes. `checkpoint` counts from the game's first."""
    row, out = progress.goes_used, seats_out(game, state, rules)
    progress.goes_used += 1
    if row < len(recording.goes):
        goes, last = recording.goes, progress.standings_used - 1
        goes[row, GO_MOVER], goes[row, GO_OUT] = whose_go(state), out
        goes[row, GO_CHECKPOINT] = checkpoint
        goes[row, GO_CHOOSERS] = state.__rulesweep_choosers__
        goes[row, GO_TEAMS] = state.__rulesweep_teams__
        goes[row, GO_TAGS] = game.changed_tags(state, recording.tags)
        taken = at_checkpoint and last < len(recording.standings)  # a standing may be slow
        for seat in range(rules.seats):
            standing = recording.standings[last, seat] if taken else nan
            if isnan(standing) and not (was_out & out) >> seat & 1:
                standing = game.standing(state, rules, seat)
            goes[row, GO_STANDINGS + seat] = standing
    return out


@never_inlined
def log_move(game: Backend, entry: Any, before: Any, after: Any, rules: Any, move: int) -> None:
    entry.seat, entry.turn, entry.out = before.mover, before.turns, seats_out(game, before, rules)
    game.handling(before, after, rules, move, entry)
