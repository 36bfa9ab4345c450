import numpy as np
from scipy.stats import chisquare

from sim.engine import Rng, below, bit_count, entry, lowest_bit, mix, uniform
from sim.engine.contract.chance import CHANCE, _draw, stream_start
from sim.engine.contract.records import new_record


@entry
def fill(rng, words, wholes, fractions):
    for i in range(len(wholes)):
        wholes[i], fractions[i] = below(rng, 6), uniform(rng)
        hashed = mix(i, rng.trail)
        words[i, 0], words[i, 1], words[i, 2] = hashed, bit_count(hashed), lowest_bit(hashed)


def drawn(run, count):
    arrays = np.zeros((count, 3), np.int64), np.zeros(count, np.int64), np.zeros(count)
    run(new_record(Rng), *arrays)
    return arrays


def test_the_generator_is_splitmix64():
    rng = new_record(Rng)
    rng.word = 1234567
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [_draw(rng) % 2**64 for _ in published] == published


def test_compiled_code_and_python_draw_the_same():
    for compiled, plain in zip(drawn(fill, 500), drawn(fill.py_func, 500), strict=True):
        assert compiled.tolist() == plain.tolist()


def test_draws_are_uniform():
    _, wholes, fractions = drawn(fill, 60_000)
    assert chisquare(np.bincount(wholes[:-1] * 6 + wholes[1:], minlength=36)).pvalue > 0.001
    assert chisquare(np.histogram(fractions, 20, (0, 1))[0]).pvalue > 0.001


def test_every_game_and_seat_has_a_stream_of_its_own():
    starts = [stream_start(v, g, s) for v in range(8) for g in range(100) for s in (CHANCE, 0, 1)]
    assert len(set(starts)) == len(starts)
    assert chisquare(np.bincount([start & 15 for start in starts])).pvalue > 0.001
