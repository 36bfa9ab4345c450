"""What a reader must know beside a claim's verdict: cautions, facts, and checks not made."""

from sim.report.prose.claim_tests import or_beyond, subject_label
from sim.report.prose.claims import flawed_standing, in_brief, pace_basis, reservations, with_checks
from sim.report.prose.doubts import DOUBTS
from sim.report.prose.numbers import number, value
from sim.report.prose.text import listed, named, plain
from sim.stats.settled import fair_race
from sim.studies.claims.cautions import NEARLY_ALL
from sim.studies.claims.results import CheckResult, ClaimResult, Note, Reason
from sim.studies.sense import Doubt

MOST_NAMED = 12
_SENTENCES: dict[str, str] = {
    "too_few_values": "The games gave too few values of this.",
    "unmeasured": "{note.cause}",
    "deal_may_snowball": "The deal decides much of this game. A lasting advantage from it that no "
    "tag names looks like a snowball, even if no lead earns anything.",
    "count_is_lower_bound": "A count is a lower bound, and more games may show more values.",
    "unfinished_games": "{note.unfinished:,} of {note.games:,} games were stopped unfinished"
    "{lengths}. Playing them out could overturn {verdict}.",
    "baseline_below_zero": "The baseline ({names}) is below zero{has_no_loop}. "
    "The test's percentage is of its size.",
    "baseline_may_be_zero": "The baseline ({names}) may be zero{shows_no_loop}. Against zero, any "
    "difference in the claimed direction meets a percentage.",
    "undefined_values": "Games in which the measure is not a finite number were left out.",
    "minutes_disagree": "The time at the table goes the other way: an estimated {values} minutes.",
    "bot_not_stronger": "These games do not show that {names} is the stronger bot.",
    "bot_wins_nearly_all": f"Over {NEARLY_ALL:.0%} of the wins go to "
    "{names}, so a rule can add little to that.",
    "absent_members": "This leaves out {names}, of which the games have no value{somewhere}.",
    "winners_are_sides": "A team counts as one winner, and each side that shares a win counts.",
    "split_otherwise": "The two sets of rules divide a win among other numbers of partners, which "
    "alone can make this difference.",
    "stage_differs": "This is measured after a whole turn, which is another part of the game under "
    "the two sets of rules. That alone can make this difference.",
    "no_stronger_bot": "It has no check with a stronger bot.",
    "stronger_bot_assumed": "That {names} plays better is assumed; rulesweep ladder can tell.",
    "stronger_bot_is_the_same": "It has no check with a stronger bot: auto picked {names}, so the "
    "same bot would have played both checks.",
    "stronger_bot_is_weaker": "It has no check with a stronger bot: {names} would have played it, "
    "and is no stronger than the bot of the main check.",
    "no_other_reading": "[readings] lists no other value of {names}.",
    "reading_refused": "It cannot be checked with {names}: {note.cause}.",
    "proof_refused": "There are no bounds for {names}: {note.cause}.",
}
_SENTENCES.update(DOUBTS.items())
# What the verdict's own line says, where the caution changes what the claim would mean.
_IN_BRIEF: dict[Reason | Doubt, str] = {
    "baseline_below_zero": "the baseline is below zero",
    "baseline_may_be_zero": "the baseline may be zero",
    "minutes_disagree": "the minutes go the other way",
    "stage_differs": "the games’ lengths alone can make it",
    "unfinished_games": "unfinished games could overturn it",
    "search_favours_a_seat": "the search may favour a seat",
}


def sentences(claim: ClaimResult, notes: list[Note], verdict: str = "this verdict") -> list[str]:
    """Notes of this claim, or of one of its checks."""
    loop = claim.subject is not None and claim.subject.family == "snowball"
    clauses = {
        "somewhere": " on one side or both" * (claim.variants == 2),
        "lengths": ", so lengths are lower bounds" * (claim.unit in ("turns", "minutes")),
        "has_no_loop": ", so it has no feedback loop to counter" * loop,
        "shows_no_loop": ", so these games show no feedback loop to counter" * loop,
    }
    return [
        _SENTENCES[note.reason].format(
            note=note,
            names=listed([*map(named, note.names)], MOST_NAMED),
            values=" against ".join(value(each, "minutes") for each in note.values),
            verdict=verdict,
            **clauses,
        )
        for note in notes
    ]


def of_check(claim: ClaimResult, check: CheckResult, verdict: str = "this verdict") -> list[str]:
    flawed = [f"This is measured by {flawed_standing(claim, check)}."] if check.flaw else []
    return flawed + sentences(claim, check.notes, verdict)


