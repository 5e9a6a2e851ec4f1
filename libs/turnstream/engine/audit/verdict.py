"""What an audit finds."""

from msgspec import Struct

from turnstream.contracts.results import Result
from turnstream.contracts.tables import Status


class Verdict(Struct, kw_only=True):
    ok: bool
    bad_version: int | None = None
    """The first bad entry. 0 is the header, and one past the last entry is the seal."""
    reason: str | None = None
    table_id: str | None = None
    ruleset: str | None = None
    ruleset_version: int | None = None
    status: Status | None = None
    result: Result | None = None
    signer: str | None = None
    """The public key whose signature the seal bears."""
    signer_verified: bool = False
    """Whether the seal was signed by one of the keys that the auditor supplied."""
    entries: int = 0
    moves: int = 0
    receipts: int = 0
    """How many of the auditor's receipts were found."""
    notes: list[str] = []
    table_rules: int | None = None
    """The edition of the rules of a table under which the log began."""


class Flaw(Exception):
    """The first thing found wrong with a log. Raising it ends the audit."""

    def __init__(self, version: int | None, reason: str) -> None:
        super().__init__(version, reason)
        self.version, self.reason = version, reason
