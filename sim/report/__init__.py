"""Shows what was measured and decided. It plays no game and decides no verdict.

`prose` makes sentences and `figures` pictures; `pages` and `terminal` lay them out.
"""
