"""Words for the variants in which a warning holds."""

from sim.report.prose.text import listed, named
from sim.stats.changes import Side, at_level, level_name
from sim.stats.summary import Summary

NEGATED = {" in both variants": " in either variant", " in every variant": " in any variant"}


def where(summary: Summary, variants: Side) -> str:
    """Says where something holds, unless there is only one variant for it to hold in."""
    if len(summary.variants) == 1:
        return ""
    if len(variants) == len(summary.variants):
        return " in both variants" if len(variants) == 2 else " in every variant"
    names = {each.name for each in variants}
    for axis, level in variants[0].variant.levels.items() if len(variants) > 1 else ():
        if names == {each.name for each in at_level(summary, {axis: level})}:
            return f" with {named(level_name(axis, level))}"
    return f" with {listed([named(each.name) for each in variants], 2)}"


def only_where(summary: Summary, variants: Side) -> str:
    """Says where something holds, unless it holds everywhere."""
    return where(summary, variants) if len(variants) < len(summary.variants) else ""


def also(summary: Summary, others: Side, what: str) -> str:
    if not others:
        return ""
    if len(others) == len(summary.variants) - 1 > 1:
        return f" {what} in every other variant too."
    return f" {what}{where(summary, others)} too."
