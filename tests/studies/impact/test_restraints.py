from pathlib import Path

import numpy as np
import pytest

from sim.engine.play.batch import Batch
from sim.engine.play.move_names import MoveNames
from sim.engine.play.restraints import Restraint
from sim.inputs.errors import InputError
from sim.loading import load_game
from tests.commands import GUESSING
from tests.studies.impact.small_games import BIDS, GOALS, HEAD, KEYS, written

STALL, COMPILED = (str(Path(__file__).with_name(name)) for name in ("stall.py", "keys.py"))


def choices(game, bot, restraint, games=20, **rules):
    rules = game.rules(rules)
    played = game.play(Batch(rules, (bot,) * rules.seats, end=games, restraint=restraint))
    assert played.fault is None and len(played.choices) == games
    return played


@pytest.fixture(params=["plain", "compiled"])
def keys(request, tmp_path):
    return load_game(COMPILED if request.param == "compiled" else str(written(tmp_path, KEYS)))


@pytest.mark.parametrize("bot", ["random", "mcts:5", "scripted"])
@pytest.mark.parametrize("source", [GUESSING, GUESSING.with_name("market.py")])
def test_a_free_seat_plays_the_very_games_that_it_would_unwatched(source, bot):
    game = load_game(str(source)).in_python()
    rules = game.rules()
    batch = Batch(rules, (game.bot_name(bot),) * rules.seats, end=3, logs_until=3)
    watched = game.play(Batch(**vars(batch) | {"restraint": Restraint()}))
    assert len(watched.log) > 8 and np.array_equal(watched.log, game.play(batch).log)


def test_a_ban_holds_for_the_watched_seat_alone():
    played = choices(load_game(STALL), "greedy", Restraint("ban", ("Gem",)), 400, stall="planted")
    assert all((each.offers["Gem"], each.takes) == (3, {"Axe": 3}) for each in played.choices)
    won = played.rows["winner"] == np.arange(400) % 2
    assert won.mean() == pytest.approx(0.14, abs=0.05)


def test_a_move_is_forced_once_and_so_is_a_slip():
    game = load_game(STALL)
    forced = choices(game, "greedy", Restraint("force", ("Dud",)), stall="planted")
    assert all(each.takes == {"Dud": 1, "Gem": 2} for each in forced.choices)
    steady = choices(game, "greedy", Restraint("steady", third=2), stall="planted")
    assert all(each.slipped and each.takes["Gem"] == 3 for each in steady.choices)
    slips = choices(game, "greedy", Restraint("slip", third=2), 60, stall="planted")
    assert {each.takes["Gem"] for each in slips.choices} == {2, 3}
    assert all(each.by_third == [1, 1, 1] for each in slips.choices)


def test_the_search_knows_of_a_ban_that_only_bites_later(keys):
    free = choices(keys, "mcts:60", Restraint())
    assert all(each.takes["door"] for each in free.choices)
    banned = choices(keys, "mcts:60", Restraint("ban", ("door",)))
    assert all(each.takes["window"] for each in banned.choices)


def test_a_ban_gives_way_where_there_is_no_other_move(keys):
    played = choices(keys, "mcts:60", Restraint("ban", ("key", "stairs")))
    assert all(each.takes["key"] == each.takes["door"] == 1 for each in played.choices)


def test_a_forced_search_plays_on_freely(keys):
    played = choices(keys, "mcts:60", Restraint("force", ("stairs", "wall")))
    assert all(each.takes["stairs"] == each.takes["window"] == 1 for each in played.choices)


def test_a_forced_search_takes_the_best_move_of_the_kind_also_at_once(tmp_path):
    game = load_game(str(written(tmp_path, BIDS)))
    played = choices(game, "mcts:60", Restraint("force", ("high",)))
    assert (played.rows["__rulesweep_scores__"][:, :2] >= 2).mean() > 0.9
    assert all(
        e.takes == {"low": 1} for e in choices(game, "mcts:9", Restraint("ban", ("high",))).choices
    )


def test_a_search_moves_for_a_bot_that_ignores_its_list():
    game = load_game(STALL)
    for kind, gems in (("ban", {0}), ("hand_over", {1, 2, 3})):
        played = choices(game, "stubborn", Restraint(kind, ("Gem",)), 4, stall="planted", gem=60)
        assert all(each.handed_over == 3 and each.takes["Gem"] in gems for each in played.choices)


def test_a_game_that_a_ban_makes_endless_is_given_up(tmp_path):
    game = load_game(str(written(tmp_path, GOALS)))
    for bot in ("keen", "mcts:3"):
        played = choices(game, bot, Restraint("ban_for_all", ("Goal",), most_moves=30), 2)
        assert played.rows["turns"].tolist() == [30, 30] and not played.winners.any()


