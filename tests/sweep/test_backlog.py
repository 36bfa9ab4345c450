from hypothesis import given, settings
from hypothesis import strategies as st

from sim.sweep.backlog import Backlog, Todo
from sim.sweep.batch_files import BatchFile, gaps
from sim.sweep.manifest import Variant


def line(waiting):
    return Todo(Variant(name="", key="", rules={}, bots=["random"], rotate=False, games=0), waiting)


def test_gaps_are_what_no_file_holds():
    files = [BatchFile("", first, end, "") for first, end in ((2, 5), (5, 6), (9, 30))]
    assert gaps(files, 8) == [range(2), range(6, 8)]
    assert gaps(files, 32) == [range(2), range(6, 9), range(30, 32)]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 300), st.floats(0, 2)), max_size=4))
def test_every_missing_game_is_taken_once(sizes):
    paces = {line([gap for gap in (range(size), range(900, 903)) if gap]): p for size, p in sizes}
    wanted = {each: [game for gap in each.waiting for game in gap] for each in paces}
    backlog, taken = Backlog(list(paces)), {each: [] for each in paces}
    while batch := backlog.take(0.5, 2):
        each, games = batch
        taken[each] += games
        backlog.record(each, len(games), paces[each] * len(games))
    assert taken == wanted
