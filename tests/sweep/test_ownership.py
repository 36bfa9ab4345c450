"""No command replaces or removes a file that rulesweep did not write."""

import ast
import json
import shutil
from pathlib import Path

import pytest

import sim
from sim.engine.contract.disk_cache import DiskCache
from sim.inputs.errors import InputError, RulesweepError
from sim.sweep import disk
from sim.sweep.folder import slug
from sim.sweep.ledger import LEDGER, Ledger
from tests.commands import COIN, ROOT, as_json, batch_files, refusal, rulesweep, stored_games
from tests.played.people import begin, make_move, sit, write_game
from tests.played.test_storing import setting
from tests.released.cases import FOLDER, HERE, copy_run

RUN = Path("run")
FEW = ("--workers", 1, "--out", RUN)
SWEEP = ("sweep", COIN, "--bots", "random", "--games", 6, *FEW)
KINDS = {
    "sweep": SWEEP,
    "ladder": ("ladder", COIN, "--rungs", "random,mcts:2", *FEW),
    "tournament": ("tournament", COIN, "--bots", "random,mcts:2", *FEW),
    "impact": ("impact", COIN, "--bots", "random", *FEW),
    "claims": ("claims", HERE / "games" / "pig.py", "--quick", *FEW),
    "tune": ("tune", COIN, "length=5..9", "--target", "turns=5..6", *FEW),
}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    RUN.mkdir()


def mine(name):
    (path := RUN / name).parent.mkdir(exist_ok=True)
    path.write_text("mine")
    return path


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *((kind, "report.md") for kind in KINDS if kind != "tune"),
        *(("sweep", name) for name in ("summary.csv", "figures", ".lock")),
        ("claims", "claims.json"),
        ("tune", "summary.json"),
    ],
)
def test_a_clash_is_named_before_any_game(kind, name):
    Ledger(RUN).save()
    path = mine(name)
    assert f"{path} was not written by rulesweep" in refusal(*KINDS[kind], "--fresh")
    assert path.read_text() == "mine" and not batch_files(RUN)


def test_a_users_figure_keeps_its_name_and_the_report_links_to_ours():
    kept = [mine(name) for name in ("figures/length.png", "claims.json", ".draft", ".written")]
    rulesweep(*SWEEP)
    assert "(figures/length-2.png)" in (RUN / "report.md").read_text()
    assert (RUN / "figures/length-2.png").read_bytes().startswith(b"\x89PNG")
    kept += [mine("figures/length-2.png"), mine("report.html")]
    rulesweep(*SWEEP, "--no-report", "--fresh")
    assert {*RUN.glob("figures/*"), *RUN.glob("report.*")} == {kept[0], *kept[-2:]}
    assert {path.read_text() for path in kept} == {"mine"}


def test_a_file_that_came_later_or_was_edited_stays():
    rulesweep(*SWEEP, "--no-report")
    notes, games = mine("report.md"), batch_files(RUN)
    assert "report.md was not written" in refusal("report", RUN)
    with pytest.raises(InputError, match=r"report\.md was not written"):
        sim.open_run(RUN).report()
    rulesweep("report", RUN, "--no-report")
    table = mine("summary.csv")
    assert "summary.csv has been changed" in refusal(*SWEEP, "--no-report", "--fresh")
    assert (notes.read_text(), table.read_text(), batch_files(RUN)) == ("mine", "mine", games)


@pytest.mark.parametrize("more", [(), ("--fresh",)])
def test_an_edited_file_of_games_is_set_aside(more):
    rulesweep(*SWEEP, "--no-report")
    name = batch_files(RUN)[0].relative_to(RUN)
    mine(name)
    rulesweep(*SWEEP, "--no-report", *more)
    assert [*RUN.glob("earlier/*/*")] == [RUN / "earlier" / name]
    assert (RUN / "earlier" / name).read_text() == "mine" and len(stored_games(RUN)) == 6


@pytest.mark.parametrize("name", ["summary.json", "run.json", ".lock"])
def test_a_link_is_neither_followed_nor_replaced(name):
    rulesweep(*SWEEP, "--no-report")
    (RUN / name).touch()
    (RUN / name).rename("target")
    (RUN / name).symlink_to("../target")
    before = Path("target").read_bytes()
    assert name in refusal(*SWEEP, "--no-report", "--games", 7)
    assert (RUN / name).is_symlink() and Path("target").read_bytes() == before


def test_a_file_is_known_after_a_kill_at_any_write(monkeypatch):
    write = disk.write_whole
    for allowed in range(4):
        Ledger(RUN).write({"report.md": b"old", "report.html": b"old"})
        left = iter(range(allowed))

        def dying(*arguments, left=left):
            next(left)
            write(*arguments)

        with monkeypatch.context() as patch:
            patch.setattr(disk, "write_whole", dying)
            try:
                Ledger(RUN).write({"report.md": b"new", "report.html": b"new"})
            except StopIteration:
                assert allowed < 3
        Ledger(RUN).remove()
        assert [path.name for path in RUN.iterdir()] == [LEDGER]


