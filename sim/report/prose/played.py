"""Games that people played, in words."""

from collections import Counter
from collections.abc import Iterator

from sim.inputs.shell import as_argument, command_line, stored_words
from sim.report.prose import numbers
from sim.report.prose.replay import moves_and_positions, result_words, who_sat_where
from sim.report.prose.text import Statement, counted, listed, named, plain
from sim.stats.estimate import Estimate
from sim.stats.pace import HANDLING
from sim.stats.pace_fit import FEWEST_GAMES, FEWEST_GOES, PaceFit, Timing
from sim.studies.played.judging import ENOUGH, GAP, AmongPeople, Meeting, Playtest, Status, Tally
from sim.sweep.played_files import KeptGame
from sim.sweep.played_folder import RULES
from sim.sweep.played_replay import PlayedReplay
from sim.sweep.played_run import PlayedRun

MANY = 200  # unaided games, which pin an even share down to about ±7 points
NOTHING = "Nobody has made a move yet."
_STATUSES: dict[Status, str] = {
    "unaided": "finished unaided",
    "aided": "aided",
    "left": "left before the end",
    "failed": "ended by an error",
}
KEY = (
    "Games are won–shared–lost. A score is the people’s share of the wins in the unaided games, "
    "where a draw or a shared win counts in part. An equal player is the bot itself, in the "
    "people’s seats. The ranges are 95% intervals."
)
METHOD = [
    "To see what an equal player would get, each bot played the same rules in the people’s seats, "
    "among the same other bots. That allows for uneven seats, teams and line-ups. A game counts as "
    "won if a person’s side won it.",
    "A game is aided if it had an undo or a hint, or if its deal had been played before. People "
    "tend to leave or undo the games that go badly, so a finding has to hold however the aided and "
    "abandoned games would have ended. All people count as one, and are taken not to improve.",
    "A go is one person’s moves in a row within a turn. Its time runs from when each choice was "
    "shown until it was made, so it includes reading the screen and clicking. Forced moves do not "
    "count. The intervals of the pace come from how the games differ, and say nothing of other "
    "people.",
]


def share(estimate: Estimate | None) -> str:
    return numbers.value(estimate, "share", 0)


def share_range(estimate: Estimate | None) -> str:
    return numbers.interval(estimate, "share", places=0)


def _seconds(estimate: Estimate) -> str:
    bounds = numbers.interval(estimate, places=1)
    return f"{numbers.value(estimate, places=1)} seconds" + f" ({bounds})" * bool(bounds)


def tally(games: Tally) -> str:
    return f"{games.won}–{games.shared}–{games.lost}" if games.games else "none"


def setting(found: Playtest, each: Meeting | AmongPeople) -> str:
    """Its rules and version, where those tell it from the others."""
    every: list[Meeting | AmongPeople] = [*found.meetings, *found.among_people]
    words = [each.rules] * any(other.rules != "default rules" for other in every)
    words += [f"version {each.version}"] * any(other.version > 1 for other in every)
    return ", ".join(words)


def _under(found: Playtest, each: Meeting | AmongPeople) -> str:
    return f" ({plain(words)})" if (words := setting(found, each)) else ""


def overview(found: Playtest) -> str:
    counts = Counter(found.statuses.values())
    parts = [f"{counts[kind]:,} {words}" for kind, words in _STATUSES.items() if counts[kind]]
    return (
        f"{counted(len(found.statuses), 'game')} with people: {listed(parts)}."
        if parts
        else NOTHING
    )


def _claim(each: Meeting, bot: str) -> str:
    games = counted(each.unaided.games, "unaided game")
    return {
        "better": f"The people did better than {bot}.",
        "worse": f"The people did worse than {bot}.",
        "seems_better": f"The people did better than {bot}, but only if "
        f"{counted(each.others, 'aided or abandoned game')} can be ignored.",
        "seems_worse": f"The people did worse than {bot} in the unaided games, which the "
        f"{counted(each.others, 'other game')} could make up for.",
        "unclear": f"{games} cannot tell the people from {bot}.",
        "no_par": f"The people cannot be compared with {bot}.",
        "no_games": f"No game with {bot} was finished unaided.",
    }[each.verdict]


