"""The list of seats, and who has won, as a seat may know them."""

from sim.engine.play.game import Table, standing_at
from sim.playtest.outline import BLANK, Node, by_key
from sim.playtest.setting import Setting
from sim.playtest.sight import TEAMS, Sight
from sim.playtest.view import Seat
from sim.report.prose.replay import outcome_words
from sim.report.prose.text import plain


def _standing(table: Table, seat: int) -> str:
    if table.state.setting_up:
        return ""
    standing = standing_at(table, seat)
    return "out" if standing is None else f"{round(standing, 2):,.10g}" * bool(table.game.standing)


def _standings(sight: Sight) -> list[str]:
    seats = range(sight.table.rules.seats)
    if sight.is_blind:
        return [""] * len(seats)
    try:
        found = sight.each(lambda table: [_standing(table, seat) for seat in seats], enumerate)
    except Exception:  # the contract lets `standing` fail between two checkpoints
        return [""] * len(seats)
    return [each[0] if len(set(each)) == 1 else BLANK for each in zip(*found, strict=True)]


def seats_of(setting: Setting, table: Table | None, seat: int, sight: Sight | None) -> list[Seat]:
    """Without a sight, only who sits where."""
    count = len(setting.players)
    teams, standings = [""] * count, _standings(sight) if sight else [""] * count
    known = by_key(sight.known)[TEAMS] if sight else None
    if isinstance(known, Node) and (len(set(known.items)) > 1 or None in known.items):
        teams = [plain(team or "") for team in known.items]
    movers = (table.choosers or [int(table.state.mover)]) if table else []
    return [
        Seat(s + 1, plain(bot or ("you" if s == seat else "a person")), s in movers, *rest)
        for s, (bot, *rest) in enumerate(zip(setting.players, teams, standings, strict=True))
    ]


def verdict(setting: Setting, table: Table) -> tuple[str, list[str]]:
    """Who has won, and the sentences that say why the game ended."""
    result = table.result
    assert result is not None
    words = plain(outcome_words(result, int(table.state.turns)))
    sentence = f"{words[:1].upper()}{words[1:]}."
    why = [sentence, plain(setting.game.endings[result.ending])]
    people = [seat for seat, bot in enumerate(setting.players, 1) if bot is None]
    if not result.finished:
        return "The game was stopped.", why
    if len(people) > 1 and not result.cooperative:
        return sentence, why[1:]
    if people[0] in result.winners:
        return "You win." if result.winning_sides == 1 else "You share the win.", why
    return "You lose." if result.winners or result.cooperative else "It is a draw.", why
