"""The columns of games/*.parquet."""

import polars as pl

from sim.sweep.manifest import CounterInfo, GameInfo

LARGEST = 1e70  # of the numbers that can be measured: its fourth power is still a float

# One entry a move, in the order of play. The table-time model reads nothing else.
LOG_ENTRY = pl.Struct(
    {
        "seat": pl.Int8,  # who chose, from 1
        "turn": pl.Int32,  # turns completed before the move; the moves of one turn share it
        "options": pl.Int32,  # distinct legal moves that the seat chose from
        "moved": pl.Int16,  # pieces that the seat then handles, one after another
        "rolled": pl.Int16,  # dice then rolled in one throw, while the others wait
        "counted": pl.List(pl.Int16),  # by seat: dice that all then show and count at once
        "shaken": pl.List(pl.Int16),  # by seat: dice that all then shake at once
        "out": pl.Int16,  # bit i is set if seat i + 1 was out of the game before the move
    }
)

COLUMNS: dict[str, pl.DataType] = {
    "variant": pl.String(),
    "game": pl.Int64(),
    "turns": pl.Int64(),
    "winner": pl.Int64(),  # a seat from 1; null unless one seat won alone
    "ending": pl.String(),  # "unfinished" at the game's limit
    "bots": pl.List(pl.String),
    "standings": pl.List(pl.List(pl.Float64)),  # null past STANDINGS_KEPT, or with no standing
    "table_log": pl.List(LOG_ENTRY),  # null past LOGS_KEPT
}

# What only teams, shared wins, scores and moves at once give. No counter can have such a name.
# A file leaves these out if its game has no use for them, and they are then read as nulls.
DETAILS: dict[str, pl.DataType] = {
    "result.winners": pl.List(pl.Int8),  # seats from 1, with their teams; where null, see `winner`
    "result.teams": pl.List(pl.String),  # by seat, as the game ended
    "result.scores": pl.List(pl.Float64),  # by seat
    "result.lowest_wins": pl.Boolean(),
    "table_log.waits": pl.List(pl.Boolean),  # by move: whether it is chosen with the next one
}
WINNERS, TEAMS, SCORES, LOWEST_WINS, WAITS = DETAILS


def counter_type(counter: CounterInfo) -> pl.DataType:
    """A counter's column. Its values are null where the thing counted never happened."""
    dtype = {"int": pl.Int64(), "float": pl.Float64(), "text": pl.String()}[counter.dtype]
    if counter.keyed:  # a map, so that files with different keys have one schema
        dtype = pl.Map(pl.String(), dtype)
    return pl.List(dtype) if counter.is_list else dtype


def games_schema(game: GameInfo) -> pl.Schema:
    """The same for every variant of a game, so that all of a run's files read as one table."""
    columns = list(COLUMNS.items())
    counters = [(counter.name, counter_type(counter)) for counter in game.counters]
    return pl.Schema(columns[:-2] + counters + columns[-2:])


def detailed_schema(game: GameInfo) -> pl.Schema:
    """With the DETAILS, as the program reads every run."""
    return pl.Schema(games_schema(game) | DETAILS)