def _evidence(each: Meeting) -> Iterator[str]:
    own, aided = each.unaided, each.aided
    if each.score:
        shared = f", shared or drew {own.shared}" * bool(own.shared)
        yield (
            f"{'With it as a partner they' if each.together else 'They'} won {own.won}{shared} and "
            f"lost {own.lost}: a score of {share(each.score)} ({share_range(each.score)})."
        )
        if each.par:
            yield f"In their seats the bot itself gets {share(each.par)} ({share_range(each.par)})."
            if each.par_games < ENOUGH:
                yield (
                    f"The bot is slow, so that is of only about {counted(each.par_games, 'game')}; "
                    "each report adds some, while the code is unchanged."
                )
        else:
            yield (
                "The bot could not play in their seats, as the game has changed since, fails, "
                "or is too slow."
            )
    if each.points:
        yield "Their mean score was {:.4g}, and the bot’s {:.4g}; that is not tested.".format(
            *each.points
        )
    if each.mixed:
        yield "Other bots were at the table too."
    if aided.games:
        yield f"With aid they won {aided.won} of {counted(aided.games, 'game')}."
    if each.verdict == "unclear":
        yield (
            f"It would take about {each.games_needed:,} games to see a gap of "
            f"{100 * GAP:.0f} points."
        )


def _among(found: Playtest, each: AmongPeople) -> Statement:
    claim = f"People played {counted(each.games, 'game')} without a bot{_under(found, each)}."
    if not each.finished:
        return Statement(claim, "None was finished.")
    wins = listed([f"seat {seat} won {won}" for seat, won in enumerate(each.wins, 1)])
    wins = f"they won {each.wins[0]}" if each.together else wins
    return Statement(claim, f"Of the {each.finished} finished, {wins}.")


def _pace(timing: Timing) -> Statement:
    if not (fit := timing.fit):
        return Statement(
            "There are too few timed moves to fit a pace.",
            f"That takes {FEWEST_GOES} goes with a choice, and there are {timing.goes}.",
        )
    claim = (
        f"The people thought for {_seconds(fit.seconds_a_go)} a go, where the normal pace "
        f"assumes {fit.assumed_a_go:.1f}."
    )
    parts = (
        f"That is {_seconds(fit.turn)} a turn, and {_seconds(fit.choice)} for each doubling of "
        "the options."
        if fit.apart
        else "The number of options varied too little to tell the time for a turn from the time "
        "for a choice, so the two keep their assumed proportion. That holds for rules with about "
        "as many options."
    )
    basis = f"It rests on {counted(fit.moves, 'move')} of {counted(fit.games, 'game')}"
    unsure = f", and an interval needs {FEWEST_GAMES} games" * (fit.games < FEWEST_GAMES)
    return Statement(claim, f"{parts} {basis}{unsure}.")


def findings(found: Playtest) -> list[Statement]:
    if not found.statuses:
        return []
    met = [
        Statement(_claim(each, named(each.bot) + _under(found, each)), " ".join(_evidence(each)))
        for each in found.meetings
    ]
    return [*met, *(_among(found, each) for each in found.among_people), _pace(found.timing)]


