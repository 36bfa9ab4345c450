"""A tuning run's result, for a person."""

from math import inf

from sim.engine.contract.sheet_rules import sheet_rule_for
from sim.inputs.shell import as_argument, command_line
from sim.report.prose import numbers
from sim.report.prose.claims import STANDINGS
from sim.report.prose.doubts import DOUBTS
from sim.report.prose.text import counted, listed
from sim.studies.tune.study import Best, Tuned
from sim.studies.tune.targets import MOST_TARGETS, Target, Verdict
from sim.sweep.command import flags

KEY = "Met and missed hold for the whole interval. Likely and doubtful mean that it crosses an end."
MOST_MEMBERS = 6  # that are shown of a family


def wanted(target: Target) -> str:
    """As in "20 to 30" and "at most 5%"."""
    percent = "%" * (target.unit in ("share", "slope"))
    points = " points" * (target.unit == "points")
    low, high = (
        f"{end * numbers.scale(target.unit):.10g}{percent}".replace("-", "−")
        for end in (target.low, target.high)
    )
    if target.low == -inf or target.high == inf:
        return (f"at most {high}" if target.low == -inf else f"at least {low}") + points
    return f"{low} to {high}{points}"


def _measured(best: Best, target: Target) -> str:
    if target.metric in best.never_varied:
        return f"{numbers.value(best.metrics[target.metric], target.unit)} (never varied)"
    return numbers.with_interval(best.metrics[target.metric], target.unit)


def caution(tuned: Tuned, best: Best) -> str:
    """Empty unless a target was aimed at by a poor standing."""
    if best.poor_standing is None:
        return ""
    metrics = tuned.request.on_standing
    return (
        f"{listed(metrics)} rest{'s' * (len(metrics) == 1)} on {STANDINGS[best.poor_standing]}, "
        "so meeting such a target says little about who is really ahead."
    )


def _rows(best: Best, target: Target) -> list[tuple[str, str, str, str]]:
    name, family = target.metric, best.families.get(target.metric)
    if family is None or not family.members:
        return [(name, wanted(target), _measured(best, target), best.verdicts[name])]
    shown = [
        (f"  {each.metric}", "", numbers.with_interval(each.estimate, target.unit), each.verdict)
        for each in family.members[:MOST_MEMBERS]
    ]
    count = len(family.members)
    which = f"the worst {len(shown)} of {count}" if count > len(shown) else "the worst first"
    return [(name, wanted(target), f"{which}:", best.verdicts[name]), *shown]


def absences(best: Best) -> list[str]:
    return [
        f"These games have no value of {listed(family.absent, 4, 'or')}, which {name} leaves out."
        for name, family in best.families.items()
        if family.absent and family.members
    ]


def key(tuned: Tuned) -> str:
    several = any(len(each.members) > 1 for best in tuned.best for each in best.families.values())
    return KEY + several * (
        " A target with * is met only if every member meets it. Their intervals are widened, so "
        "that all of them hold together with 95% confidence."
    )


def rows(tuned: Tuned, best: Best) -> list[tuple[str, str, str, str]]:
    """For each target: its metric, what was wanted, what fresh games gave, and the verdict."""
    return [row for target in tuned.request.targets for row in _rows(best, target)]


def heading(best: Best) -> str:
    return f"{best.name} ({counted(len(best.changes), 'change')}, {best.games:,} fresh games)"


def effort(tuned: Tuned) -> str:
    request = tuned.request
    return (
        f"{request.game.title}: tried {tuned.variants_tried:,} of {request.space.size:,} "
        f"combinations, in {tuned.games_played:,} of at most {request.budget:,} games"
    )


def _metrics(best: Best, *verdicts: Verdict) -> str:
    """Those with these verdicts. A family is named by its members."""
    names = []
    for name in (name for name, verdict in best.verdicts.items() if verdict in verdicts):
        members = best.families[name].members if name in best.families else []
        names += [each.metric for each in members if each.verdict in verdicts] or [name]
    return listed(names, MOST_TARGETS)


def conclusion(tuned: Tuned) -> str:
    if doubt := caution(tuned, tuned.best[0]):
        return f"{_outcome(tuned)} But {doubt} Mend the standing, or aim at settled.50 instead."
    said = (f"On {name}: {DOUBTS[d]}" for name, each in tuned.best[0].doubts.items() for d in each)
    return " ".join([_outcome(tuned), *absences(tuned.best[0]), *said])


def _outcome(tuned: Tuned) -> str:
    first, *others = tuned.best
    name = first.name if first.changes else "leaving these rules at their defaults"
    if first.verdict == "met":
        simpler = [
            other.name
            for other in others
            if other.verdict in ("likely", "doubtful") and len(other.changes) < len(first.changes)
        ]
        words = f"The targets are met by {name}."
        maybe = f" With fewer changes, {listed(simpler)} may do too, but the games cannot tell."
        return words + (maybe if simpler else "")
    if first.verdict in ("likely", "doubtful"):
        side = "inside" if first.verdict == "likely" else "just outside"
        return (
            f"No variant is shown to meet the targets. The best is {name}: it measures {side} "
            f"them, but for {_metrics(first, 'likely', 'doubtful')} the games cannot tell. "
            "Raise --budget, or widen a target."
        )
    if first.verdict == "unmeasured":
        return (
            f"No variant was found that meets the targets: {_metrics(first, 'unmeasured')} "
            "cannot be measured in the games of the best ones."
        )
    untried = tuned.variants_tried < tuned.request.space.size
    return (
        f"No variant was found that meets the targets. The closest is {name}, which misses on "
        f"{_metrics(first, 'missed')}. Widen a target, or try other rules or values"
        + (", or raise --budget: not every combination was played." if untried else ".")
    )


def next_step(tuned: Tuned) -> str | None:
    """The sweep that shows what else the best variant changes."""
    request, best = tuned.request, tuned.best[0]
    sheets = (a for a in request.space.axes if sheet_rule_for(request.game.rules_class, a.rule))
    defaults = request.game.rules().as_json() | {axis.rule: axis.default for axis in sheets}
    values = {rule: [defaults[rule], value] for rule, value in best.changes.items()}
    options = {"rules": request.fixed, "sweep": values, "bots": request.sweep.bots}
    words = flags(options | {"fixed_seats": request.sweep.fixed_seats})
    game = as_argument(request.sweep.game)
    return command_line("rulesweep", "sweep", game, *words) if values else None
