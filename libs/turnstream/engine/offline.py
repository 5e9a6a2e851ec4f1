"""A logged game with no server, for simulations and tests."""

import hashlib
from collections.abc import Sequence
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec import Struct

from turnstream.contracts.entries import BOT, HOST, SeatTaken, TableEntry, TableStarted
from turnstream.contracts.log import Header, Log, in_header
from turnstream.contracts.tables import BotLevel, Settings
from turnstream.engine import evidence
from turnstream.engine.game import BrokenRules, Game
from turnstream.engine.kinds import kind_of
from turnstream.engine.options import has_custom_cards, split_options
from turnstream.engine.ruleset import AnyRuleset, Refusal
from turnstream.engine.table import Stamp, Table


def secret_for(name: str) -> bytes:
    """The secret of an offline game. With no nonces, its seed is `evidence.seed(secret, ())`."""
    return hashlib.sha256(name.encode()).digest()


class OfflineGame:
    """A dealt game between bots. The same name and moves give the same log, byte for byte."""

    # Anyone can derive this key: it makes the log well-formed, and vouches for nothing.
    KEY = Ed25519PrivateKey.from_private_bytes(secret_for("turnstream offline key"))

    def __init__(
        self, rules: AnyRuleset, options: Any, bots: Sequence[BotLevel], name: str
    ) -> None:
        secret = secret_for(name)
        plain, cards = split_options(rules, options)
        header = Header(
            table_id=name,
            ruleset=rules.id,
            ruleset_version=rules.version,
            seats=len(bots),
            options=plain,
            cards=cards,
            custom_cards=has_custom_cards(rules, options),
            settings=Settings(public=False, rated=False),
            origin=None,
            creator=HOST,
            created_at=0,
            commitment=evidence.commitment(secret),
            public_key=evidence.public_key_of(self.KEY),
            kind=in_header(kind_of(rules, len(bots), options)),
        )
        self.game = Game(rules, Table(header, secret), options)
        self.log = Log(header, secret, [])
        opening: list[TableEntry] = [SeatTaken(seat, bot=level) for seat, level in enumerate(bots)]
        opening.append(TableStarted(nonce=None, rated=False))
        for entry in opening:
            self.log.records.append(self.game.write(self._stamp(HOST), entry))
        self.log.records.append(self.game.deal(self._stamp(HOST)))

    def play(self, seat: int, move: Struct) -> None:
        """Makes a legal move, and seals the log if it ends the game."""
        record = self.game.move(self._stamp(BOT), seat, move)
        if isinstance(record, Refusal):
            raise BrokenRules(f"{move!r} was refused under {record.rule}: {record.reason}")
        self.log.records.append(record)
        table = self.game.table
        if table.sealed:
            self.log.seal = evidence.make_seal(self.KEY, table.version, table.hash, table.secret)

    def _stamp(self, actor: str) -> Stamp:
        return Stamp(actor, command_id=str(len(self.log.records)), at=0)
