"""Which bot `auto` picked and why, how the learned bots were trained, and how well they play."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

from sim.engine.contract.bots import AUTO, LEARNED, MAX_TRAINING
from sim.report.prose.numbers import interval, number, value
from sim.report.prose.text import Statement, listed, named, plain
from sim.stats.estimate import Estimate
from sim.stats.summary import Unit
from sim.studies.auto.strength import Learning, learnings, pick_of, weak_bout
from sim.sweep.manifest import Bout, LeftOut, Manifest, Pick, Variant
from sim.sweep.plan import written

Where = Callable[[list[Variant]], str]  # as in " with target=30"
MOST_RIVALS = 6  # that a sentence names
_UNITS: dict[str, Unit] = {"head_to_head": "share", "win_rate": "points", "score": "number"}
_NEARLY_RANDOM = (
    "Either choices count for little in this game, or the bot has not found those that do. Read "
    "the results as those of nearly random play, and check them with a bot of your own or a "
    "large search, such as mcts:400."
)
_KEPT = Statement(
    f"{AUTO} has kept the pick that it made for an earlier sweep in this folder.",
    "Its trial, and what was too slow, went by that sweep. With --fresh it tries the bots again, "
    "and may pick another.",
)
_ALL_DRAWN = (
    "No game of the trial had a winner, so it could not rank the bots. If the players win or lose "
    "together, put them on one team with set_teams."
)


def players(variants: Sequence[Variant]) -> list[str]:
    """Who played, as in "auto (learned)"."""
    pairs = (pair for each in variants for pair in zip(each.bots, each.players, strict=True))
    return [plain(bot if bot == who else f"{bot} ({who})") for bot, who in dict.fromkeys(pairs)]


def result(pick: Pick, bout: Bout) -> tuple[str, str]:
    """A bout's number, and its interval."""
    estimate, unit = Estimate(bout.value, bout.low, bout.high), _UNITS[pick.measure]
    return value(estimate, unit), interval(estimate, unit)


def _against(pick: Pick, bouts: Sequence[Bout]) -> str:
    verb, unit, joint = {
        "head_to_head": ("scored", "", "against"),
        "win_rate": ("had a lead in the win rate of", " points", "over"),
        "score": ("had a lead in the mean score of", "", "over"),
    }[pick.measure]
    parts = []
    for bout in bouts:
        shown, bounds = result(pick, bout)
        units = unit.removesuffix("s") if shown[1:] == "1" else unit
        parts.append(f"{shown}{units}{f' ({bounds})' * bool(bounds)} {joint} {named(bout.rival)}")
    even = ", where 50% is no better" * (pick.measure == "head_to_head")
    return f"In the trial it {verb} {listed(parts, MOST_RIVALS)}{even}."


def key(pick: Pick) -> str:
    """How to read the table of bouts."""
    what = {
        "head_to_head": "A score is counted as on a ladder, where 50% is no better.",
        "win_rate": "Each bot had a table of its own. A lead is in points of the win rate.",
        "score": "Each bot had a table of its own. A lead is how much better the mean score was.",
    }[pick.measure]
    bots = [pick.bot, *(bout.rival for bout in pick.bouts)]
    first = " They leave out the luck of training: a learner had one for each set of rules."
    return (
        f"{what} The bots played under {listed([*map(named, pick.tried_under)])}. A bout stops "
        "once it is clear, and the 95% intervals allow for that."
        + first
        * any(bot.partition(":")[0] == LEARNED for bot in bots)
    )


def _lost_somewhere(pick: Pick) -> list[Bout]:
    """The bouts that it lost under one of several sets of rules."""
    return [each for each in pick.bouts if each.lost_under and len(pick.tried_under) > 1]


def _why(pick: Pick) -> str:
    if not pick.bouts:
        return "as no other bot could enter its trial"
    others = [bout for bout in pick.bouts if not pick.beats(bout.rival)]
    whole = " overall" * bool(_lost_somewhere(pick))
    if not others:
        rivals = named(pick.bouts[0].rival) if len(pick.bouts) == 1 else "every other bot"
        return f"which beat {rivals}{whole} in its trial"
    if any(bout.high is not None and bout.high < pick.par for bout in others):
        return "whose worst result was about as good as any bot’s, though a rival beat it"
    names = listed([named(bout.rival) for bout in others], MOST_RIVALS, "or")
    return f"which no bot clearly beat{whole}, though it is not clearly better than {names}"


def _times(each: LeftOut) -> str:
    times = each.times or 1
    if times < 1.1:
        return "just over"
    return f"about {float(f'{times:.2g}'):,.{int(times < 10)}f} times"


def _cost(each: LeftOut) -> str:
    if each.in_trial:
        return f"trying {named(each.bot)} would take {_times(each)} the time that the trial has"
    return f"{named(each.bot)} would take {_times(each)} that long"


def _left_out(pick: Pick) -> Iterator[Statement]:
    if dear := [each for each in pick.left_out if each.reason == "too_dear"]:
        has = (
            "As this game’s default, auto allows a run only a short time"
            if pick.quick
            else "auto allows a run about ten minutes on two cores"
        )
        more = (
            "Name auto as the bot, with --fresh, to give it ten minutes."
            if pick.quick
            else "Name such a bot to play with it all the same."
        )
        yield Statement(
            f"{listed([named(each.bot) for each in dear])} {'was' if len(dear) == 1 else 'were'} "
            "left out as too slow for this run.",
            f"{has}: {', and '.join(map(_cost, dear))}. {more}",
        )
    if refused := [each for each in pick.left_out if each.reason == "refused"]:
        names = listed([named(each.bot) for each in refused])
        yield Statement(f"{names} cannot play this game.", f"{plain(refused[0].message)}.")


