"""The `rulesweep` command. Each subcommand imports what it needs only when it runs."""

from sim.cli.app import main

__all__ = ["main"]
