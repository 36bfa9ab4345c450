"""The metrics of standings, written slowly and obviously, one game and one step at a time."""

from itertools import pairwise
from statistics import covariance, fmean, variance

Checkpoint = list[float | None]
Game = tuple[list[Checkpoint], int | None]  # its standings, and its winner from 1


def leads_and_changes(standings: list[Checkpoint]) -> list[tuple[float, float]]:
    pairs = []
    for before, after in pairwise(standings):
        both = [(a, b) for a, b in zip(before, after, strict=True) if None not in (a, b)]
        for start, end in both:
            lead = start - fmean(a for a, _ in both)
            pairs.append((lead, end - fmean(b for _, b in both) - lead))
    return pairs


def snowball(games: list[Game]) -> float:
    """For games in which each step is one go, of the same mover in all of them."""
    cells: dict = {}
    for standings, _ in games:
        for number, step in enumerate(pairwise(standings)):
            still_in = tuple(value is not None for value in step[1])
            for place, pair in enumerate(leads_and_changes(step)):
                cells.setdefault((number, still_in, place), []).append(pair)
    products = squares = 0.0
    for cell in cells.values():
        if len(cell) > 1:
            leads, changes = zip(*cell, strict=True)
            products += len(cell) * covariance(leads, changes)
            squares += len(cell) * variance(leads)
    return products / squares


def only(checkpoint: Checkpoint, best) -> int | None:
    values = [value for value in checkpoint if value is not None]
    if not values or values.count(best(values)) > 1:
        return None
    return checkpoint.index(best(values)) + 1


def last_at_halfway(standings: list[Checkpoint]) -> int | None:
    if len(standings) < 2:
        return None
    half = (len(standings) - 1) // 2
    now, then = standings[half], standings[half + 1]
    still_in = [None if b is None else a for a, b in zip(now, then, strict=True)]
    return only(still_in, min) if len(still_in) - still_in.count(None) > 1 else None


def won_by(picks: list[int | None], games: list[Game]) -> float | None:
    hits = [pick == won for pick, (_, won) in zip(picks, games, strict=True) if pick and won]
    return fmean(hits) if hits else None


def lead_changes(standings: list[Checkpoint]) -> int:
    leaders = [seat for checkpoint in standings if (seat := only(checkpoint, max))]
    return sum(a != b for a, b in pairwise(leaders))


def metrics(games: list[Game]) -> dict[str, float | None]:
    pairs = [pair for standings, _ in games for pair in leads_and_changes(standings)]
    found = {
        "volatility": fmean(abs(y) for _, y in pairs) if pairs else None,
        "lead_changes": fmean(lead_changes(standings) for standings, _ in games),
        "comebacks": won_by([last_at_halfway(standings) for standings, _ in games], games),
    }
    for phase in (25, 50, 75):
        leaders = [only(s[(len(s) - 1) * phase // 100], max) for s, _ in games]
        found[f"leader_wins.{phase}"] = won_by(leaders, games)
    return found


def situation(standings: list[Checkpoint], step: int) -> tuple[tuple[int, bool], float]:
    """The stage of a game at a step, and the gap between its best two seats."""
    ranked = sorted(value for value in standings[step] if value is not None)
    still_in = sum(value is not None for value in standings[step + 1])
    return (step, still_in > 2), ranked[-1] - ranked[-2]


def rising_fit(outcomes: dict[float, list[bool]]) -> dict[float, float]:
    """Isotonic regression, by pooling adjacent violators."""
    pools: list[tuple[list[float], list[bool]]] = []
    for gap in sorted(outcomes):
        pools.append(([gap], outcomes[gap]))
        while len(pools) > 1 and fmean(pools[-2][1]) > fmean(pools[-1][1]):
            (gaps, wins), (more_gaps, more_wins) = pools.pop(-2), pools.pop()
            pools.append((gaps + more_gaps, wins + more_wins))
    return {gap: fmean(wins) for gaps, wins in pools for gap in gaps}


def deciding_gaps(games: list[Game]) -> dict[tuple[int, bool], float]:
    seen: dict = {}
    for standings, winner in games:
        for step in range(len(standings) - 1):
            if leader := only(standings[step], max):
                stage, gap = situation(standings, step)
                seen.setdefault(stage, {}).setdefault(gap, []).append(leader == winner)
    return {
        stage: min((gap for gap, p in rising_fit(outcomes).items() if p > 0.9), default=1e9)
        for stage, outcomes in seen.items()
    }


def dead_time(games: list[Game], folds: int) -> float:
    """For finished games so short and simple that every step and gap has a bin of its own."""
    shares = []
    for fold in range(folds):
        gaps = deciding_gaps([game for i, game in enumerate(games) if i % folds != fold])
        for standings, winner in games[fold::folds]:
            steps, dead = len(standings) - 1, 0
            for step in reversed(range(steps)):
                stage, gap = situation(standings, step)
                if only(standings[step], max) != winner or gap < gaps.get(stage, 1e9):
                    break
                dead += 1
            if winner:
                shares.append(dead / steps)
    return fmean(shares)
