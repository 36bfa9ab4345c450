"""run.json: a sweep as resolved, and all that a report must know about its game."""

from typing import Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, computed_field, model_validator

from sim.engine.contract.sheet_content import SheetName, StoredSheet
from sim.engine.play.restraints import Restraint
from sim.inputs.shell import from_store

FORMAT = 1
STANDINGS_KEPT = 20_000  # games of a variant that keep their standings
LOGS_KEPT = 200  # games of a variant that keep their table log
MOST_TWINNED = 5_000  # games of a variant that get twins, unless the user asks for more
TRAININGS = 8  # of a bot that learns, for each variant, unless the user asks for another number
# What `auto` may spend, in moves of a plain game: about ten minutes on two cores in all.
MOST_EFFORT = 90_000_000  # on a run's games, twins and trainings
MOST_TRIAL_EFFORT = 15_000_000  # on the games of its trial, before those
NAMED_AXIS = "variants"  # the axis that a file's named variants make
BOTS_AXIS = "bots"  # the axis that several line-ups make
OPPONENTS = "bots"  # the kind of the runs that make bots ready for people, and their folder
TEAMS_CALL, SCORES_CALL = "set_teams", "finish_by_score"


class CounterInfo(BaseModel):
    """A game's own column. A `tag` has no meaningful mean."""

    name: str
    doc: str
    dtype: Literal["int", "float", "text"] = "int"
    by_seat: bool = False  # a list with an item for each seat
    items: int | None = None  # of any other list: the most that trial games saw in it
    tag: bool = False
    names: list[str] = []  # the values that text can have; a run of release 1 does not list them
    # Only of a dict, or of a list of dicts: the keys that trial games showed. Others may come up.
    keys: list[str] | None = None

    @property
    def keyed(self) -> bool:
        return self.keys is not None

    @property
    def is_list(self) -> bool:
        return self.by_seat or self.items is not None


class GameInfo(BaseModel):
    """The game that was played."""

    name: str
    source: str  # what loads it again: a built-in name, openspiel:NAME or a file's full path
    title: str
    code: str  # the version of the game's code
    standing: str | None  # what a standing is, in words; None if the game has none
    endings: dict[str, str]  # name to meaning, `unfinished` included
    counters: list[CounterInfo]
    bots: list[str] = []  # all that it has by name, whether or not they play
    # What trial games showed of its results. The real games may show more.
    teams: list[str] = []
    scored: bool = False
    cooperative: bool = False  # under all the rules that were tried
    # Of a game that makes either call. They tell a rare team from a misspelt one, before play.
    code_words: frozenset[str] = Field(frozenset(), exclude=True, repr=False)


class DataFile(BaseModel):
    """A file that the game or a user's bot has read, and that is no part of its `code`."""

    path: str  # relative only if the game left it to the working folder
    pattern: str = ""  # if given, `path` is a folder, and the names in it that match were read
    digest: str | None  # None if it was sought and not there
    bot: str = ""  # who read it; "" is the game
    folder: str  # where that game or bot lay


class Measure(BaseModel):
    """A user's own metric: the mean of an SQL expression over the games that `where` selects."""

    expression: str
    where: str | None = None


class Lesson(BaseModel):
    """How one training of a bot went."""

    games: int  # that it learned from
    improving: bool  # whether it was still getting better when it stopped
    against_random: float  # its score, from 0 to 1; in a co-operative game, its share of wins
    par: float  # what `random` scores in its place
    digest: str = ""  # of its file in learned/; the variant's games rest on those very bytes


class Bout(BaseModel):
    """How the bot that `auto` picked did against one rival, by the trial's `measure`."""

    rival: str
    games: int  # in a game with one side, of each of the two
    value: float
    low: float | None  # the 95% interval allows for the bout's having stopped once it was clear
    high: float | None
    lost_under: list[str] = []  # the rules under which the rival was clearly better


class LeftOut(BaseModel):
    """A bot that `auto` could not pick."""

    bot: str
    reason: Literal["too_dear", "refused", "failed"]
    times: float | None = None  # what it would cost, as a multiple of what there was
    in_trial: bool = False  # whether that is of the trial's allowance, and not of the run's
    under: str = ""  # the rules under which it failed
    message: str = ""


class Pick(BaseModel):
    """The bot that plays as `auto` in a run, and the trial that chose it."""

    bot: str
    # Its score against a rival, as on a ladder; or with one side, what it gains on the rival.
    measure: Literal["head_to_head", "win_rate", "score"] = "head_to_head"
    bouts: list[Bout] = []  # the closest first
    left_out: list[LeftOut] = []
    tried_under: list[str] = []  # the rules of the bouts
    undecided: bool = False  # whether no game between two bots had a winner
    quick: bool = False  # whether it had the small allowance of a game's default bot
    demand: str = ""  # a digest of what the run asked of it when the trial was held
    kept: bool = False  # whether a sweep now asks for something else, and so may not pick it again

    @property
    def par(self) -> float:
        """What a bout between equals gives."""
        return 0.5 if self.measure == "head_to_head" else 0.0

    def beats(self, rival: str) -> bool:
        return any(b.rival == rival and b.low is not None and b.low > self.par for b in self.bouts)


