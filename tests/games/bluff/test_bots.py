import itertools
from collections import Counter

import numpy as np
import pytest
from scipy.stats import binom, chisquare, ttest_ind

from sim.games.bluff.bots.odds import plain_odds
from sim.games.bluff.state import bid_of
from tests.games.bluff.table import GAME, play, position, say, win_share

STYLES = ["scripted", "cautious", "bold"]
THINKERS = [*STYLES, "honest", "mcts:20"]


def choices(table, bot="scripted", tries=400):
    """How often the bot makes each move, by the move's first words."""
    moves = Counter(table.choose(bot, seed) for seed in range(tries))
    return Counter({table.describe(m).split(":")[0]: n / tries for m, n in moves.items()})


def share(table, words, bot="scripted"):
    return sum(part for move, part in choices(table, bot).items() if words in move)


@pytest.mark.parametrize(("visible", "unseen", "seen"), [(True, 4, 3), (False, 6, 2)])
def test_odds_are_binomial_in_what_the_seat_cannot_see(visible, unseen, seen):
    table = position("1 5 3 | 5 5 | 5 5", "5 2", pool_visible=visible)
    for count in range(1, 10):
        odds = plain_odds(table.state, table.rules, 0, bid_of(table.rules, count, 5))
        assert odds == pytest.approx(binom.sf(count - seen - 1, unseen, 1 / 3), rel=1e-6)


@pytest.mark.parametrize("wild_ones", [True, False])
def test_scripted_beats_random_and_honest(wild_ones):
    assert win_share(2000, "scripted random", players=2, wild_ones=wild_ones) > 0.95
    assert win_share(2000, "scripted honest", players=2, wild_ones=wild_ones) > 0.6


@pytest.mark.parametrize(
    "rules",
    [
        {"pool": 5},
        {"pool": 5, "pool_visible": False},
        {"pool": "players", "pool_reroll": "bid"},
        {"believe_round": True},
        {"eating": True},
        {"eating": True, "believe_round": True},
        {"help": True},
        {"faces": 12},
    ],
    ids=str,
)
def test_scripted_beats_three_honest_bots_under_each_house_rule(rules):
    assert win_share(500, "scripted honest", **rules) > 0.33


def test_search_beats_scripted_and_a_smaller_search():
    assert win_share(500, "mcts:100 scripted", players=2) > 0.6
    assert win_share(200, "mcts:400 mcts:25", players=2) > 0.57


@pytest.mark.parametrize(
    "rules",
    [
        {"believe_round": True},
        {"believe_round": True, "eating": True},
        {"pool": 3, "pool_reroll": "bid"},
    ],
    ids=str,
)
def test_a_small_search_is_no_weaker_under_the_rules_that_add_decisions(rules):
    assert win_share(400, "mcts:20 scripted", dice=2, **rules) > 0.25


@pytest.mark.parametrize("bot", THINKERS)
def test_every_bot_plays_every_combination_and_the_extremes(bot):
    names = ("wild_ones", "believe_round", "eating", "help", "pool_visible")
    tables = [
        {"players": 3, "dice": 2, "pool": 0},
        {"players": 3, "dice": 2, "pool": "players", "pool_reroll": "bid"},
        {"start_dice": [1, 99], "faces": 2, "pool": 1},
        {"players": 10, "dice": 10, "faces": 20, "pool": 20},
    ]
    for values, table in itertools.product(itertools.product([False, True], repeat=5), tables):
        rules = dict(zip(names, values, strict=True)) | table
        assert len(play(2, f"{bot} random {bot}", max_rounds=4, **rules).rows) == 2


@pytest.mark.parametrize("bot", THINKERS)
def test_a_stake_changes_nothing(bot):
    rules = {"dice": 2, "believe_round": True, "help": True}
    free, staked = (play(30, bot, stake=stake, **rules).rows for stake in (0, 50))
    assert free[["turns", "winner"]].tolist() == staked[["turns", "winner"]].tolist()
    assert staked["chips"].any() and not staked["chips"].sum(axis=1).any()


@pytest.mark.parametrize("bot", THINKERS)
def test_what_a_seat_cannot_see_changes_no_choice(bot):
    rules = {"bid": [4, 4], "pool_visible": False}
    true = position("4 2 3 | 4 4 4 | 1 1 1", "4 4", **rules)
    false = position("4 2 3 | 2 2 3 | 5 6 6", "3 3", **rules)
    assert choices(true, bot, 50) == choices(false, bot, 50)


