"""Sentences in a terminal: wrapped, with their names marked, and in letters that it has."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from sim.report.prose.text import ASCII, Statement, parts

WIDEST = 100  # columns; longer lines are hard to read


class Printer:
    """Everything goes through `Text`, which Rich never reads as markup."""

    def __init__(self, console: Console) -> None:
        self.console, self.width = console, min(console.width, WIDEST)

    def text(self, sentence: str, style: str = "") -> Text:
        pieces = []
        for piece, is_name in parts(sentence):
            # Bold does not survive a pipe, and a name such as "Eating, with belief" needs its ends.
            quoted = f"“{piece}”" if is_name and "=" not in piece else piece
            pieces.append((self._encodable(quoted), "bold" if is_name else ""))
        return Text.assemble(*pieces, style=style, overflow="fold")

    def line(self, sentence: str, style: str = "") -> None:
        self._wrapped(self.text(sentence, style))

    def statements(self, title: str, found: Sequence[Statement], mark: str, colour: str) -> None:
        if found:
            self.console.print()
            self.line(title, f"bold {colour}")
        for each in found:
            self._wrapped(self.text(each.claim), self.text(f"{mark} ", colour))
            if each.evidence:
                self._wrapped(self.text(each.evidence, "dim"), Text("  "))

    def _wrapped(self, text: Text, mark: Text | None = None) -> None:
        indent = mark.cell_len if mark else 0
        for index, line in enumerate(text.wrap(self.console, max(self.width - indent, 10))):
            line.rstrip()
            self.console.print(Text.assemble(mark if mark and not index else " " * indent, line))

    def _encodable(self, text: str) -> str:
        encoding = self.console.encoding
        if encoding.startswith("utf"):
            return text
        return text.translate(ASCII).encode(encoding, "backslashreplace").decode(encoding)
