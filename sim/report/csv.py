"""summary.csv: one row a variant, for a spreadsheet."""

import csv
import json
from io import StringIO
from typing import Any
from unicodedata import normalize

from sim.report.prose.text import plain
from sim.stats.summary import Summary, VariantSummary
from sim.studies.trust_in_leads import standing_fault


def csv_bytes(summary: Summary) -> bytes:
    """UTF-8 with a byte order mark, without which Excel garbles any letter outside ASCII."""
    rules = list(dict.fromkeys(rule for each in summary.variants for rule in each.variant.rules))
    header = ["variant", "baseline", "bots", "games", "games_asked"]
    header += [name + end for name in summary.metrics for end in ("", "_low", "_high")]
    header += [f"rule.{rule}" for rule in rules] + ["standing_fault"]
    rows = [_distinct(header)] + [_row(each, summary, rules) for each in summary.variants]
    file = StringIO()
    csv.writer(file).writerows([cell(value) for value in row] for row in rows)
    return file.getvalue().encode("utf-8-sig")


def cell(value: Any) -> str:
    """A number as it is, and text with an apostrophe before it if it would pass for a formula."""
    if value is None:
        return ""
    if isinstance(value, int | float):
        return json.dumps(value)
    text = plain(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    return "'" + text if normalize("NFKC", text).lstrip().startswith(tuple("=+-@")) else text


def _row(summary: VariantSummary, whole: Summary, rules: list[str]) -> list[Any]:
    variant = summary.variant
    row = [variant.name, variant.baseline, ",".join(variant.bots), summary.games, variant.games]
    numbers: list[float | None] = []
    for name in whole.metrics:
        estimate = summary.metrics.get(name)
        numbers += [estimate.value, estimate.low, estimate.high] if estimate else [None] * 3
    return [*row, *numbers, *(variant.rules.get(rule) for rule in rules), standing_fault(summary)]


def _distinct(names: list[str]) -> list[str]:
    """A user's measure may be called what another column is."""
    seen: dict[str, None] = {}
    for name in names:
        while name in seen:
            name += "_"
        seen[name] = None
    return list(seen)
