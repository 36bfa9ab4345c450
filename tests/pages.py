"""The code blocks of the docs, for tests that run them."""

import re
import shlex

from tests.commands import ROOT, rulesweep

QUICK = {
    "sweep": ["--games", 6, "--workers", 1, "--no-report"],
    "check": ["--seconds", 0.1],
    "claims": ["--workers", 1, "--no-report"],
}


def blocks(page):
    """The language and the text of each block, in order."""
    return re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def examples(page, language):
    return [text for kind, text in blocks(page) if kind == language]


def run_commands(block):
    """What a block's commands print. Each has to succeed."""
    printed = ""
    for line in block.splitlines():
        _, command, *arguments = shlex.split(line, comments=True)
        printed += rulesweep(command, *arguments, *QUICK.get(command, [])).stdout
    return printed


def words(text):
    """The text without regard to where its lines break."""
    return " ".join(text.split())
