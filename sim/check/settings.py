"""The rules that a check plays: each parameter over its range, then mixtures."""

from collections.abc import Mapping
from random import Random
from typing import Any, get_args

from sim.check.findings import Findings
from sim.engine.contract.breaches import Kind
from sim.engine.contract.rules import GameRules, Parameter, seats_advice
from sim.engine.contract.sheet_rules import sheet_rule_for
from sim.engine.contract.sheets import notes_on_sheets, sheets_in
from sim.engine.play.game import Game
from sim.inputs.errors import InputError
from sim.inputs.values import show
from sim.loading.blame import in_words, raised_at
from sim.loading.faults import Problem

EVERY_VALUE_UP_TO = 10
MIXTURES = 8


def _ends(rule: Parameter) -> tuple[Any, Any]:
    """The least and the greatest value to try. An end that is left out gives way to one near it."""
    known = [x for x in (rule.low, rule.high, rule.default) if isinstance(x, int | float)]
    margin = (max(known, default=0) - min(known, default=0) or 1) / 100
    return (
        float(f"{rule.low + margin:.12g}") if rule.above and rule.low is not None else rule.low,
        float(f"{rule.high - margin:.12g}") if rule.below and rule.high is not None else rule.high,
    )


def _numbers(rule: Parameter) -> list[Any]:
    (low, high), default = _ends(rule), rule.default
    if type(default) not in (int, float):
        ends = [end for end in (low, high) if end is not None and not isinstance(default, list)]
        return ends or ([1, 2] if int in get_args(rule.hint) and default is None else [])
    whole = rule.hint is not float and isinstance(default, int)
    if rule.kind == "limit":  # a higher limit only makes a stalled game take longer
        return [default // 2 if whole else default / 2, *[low] * (low is not None)]
    if whole and low is not None and high is not None and high - low < EVERY_VALUE_UP_TO:
        return list(range(int(low), int(high) + 1))
    least = min(default, 1 if whole else default / 2) if low is None else low
    most = max(2 * default, default + 1) if high is None else high
    if not whole:
        return [least, most, (least + most) / 2]
    near = (default - 1, default + 1, (least + most) // 2)
    return [least, most, *(value for value in near if least <= value <= most)]


class Settings:
    """A rule that is `given` one value is held at it, and one given several takes those."""

    def __init__(self, game: Game, given: Mapping[str, list[Any]], findings: Findings) -> None:
        self.game, self.findings = game, findings
        self.base = {name: values[0] for name, values in given.items()}
        self.first = game.rules(self.base)
        self.parameters = game.rules_class.parameters()
        self.others: dict[str, list[Any]] = {}
        usual = {name: [*rule.choices, *_numbers(rule)] for name, rule in self.parameters.items()}
        for name, tried in (usual | dict(given)).items():
            values = {show(value): value for value in tried}
            values.pop(show(self.first_value(name)), None)
            self.others[name] = list(values.values())
        for name in sheets_in(self.first):  # a sheet that lacks a given cell is a mistake
            for sheet in given.get(name, [self.first_value(name)]):
                for note in notes_on_sheets(game.rules(self.base | {name: sheet})):
                    findings.note(note)

    def first_value(self, name: str) -> Any:
        if sheet_rule_for(self.game.rules_class, name):
            return self.first.as_json()[name]
        return getattr(self.first, name)

    def declared(self, name: str) -> Parameter:
        """For a cell, its sheet."""
        return self.parameters.get(name) or self.parameters[name.partition(".")[0]]

    def rules(self, changes: Mapping[str, Any]) -> GameRules | None:
        """The first setting with these changes, unless the game refuses that."""
        try:
            rules = self.game.rules(self.base | dict(changes))
            rules.notes()
            return rules
        except InputError:
            return None
        except Exception as error:
            setting = " ".join(f"{name}={show(value)}" for name, value in changes.items())
            message = f"Rules crashed at {setting or 'its defaults'} with {in_words(error)}"
            self.findings.add(Problem(Kind.CRASH, message, raised_at(error)))
            return None

    def single_changes(self) -> list[dict[str, Any]]:
        return [{name: value} for name, values in self.others.items() for value in values]

    def mixtures(self, seed: int) -> list[dict[str, Any]]:
        """Several changes at once, each kept only if the game accepts it."""
        rng, mixed = Random(seed), []
        names = [n for n, v in self.others.items() if v and self.declared(n).kind != "limit"]
        for _ in range(MIXTURES if len(names) > 1 else 0):
            changes: dict[str, Any] = {}
            for name in rng.sample(names, max(2, len(names) * 2 // 3)):
                more = changes | {name: rng.choice(self.others[name])}
                changes = more if self.rules(more) else changes
            mixed.append(changes)
        return mixed

    def all(self, seed: int) -> list[GameRules]:
        every = map(self.rules, [{}, *self.single_changes(), *self.mixtures(seed)])
        distinct = list({rules.model_dump_json(): rules for rules in every if rules}.values())
        if advice := next(filter(None, map(seats_advice, distinct)), None):
            self.findings.note(f"{advice}.")
        return distinct