def test_capitals_and_line_ends_that_a_system_changes():
    ledger = Ledger(RUN)
    assert ledger.free_name("figures/Gold.png", ["figures/gold.png"]) == "figures/Gold-2.png"
    ledger.write({"report.md": b"a\nb\n"})
    (RUN / "report.md").write_bytes(b"a\r\nb\r\n")
    Ledger(RUN).write({"report.md": b"c"})
    assert (RUN / "report.md").read_bytes() == b"c"


def test_a_ledger_leads_nowhere_else():
    Ledger(RUN).write({"report.md": b"same"})
    digests = json.loads((RUN / LEDGER).read_text())["report.md"]
    Path("outside.png").write_bytes(b"same")
    (RUN / "figures").symlink_to("..")
    names = ("../outside.png", "figures/outside.png")
    (RUN / LEDGER).write_text(json.dumps(dict.fromkeys(names, digests)))
    Ledger(RUN).remove()
    assert Path("outside.png").exists()


@pytest.mark.parametrize("listed", [True, False])
def test_a_released_folder_keeps_what_may_have_been_edited(listed):
    shutil.copy(HERE / "games" / "pig.py", ".")
    copy_run(HERE / "release-1" / "pig", old := Path("old"), FOLDER, Path.cwd())
    if not listed:
        (old / ".written").unlink()
    (old / "summary.csv").write_text("edited")
    for _ in range(2):
        rulesweep("report", old, "--no-report")
    assert (old / "earlier/summary.csv").read_text() == "edited"
    assert len([*old.glob("earlier/*")]) == 2 and "variant" in (old / "summary.csv").read_text()


def test_a_replay_replaces_only_its_own_page():
    rulesweep(*SWEEP, "--no-report")
    page, words = Path("game.html"), ("replay", RUN, "--html", "game.html", "--game")
    rulesweep(*words, 0)
    first = page.read_text()
    rulesweep(*words, 1)
    assert page.read_text() != first
    for text in ("mine", first.replace("<main>", "<main>mine"), first + "mine"):
        page.write_text(text)
        assert "game.html" in refusal(*words, 0) and page.read_text() == text
    page.write_text(released := first.rpartition("<!--")[0])
    rulesweep(*words, 0)
    assert Path("earlier/game.html").read_text() == released
    page.write_text("")
    with page.open() as held:  # as a temporary file or a pipe is
        rulesweep(*words, 0)
        assert held.read() == first
    (inside := Path(as_json("replay", RUN, "--html")["page"])).write_text("mine")
    assert as_json("replay", RUN, "--html")["page"] != str(inside) and inside.read_text() == "mine"


def test_peoples_games_and_their_report_spare_a_users_files():
    write_game()
    sit(1, out=RUN)
    notes, table = mine("report.md"), setting(out=RUN)
    assert "report.md was not written" in rulesweep("report", RUN, status=2).stderr
    game = begin(table, 0)
    assert make_move(table, *game, 1) == 1
    replaced = mine("played/000001.json")
    assert [make_move(table, *game, 1) for _ in range(2)] == [2, 2]
    assert notes.read_text() == replaced.read_text() == "mine"


def test_the_cache_prunes_only_its_entries(monkeypatch):
    monkeypatch.setenv("RULESWEEP_CACHE", ".")
    notes, cache = mine("notes.txt"), DiskCache("run", entries_kept=1)
    for key in (b"a", b"b"):
        cache.store(key, key)
    cache.prune()
    assert notes.exists() and len([*RUN.iterdir()]) == 2


def test_windows_waits_for_an_open_file_and_then_names_the_cause(monkeypatch):
    replace, busy = Path.replace, [2]

    def while_open(draft, path):
        busy[0] -= 1
        if busy[0] >= 0:
            raise PermissionError(13, "Access is denied")
        replace(draft, path)

    monkeypatch.setattr("sys.platform", "win32")
    monkeypatch.setattr(disk, "WAITS", (0, 0))
    monkeypatch.setattr(Path, "replace", while_open)
    disk.write_whole(RUN, "summary.csv", b"first")
    busy[0] = 3
    with pytest.raises(RulesweepError, match=r"summary\.csv.*open in another program"):
        disk.write_whole(RUN, "summary.csv", b"second")
    assert [path.read_bytes() for path in RUN.iterdir()] == [b"first"]
    assert [slug(name) for name in ("Con", "COM1", "conquest")] == [
        "con-run",
        "com1-run",
        "conquest",
    ]


def test_one_module_replaces_and_removes_files():
    """The others undo what they have just created, or work in a cache or a temporary folder."""
    allowed = {"sweep/disk", "cli/new", "loading/copying", "engine/contract/disk_cache"}
    allowed |= {"sweep/parcels", "sweep/worker_process"}
    risky = {"write_text", "write_bytes", "unlink", "rmdir", "rmtree", "copyfile"}
    found = {
        path.relative_to(ROOT / "sim").with_suffix("").as_posix()
        for path in (ROOT / "sim").rglob("*.py")
        if any(word in (code := path.read_text("utf-8")) for word in risky)
        and any(isinstance(n, ast.Attribute) and n.attr in risky for n in ast.walk(ast.parse(code)))
    }
    assert "sweep/disk" in found
    assert {name for name in found if not name.startswith("loading/guards/")} <= allowed
