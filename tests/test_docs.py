import re

import pytest

import sim.engine
from sim.engine.contract.parts import FUNCTIONS, NAMES
from tests.commands import ROOT
from tests.pages import examples

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md"), *(ROOT / "reports").rglob("*.md")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_within_the_project_leads_somewhere(page):
    for link in re.findall(r"(?<!\\)\]\((?!https?:)([^)\s]+)\)", page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link


def test_the_readme_lists_every_page_of_the_docs():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in (ROOT / "docs").iterdir() if f"/{page.name})" not in readme] == []


def manual():
    return "\n".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))


@pytest.mark.parametrize("name", NAMES)
def test_every_part_of_the_contract_has_an_example(name):
    code = "\n".join(examples("contract.md", "python") + examples("bots.md", "python"))
    compiled = "\n".join(examples("compiled.md", "python"))
    if part := FUNCTIONS.get(name):
        assert f"def {name}({', '.join(part.arguments(compiled=False))})" in code
        assert not part.fills or f"def {name}({', '.join(part.arguments())})" in compiled
    else:
        assert re.search(rf"^(def {name}\(|class {name}\b|{name} =)", f"{code}\n{compiled}", re.M)


def test_every_name_that_a_game_can_import_is_in_the_manual():
    text = manual()
    assert [name for name in sim.engine.__all__ if not re.search(rf"\b{name}\b", text)] == []


@pytest.mark.parametrize("page", ["tour.md", "development.md"])
def test_the_code_that_a_page_names_is_there(page):
    named = re.findall(r"`(\w+/[\w/]+\.py)(?:: (\w+))?`", (ROOT / "docs" / page).read_text("utf-8"))
    assert len(named) > 5
    for file, name in named:
        code = (ROOT / ("." if file.startswith("tests") else "sim") / file).read_text("utf-8")
        assert not name or re.search(rf"^(def|class) {name}\b", code, re.M), (file, name)
