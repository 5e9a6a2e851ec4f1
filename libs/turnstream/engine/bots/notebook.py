"""What a bot carries from one decision to its next."""

from typing import Any


class Notebook:
    """Give each seat one for a whole game, and its `strong` bot goes on with its last search.

    It holds only what the bot has imagined. Whatever no longer fits the seat's view is passed over,
    so it does no harm to lose a notebook, or to keep it through an undo.
    """

    __slots__ = ("lines", "tree")

    def __init__(self) -> None:
        self.lines: list[Any] = []
        """The race's play-outs of the chosen move, where the turn went on after it."""
        self.tree: Any = None
        """The part of the tree that follows the chosen move."""
