"""Which games a report offers, and playing those again for which its page has room."""

import time
from collections.abc import Iterator
from itertools import islice

import polars as pl

from sim.engine.play.game import Game
from sim.report.pages.replay import FRAMES_IN_REPORT, Offered, Replays
from sim.stats.notable_games import Notable, notable_games
from sim.stats.summary import Summary
from sim.studies.trust_in_leads import standing_fault
from sim.sweep.manifest import Variant
from sim.sweep.replay import Replay
from sim.sweep.run import Run

MOST_VARIANTS = 16  # whose games are searched
MOST_REPLAYS, MOST_FRAMES = 24, 4000  # in the page. The other games are only named.
MOST_SECONDS, MOST_MOVES = 30, 50_000  # for slow bots, and for games that are far too long to show


def _worth_watching(run: Run, summary: Summary, variant: Variant) -> Iterator[Notable]:
    each = summary.variant(variant.name)
    pointless = {"shortest", "longest"} if "turns" in each.never_varied else set()
    pointless |= {"comeback"} if standing_fault(each) else set()
    return (found for found in notable_games(run.scan(variant)) if found.kind not in pointless)


def _is_too_long(run: Run, variant: Variant, index: int) -> bool:
    """By what is stored of it, as merely to play it again could take much time and memory."""
    kept = pl.max_horizontal(pl.col("table_log", "standings").list.len())
    row = run.scan(variant).filter(pl.col("game") == index)
    return bool(row.select(pl.coalesce(kept, "turns") > MOST_MOVES).collect().item())


def report_replays(run: Run, summary: Summary, game: Game) -> Replays:
    """Room goes to the first variant's games, then to one of each other, and then to the rest."""
    stored = [each for each in run.manifest.variants if summary.variant(each.name).games]
    picks = [
        (place if number else -1, variant, notable)
        for number, variant in enumerate(stored[:MOST_VARIANTS])
        for place, notable in enumerate(_worth_watching(run, summary, variant))
    ]
    offered = [Offered(variant.name, notable) for _, variant, notable in picks]
    frames, moves, deadline = 0, 0, time.monotonic() + MOST_SECONDS
    for index in islice(sorted(range(len(picks)), key=lambda i: min(picks[i][0], 1)), MOST_REPLAYS):
        place, variant, notable = picks[index]
        spent = frames >= MOST_FRAMES or moves >= MOST_MOVES or time.monotonic() > deadline
        if spent and place >= 0:
            break
        if _is_too_long(run, variant, notable.game):
            continue
        try:
            replay = Replay(run, game, variant, notable.game)
        except Exception as error:  # a fault in the game must not cost the report
            offered[index] = offered[index]._replace(replay=error)
        else:
            if replay.moves <= MOST_MOVES:
                offered[index] = offered[index]._replace(replay=replay)
            frames, moves = frames + min(replay.moves, FRAMES_IN_REPORT), moves + replay.moves
    return Replays(offered, len(stored[MOST_VARIANTS:]))
