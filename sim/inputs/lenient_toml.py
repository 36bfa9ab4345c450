"""TOML as people type it: bare words, any letter case, `10k`, and a word processor's quotes."""

import json
import re
import tomllib
from dataclasses import dataclass, field
from typing import Any

from sim.inputs.errors import InputError, fold, shorten

MAX_NESTING = 16

_TOKEN = re.compile(
    r"""(?P<text>\"\"\"(?:\\.|[^\\])*?\"{3,5}|'''.*?'{3,5}
                |"(?:\\.|[^"\\\n])*"|'[^'\n]*')
      |(?P<curly>[“”„«"][^“”„«»"\n]*[“”»"]|[‘’‚][^‘’\n]*[‘’'])
      |(?P<comment>\#[^\n]*)
      |(?P<space>[^\S\n]+)
      |(?P<mark>[\[\]{}=,\n])
      |(?P<word>[^\[\]{}=,\#"'“”„«‘’‚\s](?:[^\[\]{}=,\#"'“”„«‘’‚\n]*[^\[\]{}=,\#"'“”„«‘’‚\s])?)
      |(?P<stray>.)""",
    re.VERBOSE | re.DOTALL,
)
_SCALAR = re.compile(
    r"true|false|[+-]?(0|[1-9](_?\d){0,40})(\.\d(_?\d)*)?([eE][+-]?\d+)?", re.ASCII
)
_KEY = r"""(?:"(?:\\.|[^"\\\n])*"|'[^'\n]*')"""  # as the mender leaves one
_DOTTED = re.compile(rf"((?:{_KEY}\ ?\.\ ?){{2}}{_KEY})(?=\ ?=)|{_TOKEN.pattern}", _TOKEN.flags)
_HASH_IN_TEXT = re.compile(r"#|[^\S\n]+#\d")  # after a word without quotes
_DECIMAL_COMMAS = re.compile(r"(.*[ ,])?[+-]?\d+,0\d.*|-?\d+,\d+%?([,;] +-?\d+,\d+%?)+")


def check_decimal_commas(listed: str) -> None:
    """Refuse a list such as `0,05` or `0,5, 1,5`, whose commas may be decimal points."""
    if _DECIMAL_COMMAS.fullmatch(listed.strip()[:200]):
        raise InputError(
            f"{shorten(listed.strip())} seems to have a decimal comma: write decimals as 0.5 "
            "and thousands as 10000, and put a space after every comma of a list or after none"
        )


def check_thousands(word: str) -> None:
    """Refuse `10.000`, which would pass for the whole number 10."""
    if re.fullmatch(r"[1-9]\d{0,2}\.000", word.strip()):
        raise InputError(
            f"{word} may mean {word[:-4]} or {word.replace('.', '')}; write one of them"
        )


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


@dataclass
class _Mender:
    """Rewrites a text token by token into strict TOML with the same line numbers."""

    source: str
    line: int = 1
    in_value: bool = False
    dots: int = 0
    opened: list[tuple[str, int]] = field(default_factory=list)  # brackets, and where they start
    key_lines: dict[str, set[int]] = field(default_factory=dict)

    def __call__(self, token: re.Match[str]) -> str:
        text = token[0]
        if token.lastgroup == "mark":
            self.mark(text, token.start())
        elif token.lastgroup == "word":
            return self.value(text, token.end()) if self.in_value else self.key(text)
        elif token.lastgroup == "curly":
            return _quoted(text[1:-1])
        elif token.lastgroup == "space":
            return " "
        elif token.lastgroup == "stray":
            kind = "straight" if text in "\"'" else "curly"
            raise InputError(f'the {kind} quote {text} has no partner; write text as "text"')
        self.line += text.count("\n")
        return text

    def mark(self, mark: str, at: int) -> None:
        if mark == "=":
            self.in_value = True
        elif mark == "\n" and not self.opened:
            self.in_value, self.dots = False, 0
        elif mark in "[{" and self.in_value:
            self.opened.append((mark, at + 1))
            self.in_value = mark == "["
            if len(self.opened) > MAX_NESTING:
                raise InputError(f"brackets are nested more than {MAX_NESTING} deep")
        elif mark in "]}" and self.opened:
            inside = self.source[self.opened.pop()[1] : at]
            if mark == "]" and not set(inside) & set("[{\"'"):
                check_decimal_commas(inside)
            self.in_value = True
        elif mark == "," and self.opened:
            self.in_value, self.dots = self.opened[-1][0] == "[", 0
        elif mark == "," and self.in_value:
            raise InputError(
                "a comma stands outside brackets: write a decimal as 0.5, not with a decimal "
                "comma, thousands as 10000, and a list as [2, 3]"
            )

    def value(self, word: str, end: int) -> str:
        check_thousands(word)
        if _SCALAR.fullmatch(word):
            return word
        if _HASH_IN_TEXT.match(self.source, end):
            raise InputError("# starts a comment; put text that holds one in quotes")
        return _quoted(word)

    def key(self, word: str) -> str:
        parts = [part.strip() for part in word.split(".")]
        self.dots += len(parts) - 1
        if self.dots > MAX_NESTING:
            raise InputError(f"tables are nested more than {MAX_NESTING} deep")
        for part in parts:
            self.key_lines.setdefault(fold(part), set()).add(self.line)
        return ".".join(part and _quoted(part) for part in parts)


def _as_one_key(token: re.Match[str]) -> str:
    if not token[1]:
        return token[0]
    keys = (tomllib.loads(f"key = {key}")["key"] for key in re.findall(_KEY, token[1]))
    return _quoted(".".join(keys))


def _tables(strict: str) -> dict[str, Any]:
    """TOML refuses `cards = …` beside `cards.gold.cost = …`, so the second becomes one key."""
    try:
        return tomllib.loads(strict)
    except tomllib.TOMLDecodeError:
        return tomllib.loads(_DOTTED.sub(_as_one_key, strict))


def parse(text: str) -> tuple[dict[str, Any], dict[str, set[int]]]:
    """The tables in `text`, and the lines on which each key stands."""
    mender = _Mender(text)
    try:
        return _tables(_TOKEN.sub(mender, text)), mender.key_lines
    except InputError as error:
        line, reason = mender.line, str(error)
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).rpartition(" (at ")
        line = (
            int(found[0]) if (found := re.search(r"\d+", place)) else text.strip().count("\n") + 1
        )
        reason = f"not valid TOML ({_advice(reason)})"
    shown = shorten(text.split("\n")[line - 1].strip())
    raise InputError(f"line {line}: {reason}\n  {shown}")


def _advice(reason: str) -> str:
    if "overwrite" in reason or "twice" in reason:
        return "this is given twice; keep one"
    if "\\" in reason or "hex value" in reason:
        return "write / in a path, not a backslash"
    return reason[:1].lower() + reason[1:]
