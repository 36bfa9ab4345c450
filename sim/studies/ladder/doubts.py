"""Whether a ladder has too few games, and what they leave open."""

from typing import NamedTuple

from sim.stats.estimate import Estimate
from sim.studies.diagnosis import ENOUGH
from sim.studies.ladder.scores import Comparison, Ladder, Rung
from sim.studies.ladder.together import OneSidedLadder, Step

VAGUE = 0.1  # the margin on a share. About 100 games for two bring any share within it
VAGUE_DIFFERENCE = VAGUE * 2**0.5


class TooFew(NamedTuple):
    games: int  # the fewest of any rung, or of any bot that plays alone
    variant: str
    rung: Rung | Step | None  # of that variant: the vaguest whose bots were not told apart
    comparison: Comparison | None  # the vaguest in which no difference was found
    learns: bool  # then the trainings limit what is known, as well as the games


def _margin(estimate: Estimate) -> float:
    return float("inf") if estimate.margin is None else estimate.margin


def too_few_games(ladder: Ladder | OneSidedLadder) -> TooFew | None:
    """Under 30 games are always too few. More are, if they leave a question wide open.

    A mean score has no scale on which to be vague, so only the first holds for it.
    """
    undecided: list[tuple[float, str, Rung | Step]]
    overall = [c for c in ladder.comparisons if c.stronger is None and not c.significant]
    comparison = max(overall, key=lambda each: _margin(each.difference), default=None)
    apart = _margin(comparison.difference) if comparison else 0
    if isinstance(ladder, Ladder):
        rungs = [(v.name, rung) for v in ladder.variants for rung in v.rungs]
        games, learns = min(r.games for _, r in rungs), any(r.luck for _, r in rungs)
        undecided = [(_margin(r.score), name, r) for name, r in rungs if not r.significant]
        vague = apart > VAGUE_DIFFERENCE or any(margin > VAGUE for margin, *_ in undecided)
    else:
        records = [record for v in ladder.variants for record in v.records]
        games, learns = min(r.games for r in records), any(r.luck for r in records)
        steps = [(v.name, step) for v in ladder.variants for step in v.steps]
        undecided = [(_margin(s.gain), name, s) for name, s in steps if not s.significant]
        # A gain is a difference of two shares, and a difference of gains is one of four.
        vague = ladder.measure == "win_rate" and (
            apart > 2 * VAGUE or any(margin > VAGUE_DIFFERENCE for margin, *_ in undecided)
        )
    if games >= ENOUGH and not vague:
        return None
    _, variant, rung = max(undecided, key=lambda each: each[0], default=(0, "", None))
    return TooFew(games, variant, rung, comparison, learns)
