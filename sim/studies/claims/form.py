"""The keys of a claims file, before its game has been asked about the names in them."""

from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, model_validator

from sim.inputs.bare_words import as_words
from sim.inputs.errors import InputError, fold, shorten
from sim.inputs.forms import Form, about
from sim.inputs.values import show
from sim.sweep.manifest import TRAININGS
from sim.sweep.spec import Games, Seed, TomlTable, Trainings, read_lineups, read_measures

MOST_CLAIMS = 200  # in a file
MOST_EXTRA_CHECKS = 20  # of a claim
MOST_SHOWN = 12  # metrics beside a claim
SUBJECTS = ("metric", "measure", "distinct")
ALONE = ("at_least", "at_most", "between")
COMPARED = ("lower_by", "higher_by", "same_within")
_ALSO_CALLED = {"claims": "claim", "checks": "check", "games": "budget"}


def _text(longest: int) -> BeforeValidator:
    def read(value: Any) -> str:
        if isinstance(value, list | dict) or not 0 < len(text := show(value).strip()) <= longest:
            raise InputError(f"it must be text of 1 to {longest:,} characters")
        return text

    return BeforeValidator(lambda value: None if value is None else read(value))


def _lineup(given: Any) -> tuple[str, ...] | None:
    """One line-up. An empty one, written as false or "none", stands for no bots at all."""
    if (given := as_words(given)) is None:
        return None
    if given is False or (isinstance(given, str) and fold(given) in ("none", "no", "off", "false")):
        return ()
    flat = isinstance(given, list) and all(isinstance(name, str) for name in given)
    return tuple(read_lineups([",".join(given) if flat else given])[0])


def _tables(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [given]


Name = Annotated[Any, _text(100)]
Prose = Annotated[Any, _text(1000)]
Lineup = Annotated[Any, BeforeValidator(_lineup)]
Tables = Annotated[Any, BeforeValidator(_tables)]


class _Keys(Form):
    @classmethod
    def read(cls, given: Any) -> Self:
        if isinstance(given, dict):
            taken = {fold(key) for key in given}
            proper = {a: b for a, b in _ALSO_CALLED.items() if b in set(cls.model_fields) - taken}
            given = {proper.get(fold(key), key): value for key, value in given.items()}
        return super().read(given)

    def given(self, keys: tuple[str, ...]) -> list[str]:
        return [key for key in keys if getattr(self, key) is not None]


class Playing(_Keys):
    """Who plays, and for how long. A claim's own keys replace its file's."""

    bots: Lineup = None
    budget: Games | None = None
    reading_budget: Games | None = None
    stronger_bots: Lineup = None
    stronger_budget: Games | None = None


class Measuring(_Keys):
    """What is measured."""

    metric: str | None = None
    measure: str | None = None
    where: str | None = None
    distinct: str | None = None

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if len(subjects := self.given(SUBJECTS)) > 1:
            raise InputError(f"it has both {subjects[0]} and {subjects[1]}; keep one")
        if self.where is not None and self.measure is None and self.distinct is None:
            raise InputError('where goes with a measure, such as measure = "winner = 1"')
        return self


class CheckForm(Measuring):
    key_noun: ClassVar[str] = "a key of a check"

    name: Name
    rules: TomlTable = Field(default_factory=dict)
    bots: Lineup = None
    budget: Games | None = None
    must_agree: bool = False
    chosen_later: bool = False


class ClaimForm(Playing, Measuring):
    key_noun: ClassVar[str] = "a key of a claim"

    id: Name
    says: Prose
    implied: bool = False
    not_testable: Any = None
    label: Name = None
    rules: TomlTable = Field(default_factory=dict)
    versus: TomlTable | None = None
    spread_over: TomlTable | None = None
    at_least: Any = None
    at_most: Any = None
    between: Any = None
    lower_by: Any = None
    higher_by: Any = None
    same_within: Any = None
    best_play: bool = False
    check: Tables = Field(default_factory=list)
    show: list[str] = Field(default_factory=list, max_length=MOST_SHOWN)
    show_over: TomlTable | None = None
    coin_toss: list[float] | None = None

    @model_validator(mode="after")
    def _one_test(self) -> Self:
        tests = self.given(ALONE + COMPARED)
        if self.not_testable is not None:
            if not isinstance(self.not_testable, str) or not self.not_testable.strip():
                raise InputError('give the reason, as in not_testable = "Bots have no fun."')
            idle = tests + self.given((*SUBJECTS, "spread_over", "coin_toss"))
            if idle := idle + [key for key in ("best_play", "check") if getattr(self, key)]:
                raise InputError(f"it has both not_testable and {idle[0]}; keep one")
        elif not self.given(SUBJECTS):
            raise InputError("say what to measure with metric or measure, or give not_testable")
        elif not tests:
            keys = ", ".join(ALONE if self.versus is None else COMPARED)
            raise InputError(f"it has no threshold; give one of {keys}")
        elif len(tests) > 1 and tests != ["at_least", "at_most"]:
            raise InputError(f"it has both {tests[0]} and {tests[1]}; keep one")
        elif tests[0] in COMPARED and self.versus is None:
            raise InputError(f"{tests[0]} needs versus, the rules to compare with: versus = {{}}")
        elif tests[0] in ALONE and self.versus is not None:
            raise InputError(f"with versus, give one of {', '.join(COMPARED)}, not {tests[0]}")
        elif len(clash := self.given(("versus", "spread_over", "distinct"))) > 1:
            raise InputError(f"{clash[0]} cannot be used with {clash[1]}; keep one")
        return self

    def checks(self) -> list[CheckForm]:
        if len(self.check) > MOST_EXTRA_CHECKS:
            raise InputError(f"it has {len(self.check):,} checks; the limit is {MOST_EXTRA_CHECKS}")
        with about("check"):
            return [CheckForm.read(table) for table in self.check]


class FileForm(Playing):
    key_noun: ClassVar[str] = "a key of a claims file"

    game: str | None = None
    title: Name = None
    seed: Seed = 1
    trainings: Trainings = TRAININGS
    rules: TomlTable = Field(default_factory=dict)
    readings: TomlTable = Field(default_factory=dict)
    measures: Annotated[Any, BeforeValidator(read_measures)] = Field(default_factory=dict)
    pace: TomlTable = Field(default_factory=dict)
    claim: Tables = Field(default_factory=list)

    def claims(self) -> list[ClaimForm]:
        if not self.claim:
            raise InputError("it has no claims; start each one with a line [[claim]]")
        if len(self.claim) > MOST_CLAIMS:
            raise InputError(f"it has {len(self.claim):,} claims; the limit is {MOST_CLAIMS}")
        claims = []
        for number, table in enumerate(self.claim, 1):
            keys = {fold(key): value for key, value in table.items()} if type(table) is dict else {}
            with about(f"claim {shorten(show(keys.get('id') or f'number {number}'))}"):
                claims.append(ClaimForm.read(table))
        return claims

    def lineups(self) -> list[list[str]]:
        """Every line-up that the file names."""
        playing: list[Playing] = [self, *self.claims()]
        named = [lineup for form in playing for lineup in (form.bots, form.stronger_bots)]
        for claim in self.claims():
            with about(f"claim {claim.id}"):
                named += [check.bots for check in claim.checks()]
        return [list(lineup) for lineup in named if lineup]
