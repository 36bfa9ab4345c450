"""Searching a space of rules for variants that meet targets. docs/tune.md describes it."""
