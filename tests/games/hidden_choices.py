"""Small games with `redraw`, each with the fields in which a move waits unseen, if any."""

from tests.games.files import POKER, edited
from tests.games.stored_chance import compiled, game


def with_redraw(text, *lines, mark=""):
    body = "".join(f"\n    {line}" for line in lines)
    return f"{text}\n{mark}\ndef redraw(s, rules, seat, rng):{body}\n"


RIVALS = "for r in (r for r in range(rules.players) if r != seat):"
PICKS, HANDS = "s.picks = [None] * n", "s.hands = [list(range(1, 8)) for _ in range(n)]"
SHOW = f"if me == n - 1: s.score[s.picks.index(max(s.picks))] += 1; {PICKS}"
PICK = f"s.picks[me] = move\n{SHOW}"
HIDE = (RIVALS, "    if s.picks[r] is not None: s.picks[r] = rng.choice([1, 2])")
PLAY = f"s.hands[me].remove(move)\n{PICK}"
DEAL = "s.deck = rng.sample(range(40), 40); s.hands = [[s.deck.pop() for _ in range(7)] for _ in range(n)]"  # noqa: E501
POOL = (
    "rivals = [r for r in range(rules.players) if r != seat]",
    "s.deck += [card for r in rivals for card in s.hands[r]]; rng.shuffle(s.deck)",
    "for r in rivals: s.hands[r] = [s.deck.pop() for _ in s.hands[r]]",
)
FORGET = (RIVALS, "    s.hands[r] = rng.sample(range(40), len(s.hands[r]))")
HAND, INDEX = "list(s.hands[me])", "list(range(len(s.hands[me])))"
SEALED = with_redraw(game(PICKS, PICK), *HIDE)

HIDDEN = {
    "two seats": ("picks", SEALED),
    "four seats": ("picks", with_redraw(game(PICKS, PICK, players=4), *HIDE)),
    "with secret": ("picks", f"{SEALED}\ndef secret(s, rules, seat): return s.picks[seat]"),
    "only in a late phase": (
        "picks",
        with_redraw(
            game(
                PICKS,
                f"if s.turns < 100: s.score[me] += move\nelse: s.picks[me] = move\n"
                f"if s.turns > 100:\n    {SHOW}",
                turns=102,
            ),
            *HIDE,
        ),
    ),
    "old picks stay, and all are redrawn": (
        "picks",
        with_redraw(
            game(
                "s.picks = [9] * n", "s.picks[me] = move\nif me: s.score[s.picks[0] == move] += 1"
            ),
            "s.picks[1 - seat] = rng.choice([1, 2])",
        ),
    ),
    "a list that grows": (
        "picks",
        with_redraw(
            game("s.picks = []", f"s.picks.append(move)\n{SHOW.replace(PICKS, 's.picks = []')}"),
            "s.picks = [p if r == seat else rng.choice([1, 2]) for r, p in enumerate(s.picks)]",
        ),
    ),
    "a dict of tuples": (
        "orders",
        with_redraw(
            game(
                "s.orders = {}",
                "s.orders[me] = move\nif me: s.score[s.orders[0] == move] += 1; s.orders = {}",
                "[(a, b) for a in 'xy' for b in (1, 2)]",
            ),
            "if seat and 0 in s.orders: s.orders[0] = (rng.choice('xy'), rng.randint(1, 2))",
        ),
    ),
    "in a player's object": (
        "players[].bid",
        with_redraw(
            game(
                "s.players = [Player() for _ in range(n)]",
                "s.players[me].bid = move\nif me: s.score[s.players[0].bid < move] += 1",
                "list(range(20))",
                top="@dataclass\nclass Player:\n    bid: int = 0",
            ),
            "s.players[1 - seat].bid = rng.randrange(20)",
        ),
    ),
    "back into the hand, in another order": (
        "picks",
        with_redraw(
            game(f"{PICKS}; {HANDS}", PLAY, HAND),
            RIVALS,
            "    if s.picks[r]:",
            "        s.hands[r].append(s.picks[r]); s.picks[r] = rng.choice(s.hands[r])",
            "        s.hands[r].remove(s.picks[r])",
        ),
    ),
    "the hand gives it away": (
        "picks",
        with_redraw(
            game(f"{PICKS}; {HANDS}", PLAY, HAND),
            RIVALS,
            "    if s.picks[r]: s.picks[r] = rng.choice([*s.hands[r], s.picks[r]])",
        ),
    ),
    "a counter and a log give it away": (
        "picks",
        edited(
            with_redraw(
                game(f"{PICKS}; s.log = []", f"s.spent += move; s.log.append(move)\n{PICK}"), *HIDE
            ),
            "score: list[int]",
            "score: list[int]\n    spent: int = counter('All picks.')",
        ),
    ),
    "a draft": (
        "picks",
        with_redraw(
            game(f"{PICKS}; {DEAL}", f"{PLAY}; s.hands.reverse()", HAND, players=3),
            "held = [r for r, pick in enumerate(s.picks) if r != seat and pick is not None]",
            "for r in held: s.hands[r].append(s.picks[r])",
            *POOL,
            "for r in held: s.picks[r] = s.hands[r].pop()",
        ),
    ),
    "coin by coin": (
        "fist",
        with_redraw(
            game(
                "s.fist = [0, 0]",
                "s.fist[me] += move\nif me and not move: s.score[s.fist[0] < s.fist[1]] += 1; "
                "s.fist = [0, 0]",
                "[0, 1]",
                then="me if move else 1 - me",
                turns=30,
            ),
            "s.fist[1 - seat] = rng.randrange(4)",
        ),
    ),
    "a face-down discard that scores": (
        "crib",
        with_redraw(
            game(
                f"{DEAL}; s.crib = []",
                "s.hands[me].remove(move); s.crib.append(move)",
                HAND,
                last="s.score[0] += sum(s.crib) % 15",
                turns=4,
            ),
            "theirs = range(1 - seat, len(s.crib), 2)",
            "s.deck += [s.crib[i] for i in theirs]",
            *POOL,
            "for i in theirs: s.crib[i] = s.deck.pop()",
        ),
    ),
    "compiled": (
        "own",
        with_redraw(
            compiled(
                "pass",
                "s.own[me] = move\nif me: s.score[int(s.own[0] == move)] += 1; s.own[:] = 0",
            ),
            "if s.own[1 - seat]: s.own[1 - seat] = 1 + below(rng, 2)",
            mark="@kernel",
        ),
    ),
}

