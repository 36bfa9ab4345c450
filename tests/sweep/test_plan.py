import pytest

from sim.engine import InputError
from sim.inputs.arguments import read_assignments, typed_values
from sim.sweep.request import read_request
from tests.commands import GUESSING, ROOT


def variants(*arguments, **options):
    options["sweep"] = read_assignments(arguments)
    return read_request(str(GUESSING), options).manifest.variants


def names(*arguments, **options):
    return [variant.name for variant in variants(*arguments, **options)]


def test_a_grid_lists_its_baseline_first_and_names_only_what_varies():
    planned = variants("lives=3,2", "players=4", "paint=on,off")
    assert [variant.name for variant in planned] == [
        "lives=3 paint=true",
        "lives=3 paint=false",
        "lives=2 paint=true",
        "lives=2 paint=false",
    ]
    assert [variant.baseline for variant in planned] == [None, *["lives=3 paint=true"] * 3]
    assert all(variant.rules["players"] == len(variant.bots) == 4 for variant in planned)
    assert names("lives=2") == names() == ["default"]


def test_one_at_a_time_makes_single_changes():
    assert names("lives=1..3", "paint=no,yes", one_at_a_time=True) == [
        "lives=1 paint=false",
        "lives=2 paint=false",
        "lives=3 paint=false",
        "lives=1 paint=true",
    ]


def test_each_line_up_has_its_own_baseline():
    planned = variants("players=2,3", bots=["scripted", "MCTS:2k, scripted"])
    assert [(v.bots, v.rotate, v.baseline) for v in planned[2:]] == [
        (["mcts:2000", "scripted"], True, None),
        (["mcts:2000", "scripted", "scripted"], True, "players=2 bots=mcts:2000,scripted"),
    ]
    assert not variants(bots=["random,scripted"], fixed_seats=True)[0].rotate


def test_named_variants_cross_with_the_sweep():
    named = {"Base": {}, "Short": {"lives": 1}}
    assert names("players=2,3", variants=named) == [
        "Base players=2",
        "Base players=3",
        "Short players=2",
        "Short players=3",
    ]


def test_a_variants_games_do_not_depend_on_how_it_was_asked_for():
    key = variants()[0].key
    assert variants("lives=2,3", "paint=false")[1].key == key
    assert variants(bots=["scripted,scripted"], fixed_seats=True, games=5)[0].key == key
    assert variants("paint=true")[0].key != key


def test_a_value_listed_twice_is_played_once():
    assert names("lives=2,", "2.0,", "1..3") == ["lives=2", "lives=1", "lives=3"]
    assert names(bots=["scripted", "Scripted,scripted"]) == ["default"]


@pytest.mark.parametrize(
    ("text", "hint", "values"),
    [
        ("[1,4], [2, 3]", list[int] | None, [[1, 4], [2, 3]]),
        ("[1,4]", list[int] | None, [[1, 4]]),
        ("none,[1,4]", list[int] | None, [None, [1, 4]]),
        ("None", list[int] | None, [None]),
        ("none,[]", list[tuple[int, int]] | None, [None, []]),
        ("[]", list[tuple[int, int]] | None, [[]]),
        ("20..60:20", int, [20, 40, 60]),
        ("3..1", int, [3, 2, 1]),
        ("0..0.3:0.1", float, [0, 0.1, 0.2, 0.3]),
        ("0,5,10", int, [0, 5, 10]),
        ("[[0,1,N]]", list[tuple[int, int, str]], [[[0, 1, "N"]]]),
    ],
)
def test_lists_and_ranges(text, hint, values):
    assert typed_values(read_assignments([f"rule={text}"])["rule"], hint) == values


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["lives"], {}, "not of the form RULE=VALUES"),
        (["lives="], {}, "no value"),
        (["lives=[1"], {}, "brackets"),
        (["lives=1", "Lives=2"], {}, "given twice"),
        (["lives=1.000"], {}, "may mean 1 or 1000"),
        ([], {"games": "10.000"}, "games: 10.000 may mean 10 or 10000"),
        (["games=100"], {}, "games is not a rule of guessing; type it as --games"),
        ([], {"variants": {"A": {"Seed": 3}}}, "above the first .heading"),
        (["lives=2-6"], {}, "write a range as 2..6"),
        (["lives=0,05"], {}, "decimal comma"),
        ([], {"bots": ["scriptd"]}, "did you mean scripted"),
        ([], {"bots": ["mcts"]}, "as in mcts:1000"),
        ([], {"bots": ["mcts:99999999999"]}, "from 1 to 1,000,000"),
        ([], {"bots": ["random,scripted,random"]}, "more bots than the 2 seats"),
        (["lives=1,2"], {"variants": {"A": {"lives": 3}}}, "both swept and set by the variant A"),
        ([], {"variants": {"A": {"lives": 0}}}, "variant A: lives: 0 is too small"),
    ],
)
def test_a_bad_request_is_named(arguments, options, message):
    with pytest.raises(InputError, match=message):
        variants(*arguments, **options)


def test_options_override_a_file_whose_paths_start_from_its_folder(tmp_path):
    (tmp_path / "mine.py").write_text(GUESSING.read_text())
    file = tmp_path / "sweep.toml"
    file.write_text('game = "mine.py"\nprecision = 0.1\nout = "o"\n[rules]\nLives = 9\npaint = on')
    request = read_request(str(file), {"games": "7", "sweep": {"lives": ["1", "2"]}})
    planned = [(v.rules["lives"], v.rules["paint"], v.games) for v in request.manifest.variants]
    assert planned == [(1, True, 7), (2, True, 7)]
    assert (request.manifest.precision, request.out) == (None, tmp_path / "o")


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/*.toml")), ids=lambda path: path.name)
def test_the_shipped_sweeps_are_valid(path):
    assert len(read_request(str(path), {}).manifest.variants) > 1


def test_a_rule_may_be_called_bots_or_variants(tmp_path):
    rules = "    bots: int = variant(1)\n    variants: int = variant(1)\n    lives: int ="
    (tmp_path / "odd.py").write_text(GUESSING.read_text().replace("    lives: int =", rules))
    options = {"variants": {"A": {}, "B": {"lives": 1}}, "bots": ["scripted", "random"]}
    options["sweep"] = {"bots": [1, 2], "variants": [1, 2]}
    manifest = read_request(str(tmp_path / "odd.py"), options).manifest
    assert list(manifest.axes) == ["variants", "rule.bots", "rule.variants", "bots"]
    assert len({variant.key for variant in manifest.variants}) == 16
    assert manifest.variants[-1].name == "B rule.bots=2 rule.variants=2 bots=random"


def test_a_variant_that_hides_an_override_says_so(tmp_path):
    file = tmp_path / "sweep.toml"
    file.write_text(f"game = '{GUESSING}'\n[variants.Base]\n[variants.Short]\nlives = 1")
    base, short = read_request(str(file), {"sweep": {"Lives": ["5"]}}).manifest.variants
    assert (base.rules["lives"], base.notes, short.rules["lives"]) == (5, [], 1)
    assert "Short keeps its own lives=1" in short.notes[0]
