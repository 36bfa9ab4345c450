"""A compiled game's state, as Python sees it."""

import pickle
from typing import Annotated

import numpy as np
import pytest

from sim.engine import Ints, copy_of, new_record
from sim.engine.contract.records import layout


class Things:
    small: Annotated[int, "i1"]
    word: Annotated[int, "u8"]
    flag: bool
    board: Annotated[Ints, "i1", (2, 2)]


def outcome(record, name, value):
    try:
        setattr(record, name, value)
        return repr(getattr(record, name))
    except Exception as error:
        return repr(error)


@pytest.mark.parametrize("name", ["small", "word", "flag", "board", "missing", "dtype"])
def test_a_record_takes_and_refuses_what_numpys_does(name):
    values = (3, -1, 300, np.int64(300), np.int64(-1), 2.7, np.nan, None, "x", [1, 2], [1, 2, 3])
    ours, numpys = new_record(Things), np.zeros(1, (np.record, layout(Things)))[0]
    assert type(ours) is not type(numpys) is np.record
    for value in values:
        assert outcome(ours, name, value) == outcome(numpys, name, value), value
    assert hasattr(ours, name) == hasattr(numpys, name)


def test_an_array_is_changed_in_place_and_a_copy_is_apart():
    record = new_record(Things)
    record.board[1, 0] = 7
    copies = copy_of(record), pickle.loads(pickle.dumps(record))
    record.board[1, 0] = 8
    assert [(type(each), each.board[1, 0]) for each in copies] == [(type(record), 7)] * 2