TRICK = "if me == n - 1: s.score[s.trick.index(max(s.trick))] += 1; s.trick = []"
LEFT = "s.score = [won - sum(hand) for won, hand in zip(s.score, s.hands)]"
BY_INDEX = game(
    f"{DEAL}; s.trick = []", f"s.trick.append(s.hands[me].pop(move))\n{TRICK}", INDEX, last=LEFT
)
SORTED = "sorted((rng.choice('CD'), rng.randrange(9)) for _ in range({}))"
PUBLIC = {
    "poker": POKER,
    "open picks beside hidden hands": with_redraw(game(f"{PICKS}; {DEAL}", PLAY, HAND), *POOL),
    "tricks": with_redraw(BY_INDEX, *POOL),
    "tricks, and a redraw that forgets them": with_redraw(BY_INDEX, *FORGET),
    "sorted hands of suits and ranks, and the same redraw": with_redraw(
        edited(BY_INDEX, DEAL, f"s.hands = [{SORTED.format(7)} for _ in range(n)]", LEFT, "pass"),
        f"s.hands[1 - seat] = {SORTED.format('len(s.hands[1 - seat])')}",
    ),
    "a hidden die that is kept or rolled": with_redraw(
        game(
            "s.dice = [0, 0]",
            "if move == 2: s.dice[me] = rng.randint(1, 2)\n"
            "if me: s.score[s.dice[0] < s.dice[1]] += 1; s.dice = [0, 0]",
        ),
        "s.dice[1 - seat] = rng.randint(0, 2)",
    ),
    "a draw from either end of a deck": with_redraw(
        game(DEAL, "s.hands[me].append(s.deck.pop(1 - move))", last=LEFT), *POOL
    ),
    "a card that is bought into a hidden hand": with_redraw(
        game(DEAL, "s.hands[me].append(move)", last=LEFT), *POOL
    ),
    "a card from an open row, which redraw forgets": with_redraw(
        game(f"{DEAL}; s.row = s.deck[:16]", "s.hands[me].append(s.row.pop(move))", last=LEFT),
        *FORGET,
    ),
    "a discard that never matters": with_redraw(
        game("s.pile = []", "s.pile.append(move)"), "s.pile = [rng.randint(1, 2) for _ in s.pile]"
    ),
    "all on one team": with_redraw(game(f"{PICKS}; set_teams(s, ['all'] * n)", PICK), *HIDE),
    "at once, with goals that stay secret": with_redraw(
        (
            game(
                f"{PICKS}; at_once(s, range(n))",
                "if not s.turns: s.picks = list(move.values())",
                last="s.score[s.picks[0] == s.picks[1]] += 1",
            )
        ),
        *HIDE,
    ),
}
