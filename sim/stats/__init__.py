"""Tables of games become estimates and comparisons. `summarise.summarise` does it for a run."""
