"""What is said of bots that have learned, from a run's record."""

import pytest

from sim.loading import load_game
from sim.report.prose.bots import about, doubts
from sim.report.prose.text import unmarked
from sim.sweep.manifest import Bout, Lesson, Pick
from sim.sweep.plan import plan
from sim.sweep.spec import Sweep
from tests.commands import COIN


def said(*lessons, scored=False):
    sweep = Sweep.read({"game": str(COIN), "bots": "learned"})
    manifest = plan(load_game(sweep.game), sweep)
    manifest.game.scored = scored
    manifest.variants[0].lessons["learned"] = [
        Lesson(games=5_000, improving=improving, against_random=score, par=par)
        for improving, score, par in lessons
    ]
    return " ".join(unmarked(str(each)) for each in doubts(manifest))


@pytest.mark.parametrize(("score", "par"), [(0.7, 0.5), (0.4, 0.25), (1, 0.96)])
def test_a_bot_that_has_learned_well_gets_no_warning(score, par):
    assert said((True, score, par), (False, score, par), (False, score, par)) == ""


def test_a_bot_that_hardly_beats_random_is_named():
    words = said((False, 0.5, 0.5), (False, 0.54, 0.5))
    assert "learned hardly beats random play. After training it scored about 52%" in words
    assert "hardly beats" in said((False, 0, 0)) and said((False, 1, 1), scored=True) == ""


def test_a_bot_that_was_still_improving_gets_a_longer_training_as_advice():
    words = said((True, 0.9, 0.5), (True, 0.9, 0.5), (False, 0.9, 0.5))
    assert words.startswith("learned was still improving") and "learned:20000" in words


def test_a_pick_that_lost_under_some_rules_is_unbeaten_only_overall():
    sweep = Sweep.read({"game": str(COIN), "bots": "auto"})
    manifest = plan(load_game(sweep.game), sweep)
    manifest.variants[0].stand_ins = {"auto": "mcts:10"}
    bout = Bout(rival="learned", games=972, value=0.01, low=-0.03, high=0.04)
    manifest.auto = Pick(bot="mcts:10", measure="win_rate", bouts=[bout], tried_under=["a", "b"])
    assert "which no bot clearly beat, though" in str(about(manifest)[0])
    assert "+1 point (−3 to +4)" in str(about(manifest)[0])
    bout.lost_under = ["a"]
    assert "which no bot clearly beat overall, though" in str(about(manifest)[0])