class Variant(BaseModel):
    """One set of rules, played by one line-up."""

    name: str
    key: str  # a digest of the rules and line-up; names its files and seeds its games
    rules: dict[str, Any]  # every parameter
    bots: list[str]  # one a seat, in game 0
    rotate: bool  # whether the bots move on by one seat in each game
    reorder: bool = False  # whether they also change their order round the table
    levels: dict[str, str] = {}  # its value on each of the sweep's axes, as text
    baseline: str | None = None  # the variant that it is compared with; None for a baseline
    games: int  # how many were asked for
    twins: int | None = 0  # how many of the first get twins; None is a fifth, up to MOST_TWINNED
    notes: list[str] = []  # what a reader must know about these rules or bots
    exposed: list[str] = []  # fields of the state that seem hidden, in a game that has no `redraw`
    # Fields that keep a seat's move from the next, which skews a search. Empty if no bot searches.
    hidden_choices: list[str] | None = None  # None in a run of release 1, which did not look
    tag_origins: dict[str, str] = {}  # when trial games set each tag by seat; only in a sweep
    stand_ins: dict[str, str] = {}  # the bot that plays as `auto`, once that is settled
    trainings: int = 1  # that share its games, by `training_of`; 1 if no bot learns
    trainings_asked: int | None = None  # if a bot may learn, and it is not TRAININGS; in its key
    training_key: str = ""  # a digest of the rules alone; names and seeds the trainings
    lessons: dict[str, list[Lesson]] = {}  # by the name of each player that has learned
    restraint: Restraint | None = None  # what is done to one seat; see `restrained`
    stream_key: str = ""  # of the variant whose deals it then plays
    parent_key: str = ""  # the `training_key` of the trainings that its own have adapted

    @property
    def stored_sheets(self) -> dict[str, StoredSheet]:
        """By the name of their rule."""
        return {rule: v.stored for rule, v in self.rules.items() if isinstance(v, SheetName)}

    @computed_field(repr=False)  # type: ignore[prop-decorator]
    @property
    def sheets(self) -> dict[str, str]:
        """For each rule that is a sheet, its id among the run's `sheets`."""
        return {rule: sheet.id for rule, sheet in self.stored_sheets.items()}

    @property
    def players(self) -> tuple[str, ...]:
        """`bots`, with `auto` replaced by the bot that plays in its name."""
        return tuple(self.stand_ins.get(bot, bot) for bot in self.bots)

    @property
    def seats(self) -> int:
        return len(self.bots)

    @property
    def lacks_reordering(self) -> bool:
        """Whether it is of release 1, which never changed the order of three or more bots."""
        return self.rotate and len(set(self.bots)) > 2 and not self.reorder

    @property
    def twinned(self) -> int:
        """How many of its first games get twins."""
        asked = min(self.games // 5, MOST_TWINNED) if self.twins is None else self.twins
        return min(asked, self.games)


class Manifest(BaseModel):
    """Everything about a run but its games."""

    format: int = FORMAT
    kind: str = "sweep"  # or the study that adds variants as it goes, such as "claims"
    rulesweep: str  # the version that played it
    rulesweep_code: str = ""  # a digest of the code of ours that played it, or vouched for it
    game: GameInfo
    title: str
    seed: int
    command: str  # reproduces the run in a POSIX shell; print `typed_command`
    asked: dict[str, Any] = {}  # a sweep's command taken apart: its `target` and its `options`
    precision: float | None = None
    axes: dict[str, list[str]] = {}  # each thing that varies, and its values, baseline first
    grid: bool = True  # whether every combination of the axes is played
    measures: dict[str, Measure] = {}
    pace: dict[str, Any] = {}  # the [pace] table
    bot_code: dict[str, str] = {}  # digests of users' own bots
    bot_sources: dict[str, str] = {}  # where each of them lies
    data_files: list[DataFile] | None = None  # None in a run of release 1, which noted none
    auto: Pick | None = None  # None until a trial has settled it, and if no variant asks for it
    # After run.json was lost: keys whose games must come out the same again before they are used.
    unproven: list[str] = []
    variants: list[Variant]

    @property
    def typed_command(self) -> str:
        """For the shell of this platform."""
        return from_store(self.command)

    @computed_field(repr=False)  # type: ignore[prop-decorator]
    @property
    def sheets(self) -> dict[str, StoredSheet]:
        """Each once, however many variants play it or set its cells."""
        return {sheet.id: sheet for each in self.variants for sheet in each.stored_sheets.values()}

    @model_validator(mode="before")
    @classmethod
    def _with_sheets(cls, stored: Any) -> Any:
        """Give the names of the sheets in run.json their content again."""
        if not stored.get("sheets"):
            return stored
        sheets = TypeAdapter(dict[str, StoredSheet]).validate_python(stored["sheets"])
        names = {key: SheetName(sheet) for key, sheet in sheets.items()}
        variants = [
            each | {"rules": each["rules"] | {r: names[k] for r, k in dict(each["sheets"]).items()}}
            for each in stored["variants"]
        ]
        return stored | {"variants": variants}
