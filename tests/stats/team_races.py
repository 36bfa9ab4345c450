"""A dice race in teams, with shared wins or all at once. A team scores its seats' sum."""

from sim.engine import (
    Choice,
    GameRules,
    GameState,
    at_once,
    finish,
    finish_by_score,
    set_teams,
    tag,
    variant,
)


class Teams(Choice):
    NONE = "Each for itself."
    FIXED = "Every other seat."
    RANDOM = "Two teams are dealt."
    THREE = "Three teams are dealt."
    UNEQUAL = "Two teams are dealt, and red has one seat or two."
    FORMED = "After three rounds, the first and the last seat join against the rest."
    CHANGED = "As dealt for three rounds, and then as in `formed`."


class Order(Choice):
    TURNS = "One seat after another, from a random one."
    AT_ONCE = "All roll at once."
    BY_TEAM = "One team rolls at once, and then the other, with a checkpoint in between."


class Twist(Choice):
    NONE = "Plain rolls."
    STRONG = "Seat 2 gets 1 more, and so does each seat of red."
    FACTIONS = "Each seat is dealt a faction, which adds to every roll."
    SEAT_CAPPED = "The first seat at the goal ends it, and none moves past it."
    TEAM_CAPPED = "No team moves past the goal."
    MISSED_TURN = "After a 1 or a 2, the seat's next roll counts for nothing."
    LEADER = "The seats of the leading side get 1 more."
    STRAGGLER = "Those of the last side do."
    INTEREST = "A seat's hoard earns a tenth."


class Rules(GameRules):
    players: int = variant(4, ge=1, le=6, doc="How many play.")
    teams: Teams = variant(Teams.NONE, doc="Who plays together.")
    order: Order = variant(Order.TURNS, doc="Who rolls when.")
    twist: Twist = variant(Twist.NONE, doc="What else there is to it.")
    rounds: int = variant(8, ge=1, doc="The length, if nobody reaches the goal.")
    goal: int = variant(999, ge=1, doc="The score that ends the game.")
    own: bool = variant(False, doc="A standing is the seat's own score, not its team's.")
    each_turn: bool = variant(False, doc="A checkpoint after each turn, not each round.")
    top_two: bool = variant(False, doc="The best two seats share the win.")
    lowest_wins: bool = variant(False, doc="The lowest score wins.")


class State(GameState):
    at: list[float]
    team: list[str]
    misses: list[bool]
    rolls: int = 0
    faction: list[int] = tag("What each seat adds.")


def start(state, rules, rng):
    seats, dealt = rules.players, rules.teams not in (Teams.NONE, Teams.FORMED)
    state.at, state.misses = [0] * seats, [False] * seats
    state.faction = [rng.randrange(4) * (rules.twist == Twist.FACTIONS) for _ in range(seats)]
    names = ["red", "blue", "green"][: 3 if rules.teams == Teams.THREE else 2]
    state.team = [names[seat % len(names)] if dealt else str(seat) for seat in range(seats)]
    if rules.teams == Teams.UNEQUAL:
        state.team = ["red", rng.choice(names)] + ["blue"] * (seats - 2)
    if dealt:
        if rules.teams != Teams.FIXED:
            rng.shuffle(state.team)
        set_teams(state, state.team)
    pass_on(state, rules, [rng.randrange(seats)])


def pass_on(state, rules, moved):
    seats = range(rules.players)
    if rules.order == Order.TURNS:
        state.mover = (moved[0] + 1) % rules.players
    elif rules.order == Order.AT_ONCE:
        at_once(state, seats)
    else:
        at_once(state, [seat for seat in seats if state.team[seat] != state.team[moved[0]]])


def legal_moves(state, rules):
    return ["roll"]


def scores(state):
    totals = dict.fromkeys(state.team, 0)
    for team, points in zip(state.team, state.at, strict=True):
        totals[team] += points
    return [totals[team] for team in state.team]


def standing(state, rules, seat):
    return state.at[seat] if rules.own or rules.teams >= Teams.FORMED else scores(state)[seat]


def gain(state, rules, seat, roll, before):
    twist = rules.twist
    if twist == Twist.SEAT_CAPPED:
        return min(roll, rules.goal - state.at[seat])
    if twist == Twist.TEAM_CAPPED:
        return min(roll, rules.goal - scores(state)[seat])
    if twist == Twist.MISSED_TURN:
        roll = 0 if state.misses[seat] else roll
        state.misses[seat] = roll in (1, 2)
    elif twist == Twist.STRONG:
        roll += (seat == 1) + (state.team[seat] == "red")
    elif twist == Twist.INTEREST:
        roll += state.at[seat] / 10
    elif twist != Twist.NONE and max(before) > min(before):
        roll += before[seat] == {Twist.LEADER: max(before), Twist.STRAGGLER: min(before)}.get(twist)
    return roll + state.faction[seat]


def apply(state, rules, move, rng):
    seats, moved = rules.players, list(move) if isinstance(move, dict) else [state.mover]
    # By the head, so that the larger team does not always lead.
    before = [
        score / state.team.count(t) for score, t in zip(scores(state), state.team, strict=True)
    ]
    for seat in moved:
        state.at[seat] += gain(state, rules, seat, 1 + int(6 * rng.random()), before)
    state.rolls += len(moved)
    state.turns += 1
    state.checkpoints += rules.each_turn or rules.order != Order.TURNS or state.rolls % seats == 0
    ranked = sorted(range(seats), key=state.at.__getitem__)
    if rules.teams >= Teams.FORMED and state.rolls == 3 * seats:
        state.team = ["red" if s in (ranked[0], ranked[-1]) else "blue" for s in range(seats)]
        set_teams(state, state.team)
    farthest = max(state.at if rules.twist == Twist.SEAT_CAPPED else scores(state))
    if farthest < rules.goal and state.rolls < rules.rounds * seats:
        pass_on(state, rules, moved)
    elif rules.top_two:
        finish(state, ranked[-2:])
    else:
        finish_by_score(state, scores(state), lowest_wins=rules.lowest_wins)
