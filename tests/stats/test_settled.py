"""`settled`, on real games whose answer is known."""

import pytest

from sim.stats.settled import fair_race
from sim.sweep.tables import TWIN_PHASES
from tests.stats.made_up import measured, race, table
from tests.stats.played import holds, played, races, written


def settled(games):
    return [games.sample(f"settled.{phase}") for phase in TWIN_PHASES]


def test_the_line_is_the_arcsine():
    assert [round(fair_race(phase), 2) for phase in TWIN_PHASES] == [0, 0.16, 0.33, 0.54]


@pytest.mark.parametrize("players", [2, 6])
def test_a_fair_race_follows_the_line(players):
    found = settled(played(races(), 8000, twins=True, rounds=20, players=players))
    line = [fair_race(phase, players) for phase in TWIN_PHASES]
    assert all(map(holds, found, line))
    assert max(each.error for each in found) < 0.012


def test_a_stronger_bot_is_not_taken_for_the_deal():
    assert holds(settled(played(races(), 4000, ["strong", "scripted"], twins=True, goal=9))[0], 0)


def test_open_factions_are_the_luck_of_the_deal():
    assert settled(played(races(), twins=True, twist="factions"))[0].estimate().low > 0.3


DECK = """
    class State(GameState):
        deck: list[float]
        at: list[float]
    def start(state, rules, rng):
        state.at, state.deck = [0, 0], [rng.random() for _ in range(16)]
    def legal_moves(state, rules): return ["draw"]
    def apply(state, rules, move, rng):
        state.at[state.mover] += state.deck.pop()
        state.mover = 1 - state.mover
        end_turn(state)
        if not state.deck:
            finish(state, int(state.at[1] > state.at[0]))
"""
REDRAW = """
    def redraw(state, rules, seat, rng):
        state.deck = [rng.random() for _ in state.deck]
"""


def test_a_race_from_a_face_down_deck_follows_the_line(tmp_path):
    found = settled(played(written(tmp_path, DECK + REDRAW), 1000, ["random"], twins=True))
    assert all(holds(each, fair_race(p)) for each, p in zip(found, TWIN_PHASES, strict=True))


def test_an_open_deal_that_decides_the_game_gives_1(tmp_path):
    found = settled(played(written(tmp_path, DECK), 200, ["random"], twins=True))
    assert [each.value for each in found] == [1] * 4
    assert 0.95 < found[0].estimate().low < 1 == found[0].estimate().high


def test_the_seats_that_are_still_in_take_turns_to_keep_their_secret(tmp_path):
    """Seat 1's card names the winner. A twin keeps it if seat 1 is the one of two seats in."""
    game = """
        class Rules(GameRules):
            players: int = variant(3, doc="Seat 3 is out.")
        class State(GameState):
            card: int
        def start(state, rules, rng): state.card = rng.randrange(2)
        def legal_moves(state, rules): return ["show"]
        def apply(state, rules, move, rng): finish(state, state.card)
        def is_out(state, rules, seat): return seat == 2
        def redraw(state, rules, seat, rng):
            assert seat != 2
            state.card = rng.randrange(2) if seat else state.card
    """
    found = settled(played(written(tmp_path, game), 1500, ["random"], twins=True))[0]
    assert holds(found, 1 / 2)
    assert found.error < 0.03


def test_a_count_of_turns_that_jumps_is_rounded_down(tmp_path):
    game = """
        def start(state, rules, rng): pass
        def legal_moves(state, rules): return ["toss"]
        def apply(state, rules, move, rng):
            state.turns += 10
            if state.turns == 20:
                finish(state, rng.randrange(2))
    """
    found = settled(played(written(tmp_path, game), 300, ["random"], twins=True))
    assert all(holds(each, 0) for each in found)


@pytest.mark.parametrize(
    "bot",
    [
        # This one fails without its memory, and the next with it.
        "memory.update({'card': 0} if state.turns < 2 else {}); return moves[memory['card']]",
        "return memory.setdefault('card', moves[0])",
    ],
)
def test_a_bot_that_remembers_can_play_twins(tmp_path, bot):
    game = f"""
        class State(GameState):
            hands: list[int]
        def start(state, rules, rng): state.hands = [rng.randrange(99), rng.randrange(99)]
        def legal_moves(state, rules): return [state.hands[state.mover]]
        def apply(state, rules, move, rng):
            state.mover = 1 - state.mover
            end_turn(state)
            if state.turns == 8:
                finish(state, rng.randrange(2))
        def redraw(state, rules, seat, rng): state.hands[1 - seat] = rng.randrange(99)
        def scripted(state, moves, memory): {bot}
        BOTS = {{"scripted": scripted}}
    """
    found = settled(played(written(tmp_path, game), 60, twins=True))
    assert [each.games for each in found] == [60] * 4


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (DECK + "    def redraw(state, rules, seat, rng): raise KeyError(7)", "KeyError"),
        ("    import random" + DECK.replace("rng.random", "random.random"), "elsewhere than rng"),
    ],
)
def test_twins_that_cannot_be_played_give_a_reason_and_no_number(tmp_path, fault, cause):
    games = played(written(tmp_path, fault), 40, ["random"], twins=True)
    assert settled(games) == [None] * 4
    assert cause in games.settled.notes[0]
    assert games.games == 40


def test_it_is_null_if_all_games_end_alike_or_there_are_no_twins():
    same = table(winner=[1] * 30).with_columns(twin_winners=[1] * 4)
    assert settled(measured(same)) == settled(measured(race(30))) == [None] * 4


@pytest.mark.parametrize(("edge", "twins"), [(0, 60), (0.2, 300)])
def test_the_interval_covers_the_truth_about_95_times_in_100(edge, twins):
    def runs(games, twins, seed):
        return settled(
            measured(race(games, steps=9, edge=edge, logs=False, seed=seed, twins=twins))
        )

    truths = [each.value for each in runs(60_000, 60_000, 0)]
    covered = [
        holds(each, truth, 0.95)
        for seed in range(1, 61)
        for each, truth in zip(runs(300, twins, seed), truths, strict=True)
    ]
    assert 0.92 < sum(covered) / len(covered) < 0.99
