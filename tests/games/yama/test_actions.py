"""The rules, from drawn positions. Each of the designer's own examples is here."""

import pytest

from sim.games.yama.grid import END_TURN
from tests.games.yama.drawn import actions_of, carry, go, play, position, push, shows


def test_two_guards_of_one_side_lock_each_other_until_an_imp_pushes_them_apart():
    game = position("""
        G . . . s
        I G . . .
        S . . . .""")
    assert actions_of(game, (0, 0)) == actions_of(game, (1, 1)) == []
    play(game, push((1, 0), (1, 1)))
    assert actions_of(game, (0, 0)) and actions_of(game, (1, 2))


def test_a_gargoyle_drags_two_locked_guards_apart():
    game = position("""
        . G . . s
        W G . . .
        S . . . .""")
    play(game, carry((1, 0), (1, 2), (1, 1), (1, 3)))
    assert actions_of(game, (0, 1)) and actions_of(game, (1, 3))


def test_a_pushed_piece_still_acts_but_not_twice():
    game = position("""
        I G . . s
        S . . . .""")
    play(game, push((0, 0), (0, 1)), go((0, 2), (0, 3)))
    assert shows(game, "I . . G s\nS . . . .")
    game = position("""
        I . . . s
        S G . . .""")
    play(game, go((1, 1), (0, 1)), push((0, 0), (0, 1)))
    assert actions_of(game, (0, 2)) == []


def test_a_carried_piece_captures():
    game = position("""
        W I . . . s
        . . . i . .
        S . . I . .""")
    play(game, carry((0, 0), (0, 2), (0, 1), (0, 3)))
    assert shows(game, ". . W I . s\n. . . . . .\nS . . I . .")


def test_a_piece_pushed_between_two_enemies_is_captured_even_by_its_own_side():
    game = position("""
        . . i .
        I I . S
        s . i .""")
    play(game, push((1, 0), (1, 1)))
    assert shows(game, ". . i .\nI . . S\ns . i .")
    assert (game.state.capture_deaths, game.state.own_kills, game.state.imp_kills) == (1, 1, 0)


def test_a_piece_that_walks_between_two_enemies_is_safe():
    game = position("""
        . . i .
        . I . S
        s . i .""")
    assert shows(play(game, go((1, 1), (1, 2))), ". . i .\n. . I S\ns . i .")


def test_a_gargoyle_lifts_a_succubus_out_of_lava():
    game = position("W ~S . . s")
    assert shows(play(game, carry((0, 0), (0, 2), (0, 1), (0, 3))), ". . W S s")


def test_only_a_succubus_enters_lava_and_anyone_climbs():
    for piece in "IGW":
        game = position(f"~ {piece} ^ # S # s")
        assert actions_of(game, (0, 1)) == [go((0, 1), (0, 2))]
    assert len(actions_of(position("~ S ^ s"), (0, 1))) == 2


def test_a_gargoyle_flies_over_one_or_two_cells_of_anything_but_lands_on_no_lava():
    game = position(". ~ ^ i W # ~ . . S s", carry="off")
    assert set(actions_of(game, (0, 4))) == {go((0, 4), (0, 2)), go((0, 4), (0, 7))}


@pytest.mark.parametrize("piece", "igw")
def test_a_piece_pushed_or_dropped_into_lava_burns(piece):
    pushed = play(position(f"S I {piece} ~ s"), push((0, 1), (0, 2)))
    dropped = play(position(f"S W {piece} . ~ s"), carry((0, 1), (0, 3), (0, 2), (0, 4)))
    assert shows(pushed, "S I . . s") and shows(dropped, "S . . W . s")
    assert (pushed.state.lava_deaths, dropped.state.gargoyle_kills) == (1, 1)


@pytest.mark.parametrize("row", ["I i ^", "I ^i .", "^I i .", "I ~s .", "I i #", "I i i"])
def test_an_imp_pushes_only_on_its_own_level_into_room_and_never_up(row):
    assert push((0, 0), (0, 1)) not in position(f"{row} S s").legal_moves()


