"""The keys of a counter that is a dict, as far as they can be known before play."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from sim.engine.contract.breaches import Breach
from sim.engine.contract.rules import GameRules
from sim.engine.contract.state import MOST_KEYS, too_many_keys
from sim.engine.plain.dict_counters import stored
from sim.engine.play.game import Game
from sim.engine.play.trials import once, trial_states
from sim.inputs.errors import InputError
from sim.sweep.kinds import spread_over
from sim.sweep.manifest import CounterInfo, GameInfo


def check_keys(name: str, keys: Collection[str]) -> None:
    """Refuses the keys of one variant's games, if they are too many."""
    if len(keys) > MOST_KEYS:
        raise InputError(too_many_keys(name, keys))


def _keys_in_trials(game: Game, rules: GameRules) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {name: set() for name, c in game.counters.items() if c.keyed}
    for _, last in trial_states(game, rules):
        for name, keys in found.items():
            counter = game.counters[name]
            with suppress(Breach):  # it is for real play to report
                value = stored(name, counter, getattr(last, name, None))
                keys.update(*(value if counter.is_list else [value]))
    return found


def with_tried_keys(info: GameInfo, game: Game, rules: Sequence[GameRules]) -> GameInfo:
    """With the keys that random games show, in trials spread over these rules."""

    def extended(counter: CounterInfo) -> CounterInfo:
        if counter.keys is None:
            return counter
        found = [once(_keys_in_trials, game, each)[counter.name] for each in spread_over(rules)]
        for keys in found:
            check_keys(counter.name, keys)
        return counter.model_copy(update={"keys": sorted(set(counter.keys).union(*found))})

    return info.model_copy(update={"counters": [*map(extended, info.counters)]})
