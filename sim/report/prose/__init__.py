"""Numbers and verdicts as sentences, for any kind of output."""
