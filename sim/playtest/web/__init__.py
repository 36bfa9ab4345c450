"""The page in which people play, and the server that gives it to this machine alone."""