def _span(numbers: Sequence[int]) -> str:
    return f"{min(numbers):,} to " * (min(numbers) < max(numbers)) + f"{max(numbers):,}"


def _trained(bot: str, found: list[Learning], last: bool) -> Statement:
    counts = _span([len(each.lessons) for each in found])
    games = _span([lesson.games for each in found for lesson in each.lessons])
    each = " for each set of rules" * (len(found) > 1)
    once = counts == "1"
    often = "once" if once else f"{counts} times"
    return Statement(
        f"{named(bot)} was trained {often}{each}, on {games} games against itself.",
        "The trainings share the games, and every interval and test includes the differences "
        "between them." * (last and not once),
    )


def about(manifest: Manifest) -> list[Statement]:
    """Nothing unless `auto` or a bot that learns has played."""
    found = []
    if pick := pick_of(manifest):
        evidence = _against(pick, pick.bouts) if pick.bouts else ""
        found += [Statement(f"{AUTO} picked {named(pick.bot)}, {_why(pick)}.", evidence)]
        found += [*_left_out(pick), *[_KEPT] * pick.kept]
    learners = learnings(manifest)
    return found + [_trained(bot, each, bot == [*learners][-1]) for bot, each in learners.items()]


def _doubts_on_pick(manifest: Manifest, pick: Pick) -> Iterator[Statement]:
    bot = named(pick.bot)
    if pick.bot == "random":
        yield Statement(
            f"{AUTO} found no bot that plays better than at random.",
            "The results say little about how people would play.",
        )
    elif bout := weak_bout(pick):
        hardly = "hardly beats" if pick.beats("random") else "is not shown to beat"
        yield Statement(
            f"{bot}, which {AUTO} picked, {hardly} random play.",
            f"{_against(pick, [bout])} {_ALL_DRAWN if pick.undecided else _NEARLY_RANDOM}",
        )
    for bout in _lost_somewhere(pick):
        yield Statement(
            f"{named(bout.rival)} beat {bot} under {listed([*map(named, bout.lost_under)])}.",
            "One bot plays all the variants, so a difference between them may be only in how well "
            f"it copes. Check what matters with {named(bout.rival)} too.",
        )
    for each in (each for each in pick.left_out if each.reason == "failed"):
        under = f" under {named(each.under)}" * bool(each.under)
        yield Statement(
            f"{AUTO} left out {named(each.bot)}: a game with it failed{under}.",
            plain(each.message),
        )
    if any(pick.bot in variant.bots for variant in manifest.variants):
        yield Statement(
            f"{AUTO} and {bot} are the very same bot in this run.",
            "Any difference between them is luck.",
        )


def _under(some: list[Learning], every: list[Learning]) -> str:
    """By the rules that set them apart."""
    first = every[0].variant.rules
    varied = {r for e in every for r, value in e.variant.rules.items() if value != first.get(r)}
    varied |= {rule for each in every for rule in first.keys() - each.variant.rules}  # cells
    names = (written({r: v for r, v in each.variant.rules.items() if r in varied}) for each in some)
    return f" under {listed([*map(named, dict.fromkeys(names))], 2)}"


def _doubts_on_learning(
    manifest: Manifest, bot: str, every: list[Learning], where: Where | None
) -> Iterator[Statement]:
    def under(some: list[Learning]) -> str:
        keys = {each.variant.training_key for each in some}
        variants = [v for v in manifest.variants if v.training_key in keys and bot in v.players]
        if len(some) == len(every):
            return ""
        return where(variants) if where else _under(some, every)

    pick = pick_of(manifest)
    told = pick and pick.bot == bot and weak_bout(pick)
    if not told and (weak := [each for each in every if each.hardly_beats_random(manifest.game)]):
        scored = number(fmean(each.against_random for each in weak), "share", 0)
        par = number(fmean(each.par for each in weak), "share", 0)
        yield Statement(
            f"{named(bot)} hardly beats random play{under(weak)}.",
            f"After training it scored about {scored}, where random play scores {par}. "
            + _NEARLY_RANDOM,
        )
    if rising := [each for each in every if each.improving]:
        games = max(each.games for each in rising)
        more = min(int(float(f"{4 * games:.1g}")), MAX_TRAINING)
        yield Statement(
            f"{named(bot)} was still improving when its training stopped{under(rising)}.",
            "Better play may give other results, and rules that are harder to learn may look "
            "different for that reason alone."
            + f" Check what matters with {LEARNED}:{more}."
            * (more > games),
        )


def doubts(manifest: Manifest, where: Where | None = None) -> list[Statement]:
    """Warnings on the bots. `where` names variants, if the reader knows them by name."""
    pick = pick_of(manifest)
    found = list(_doubts_on_pick(manifest, pick)) if pick else []
    for bot, every in learnings(manifest).items():
        found += _doubts_on_learning(manifest, bot, every, where)
    return found
