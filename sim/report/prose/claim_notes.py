"""What a reader must know beside a claim's verdict: cautions, facts, and checks not made."""

from sim.report.prose.claim_tests import or_beyond
from sim.report.prose.claims import with_checks
from sim.report.prose.numbers import number
from sim.report.prose.text import listed, named
from sim.stats.seat_bias import MADE_BY_SEATS
from sim.studies.claims.cautions import NEARLY_ALL
from sim.studies.claims.results import CheckResult, ClaimResult, Note, Reason

_SENTENCES: dict[Reason, str] = {
    "too_few_values": "The games gave too few values of this.",
    "count_is_lower_bound": "A count is a lower bound, and more games may show more values.",
    "unfinished_games": "{note.unfinished:,} of {note.games:,} games were stopped unfinished"
    "{lengths}. Playing them out could overturn this verdict.",
    "baseline_below_zero": "The baseline ({names}) is below zero{has_no_loop}. "
    "The percentage is of its size.",
    "baseline_may_be_zero": "The baseline ({names}) may be zero{shows_no_loop}. No percentage of "
    "it can be given, so the number is the distance from the limit that the percentage sets.",
    "undefined_values": "Games in which the measure is not a finite number were left out.",
    "made_by_seats": MADE_BY_SEATS,
    "bot_not_stronger": "These games do not show that {names} is the stronger bot.",
    "bot_wins_nearly_all": f"Over {NEARLY_ALL:.0%} of the wins go to "
    "{names}, so a rule can add little to that.",
    "no_stronger_bot": "It has no check with a stronger bot.",
    "stronger_bot_assumed": "That {names} plays better is assumed; rulesweep ladder can tell.",
    "no_other_reading": "[readings] lists no other value of {names}.",
    "reading_refused": "It cannot be checked with {names}: {note.cause}.",
    "proof_refused": "There are no bounds for {names}: {note.cause}.",
}


def sentences(claim: ClaimResult, notes: list[Note]) -> list[str]:
    """Notes of this claim, or of one of its checks."""
    loop = claim.subject is not None and claim.subject.family == "snowball"
    clauses = {
        "lengths": ", so lengths are lower bounds" * (claim.unit in ("turns", "minutes")),
        "has_no_loop": ", so it has no feedback loop to counter" * loop,
        "shows_no_loop": ", so it shows no feedback loop to counter" * loop,
    }
    return [
        _SENTENCES[note.reason].format(
            note=note, names=listed([*map(named, note.names)]), **clauses
        )
        for note in notes
    ]


def cautions(claim: ClaimResult) -> list[str]:
    """The notes of the deciding check."""
    return sentences(claim, claim.deciding.notes) if claim.deciding else []


def other_cautions(claim: ClaimResult) -> list[str]:
    """The notes of the other checks, each once, with the checks that it is about."""
    about: dict[str, list[CheckResult]] = {}
    for check in claim.checks:
        for note in sentences(claim, check.notes):
            if note not in cautions(claim):
                about.setdefault(note, []).append(check)
    return [f"W{with_checks(of)[1:]}: {note[0].lower()}{note[1:]}" for note, of in about.items()]


def facts(claim: ClaimResult) -> list[str]:
    """What is shown beside a claim, and decides nothing."""
    found = []
    if claim.pace:
        needed, beyond = map(number, claim.pace.ends), or_beyond(claim.checks[0].target)
        found.append(
            f"Minutes rest on an assumed pace, which comes to {number(claim.pace.assumed)} seconds "
            f"a turn. The claim would hold at about {' to '.join(needed)} seconds a turn{beyond}."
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
