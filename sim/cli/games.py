"""`rulesweep games`."""

from typing import TYPE_CHECKING, Annotated, Any

from sim.cli import common

if TYPE_CHECKING:
    from sim.engine import Sheet
    from sim.engine.play.game import Game


def _outline(game: "Game") -> dict[str, Any]:
    return {"name": game.name, "title": game.title, "about": game.about}


def _sheet(rule: str, sheet: "Sheet[Any]") -> dict[str, Any]:
    from sim.engine.contract.sheets import name_of

    stored = name_of(sheet).stored
    rows = enumerate(stored.content.names)
    cells = [{"name": name, "cells": stored.content.cells(row)} for row, name in rows]
    return {"rule": rule, "sheet": stored.name, "rows": cells, "notes": stored.notes}


def _details(game: "Game") -> dict[str, Any]:
    from sim.engine.contract.bots import SHARED_BOTS
    from sim.engine.contract.sheets import sheets_in
    from sim.stats.catalogue import list_metrics
    from sim.sweep.plan import game_info

    parameters = game.rules_class.parameters().values()
    shown = ("name", "default", "values", "kind", "doc")
    bots = {name: bot.doc for name, bot in game.bots.items()} | SHARED_BOTS
    bots.setdefault("priority:A+B", "Makes the first move on this list that it can.")
    sheets = [_sheet(name, sheet) for name, sheet in sheets_in(game.rules()).items()]
    info = game_info(game)
    keys = {each.name: {"keys": each.keys} for each in info.counters if each.keyed}
    metrics = list_metrics(info, game.rules().seats, [game.default_bot], {})
    return _outline(game) | {
        "standing": game.standing,
        "parameters": [{key: getattr(p, key) for key in shown} for p in parameters],
        **({"sheets": sheets} if sheets else {}),
        "bots": [{"name": name, "doc": doc} for name, doc in bots.items()],
        "endings": [{"name": name, "doc": doc} for name, doc in game.endings.items()],
        "counters": [
            {"name": n, "doc": c.doc, **keys.get(n, {})} for n, c in game.counters.items()
        ],
        "metrics": [{"name": name, "doc": metric.meaning} for name, metric in metrics.items()],
    }


def games(
    name: Annotated[str | None, common.argument("[GAME]", "Show this game in full.")] = None,
    as_json: common.Json = False,
) -> None:
    """List the games, or one game's rules, bots and metrics."""
    from sim.loading import built_in_names, load_game
    from sim.report.terminal.columns import in_columns
    from sim.report.terminal.game import print_game

    if name is not None:
        details = _details(load_game(name))
        return common.print_json(details) if as_json else print_game(details, common.console())
    outlines = [_outline(load_game(name)) for name in built_in_names()]
    if as_json:
        return common.print_json({"games": outlines})
    common.console().print(in_columns(("Game", "Title", "About"), map(dict.values, outlines)))
    common.say("\n`rulesweep games GAME` shows one in full. `rulesweep new my.py` starts your own.")
