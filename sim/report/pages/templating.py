"""The Jinja environment of every page. A page extends base.html, which holds the stylesheet."""

import re
from base64 import b64encode
from functools import cache
from html import unescape
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from sim.report.figures.style import Png
from sim.report.pages.sheets import sheet_blocks
from sim.report.prose import text, vocabulary
from sim.sweep.ledger import Ledger
from sim.sweep.run import Run

# Markup, and what is not the page's own prose: code, commands and the addresses of links.
_NOT_PROSE = {
    "html": re.compile(r"<(style|script|pre|svg)\b.*?</\1>|<[^>]*>", re.DOTALL),
    "md": re.compile(r"^(`{3,})sh\n.*?\n\1$|\]\([^)]*\)|\*\*", re.DOTALL | re.MULTILINE),
}
_LINK = re.compile(r"(?<=\]\()figures/[^)]*(?=\))")


@cache
def environment() -> Environment:
    """HTML is escaped by itself. In a Markdown template, put all text through `md`."""
    jinja = Environment(
        loader=PackageLoader("sim.report.pages"),
        autoescape=select_autoescape(disabled_extensions=["md"], default=True),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    jinja.filters |= {
        "plain": text.plain,
        "unmarked": text.unmarked,
        "sentence": _sentence,
        "counted": text.counted,
        "md": text.markdown,
        "md_block": text.markdown_block,
        "png_uri": lambda png: "data:image/png;base64," + b64encode(png).decode(),
    }
    jinja.globals |= {"sheet_blocks": sheet_blocks, "VOCABULARY": vocabulary.TITLE}
    return jinja


def render(template: str, **values: Any) -> str:
    """Fills in a file of templates/."""
    return environment().get_template(template).render(**values)


def write_pages(run: Run, template: str, figures: dict[str, Png], **values: Any) -> None:
    """report.md, report.html and their figures, by path, in place of any earlier ones.

    A figure whose name a user's file has gets another.
    """
    values |= {"manifest": run.manifest, "figures": figures}
    pages = {f"report.{kind}": _explained(template, kind, values) for kind in ("md", "html")}
    ledger, files, moved = Ledger(run.path), dict[str, bytes](), dict[str, str]()
    ledger.check([*pages, "figures/"])
    ledger.remove("figures/")
    for path, png in figures.items():
        files[free := ledger.free_name(path, files)] = png.wide.content
        moved[path] = free
    pages["report.md"] = _LINK.sub(lambda to: moved.get(to[0], to[0]), pages["report.md"])
    ledger.write(files | {name: page.encode() for name, page in pages.items()})


def _explained(template: str, kind: str, values: dict[str, Any]) -> str:
    """The page, with the meanings of the terms that it turns out to use."""
    bare = render(f"{template}.{kind}", vocabulary=[], **values)
    prose = " ".join(unescape(_NOT_PROSE[kind].sub(" ", bare)).split())
    return render(f"{template}.{kind}", vocabulary=vocabulary.terms_in(prose, template), **values)


def _sentence(sentence: str) -> Markup:
    name = Markup('<bdi class="name">{}</bdi>')
    pieces = text.parts(sentence)
    return Markup().join(name.format(piece) if is_name else piece for piece, is_name in pieces)
