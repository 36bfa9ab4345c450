"""Intervals, metrics, snowballing, comparisons and table time. `summary.summarise` does it all."""
