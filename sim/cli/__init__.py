"""The `rulesweep` command. Each subcommand imports what it needs only when it runs."""

__all__ = ["main"]


def main() -> None:
    from sim.cli.interruption import listen

    listen()  # before the imports, which take long enough for a Ctrl-C
    from sim.cli.app import run_as_process

    run_as_process()
