"""Makes the edits that docs/house-rules.md shows."""

import re
from pathlib import Path


def _edited(text, place, hunk):
    lines = hunk.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != mark) for mark in "+-")
    if place == "among the imports":
        return re.sub(r"(?m)^(?=from \.)", new, text, count=1)
    assert text.count(f"\n{old}") == 1, f"the page's lines {place} are not in the game:\n{old}"
    return text.replace(f"\n{old}", f"\n{new}")


def make_edits(block):
    for name, edits in re.findall(r"(?ms)^--- (\S+)\n(.*?)(?=^--- |\Z)", block):
        text = Path(name).read_text("utf-8")
        for place, hunk in re.findall(r"(?ms)^@@ ([^\n]*)\n(.*?)(?=^@@ |\Z)", edits):
            text = _edited(text, place, hunk)
        Path(name).write_text(text, "utf-8")
