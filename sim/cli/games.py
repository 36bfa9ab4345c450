"""`rulesweep games`."""

from typing import TYPE_CHECKING, Annotated, Any

from sim.cli import common

if TYPE_CHECKING:
    from sim.engine.play.game import Game

NARROW = 72  # columns
SECTIONS = ("bots", "endings", "counters", "metrics")


def _outline(game: "Game") -> dict[str, Any]:
    return {"name": game.name, "title": game.title, "about": game.about}


def _details(game: "Game") -> dict[str, Any]:
    from sim.engine.contract.bots import SHARED_BOTS
    from sim.stats.metrics import list_metrics
    from sim.sweep.plan import game_info

    parameters = game.rules_class.parameters().values()
    shown = ("name", "default", "values", "kind", "doc")
    bots = {name: bot.doc for name, bot in game.bots.items()} | SHARED_BOTS
    metrics = list_metrics(game_info(game), game.rules().seats, [game.default_bot], {})
    return _outline(game) | {
        "standing": game.standing,
        "parameters": [{key: getattr(p, key) for key in shown} for p in parameters],
        "bots": [{"name": name, "doc": doc} for name, doc in bots.items()],
        "endings": [{"name": name, "doc": doc} for name, doc in game.endings.items()],
        "counters": [{"name": name, "doc": c.doc} for name, c in game.counters.items()],
        "metrics": [{"name": name, "doc": metric.meaning} for name, metric in metrics.items()],
    }


def _print_stacked(details: dict[str, Any]) -> None:
    """Each meaning under its name, where columns would break words apart."""
    from rich.padding import Padding

    from sim.inputs.values import show
    from sim.report.prose.text import plain

    console = common.console()
    for section in ("parameters", *SECTIONS):
        heading = "Rules" if section == "parameters" else f"\n{section.capitalize()}"
        if details[section]:
            console.print(heading, style="bold")
        for row in details[section]:
            default = f"={show(row['default'])}" if "default" in row else ""
            values = f" Values: {row['values']}." if row.get("values") else ""
            console.print(plain(row["name"] + default))
            console.print(Padding.indent(plain(row["doc"] + values), 2))


def _print_details(details: dict[str, Any]) -> None:
    from sim.inputs.values import show
    from sim.report.prose.text import plain

    console = common.console()
    console.print(plain(details["title"]), style="bold")
    console.print(plain(details["about"]))
    console.print(f"Standing: {plain(details['standing'] or 'none, so no snowball metrics')}\n")
    if console.width < NARROW:
        return _print_stacked(details)
    table = common.new_table("Rule", "Default", "Values", "Meaning")
    for rule in details["parameters"]:
        kind = "" if rule["kind"] == "variant" else f" ({rule['kind']})"
        cells = (rule["name"], show(rule["default"]), rule["values"], rule["doc"] + kind)
        table.add_row(*map(plain, cells))
    table.columns[0].no_wrap, table.columns[1].max_width, table.columns[2].max_width = True, 14, 14
    console.print(table)
    for section in SECTIONS:
        table = common.new_table(section.capitalize(), "")
        table.columns[0].no_wrap = True
        for row in details[section]:
            table.add_row(plain(row["name"]), plain(row["doc"]))
        if table.rows:
            console.print("", table)


def games(
    name: Annotated[str | None, common.argument("[GAME]", "Show this game in full.")] = None,
    as_json: common.Json = False,
) -> None:
    """List the games, or one game's rules, bots and metrics."""
    from sim.loading import built_in_names, load_game

    if name is not None:
        details = _details(load_game(name))
        return common.print_json(details) if as_json else _print_details(details)
    outlines = [_outline(load_game(name)) for name in built_in_names()]
    if as_json:
        return common.print_json({"games": outlines})
    table = common.new_table("Game", "Title", "About")
    for outline in outlines:
        table.add_row(*outline.values())
    common.console().print(table)
    common.say("\n`rulesweep games GAME` shows one in full. `rulesweep new my.py` starts your own.")
