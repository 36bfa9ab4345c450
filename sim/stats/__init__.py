"""From stored games to metrics with intervals, and comparisons."""