def test_a_group_cannot_tell_a_seat_what_it_does_not_see(tmp_path):
    text = HEAD.format(players=1) + (
        "def start(state, rules, rng): state.lead = rng.randrange(2)\n"
        "def redraw(state, rules, seat, rng): state.lead = rng.randrange(2)\n"
        "def legal_moves(state, rules): return [0, 1]\n"
        "def apply(state, rules, move, rng): finish(state, 0 if move == state.lead else NOBODY)\n"
        "@move_group\n"
        "def kind(state, move): return 'right' if move == state.lead else 'wrong'\n"
    )
    played = choices(
        load_game(str(written(tmp_path, text))), "random", Restraint("ban", ("wrong",)), 200
    )
    assert 0.35 < (played.winners > 0).mean() < 0.65


def names(tmp_path, moves, more=""):
    text = HEAD.format(players=1) + (
        "import enum, dataclasses, collections\n"
        "Way = enum.IntEnum('Way', 'UP DOWN')\n"
        "Bid = collections.namedtuple('Bid', 'height face')\n"
        "Card = dataclasses.make_dataclass('Card', ['name'], frozen=True)\n"
        "def start(state, rules, rng): state.lead = rng.randrange(2)\n"
        f"def legal_moves(state, rules): return {moves}\n"
        f"def apply(state, rules, move, rng): finish(state, 0)\n{more}\n"
    )
    game = load_game(str(written(tmp_path, text)))
    table = game.table(rules := game.rules())
    found = MoveNames(game, rules).of(table.state, table.legal_moves())
    return [" & ".join(each) for each in found], table.state.lead


def test_a_move_goes_by_its_name_or_its_first_item(tmp_path):
    moves = "['roll', Way.UP, Card('Old  Gold'), ('buy', 3), (Card('Ace'), 1), Bid(2, 5), None, 1]"
    wanted = ["roll", "up", "Old Gold", "buy", "Ace", "Bid 2", "pass", "move 1"]
    assert names(tmp_path, moves)[0] == wanted


def test_a_number_goes_by_the_words_that_stay_the_same(tmp_path):
    describe = "def describe(state, rules, move): return ['rolls', f'holds a {state.lead}'][move]"
    assert names(tmp_path, "[0, 1]", describe)[0] == ["rolls", "holds"]


def test_a_place_in_a_hand_goes_by_what_lies_there(tmp_path):
    describe = "def describe(state, rules, move): return 'plays ' + 'AB'[move ^ state.lead]"
    found, lead = names(tmp_path, "[0, 1]", describe)
    assert found[lead] == "plays A" and found[1 - lead] == "plays B"


def test_a_move_has_a_name_from_each_group(tmp_path):
    groups = (
        "@move_group\ndef card(move): return move[1] if move[0] == 'buy' else None\n"
        "@move_group(names=('even', 'odd'))\ndef size(move, rules): return len(move) % 2"
    )
    assert names(tmp_path, "[('buy', Card('Ace')), ('pass',)]", groups)[0] == ["Ace & even", "odd"]


@pytest.mark.parametrize(
    "group, fault",
    [
        ("@move_group\ndef kind(card): pass", "takes card, but a move_group takes move"),
        ("@move_group(names='ab')\ndef kind(move): pass", "write @move_group above"),
        ("@move_group(names=('a',))\ndef kind(move): return 1", "a place among its 1 names"),
        ("@move_group\ndef kind(move): return True", "returned True, but needs a name"),
    ],
)
def test_a_faulty_group_is_named(tmp_path, group, fault):
    with pytest.raises(Exception, match=fault):
        names(tmp_path, "[0]", group)


def test_a_compiled_game_needs_its_groups_as_kernels(tmp_path):
    text = Path(COMPILED).read_text() + "\n@move_group\ndef loose(move): return 'x'\n"
    with pytest.raises(InputError, match="loose needs @move_group"):
        choices(load_game(str(written(tmp_path, text))), "random", Restraint())


@pytest.mark.parametrize("name", ["barrage", "bluff", "yama"])
def test_a_built_in_game_uses_its_groups(name):
    game = load_game(name)
    table, met = game.table(rules := game.rules()), set()
    named, rng = MoveNames(game, rules), np.random.default_rng(1)
    for _ in range(60):
        if table.over:
            table = game.table(rules, int(rng.integers(99)))
        moves = table.legal_moves()
        met.update(*named.of(table.state, moves))
        table.apply(moves[rng.integers(len(moves))])
    declared = {name for each in named.groupings for name in each.names}
    assert declared - met <= {"believe", "pass", "give a die", "lay beside the rival"}
