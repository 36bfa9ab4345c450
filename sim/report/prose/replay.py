"""A replayed game in words."""

from collections.abc import Iterator, Sequence
from typing import Any

from sim.engine.contract.result import Result
from sim.report.prose.text import counted, listed, plain
from sim.sweep.replay import Replay, Step
from sim.sweep.results import read_result


def _seats(seats: Sequence[int]) -> str:
    return f"seat{'s' * (len(seats) > 1)} {listed([str(seat) for seat in seats])}"


def _who_wins(result: Result) -> str:
    if result.cooperative:
        alone = len(result.teams) == 1
        verb = "win" if result.winners else "lose"
        return f"the player {verb}s" if alone else f"the players {verb}"
    if not result.winners:
        return "nobody wins"
    who = _seats(result.winners)
    if teams := [plain(team) for team in result.winning_teams]:
        who = f"team{'s' * (len(teams) > 1)} {listed(teams)} ({who})"
    return f"{who} {'wins' if result.winning_sides == 1 else 'share the win'}"


def _scores(result: Result) -> str:
    """Each side's score, in the order of the seats."""
    sides = result.teams or [f"seat {seat}" for seat in range(1, len(result.scores) + 1)]
    scores = {side: f"{score + 0:,.10g}" for side, score in zip(sides, result.scores, strict=False)}
    if len(scores) == 1:
        return f", with a score of {scores[sides[0]]}"
    each = listed([f"{score} for {plain(side)}" for side, score in scores.items()] or [""])
    return each and f", with scores of {each}" + "; the lowest is best" * result.lowest_wins


def seat_words(row: dict[str, Any]) -> list[str]:
    """Who sits in each seat: the bot, and its team as the game ended."""
    result = read_result(row)
    if not result.teams or result.cooperative:
        return [plain(bot) for bot in row["bots"]]
    pairs = zip(row["bots"], result.teams, strict=True)
    return [plain(f"{bot} for team {team}") for bot, team in pairs]


def move_words(step: Step) -> str:
    return plain(f"Seat {step.seat} {step.move}" if step.seat else step.move)


def result_words(row: dict[str, Any]) -> str:
    """As in "seat 2 wins after 31 turns (sunk)"."""
    return outcome_words(read_result(row), row["turns"])


def outcome_words(result: Result, length: int) -> str:
    turns = counted(length, "turn")
    if not result.finished:
        return f"the game is stopped, unfinished, after {turns}"
    return f"{_who_wins(result)} after {turns} ({result.ending.replace('_', ' ')}){_scores(result)}"


def why_it_ended(replay: Replay) -> str:
    """What the game says of this ending, if it names its endings."""
    result = read_result(replay.row)
    named = result.finished and replay.game.part("Ending")
    return plain(replay.game.endings.get(result.ending, "")) if named else ""


def faithfulness(replay: Replay) -> str:
    """Whether this is the game that was stored, as a sentence or two."""
    what = replay.file_change or "The game's code has changed"
    changed = f"{what} since this run. " * replay.code_changed
    if replay.faithful:
        return f"{changed}This replay reaches the stored result."
    cause = changed or "The game does not play the same from the same seed: try `check`. "
    return f"{cause}This replay is NOT the stored game, in which {result_words(replay.stored)}."


def moves_and_positions(replay: Replay, brief: bool) -> Iterator[str]:
    """Unless `brief`, the position is drawn at each checkpoint."""
    drawn = None
    for step in replay.steps():
        state = step.table.state
        if step.seat:
            yield f"{step.turn or '-':>4}  {move_words(step)}" + " (at once)" * step.at_once
        moment = (int(state.checkpoints), bool(state.setting_up), step.table.over)
        if moment != drawn and not brief:
            yield f"\n{step.table.draw()}"
            if replay.standings and not state.setting_up:
                now = ("out" if s is None else f"{s:g}" for s in replay.standings[step.checkpoint])
                yield f"Standings: {', '.join(now)}"
            yield ""
        drawn = moment


def who_sat_where(row: dict[str, Any]) -> str:
    return ", ".join(f"seat {i} {bot}" for i, bot in enumerate(seat_words(row), 1))


def move_by_move(replay: Replay, brief: bool) -> Iterator[str]:
    """A stored game, as lines of text."""
    seats = who_sat_where(replay.row)
    yield plain(f"{replay.game.title}: game {replay.index} of {replay.variant.name} ({seats})")
    yield from moves_and_positions(replay, brief)
    yield f"Result: {result_words(replay.row)}."
    yield from filter(None, [why_it_ended(replay)])
    yield faithfulness(replay)
    yield from map(plain, replay.old_faults)
