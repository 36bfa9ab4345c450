"""Metrics that a game may have although its trial games did not show them."""

import re
from collections import Counter
from collections.abc import Iterable

from sim.inputs.errors import InputError, fold
from sim.stats.dict_counters import check_spelling, counter_of, find_key, with_keys
from sim.stats.tags.measuring import seat_tags
from sim.sweep.manifest import SCORES_CALL, TEAMS_CALL, GameInfo


def with_tag_values(game: GameInfo, keys: Iterable[str]) -> GameInfo:
    """The game, if its tags by seat also had these values. A key is TAG.VALUE."""
    names = {tag.name: dict.fromkeys(tag.names) for tag in seat_tags(game)}
    for tag, _, value in (key.partition(".") for key in keys):
        names[tag][value] = None
    counters = [
        each.model_copy(update={"names": list(names[each.name])}) if each.name in names else each
        for each in game.counters
    ]
    return game.model_copy(update={"counters": counters})


def with_metric(game: GameInfo, typed: str) -> GameInfo:
    """The game, if it had the team, scores, key or numbered tag value that `typed` needs."""
    family, _, key = typed.strip().partition(".")
    if fold(family) == "team_wins" and key.strip():
        return game.model_copy(update={"teams": [*game.teams, key.strip()]})
    if fold(family) == "score":
        return game.model_copy(update={"scored": True})
    name, _, value = key.partition(".")
    if fold(family) == "counter" and value and (counter := counter_of(game, name)):
        return with_keys(game, {counter.name: Counter([value])})
    if fold(family) in ("tag_wins", "tag_edge") and re.fullmatch(r"-?\d+(\.\d+)?", value):
        numbered = (tag for tag in seat_tags(game) if tag.dtype != "text")
        keys = [f"{tag.name}.{value}" for tag in numbered if fold(tag.name) == fold(name)]
        return with_tag_values(game, keys)
    return game


def check_key(game: GameInfo, typed: str, before_play: bool) -> None:
    """Refuses a dict counter's metric whose key is left out, ambiguous, or seems misspelt."""
    family, name, key = [*typed.strip().split(".", 2), "", ""][:3]
    if fold(family) == "counter" and (counter := counter_of(game, name)):
        if not key:
            example = f"counter.{counter.name}.{(counter.keys or ['KEY'])[0]}"
            raise InputError(f"{counter.name} is a dict; name one of its keys, as in {example}")
        find_key(key, counter.keys or [], counter.name)
        if before_play:
            check_spelling(key, counter)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text.casefold()))


def may_come_up(game: GameInfo, typed: str) -> bool:
    """Whether the game's code allows for a metric that trial games did not show.

    A rare team is named in the code, if the common ones are. A misspelt one is not.
    """
    family, _, key = typed.partition(".")
    if fold(family) == "team_wins":
        spelt = _words(" ".join(["true", "false", *game.code_words]))
        names_its_teams = game.teams and all(_words(team) <= spelt for team in game.teams)
        return TEAMS_CALL in game.code_words and (not names_its_teams or _words(key) <= spelt)
    return fold(family) != "score" or SCORES_CALL in game.code_words
