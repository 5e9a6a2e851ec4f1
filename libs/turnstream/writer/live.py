"""A table in a worker's memory."""

from array import array

from turnstream.contracts.entries import Fingerprint
from turnstream.contracts.log import Log, Record
from turnstream.engine.game import Game
from turnstream.engine.table import Table


def _fingerprint(actor: str, key: str, is_move: bool) -> bytes:
    # Python keys this hash per process, so a client cannot aim at a collision.
    return hash((actor, key, is_move)).to_bytes(8, "little", signed=True)


class LiveTable:
    """A cache over the log: dropped whenever it might be ahead of it."""

    __slots__ = (
        "_answers",
        "_keys",
        "change",
        "fingerprint",
        "game",
        "has_seal",
        "log",
        "order_keys",
        "stopped",
        "table",
        "used_at",
        "view_failed",
        "watched",
    )

    def __init__(self, table: Table, game: Game | None = None) -> None:
        self.table = table
        self.game = game
        """None in sessions, and for a table whose rules fail on its own log."""
        self.fingerprint: Fingerprint | None = None
        """That of this worker's rules, for the table's seats and options."""
        self.change: str | None = None
        """How this worker's rules differ from those that the table has had."""
        self.stopped = False
        """Its rules have failed on a command, so it takes no more until an operator acts."""
        self.view_failed = False
        """Its rules have failed to show it, and are not asked again while it stays cached."""
        self.watched = False
        """Whether anyone was watching it when its latest query came."""
        self.has_seal = False
        self.log: Log | None = None
        """Kept, for one batch, of a table that an upgrade may move here."""
        self.order_keys: tuple[str, ...] = ()
        self.used_at = 0.0
        # Every idempotency key of the log in twelve bytes each; a dict would take ten times that.
        self._keys = bytearray()
        self._answers = array("I")

    def remember(self, record: Record) -> int:
        """Returns what the record's command is answered: the seat it took, or the version."""
        first = record.facts[0]
        answer: int = first.data["seat"] if first.type == "SeatTaken" else record.version
        self._keys += _fingerprint(record.actor, record.command_id, first.type == "MoveMade")
        self._answers.append(answer)
        return answer

    def first_answer(self, actor: str, key: str, is_move: bool) -> int | None:
        """The answer that this key has already had."""
        wanted = _fingerprint(actor, key, is_move)
        at = self._keys.find(wanted)
        while at > 0 and at % 8:
            at = self._keys.find(wanted, at + 1)
        return None if at < 0 else self._answers[at // 8]