def warnings(played: PlayedRun, found: Playtest) -> Iterator[Statement]:
    counts, timing = Counter(found.statuses.values()), found.timing
    if found.meetings and (most := max(each.unaided.games for each in found.meetings)) < MANY:
        yield Statement(
            f"That is {'very ' * (most < 30)}few games.",
            f"No bot met the people in more than {counted(most, 'unaided game')}, so only a large "
            "gap can show. Finding none does not make them equals."
            if most
            else "No game with a bot was finished unaided.",
        )
    if counts["left"]:
        yield Statement(
            f"{counted(counts['left'], 'game')} never ended, which may hide losses.",
            "A game that is still being played counts here too.",
        )
    for game in [game for game in played.games if game.status == "failed"][-1:]:
        yield Statement(
            f"{counted(counts['failed'], 'game')} ended in an error.",
            f"The latest is game {game.number}: {plain(game.error)}",
        )
    if (versions := max(played.versions.values(), default=1)) > 1:
        yield Statement(
            f"The code or the data were edited between games, which makes {versions} versions.",
            "Each version’s results stand apart. The pace is fitted to all of them.",
        )
    if played.damaged:
        which = listed([*map(str, played.damaged)], 10)
        yield Statement(f"Games with a damaged file are left out: {which}.")
    for failure in found.failures:
        yield Statement("A bot could not play in the people’s seats.", plain(failure))
    left_out = []
    if timing.breaks:
        shortest = f"{min(timing.breaks):,.0f} seconds" + " or more" * (len(timing.breaks) > 1)
        left_out.append(f"{_goes(len(timing.breaks))} of {shortest}, taken for time away")
    if timing.untimed:
        left_out.append(f"{_goes(timing.untimed)} after an undo or a hint, or piped in")
    if left_out:
        yield Statement("The pace leaves some goes out.", f"Those are {', and '.join(left_out)}.")
    if timing.fit:
        spread = ["decision_spread"] * (timing.fit.decision_spread is None)
        yield Statement(
            "Only thinking is measured, and on a screen.",
            f"These remain assumptions: {listed([*HANDLING, 'person_spread', *spread])}.",
        )
    notes = (note for game in played.games for note in played.variant(game).notes)
    yield from (Statement(plain(note)) for note in dict.fromkeys(notes))


def _goes(count: int) -> str:
    return f"{count:,} {'go' if count == 1 else 'goes'}"


def pace_table(fit: PaceFit) -> list[str]:
    """Lines of TOML."""
    return ["[pace]", *(f"{key} = {value}" for key, value in fit.table.items())]


def pace_command(played: PlayedRun, folder: str) -> str:
    game = stored_words(played.manifest.command)[2:3] or [played.manifest.game.source]
    return command_line("rulesweep", "sweep", as_argument(game[0]), "--pace", folder)


def outcome(played: PlayedRun, game: KeptGame) -> str:
    """As in "seat 2 wins after 31 turns (sunk)"."""
    if game.result:
        return result_words(played.row(game))
    how = "an error ends the game" if game.status == "failed" else "the game is left"
    return f"{how} after {counted(game.turns, 'turn')}"


def aid(game: KeptGame) -> str:
    used = [
        counted(count, noun)
        for count, noun in ((game.undos, "undo"), (game.hints, "hint"))
        if count
    ]
    return listed(used)


def about_replay(replay: PlayedReplay) -> str:
    """What help a game had, and whether today's code still plays it."""
    kept = replay.kept
    said = [f"It was played with {aid(kept)}."] * bool(aid(kept))
    said += [f"The error was: {plain(kept.error)}"] * bool(kept.error)
    said += [f"{replay.file_change} since this game."] * replay.code_changed
    if not replay.faithful:
        said.append(f"Only the stored words are shown, as {plain(replay.obstacle)}.")
    elif replay.code_changed:
        said.append("Its moves still read and end the same, but the positions are today’s.")
    return " ".join(said)


def stored_moves(game: KeptGame) -> Iterator[str]:
    for move in game.moves:
        yield f"{move.turn or '-':>4}  " + plain(
            f"Seat {move.seat} {move.words} ({move.seconds:.1f} s)"
        )


def replay_lines(played: PlayedRun, replay: PlayedReplay, brief: bool) -> Iterator[str]:
    kept = replay.kept
    rules = replay.variant.levels.get(RULES, "")
    heading = f"{played.manifest.title}: game {kept.number}, {rules} ({who_played(played, kept)})"
    yield plain(heading)
    yield from moves_and_positions(replay, brief) if replay.faithful else stored_moves(kept)
    yield f"Result: {outcome(played, kept)}."
    yield from filter(None, [about_replay(replay)])


def who_played(played: PlayedRun, game: KeptGame) -> str:
    return who_sat_where(played.row(game))
