"""The Jinja environment of every page. A page extends base.html, which holds the stylesheet."""

from base64 import b64encode
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from sim.report.pages.sheets import sheet_blocks
from sim.report.prose import text
from sim.sweep.run import Run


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
    jinja.globals["sheet_blocks"] = sheet_blocks
    return jinja


def render(template: str, **values: Any) -> str:
    """Fills in a file of templates/."""
    return environment().get_template(template).render(**values)


def write_pages(run: Run, template: str, figures: dict[str, bytes], **values: Any) -> None:
    """report.md, report.html and their figures, by path, in place of any earlier ones."""
    values |= {"manifest": run.manifest, "figures": figures}
    pages = {f"report.{kind}": render(f"{template}.{kind}", **values) for kind in ("md", "html")}
    run.remove_written("figures")
    for path, content in (figures | pages).items():
        run.write(path, content)


def _sentence(sentence: str) -> Markup:
    name = Markup('<bdi class="name">{}</bdi>')
    pieces = text.parts(sentence)
    return Markup().join(name.format(piece) if is_name else piece for piece, is_name in pieces)
