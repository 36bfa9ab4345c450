"""The columns that a measure can name, and the values that each can have."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import polars as pl

from sim.inputs.errors import InputError, fold, pick
from sim.stats.dict_counters import check_spelling, count_keys, counter_of, find_key, never_seen
from sim.stats.sql.values import TEXT, Known, Value, innermost
from sim.stats.sql.winning import RESULTS, WINNING_TEAMS, WON
from sim.sweep.manifest import CounterInfo, GameInfo, Manifest, Variant
from sim.sweep.schema import TEAMS, WINNERS, detailed_schema, games_schema

_UNLISTED = (
    ". This older run does not list the values that never came up; "
    "running its sweep again adds them"
)
_ANY_BOT = r"random|auto|learned|(?:mcts|learned):[1-9]\d*|.+\.(?i:py):\w+"
_ANY_VARIANT = r".+=.*"


@dataclass(frozen=True)
class Context:
    """What is known of the games beyond their rules. What is left out is not checked."""

    bots: Sequence[str] = ()
    variants: Sequence[str] = ()
    stored: Callable[[str], Sequence[str]] | None = None  # a column's texts, or its keys


def context_of(
    manifest: Manifest, scan: Callable[[Variant], pl.LazyFrame] | None = None
) -> Context:
    """That of all of a run's variants. `scan` stands in for names that an older run lacks."""
    variants = manifest.variants

    @cache
    def stored(name: str) -> list[str]:
        assert scan is not None
        if counter_of(manifest.game, name):
            return sorted({k for v in variants for k in count_keys(manifest.game, scan(v))[name]})
        values = pl.col(name)
        if isinstance(detailed_schema(manifest.game)[name], pl.List):
            values = values.explode()
        found = (scan(variant).select(values.drop_nulls().unique()) for variant in variants)
        return sorted({text for rows in found for text in rows.collect(engine="streaming")[name]})

    return Context(
        bots=list(dict.fromkeys(bot for variant in variants for bot in variant.bots)),
        variants=[variant.name for variant in variants],
        stored=stored if scan else None,
    )


def _known(name: str, game: GameInfo, context: Context) -> Known | None:
    """Only the game's own names are lenient, so that no answer depends on the context."""
    if name == "ending":
        return Known(tuple(game.endings), f"an ending of {game.name}")
    if name in ("bots", "variant"):
        bots = [*context.bots, *game.bots] if context.bots else []
        texts = tuple(dict.fromkeys(bots if name == "bots" else context.variants))
        what = "a bot of this run or its game" if name == "bots" else "a variant of this run"
        elsewhere = _ANY_BOT if name == "bots" else _ANY_VARIANT
        return Known(texts, what, lenient=False, elsewhere=elsewhere) if texts else None
    if name in (TEAMS, WINNING_TEAMS):  # a team may be too rare for any trial, so only play tells
        what = "a team in any game of this run"
        if context.stored is None:
            return None
        return Known(tuple(sorted({*game.teams, *context.stored(TEAMS)})), what, lenient=False)
    if names := next(counter.names for counter in game.counters if counter.name == name):
        return Known(tuple(names), f"a value of {name}")
    if context.stored is None:
        return None
    return Known(tuple(context.stored(name)), f"a stored value of {name}", False, _UNLISTED)


def _key(counter: CounterInfo, context: Context, typed: str) -> tuple[str, str]:
    """The key that is meant, and what to say if no game has it."""
    keys = counter.keys or []
    if context.stored is None:
        check_spelling(typed, counter)
    elif typed not in keys:
        keys = sorted({*keys, *context.stored(counter.name)})
    found = find_key(typed, keys, counter.name)
    unseen = found is None and context.stored is not None
    return found or typed, never_seen(typed, counter.name, keys) if unseen else ""


def column(typed: str, game: GameInfo, context: Context) -> Value:
    """`typed` may be in double quotes."""
    schema, bare = games_schema(game), typed.strip('"')
    del schema["table_log"]
    taken = set(map(fold, schema))
    short = {each: name for name in RESULTS if (each := name.partition(".")[2]) not in taken}
    try:
        name = bare if bare in RESULTS else pick(bare, [*schema, *short], "a column of the games")
    except InputError as error:
        if fold(bare) == WON and WON not in map(fold, game.endings):
            raise InputError("won needs brackets: won(), won(1) or won('north')") from None
        texts = [*game.endings, *context.bots, *(n for c in game.counters for n in c.names)]
        if bare != typed or fold(bare) in map(fold, texts):
            raise InputError(f"{error} (text goes in single quotes)") from None
        raise
    name = short.get(name, name)
    dtype = RESULTS[name][0] if name in RESULTS else schema[name]
    if counter := counter_of(game, name):
        return Value(dtype, column=name, find_key=partial(_key, counter, context))
    known = _known(name, game, context) if innermost(dtype) == TEXT else None
    return Value(dtype, column=name, known=known, is_seat=name in ("winner", WINNERS))
