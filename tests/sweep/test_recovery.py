"""The same command recovers the games of a run whose run.json is damaged, and no other does."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from sim.sweep.ledger import LEDGER, OLD_LEDGER
from sim.sweep.played_run import PlayedRun
from sim.sweep.run import SPARE, read_manifest
from tests.commands import as_json, batch_files, refusal, rulesweep
from tests.played.people import GAME, sit, write_game
from tests.released.cases import FOLDER, HERE, copy_run, play

RUN = Path("run")
FEW = ("--workers", 1, "--no-report", "--out", RUN)
SWEEP = ("sweep", "pig.py", "target=10,12", "--bots", "random", "--games", 8)
RANDOM = ("--bots", "random")
KINDS = {
    "sweep": SWEEP,
    "ladder": ("ladder", "pig.py", "target=10", "--rungs", "random,scripted", "--games", 8),
    "tournament": ("tournament", "pig.py", "target=10", "--bots", "random,scripted", "--games", 8),
    "impact": ("impact", "pig.py", "target=10", "--bots", "random", "--games", 20),
    "claims": ("claims", "pig.py", "--quick"),
    "tune": ("tune", "pig.py", "target=10,11", "--target", "turns=2..9", "--budget", 100, *RANDOM),
}
HARMS = {
    "truncated": lambda text: text[: len(text) // 2],
    "empty": lambda text: b"",
    "garbage": lambda text: b"\xff\x00" * 9,
    "a list": lambda text: b"[]",
    "wrong types": lambda text: json.dumps(json.loads(text) | {"variants": 3}).encode(),
    "missing": lambda text: None,
}


@pytest.fixture(autouse=True)
def beside_the_games(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "games", tmp_path / "here"))


def damage(harm="garbage", spare=True, run=RUN):
    content = HARMS[harm]((run / "run.json").read_bytes())
    (run / "run.json").unlink() if content is None else (run / "run.json").write_bytes(content)
    if not spare:
        for name in (SPARE, LEDGER, OLD_LEDGER):  # as in a copy without the hidden files
            (run / name).unlink(missing_ok=True)
    return content


def stamps(run=RUN):
    return {path: path.stat().st_mtime_ns for path in batch_files(run)}


def contents():
    return {path: path.read_bytes() for path in RUN.rglob("*") if path.is_file()}


def test_every_damage_is_mended_by_the_command_that_report_gives():
    whole, before = as_json(*SWEEP, *FEW), stamps()
    for harm in HARMS:
        content = damage(harm)
        advice = refusal("report", RUN)
        assert advice == refusal("replay", RUN)
        assert as_json(*shlex.split(advice.splitlines()[1])[1:], "--no-report") == whole
        assert content is None or content in [path.read_bytes() for path in RUN.glob("earlier/*")]
    assert stamps() == before


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_recovered_and_never_by_another_seed(kind):
    words = (*KINDS[kind], *FEW)
    rulesweep(*words)
    before, manifest = stamps(), read_manifest(RUN)
    for spare in (True, False):
        damage(spare=spare)
        damaged = contents()
        assert "--fresh" in refusal(*words, "--seed", 2)
        assert contents() == damaged
        rulesweep(*words)
        assert stamps() == before and read_manifest(RUN) == manifest


@pytest.mark.parametrize(
    ("edit", "spare", "harm"),
    [
        (("Pig:", "Hog:"), True, "garbage"),
        (("Pig:", "Hog:"), False, "truncated"),
        (("variant(0, ge=0", "variant(5, ge=0"), False, "empty"),
        (("busts", "flops"), False, "missing"),
    ],
)
def test_games_of_other_code_or_rules_are_not_adopted(edit, spare, harm):
    rulesweep(*SWEEP, *FEW)
    damage(harm, spare)
    before = contents()
    assert "--fresh" in refusal(*SWEEP, "players=3", *FEW)
    Path("pig.py").write_text(Path("pig.py").read_text().replace(*edit))
    assert "--fresh" in refusal(*SWEEP, *FEW) and contents() == before
    rulesweep(*SWEEP, *FEW, "--fresh")
    assert contents().get(RUN / "earlier/run.json") == before.get(RUN / "run.json")


@pytest.mark.parametrize("harm", ["empty", "truncated"])
def test_a_sample_is_trusted_only_if_the_code_is_known(harm, monkeypatch):
    rulesweep(*SWEEP, *FEW)
    damage(harm, spare=False)
    monkeypatch.setattr("sim.sweep.resuming.SECONDS", -1)
    compared = {"empty": 16, "truncated": 2}[harm]
    assert f" {compared} of its games were played again" in rulesweep(*SWEEP, *FEW).stderr


def test_a_studys_later_variants_are_each_proven_too():
    words = (*KINDS["tune"], *FEW)
    rulesweep(*words)
    last = read_manifest(RUN).variants[-1].key
    rulesweep(*words, "--seed", 2, "--out", "other")
    for file in RUN.glob(f"*/{last}*"):
        file.unlink()
    for file in Path("other").glob(f"games/{last}*"):
        shutil.copy(file, RUN / "games")
    damage(spare=False)
    for _ in range(2):  # the doubt outlasts the new run.json
        assert "does not play the same way" in refusal(*words)


def test_the_default_folder_is_recovered_by_its_own_command_alone():
    words, run = (*SWEEP, "--no-report", "--workers", 1), Path("runs/pig-target")
    rulesweep(*words)
    damage("missing", spare=False, run=run)
    assert f"with --out {run}" in refusal("report", run)
    assert f"{run}-2" in rulesweep(*words, "--seed", 2).stdout
    assert "holds 16 games already" in rulesweep(*words).stderr


@pytest.mark.parametrize("name", ["pig", "claims"])
def test_a_released_run_is_recovered(name):
    copy_run(HERE / "release-1" / name, RUN, FOLDER, Path.cwd())
    before = stamps()
    damage("truncated")
    play(name, "--out", RUN)
    assert stamps() == before and not read_manifest(RUN).unproven


def test_an_edited_run_json_is_kept():
    rulesweep(*SWEEP, *FEW)
    edited = (RUN / "run.json").read_text().replace('"title": "pig"', '"title": "Mine"')
    (RUN / "run.json").write_text(edited)
    rulesweep(*SWEEP, *FEW)
    assert [path.read_text() for path in RUN.glob("earlier/*")] == [edited]


def test_peoples_games_are_recovered_under_their_own_rules():
    def games():
        played = PlayedRun(RUN)
        return [played.variant(game).rules["length"] for game in played.games]

    write_game()
    sit(1, out=RUN)
    sit(1, "length=4", out=RUN)
    damage()
    assert "rulesweep play uneven.py" in refusal("report", RUN)
    sit(0, out=RUN)
    assert games() == [8, 4]
    damage(spare=False)
    with pytest.raises(ValueError, match="play as they were played"):
        sit(0, "length=6", out=RUN)
    write_game(text=GAME.replace("int = 8", "int = 6"))
    with pytest.raises(ValueError, match="other code"):
        sit(0, out=RUN)
    write_game()
    sit(0, out=RUN)
    assert games() == [8]
    sit(0, "length=4", out=RUN)
    assert games() == [8, 4]
