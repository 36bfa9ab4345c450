"""The skill ladder: each bot against the one below it, under each variant of the rules."""
