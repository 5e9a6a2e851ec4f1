"""Information-set Monte Carlo tree search: one tree of moves, walked through a new world each time.

The tree learns the replies that a random play-out would miss. As far as nothing is hidden or left
to chance, it keeps each position, and proves wins and losses.
"""

from collections.abc import Iterator, Sequence
from math import inf, log, sqrt
from typing import Any

import msgspec

from turnstream.engine.bots.decision import Decision
from turnstream.engine.bots.effort import cost_of
from turnstream.engine.bots.playout import PlayoutEnd, next_seat, play_out, step
from turnstream.engine.bots.proof import Side, sole_winner
from turnstream.engine.bots.race import race
from turnstream.engine.ruleset import Effort, Seat, defines

EXPLORATION = 0.45
LONG_SEARCH = 1000
"""A search of so many play-outs looks now and then whether its choice is settled."""
PLAYOUTS_PER_LOOK = 64
SETTLED = 0.3
"""The runner-up would need more than this part of the remaining play-outs to catch up."""

_key = msgspec.msgpack.Encoder().encode
"""Encodes a move for use as a dict key, since moves need not be hashable."""


class _Node(msgspec.Struct, eq=False):
    """A move in the tree, with the results of the play-outs that went through it."""

    seat: Seat
    move: Any
    children: dict[tuple[Seat, bytes], "_Node"] = {}
    visits: int = 0
    times_legal: int = 1
    """A move is judged only against the worlds in which it was legal."""
    worth: float = 0.0
    state: Any = None
    """Where the move first led."""
    is_certain: bool = False
    """Whether it always leads there."""
    choices: tuple[Seat, Sequence[Any]] | None = None
    """Who is then to move, and how, if that is certain."""
    proof: tuple[Side, PlayoutEnd] | None = None
    """The side that can then force a win, with that ending."""

    @property
    def verdict(self) -> int:
        """1 for a move that is proven to win, and -1 for one that is proven to lose."""
        return 0 if self.proof is None else 1 if self.seat in self.proof[0] else -1

    def upper_bound(self) -> float:
        if self.proof:
            return self.verdict * inf
        return self.worth / self.visits + EXPLORATION * sqrt(log(self.times_legal) / self.visits)

    def child_to_try(self, seat: Seat, moves: Sequence[Any]) -> "_Node":
        """The first move that is new here, or else the most promising."""
        known = []
        for move in moves:
            key = (seat, _key(move))
            if key not in self.children:
                self.children[key] = _Node(seat, move)
                return self.children[key]
            known.append(self.children[key])
        for child in known:
            child.times_legal += 1
        return max(known, key=_Node.upper_bound)


def grow(decision: Decision, moves: Sequence[Any], effort: Effort) -> Any:
    """Returns the most visited move. Moves made inside the tree count towards `effort.depth`."""
    rules, seats, rng, aim = decision.rules, decision.seats, decision.rng, decision.aim
    if len(moves) == 1:
        return moves[0]
    root = _root(decision)
    root.choices = decision.seat, moves
    left, played, total_lead = float(max(1, effort.playouts)), 0, 0.0
    while left > 0:
        path, world = _descend(decision, root, effort)
        if path[0].proof:
            break  # One move is proven to win, or all to lose.
        depth = None if effort.depth is None else effort.depth - (len(path) - 1)
        leaf = path[-1]
        if leaf.proof:
            ending = leaf.proof[1]
        else:
            ending = play_out(rules, seats, world, depth, rng, rng, None, effort.evaluate)
        left, played = left - cost_of(ending, effort), played + 1
        total_lead += abs(aim.lead(ending, decision.seat))
        movers = {node.seat for node in path}
        worths = {seat: aim.worth(ending, seat, total_lead / played) for seat in movers}
        for node in path:
            node.visits += 1
            node.worth += worths[node.seat]
        is_the_end = leaf.is_certain and ending.shares and not ending.moves and not leaf.proof
        if is_the_end and (side := sole_winner(decision, rules.result(world) or ())):
            leaf.proof = side, ending
        _prove(decision, path)
        is_time_to_look = effort.playouts >= LONG_SEARCH and played % PLAYOUTS_PER_LOOK == 0
        if is_time_to_look:
            playouts_left = left * played / (effort.playouts - left)
            if _is_settled(root, decision.seat, moves, playouts_left):
                break
    tried = [one for move in moves if (one := root.children.get((decision.seat, _key(move))))]
    best = max(tried, key=lambda one: (one.verdict, one.visits, one.worth))
    if best.verdict < 0:
        # All is lost to perfect play, so hope for a mistake, with a move that is hard to refute.
        tough = [one.move for one in tried if 2 * one.visits >= best.visits]
        if (playouts := int(left) // 4) >= 2 * len(tough):
            return race(decision, tough, Effort(playouts, effort.depth, evaluate=effort.evaluate))
    if decision.notebook:
        decision.notebook.tree = best
    return best.move


def _is_settled(root: _Node, seat: Seat, moves: Sequence[Any], playouts_left: float) -> bool:
    tried = [root.children.get((seat, _key(move))) for move in moves]
    visits = sorted([one.visits if one else 0 for one in tried if not (one and one.proof)])
    if len(visits) < 2:
        return any(visits)
    return visits[-1] - visits[-2] > SETTLED * playouts_left


def _root(decision: Decision) -> _Node:
    """The place in the last search's tree that the game has reached, or else a new tree."""
    rules, seat = decision.rules, decision.seat

    def reachable(node: _Node, plies: int) -> Iterator[_Node]:
        yield node
        for child in node.children.values() if plies else ():
            if child.is_certain or child.seat == seat:
                yield from reachable(child, plies - 1)

    if decision.notebook and decision.notebook.tree:
        for node in reachable(decision.notebook.tree, decision.seats):
            if node.children and rules.view(node.state, seat) == decision.view:
                return node
    return _Node(seat, None, state=decision.imagine(), is_certain=not defines(rules, "sample"))


def _descend(decision: Decision, root: _Node, effort: Effort) -> tuple[list[_Node], Any]:
    """Follows the tree to a new move, an ending or the depth limit."""
    rules, rng = decision.rules, decision.rng
    node, world, path = root, root.state if root.is_certain else decision.imagine(), []
    while True:
        if not (choices := node.choices):
            seat = next_seat(rules, world, decision.seats)
            choices = seat, decision.candidates(world, seat)
            node.choices = choices if node.is_certain and not rules.blanks(world, seat) else None
        parent, node = node, node.child_to_try(*choices)
        path.append(node)
        draws = rng.draws
        world = node.state if node.is_certain else step(rules, world, node.seat, node.move, rng)
        if not node.visits:
            node.state, node.is_certain = world, parent.is_certain and rng.draws == draws
            return path, world
        is_over = not node.choices and rules.result(world) is not None
        if node.proof or is_over or len(path) - 1 == effort.depth:
            return path, world


def _prove(decision: Decision, path: list[_Node]) -> None:
    """A position is won if one move wins, and lost if every legal move loses to the same side."""
    rules = decision.rules
    while (proof := (child := path.pop()).proof) and path:
        parent = path[-1]
        if child.verdict < 0:
            legal = rules.legal(parent.state, child.seat)
            replies = (parent.children.get((child.seat, _key(move))) for move in legal)
            is_lost = all(one and one.proof and one.proof[0] == proof[0] for one in replies)
            if not is_lost or rules.blanks(parent.state, child.seat):
                return
        parent.proof = proof