@pytest.mark.parametrize(("piece", "survives"), [("i", False), ("G", False), ("w", True)])
def test_a_push_off_a_pillar_kills_all_but_a_gargoyle(piece, survives):
    game = play(position(f"^I ^{piece} . S s"), push((0, 0), (0, 1)))
    assert shows(game, f"I . {piece if survives else '.'} S s")
    assert game.state.fall_deaths == (not survives)


def test_a_gargoyle_lifts_onto_a_pillar_throws_an_enemy_down_and_sets_a_friend_down():
    flight = carry((0, 0), (0, 2), (0, 1), (0, 3))
    assert shows(play(position("W i . ^ S s"), flight), ". . W i S s")
    assert shows(play(position("W ^i . . S s"), flight), ". . W . S s")
    assert shows(play(position("W ^I . . S s"), flight), ". . W I S s")


def test_a_fall_wins_unless_lava_breaks_it():
    shove = push((0, 0), (0, 1))
    game = play(position("^I ^s ~ S"), shove)
    assert (game.winner, game.ending, game.state.turns) == (1, "fall", 1)
    assert not play(position("^I ^s ~ S", lava_breaks_fall=True), shove).over
    assert play(position("^I ^s . S", lava_breaks_fall=True), shove).ending == "fall"


@pytest.mark.parametrize(
    ("row", "blocked"),
    [
        (". I g", True),
        (". S g", True),
        (". G g", True),
        (". W g", False),
        (". I G", False),
        (". ~S g", False),
        (". ^I g", False),
        (". I ^g", False),
        (". ^I ^g", True),
    ],
)
def test_a_guard_blocks_on_its_own_terrain(row, blocked):
    assert (go((0, 1), (0, 0)) not in position(f"{row} # S s").legal_moves()) == blocked


def test_a_blocked_imp_still_pushes_and_a_reading_blocks_friends():
    assert actions_of(position(". I g . S s"), (0, 1)) == [push((0, 1), (0, 2))]
    assert actions_of(position(". S G # s", guard_blocks_own=True), (0, 1)) == []


def test_flankers_are_of_one_kind_and_not_on_a_diagonal():
    step = go((0, 3), (0, 2))
    assert play(position("I s . I S"), step).ending == "capture"
    assert not play(position("G s . I S"), step).over
    game = position("""
        . . . I
        . s . .
        I . . S""")
    assert not play(game, step).over


def test_killing_both_succubi_at_once_loses():
    game = position("""
        . . i . .
        I S . s S
        . . i . .""")
    play(game, push((1, 0), (1, 1)))
    assert (game.winner, game.ending, game.state.capture_deaths) == (2, "own_loss", 2)


def test_a_turn_is_three_different_pieces_and_may_end_after_the_first():
    game = position("I I I S\n. . . .\n. . . s")
    assert END_TURN not in game.legal_moves()
    play(game, go((0, 0), (1, 0)))
    assert END_TURN in game.legal_moves() and actions_of(game, (1, 0)) == []
    play(game, go((0, 1), (1, 1)), go((0, 2), (1, 2)))
    assert (game.state.mover, game.state.turns) == (1, 1)


def test_with_must_use_all_a_turn_ends_only_when_nothing_can_act():
    game = play(position("I . # S . # s .", must_use_all=True), go((0, 0), (0, 1)))
    assert game.legal_moves() == [go((0, 3), (0, 4))]
    assert play(game, go((0, 3), (0, 4))).legal_moves() == [END_TURN]


def test_a_turn_without_a_possible_action_still_counts():
    game = position("S # s", max_turns=2)
    assert game.describe(END_TURN) == "has no action, and passes"
    play(game, END_TURN, END_TURN)
    assert (game.state.turns, game.ending) == (2, "unfinished")