@pytest.mark.parametrize("bot", STYLES)
def test_a_certain_bid_is_never_challenged_and_an_impossible_one_always(bot):
    assert share(position("5 5 1 | 2", bid=[3, 5]), "challenges", bot) == 0
    assert share(position("2 2 3 | 2 | 3", bid=[3, 5]), "challenges", bot) == 1


def test_with_two_players_belief_adds_turns_and_changes_nothing_else():
    plain, believing = (play(20_000, players=2, believe_round=on).rows for on in (False, True))
    for name in ("winner", "rounds", "bids", "right_challenges"):
        assert ttest_ind(plain[name], believing[name]).pvalue > 0.001, name
    assert believing["turns"].mean() > 1.5 * plain["turns"].mean()


def test_a_face_up_pool_is_used():
    assert share(position("2 3 | 2 2", "5 5 5 1", bid=[4, 5]), "challenges") == 0
    assert share(position("2 3 | 2 2", "2 3 4 6", bid=[4, 5]), "challenges") == 1


def test_a_face_that_others_have_named_is_believed_more():
    def doubt(*bids):
        table = position("2 2 2 2 2 | 2 2 2 2 2 | 2 2 2 2 2 | 1 5 3 4 6")
        return share(say(table, *bids, "bids 8 fives"), "challenges")

    assert doubt("bids 6 fives", "bids 7 fives") < doubt("bids 6 twos", "bids 7 threes") - 0.3


def test_styles_bluff_at_times_and_bold_the_most():
    rules = GAME.rules()

    def empty_handed_openings(bot):
        tables = [GAME.table(rules, index=index) for index in range(600)]
        faces = [t.rules.bid_face[t.choose(bot, seed)] for seed, t in enumerate(tables)]
        return np.mean([t.state.showing[0, f] == 0 for t, f in zip(tables, faces, strict=True)])

    cautious, scripted, bold = map(empty_handed_openings, ("cautious", "scripted", "bold"))
    assert cautious < scripted < bold < 0.3
    assert scripted > 0.03


def test_a_shaky_bid_is_left_to_others_unless_the_challenger_eats():
    hands, rules = "2 3 4 | 2 2 2 | 3 3 3 | 4 4 4", {"believe_round": True}
    assert share(position(hands, bid=[3, 5], **rules), "believes") == 1
    assert share(position(hands, bid=[5, 5], **rules), "believes") == 1
    assert share(position(hands, bid=[5, 5], **rules, eating=True), "doubts") == 1
    assert share(position(hands, bid=[8, 5], **rules), "doubts") == 1


@pytest.mark.parametrize(
    ("bot", "generosity"),
    [("scripted", 0.5), ("honest", 0.5), ("cautious", 0.75), ("bold", 0), ("mcts:20", 0)],
)
def test_gifts_follow_the_stated_policy_and_favour_no_seat(bot, generosity):
    table = position("5 5 5 5 | 2 2 | 3 3 3 | 4", bid=[1, 5], to_move=2, help=True)
    gifts = choices(say(table, "challenges"), bot, 1000)
    assert gifts["gives nothing"] == pytest.approx(1 - generosity, abs=0.05)
    for seat in (2, 4):
        assert gifts[f"gives a die to seat {seat}"] == pytest.approx(generosity / 2, abs=0.05)


@pytest.mark.parametrize(
    "hands",
    ["5 5 5 5 | 2 2", "5 5 5 | 2 2 | 3 3 3 3", "5 5 5 5 5 | 2 2 2 2 | 3 3 3", "5 5 | 2 2 | 3"],
    ids=["a duel", "not the leader", "nobody in need", "too close"],
)
def test_otherwise_scripted_gives_nothing(hands):
    table = say(position(hands, bid=[1, 5], to_move=2, help=True), "challenges")
    assert share(table, "gives nothing") == 1


@pytest.mark.parametrize("bot", [*STYLES, "honest"])
def test_ties_favour_no_face(bot):
    table, faces = position("2 3 4 5 6 | 2 2 2 2 2"), np.zeros(7)
    for seed in range(1000):
        faces[table.rules.bid_face[table.choose(bot, seed)]] += 1
    assert chisquare(faces[2:]).pvalue > 0.001
