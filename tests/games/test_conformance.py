"""What every built-in game must do, with each of its bots."""

import hashlib
from dataclasses import replace

import pytest

from sim.engine.play.batch import Batch
from sim.loading import load_game
from sim.sweep.rows import games_frame

CASES = [
    ("barrage", {}),
    ("barrage", {"drift_order": "chosen", "ship_path": "straight", "wind_choices": 6}),
    ("bluff", {"players": 3, "dice": 1, "faces": 4}),
    (
        "bluff",
        {"players": 3, "dice": 2, "pool": 2, "pool_visible": False, "pool_reroll": "bid"}
        | {"believe_round": True, "eating": True, "help": True},
    ),
    ("yama", {"max_turns": 12}),
]
cases = pytest.mark.parametrize(("name", "changes"), CASES)


def bots_of(game, changes):
    """A bot with a book takes long to prepare, so it plays only the smallest game."""
    own = [name for name, bot in game.bots.items() if not bot.book or changes.get("dice") == 1]
    return ["random", "mcts:30", *own]


def positions(game, rules, count):
    """Spread over random games."""
    found, index = [], 0
    while len(found) < count:
        table, index = game.table(rules, index=index), index + 1
        for step in range(200):
            if table.over:
                break
            if step % 5 == index % 5:
                found.append(table.copy())
            table.apply(table.choose("random", 1000 * index + step))
    return found[:count]


@cases
def test_no_choice_changes_with_what_the_bot_cannot_see(name, changes):
    """`redraw` gives other hidden dice and other rolls to come."""
    game, differed = load_game(name), 0
    for seed, table in enumerate(positions(game, game.rules(changes), 30)):
        twin = table.copy()
        twin.redraw(table.state.mover, seed)
        differed += twin.state.tobytes() != table.state.tobytes()
        assert twin.chance.word != table.chance.word
        for bot in bots_of(game, changes):
            assert table.choose(bot, seed) == twin.choose(bot, seed), bot
    assert differed > 10 if game.part("redraw") else differed == 0


@pytest.mark.parametrize("pool_visible", [True, False])
def test_no_choice_in_bluff_changes_with_dice_that_are_altered_by_hand(pool_visible):
    """This does not rely on `redraw` to say what is hidden."""
    game = load_game("bluff")
    changes = {"players": 3, "dice": 3, "pool": 2, "pool_visible": pool_visible}
    for seed, table in enumerate(positions(game, game.rules(changes), 30)):
        twin, pool = table.copy(), len(table.state.held) - 1
        for hand in {0, 1, 2, *([] if pool_visible else [pool])} - {table.state.mover}:
            twin.state.showing[hand] = 0
            twin.state.showing[hand, 2 + seed % 5] = twin.state.held[hand]
        for bot in bots_of(game, changes):
            assert table.choose(bot, seed) == twin.choose(bot, seed), bot


@cases
def test_games_do_not_depend_on_their_batch_and_replay_from_their_log(name, changes):
    game = load_game(name)
    rules = game.rules(changes)
    for bot in bots_of(game, changes):
        bots = (bot, *["scripted"] * (rules.seats - 1))
        batch = Batch(rules, bots, 0, 4, 9, rotate=True, standings_until=4, logs_until=4)
        alone = replace(batch, first=3)
        played = game.play(alone)
        assert played.fault is None
        row = games_frame(game, "", alone, played)
        assert row.equals(games_frame(game, "", batch, game.play(batch)).tail(1))
        table = game.table(rules, 9, 3)
        for choice in played.log["choice"]:
            move = table.legal_moves()[choice]
            assert table.describe(move) and table.draw()
            table.apply(move)
        assert (table.state.turns, table.winner, table.ending) == row[
            "turns", "winner", "ending"
        ].row(0)


@pytest.mark.parametrize(
    ("name", "digest"),
    [("barrage", "5302fc92cea2"), ("bluff", "10446ca983e2"), ("yama", "19a00b63661d")],
)
def test_recorded_random_games_show_when_the_rules_or_the_streams_change(name, digest):
    """Stored runs replay from their seeds, so change a digest only on purpose."""
    game = load_game(name)
    rules = game.rules()
    rows = game.play(Batch(rules, ("random",) * rules.seats, end=200)).rows
    results = repr([rows[field].tolist() for field in ("turns", "winner", "ending")])
    assert hashlib.sha256(results.encode()).hexdigest()[:12] == digest


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("barrage", {"board_side": 3, "max_turns": 8}),
        ("bluff", {"players": 3, "dice": 2, "pool": 1, "believe_round": True, "help": True}),
        (
            "yama",
            {"board": "..^../.~.../..^^./...~./.....", "imps": 2, "guards": 1, "max_turns": 4},
        ),
    ],
)
def test_bots_play_the_same_games_as_plain_python(name, changes):
    """There an index is checked, small numbers overflow, and all scratch starts at zero."""
    game = load_game(name)
    rules = game.rules(changes)
    bots = ("mcts:3", *["scripted"] * (rules.seats - 1))
    batch = Batch(rules, bots, 0, 2, rotate=True, standings_until=2, logs_until=2)
    compiled, plain = game.play(batch), game.in_python().play(batch)
    assert compiled.fault is plain.fault is None
    assert plain.log["choice"].tolist() == compiled.log["choice"].tolist()
