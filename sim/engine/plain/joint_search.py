"""The search, where several seats choose at once.

Each chooser has a node of its own, and all draw their moves before any is held in the state. So
nothing that one of them does or knows depends on another's pick, and their order does not count.
"""

from collections.abc import Callable
from typing import Any

from sim.engine.contract.joint_moves import choosers_in, hold
from sim.engine.contract.result import side_of
from sim.engine.contract.state import OVER
from sim.engine.plain.mixing import Chooser, Meeting, moves_at, others_of, rehearse
from sim.engine.plain.partners import agreed_place, can_try_all, most_promising
from sim.engine.plain.payoffs import Others
from sim.engine.play.backend import SearchBackend
from sim.engine.play.margins import margin_of
from sim.engine.play.search import NO_ROOM, find_node
from sim.engine.play.tree import Tree

REHEARSALS = 200  # rounds of regret matching on the final estimates, which need no simulation


def _hold_all_but_last(state: Any, picks: dict[int, Any]) -> Any:
    """Returns the last of the choosers' moves, which `apply` then makes with the rest."""
    *earlier, last = picks
    for seat in earlier:
        state.mover = seat
        hold(state, picks[seat])
    state.mover = last
    return picks[last]


class JointSearch:
    """The choosers' nodes of one search."""

    def __init__(
        self, game: SearchBackend, tree: Tree, rules: Any, searcher: int, quick: Callable[..., Any]
    ) -> None:
        self.game, self.tree, self.rules, self.searcher = game, tree, rules, searcher
        self.quick = quick  # the backend's `playout_move`
        self.choosers: dict[int, Chooser] = {}  # by slot
        self.company: dict[Chooser, Meeting | None] = {}  # if always the same partners
        self.openings: list[Meeting] = []  # the meeting at the root, in each simulation
        self.made: dict[int, tuple[Chooser, Others]] = {}  # by the depth of its step

    def pick(self, root: int, depth: int, history: int, trial: Any, rng: Any) -> tuple[Any, ...]:
        """See `SearchBackend.pick_together`."""
        tree, meeting, slots = self.tree, {}, {}
        for seat in choosers_in(trial):
            trial.mover = seat
            slot = root if depth == 0 and seat == self.searcher else self._slot(history, trial, rng)
            if slot == NO_ROOM:
                meeting[seat] = self._quick_move(trial, rng)
            else:
                meeting[seat], slots[seat] = self.choosers.get(slot) or self._new(slot), slot
        if depth == 0:
            self.openings.append(meeting)
        else:
            tree.path[depth - 1].certain = False
        self._note_company(meeting, side_of(trial, self.rules.seats, trial.mover))
        places = self._places(meeting, rng)
        picks, fresh = moves_at(meeting, places), False
        for seat, slot in slots.items():
            step = tree.path[depth]
            step.node, step.edge = slot, tree.nodes[slot].first + places[seat]
            step.certain, step.together = False, True
            self.made[depth] = meeting[seat], others_of(picks, seat)
            depth, fresh = depth + 1, fresh or tree.edges[step.edge].visits == 0
        for move in list(picks.values())[:-1]:
            history = self.game.mix(history, move)
        return depth, history, _hold_all_but_last(trial, picks), fresh

    def playout_move(self, trial: Any, rng: Any) -> Any:
        picks = {}
        for seat in choosers_in(trial):
            trial.mover = seat
            picks[seat] = self._quick_move(trial, rng)
        return _hold_all_but_last(trial, picks)

    def learn(self, depth: int, end: Any) -> None:
        (chooser, others), step = self.made[depth], self.tree.path[depth]
        node, seats = self.tree.nodes[step.node], self.rules.seats
        scored = end.mover == OVER and end.__rulesweep_scored__
        margin = margin_of(end, seats, node.seat) if scored else None
        chooser.payoffs.add(step.edge - node.first, others, self.tree.chances[node.seat], margin)

    def final_move(self, root: int, rng: Any) -> Any:
        chooser = self.choosers[root]
        if self._plan_together(self.openings[0]):
            return chooser.moves[agreed_place(self.openings[0], self.searcher, rng)]
        chooser.rule_out(chooser.payoffs.dominated())
        for _ in range(REHEARSALS):
            rehearse(self.openings[self.game.below(rng, len(self.openings))], rng)
        return chooser.moves[chooser.final_place(rng)]

    def _quick_move(self, trial: Any, rng: Any) -> Any:
        return self.quick(trial, self.rules, None, rng, alone=True)

    def _slot(self, history: int, trial: Any, rng: Any) -> int:
        game, tree, rules = self.game, self.tree, self.rules
        if tree.advice.model_rivals and trial.mover != self.searcher:
            return NO_ROOM
        key = hash((history, trial.mover))
        if game.HIDDEN:
            key = game.movers_key(tree, history, trial, rules)
        return find_node(game, tree, key, trial, rules, rng)

    def _new(self, slot: int) -> Chooser:
        node = self.tree.nodes[slot]
        edges = [self.tree.edges[i] for i in range(node.first, node.first + node.count)]
        priors = [edge.prior if self.game.RATED else 1 / node.count for edge in edges]
        return self.choosers.setdefault(slot, Chooser([edge.move for edge in edges], priors))

    def _note_company(self, meeting: Meeting, side: int) -> None:
        """Partners can plan together only if neither is in doubt about what the other knows."""
        nodes = [each for each in meeting.values() if isinstance(each, Chooser)]
        alone = len(nodes) == len(meeting) and all(side >> seat & 1 for seat in meeting)
        for node in nodes:
            if self.company.setdefault(node, meeting) != meeting or not alone:
                self.company[node] = None

    def _plan_together(self, meeting: Meeting) -> bool:
        steady = all(isinstance(each, Chooser) and self.company[each] for each in meeting.values())
        return steady and can_try_all(meeting)

    def _places(self, meeting: Meeting, rng: Any) -> dict[int, int]:
        explore = self.tree.advice.explore
        if self._plan_together(meeting):
            return most_promising(meeting, explore, rng)
        return {
            seat: meeting[seat].try_out(meant, explore, self.game.RATED, rng)
            for seat, meant in rehearse(meeting, rng).items()
        }
