"""The warning that a ladder has too few games, with what they could not show."""

from sim.report.prose import numbers
from sim.report.prose.text import named
from sim.stats.summary import Unit
from sim.studies.ladder.doubts import too_few_games
from sim.studies.ladder.scores import Ladder, Rung
from sim.studies.ladder.together import OneSidedLadder, Step

LEAST_ADVISED = 200  # games


def _left_open(rung: Rung | Step, unit: Unit) -> str:
    if isinstance(rung, Rung):
        bounds = numbers.interval(rung.score, "share", places=0)
        return f"{rung.stronger} may score anything from {bounds} against {rung.weaker}"
    bounds = numbers.interval(rung.gain, "points" if unit == "share" else unit)
    size = f"anything from {bounds}{' points' * (unit == 'share')}" if bounds else "of any size"
    return f"the gain from {rung.lower.bot} to {rung.upper.bot} may be {size}"


def too_few(ladder: Ladder | OneSidedLadder, unit: Unit = "share") -> list[str]:
    if (found := too_few_games(ladder)) is None:
        return []
    each = "rung" if isinstance(ladder, Ladder) else "bot"
    told = [f"There are too few games to tell small differences: {found.games:,} for each {each}."]
    if found.rung:
        where = f" with {named(found.variant)}" * (len(ladder.variants) > 1)
        left_open = _left_open(found.rung, unit)
        told.append(f"A real gap between two bots could go unseen: {left_open}{where}.")
    if found.comparison:
        farthest = found.comparison.difference.farthest
        if farthest and isinstance(ladder, Ladder):
            farthest = min(farthest, 1)
        size = f"up to {numbers.at_most(farthest, unit)}" if farthest else "any size"
        told.append(f"A difference of {size} in the reward for skill could go unseen.")
    if not found.rung and not found.comparison:
        told.append("They show which bot is better, but only roughly by how much.")
    more = max(4 * found.games, LEAST_ADVISED)
    trainings = ", and with more --trainings" * found.learns
    told.append(f"Run the same command with --games {more}{trainings}.")
    return [" ".join(told)]
