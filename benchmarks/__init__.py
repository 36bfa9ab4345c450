"""What scripts/bench measures. docs/speed.md gives the method and the current figures."""
