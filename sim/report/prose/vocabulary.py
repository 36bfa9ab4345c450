"""The words that a hobbyist may not know. A page explains those that it uses, and no others."""

import re
from typing import NamedTuple

TITLE = "Words used here"


class Term(NamedTuple):
    name: str
    pattern: str  # how it appears in a text, as whole words and in any case
    meaning: str
    page: str = ""  # the only template on which it has this meaning


TERMS = (
    Term(
        "auto",
        r"auto(?= pick|[’']s| bots?)",
        "Tries several bots against each other, and lets the best of them play.",
    ),
    Term("baseline", "baselines?", "The variant with which the others are compared."),
    Term(
        "best mix",
        "best mix",
        "How often to pick each way of playing, so that no single one of them beats you.",
    ),
    Term(
        "check",
        "checks?",
        "One test of a claim, with one choice of bots and of rules. The main check is the first.",
        "claims",
    ),
    Term(
        "comeback",
        "comebacks",
        "A game that is won by a side which was last at halfway.",
    ),
    Term("counter", "counters|counter(?=[.,:;]| of)", "A number that the game keeps count of."),
    Term(
        "dead time",
        "dead[ _]time",
        "The part of a game that is played after the winner’s chance has passed 90% for good.",
    ),
    Term(
        "deal",
        "(?:the|same) deals?",
        "What luck has fixed when play starts, such as the hands, the board or who begins.",
    ),
    Term(
        "dominant",
        "dominant",
        "Shown to beat every other bot here. If one way to play always does best, players have "
        "little to choose.",
    ),
    Term(
        "edge",
        r"(?:an|real|player[’']s) edge|edge of \d+",
        "How much more often a side wins than it would in a fair game. Between two, winning 53% is "
        "an edge of 3 points.",
    ),
    Term(
        "fair race",
        "fair race",
        "A yardstick: a game of many small steps of pure luck, in which being ahead does not help "
        "with the next step.",
    ),
    Term(
        "firm",
        "firm",
        "No other check, such as one with stronger bots, reached the opposite verdict.",
        "claims",
    ),
    Term(
        "Holm’s correction",
        "Holm[’']s",
        "Among many comparisons, some stand out by luck. This raises the bar for each, so that the "
        "chance of any false finding stays within 5%. What clears the bar is called real, or "
        "significant.",
    ),
    Term(
        "implied",
        "implied",
        "A claim that nobody has made, and that the rules only take for granted.",
        "claims",
    ),
    Term(
        "interval",
        "intervals?",
        "The range in which the true value very probably lies, often given in brackets. A 95% "
        "interval holds it 19 times in 20. Four times the games make it about half as wide.",
    ),
    Term(
        "learned",
        r"learned(?::\d+| bots?)|(?:picks|by|against|beats) learned|trainings?",
        "A bot that teaches itself the game by playing it. One go at that is a training, and "
        "trainings differ by luck.",
    ),
    Term("line-up", "line-ups?", "The bots that play a game, one for each player."),
    Term(
        "mcts:N",
        r"mcts(?::\d+)?",
        "A bot that looks ahead, also called a search (Monte Carlo tree search). Before each move "
        "it plays N imagined games, and picks the move that does best. A larger N is slower, and "
        "usually stronger.",
    ),
    Term("median", "median", "The middle value: half of the games are below it, and half above."),
    Term("metric", "metrics?", "A number that describes many games, such as their mean length."),
    Term(
        "pace",
        "pace",
        "How long people are taken to need for thinking and for handling the pieces. The minutes "
        "follow from it.",
    ),
    Term("par", "par", "The share of wins that a side would have if all were equal."),
    Term(
        "percentile",
        "percentiles?",
        "The value below which so many games in a hundred lie: nine in ten for the 90th.",
    ),
    Term(
        "points",
        r"[\d.]+ points?|in points|Gain \(points",
        "Where shares are compared, these are percentage points: 53% is 3 points above 50%.",
    ),
    Term(
        "random",
        r"(?:against|beats|than|from|by|to) random|random(?= bots?| against|,)",
        "A bot that picks any legal move, each as likely as the next.",
    ),
    Term(
        "reading",
        r"readings? of the rules",
        "One way to understand a point that the rulebook leaves open.",
    ),
    Term(
        "redraw",
        "redraw",
        "The part of a game’s code that deals again all that one player cannot see.",
    ),
    Term(
        "relatively",
        "relatively",
        "As a share of the other value: 5% is relatively 50% lower than 10%.",
        "claims",
    ),
    Term(
        "rung",
        "rungs?",
        "A bot on the ladder, compared with the one just below it. Four bots make three rungs.",
    ),
    Term(
        "scripted",
        "scripted",
        "A bot that follows rules of thumb written for this game. It may not adapt when a rule "
        "changes.",
    ),
    Term("seat", "seats?", "A player’s place at the table, counted from 1."),
    Term(
        "seed",
        "seed",
        "The number from which all the luck follows. The same seed gives the same games.",
    ),
    Term(
        "settled",
        "settled",
        "How far the position already decides the result, from not at all to wholly. It is not a "
        "chance of winning.",
    ),
    Term(
        "significant",
        "significant",
        "Too large to be put down to luck. That need not mean large enough to matter.",
    ),
    Term("slip", "slips?", "One choice made at random, in place of the bot’s own.", "study"),
    Term(
        "snowball",
        r"snowball\w*",
        "A lead that earns more lead, as when the richest player can buy the most income. It is "
        "measured by how much a lead grows in a step: at 4%, a lead of 10 becomes 10.4 on average. "
        "At 0 being ahead earns nothing, and below 0 those behind catch up.",
    ),
    Term(
        "standing",
        "standings?",
        "The game’s own number for how well a player is doing, such as points or dice held.",
    ),
    Term(
        "steady race",
        "steady race",
        "A yardstick: a game of many small steps of pure luck towards a target.",
    ),
    Term(
        "step",
        r"(?:a|every|any) step",
        "The play between two looks at who is ahead, such as a turn or a round.",
    ),
    Term(
        "tag",
        "tags?",
        "A label that the game gives to a player or to a whole game, such as a faction or a map.",
    ),
    Term(
        "twin",
        "twins?",
        "A game that is taken up at some point and played on with fresh luck, to see whether it "
        "ends the same way.",
    ),
    Term(
        "unfinished",
        "unfinished",
        "Stopped at the game’s limit on length, so it has no result.",
    ),
    Term("variant", "variants?", "One complete set of rules, with the bots that play it."),
    Term(
        "volatility",
        "volatility",
        "How much a lead usually swings in one step.",
    ),
)


def terms_in(text: str, page: str = "") -> list[Term]:
    """Those that the text uses, in alphabetical order."""
    return [
        term
        for term in TERMS
        if term.page in ("", page)
        and re.search(rf"(?<![\w-])(?:{term.pattern})(?![\w=])", text, re.IGNORECASE)
    ]
