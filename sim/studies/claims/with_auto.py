"""Claims that `auto` plays: what they ask of it, and which checks its pick makes pointless."""

from dataclasses import replace

from sim.engine.contract.bots import search_budget
from sim.studies.auto.effort import Demand
from sim.studies.auto.trial import settle
from sim.studies.claims.plan import Claim
from sim.studies.claims.request import Study
from sim.studies.claims.results import Note
from sim.sweep.manifest import Pick
from sim.sweep.plan import names_auto
from sim.sweep.session import Session

USED = 0.25  # of the checks' budgets, as most checks stop long before their end


def _demand(study: Study) -> Demand:
    variants = [v for c in study.claims for check in c.checks for v in check.cut_to(check.budget)]
    variants += [variant for claim in study.claims for variant in claim.fixed_games]
    files = {id(claim.file): claim.file for claim in study.claims}.values()
    named = any(names_auto(file.lineups()) for file in files)
    demand = Demand.of(study.game, variants, quick=not named)
    return replace(demand, games=USED * demand.games)


def _at_most(bot: str, other: str) -> bool:
    """Whether it is that very bot, or a smaller search."""
    return bot == other or 0 < (search_budget(bot) or 0) <= (search_budget(other) or 0)


def _is_weaker(bot: str, than: str, pick: Pick) -> bool:
    beaten = [bout.rival for bout in pick.bouts if than == pick.bot and pick.beats(bout.rival)]
    return any(_at_most(bot, each) for each in (than, *beaten))


def _review(claim: Claim, pick: Pick) -> None:
    """Its check with stronger bots must not be one with the same bots, or with weaker ones."""
    check = next((each for each in claim.checks if each.kind == "stronger"), None)
    if check is None:
        return
    usual, strong = claim.checks[0].variants[0], check.variants[0]
    if not (usual.stand_ins or strong.stand_ins):
        return
    bot, than = strong.players[0], usual.players[0]
    if strong.players == usual.players:
        note = Note("stronger_bot_is_the_same", [pick.bot])
    elif len({*usual.players}) == len({*strong.players}) == 1 and _is_weaker(bot, than, pick):
        note = Note("stronger_bot_is_weaker", [bot])
    else:
        unshown = strong.stand_ins and not any(
            pick.beats(bout.rival) and _at_most(than, bout.rival) for bout in pick.bouts
        )
        claim.left_out += [Note("stronger_bot_assumed", [pick.bot])] * bool(unshown)
        return
    claim.checks.remove(check)
    claim.left_out = [note, *(n for n in claim.left_out if n.reason != "stronger_bot_assumed")]


def settle_claims(study: Study, session: Session) -> None:
    """Before any claim is judged, as its checks depend on the pick."""
    settle(_demand(study), session, [v for claim in study.claims for v in claim.variants])
    if pick := session.run.manifest.auto:
        for claim in study.claims:
            _review(claim, pick)
