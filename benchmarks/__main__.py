"""Measure rulesweep's speed against OpenSpiel's and against itself."""

import argparse
import json
import sys
from typing import Any

from benchmarks import answers, ours, strength, sweeps
from benchmarks.plain import plain_ratios
from benchmarks.timing import Spread, interleaved, one_core, spread
from sim.loading import built_in_names, load_game


def against_openspiel(rounds: int) -> dict[str, Spread]:
    """Our speed divided by theirs."""
    from benchmarks import openspiel  # no other part needs that extra

    connect_four, bluff = load_game(ours.CONNECT_FOUR), load_game("bluff")
    pairs = {
        "connect_four_playouts": (
            ours.games(connect_four, {}, "random", 50_000),
            openspiel.playouts("connect_four"),
        ),
        "connect_four_search": (ours.searches(), openspiel.searches()),
        "bluff_playouts": (
            ours.games(bluff, ours.ONE_ROUND, "random", 50_000),
            openspiel.playouts("liars_dice(numdice=5)"),
        ),
    }
    ratios = {}
    for name, (we, they) in pairs.items():
        rates = interleaved({"we": we, "they": they}, rounds, 0.3)
        ratios[name] = spread([a / b for a, b in zip(rates["we"], rates["they"], strict=True)])
    return ratios


def _tabled(ratios: dict[str, Spread], notes: list[str]) -> dict[str, Any]:
    return {
        "ratios": {name: ratio.median for name, ratio in ratios.items()},
        "ranges": {name: [ratio.low, ratio.high] for name, ratio in ratios.items()},
        "notes": notes,
    }


def measure_plain(quick: bool) -> dict[str, Any]:
    with one_core():
        return _tabled(*plain_ratios(3 if quick else 7))


def measure(quick: bool, full: bool) -> dict[str, Any]:
    with one_core():
        print("Against OpenSpiel…", file=sys.stderr)
        ratios = against_openspiel(3 if quick else 7)
        plain, notes = plain_ratios(3 if quick else 7)
        print("Each game and bot…", file=sys.stderr)
        rates = interleaved(ours.line_ups(), 1 if quick else 3, 0.3)
    print("Two workers against one…", file=sys.stderr)
    ratios["two_workers"] = sweeps.two_workers(1 if quick else 9)
    print("With twins against without…", file=sys.stderr)
    ratios["twins"] = sweeps.twins(built_in_names(), 1 if quick else 3)
    print("Whole sweeps…", file=sys.stderr)
    whole = sweeps.whole_sweeps(8 if quick else 53)
    overhead = {game: 1 - cost.playing / 2 / cost.seconds for game, cost in whole.items()}
    results = _tabled(ratios | plain, notes)
    results["ratios"]["overhead_share"] = max(overhead.values())
    results |= {
        "games_a_second": {name: spread(each).median for name, each in rates.items()},
        "overhead_shares": overhead,
        "sweep_seconds": {game: cost.seconds for game, cost in whole.items()},
    }
    if full:
        print("Start-up, and ten million games…", file=sys.stderr)
        results |= {"seconds": sweeps.start_up(built_in_names()), "scaling": sweeps.scaling()}
        results["long_games"] = sweeps.long_games()
    return results


def show(results: dict[str, Any]) -> None:
    ranges, notes = results.pop("ranges"), results.pop("notes")
    for section, figures in results.items():
        print(section.replace("_", " ").capitalize())
        for name, value in figures.items():
            span = " ({:.1f} to {:.1f})".format(*ranges[name]) if name in ranges else ""
            print(f"  {name:28}{value:10,.{0 if value >= 100 else 2}f}{span}")
    for note in notes:
        print(note)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--quick", action="store_true", help="short sweeps: overhead reads high")
    size.add_argument("--full", action="store_true", help="also start-up, and 10 million games")
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--plain", action="store_true", help="only the plain engine")
    part.add_argument("--bots", action="store_true", help="the bots' strength, and not speed")
    part.add_argument("--play", action="store_true", help="how soon `play` answers a move")
    options = parser.parse_args()
    if (options.bots or options.play) and (options.quick or options.full):
        parser.error("--bots and --play have one size, so they take neither --quick nor --full")
    if options.plain and options.full:
        parser.error("--full adds nothing to --plain")
    if options.bots or options.play:
        (strength if options.bots else answers).main(options.json)
        return
    results = (
        measure_plain(options.quick) if options.plain else measure(options.quick, options.full)
    )
    print(json.dumps(results, indent=1)) if options.json else show(results)


if __name__ == "__main__":
    main()
