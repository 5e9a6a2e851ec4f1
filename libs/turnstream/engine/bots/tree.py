"""Information-set Monte Carlo tree search: one tree of moves, walked through a new world each time.

The tree learns the replies that a random play-out would miss.
"""

from collections.abc import Sequence
from math import log, sqrt
from typing import Any

import msgspec

from turnstream.engine.bots.decision import Decision
from turnstream.engine.bots.playout import next_seat, play_out, step
from turnstream.engine.ruleset import Effort, Seat

EXPLORATION = 0.7

_key = msgspec.msgpack.Encoder().encode
"""Encodes a move for use as a dict key, since moves need not be hashable."""


class _Node:
    """A move in the tree, with the results of the play-outs that went through it."""

    __slots__ = ("children", "move", "seat", "times_legal", "visits", "worth")

    def __init__(self, seat: Seat, move: Any) -> None:
        self.seat = seat
        self.move = move
        self.children: dict[tuple[Seat, bytes], _Node] = {}
        self.visits = 0
        self.times_legal = 1  # A move is judged only against the worlds in which it was legal.
        self.worth = 0.0

    def upper_bound(self) -> float:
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


def _at_depth_limit(path: list[_Node], effort: Effort) -> bool:
    """The first move of the path is the one being chosen, and does not count towards the depth."""
    return len(path) - 1 == effort.depth


def grow(decision: Decision, moves: Sequence[Any], effort: Effort) -> Any:
    """Returns the most visited move. Moves made inside the tree count towards `effort.depth`."""
    rules, seats, rng = decision.rules, decision.seats, decision.rng
    root, total_lead = _Node(decision.seat, None), 0.0
    for played in range(1, max(1, effort.playouts) + 1):
        path = [node := root.child_to_try(decision.seat, moves)]
        world = step(rules, decision.imagine(), node.seat, node.move, rng)
        while node.visits and not _at_depth_limit(path, effort) and rules.result(world) is None:
            seat = next_seat(rules, world, seats)
            path.append(node := node.child_to_try(seat, decision.candidates(world, seat)))
            world = step(rules, world, seat, node.move, rng)
        depth = None if effort.depth is None else effort.depth - (len(path) - 1)
        ending = play_out(rules, seats, world, depth, rng, rng)
        total_lead += abs(decision.aim.lead(ending, decision.seat))
        for node in path:
            node.visits += 1
            node.worth += decision.aim.worth(ending, node.seat, total_lead / played)
    return max(root.children.values(), key=lambda child: (child.visits, child.worth)).move
