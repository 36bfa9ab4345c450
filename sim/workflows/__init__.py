"""Play, measure, write: what a command or the Python API does, from its request to its folder."""
