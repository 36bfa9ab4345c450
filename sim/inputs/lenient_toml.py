"""TOML, and where that fails, as people type it: bare words, `10k`, a word processor's quotes."""

import json
import os
import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from sim.inputs.bare_words import bare_word
from sim.inputs.errors import InputError, fold, shorten
from sim.inputs.paths import BACKSLASH_HINT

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
_PATH = re.compile(r"""^["']?[a-z]:\\|\.(py|toml|[ct]sv|txt|xlsx?|ods)\b""", re.IGNORECASE)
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


def _is_toml_value(word: str) -> bool:
    try:
        return word[0] in "+-0123456789in" and bool(tomllib.loads(f"value = {word}"))
    except ValueError:
        return False


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


@dataclass
class _Mender:
    """Rewrites a text token by token into strict TOML with the same line numbers.

    It also refuses what would be misread even as valid TOML, such as a decimal comma.
    """

    source: str
    quote_all: bool = False  # also TOML's rarer values, to learn how they were spelt
    has_rare: bool = False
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
                check_decimal_commas(re.sub("#.*", "", inside))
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
        if _is_toml_value(word):
            self.has_rare = True
            return _quoted(word) if self.quote_all else word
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


def _with_spellings(value: Any, spelt: Any) -> Any:
    """`spelt` is the same document with its rarer values in quotes."""
    if isinstance(value, dict):
        return {key: _with_spellings(item, spelt[key]) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_with_spellings, value, spelt))
    return bare_word(value, spelt) if type(value) is not type(spelt) else value


def _read(text: str, mender: _Mender) -> dict[str, Any]:
    mended, tables = _TOKEN.sub(mender, text), None  # first, as it limits the nesting
    with suppress(ValueError):
        tables = tomllib.loads(text)
    if tables is None:
        tables = _tables(mended)
    if mender.has_rare:
        return _with_spellings(tables, _tables(_TOKEN.sub(_Mender(text, quote_all=True), text)))
    return tables


def misread_path(text: str) -> str | None:
    """A hint about the first path whose backslashes cannot be what was meant."""
    for token in _TOKEN.finditer(text):
        if token.lastgroup not in ("text", "word") or "\\" not in token[0]:
            continue
        before = text[text.rfind("\n", 0, token.start()) + 1 : token.start()]
        is_path = _PATH.search(token[0]) or fold(before.partition("=")[0]) in ("game", "out")
        escapes = token[0][0] == '"' and "\\" in token[0].replace("\\\\", "")
        if is_path and (escapes or os.sep != "\\"):
            line = text.count("\n", 0, token.start()) + 1
            return f"line {line} has {shorten(token[0])}: {BACKSLASH_HINT}"
    return None


def parse(text: str) -> tuple[dict[str, Any], dict[str, set[int]]]:
    """The tables in `text`, and the lines on which each key stands."""
    mender = _Mender(text)
    try:
        return _read(text, mender), mender.key_lines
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
        return BACKSLASH_HINT
    return reason[:1].lower() + reason[1:]