def cautions(claim: ClaimResult) -> list[str]:
    """The notes of the deciding check, but for what the verdict's own sentences say."""
    if claim.deciding is None:
        return []
    if claim.poor_standing:
        return sentences(claim, claim.deciding.notes)
    return of_check(claim, claim.deciding)


def other_cautions(claim: ClaimResult) -> list[str]:
    """The notes of the other checks, each once, with the checks that it is about."""
    about: dict[str, list[CheckResult]] = {}
    said = of_check(claim, claim.deciding, "its verdict") if claim.deciding else []
    for check in claim.checks:
        for note in of_check(claim, check, "its verdict"):
            if note not in said:
                about.setdefault(note, []).append(check)
    return [f"W{with_checks(of)[1:]}: {note[0].lower()}{note[1:]}" for note, of in about.items()]


def beside_verdict(claim: ClaimResult) -> str:
    """All that limits a verdict, for the table at the top of a page."""
    notes = claim.deciding.notes if claim.deciding else []
    brief = [_IN_BRIEF[note.reason] for note in notes if note.reason in _IN_BRIEF]
    if claim.deciding and claim.deciding.flaw and not claim.poor_standing:
        brief.insert(0, f"the number rests on {flawed_standing(claim, claim.deciding)}")
    more = ["see the caution"] * (len(cautions(claim)) > len(brief))
    return "; ".join(reservations(claim) + brief + more)


def _special_checks(claim: ClaimResult) -> list[str]:
    """The checks that must agree, and those that were chosen with a verdict in view."""
    said, binding, later = [], [], []
    for check in claim.checks:
        if check.form and check.form.must_agree:
            binding.append(named(check.name))
            own = check.subject != claim.subject and check.subject
            label = subject_label(own) if own else ""
            what = f" ({label[:1].lower()}{label[1:]})" * bool(label)
            said.append(
                f"With {named(check.name)}{what} it is {check.verdict}: "
                f"{in_brief(check, claim.unit)}."
            )
        if check.form and check.form.chosen_later:
            later.append(named(check.name))
    closing = []
    if binding:
        agree = "this check agrees" if len(binding) == 1 else "each of these checks agrees"
        closing.append(f"The verdict is firm only if {agree} with it.")
    if later:
        checks = f"The check{'s' * (len(later) > 1)} with {listed(later)}"
        were = "was" if len(later) == 1 else "were"
        subject = ("It" if len(later) == 1 else "They") if later == binding else checks
        closing.append(f"{subject} {were} chosen after the first verdicts were known.")
    return [" ".join(said + closing)] if closing else []


def _failing_members(claim: ClaimResult) -> list[str]:
    members = claim.deciding.members if claim.deciding else ()
    failing = {
        verdict: [f"“{plain(each.name)}”" for each in members if each.verdict == verdict]
        for verdict in ("refuted", "inconclusive")
    }
    if sum(map(len, failing.values())) < 2:
        return []
    parts = (f"{v} for {listed(names, MOST_NAMED)}" for v, names in failing.items() if names)
    return [f"It is {', and '.join(parts)}."]


def facts(claim: ClaimResult) -> list[str]:
    """What is shown beside a claim, and decides nothing."""
    found = _failing_members(claim) + _special_checks(claim)
    if claim.pace:
        needed, beyond = map(number, claim.pace.ends), or_beyond(claim.checks[0].target)
        found.append(
            f"Minutes rest on {pace_basis(claim)}, which comes to {number(claim.pace.assumed)} "
            f"seconds a turn. The claim would hold at about {' to '.join(needed)} seconds a turn"
            f"{beyond}."
        )
    subject = claim.subject
    if subject and subject.needs_twins and not subject.every and claim.variants == 1:
        percent = int(str(subject.source).partition(".")[2])
        found.append(
            "At 0% the position says nothing about the result, and at 100% the game is as good as "
            "over. A fair race of many small steps between two seats has "
            f"{number(fair_race(percent), 'share', 0)} at this point."
        )
    if claim.proof_skipped:
        found.append("Proven bounds would outrank this verdict, and --quick leaves them out.")
    if claim.coin_toss is not None:
        own, *others = (f"{standing:g}" for standing in claim.form.coin_toss or ())
        found.append(
            f"If every step were a coin toss, a seat with {own} against {listed(others)} "
            f"would win {number(claim.coin_toss, 'share', 2)}."
        )
    return found + claim.notes
