"""Small programs that ask for sweeps and read their metrics."""
