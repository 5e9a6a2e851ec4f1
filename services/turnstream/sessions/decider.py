"""The commands of a table that has not started, and the end of any table."""

import secrets
from collections.abc import Awaitable

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec import UNSET

from turnstream.contracts import commands as c
from turnstream.contracts import entries as e
from turnstream.contracts.envelopes import Outcome, Request
from turnstream.contracts.errors import Rejected
from turnstream.contracts.log import Header, Log, Record, in_header
from turnstream.contracts.services import SESSIONS
from turnstream.contracts.tables import TABLE_RULES
from turnstream.contracts.views import View, VisibleEvent
from turnstream.engine import evidence, history
from turnstream.engine.table import Table
from turnstream.writer.live import LiveTable
from turnstream.writer.work import Call, Decider, Work


class SessionsDecider(Decider):
    name = SESSIONS
    any_table = (c.CreateTable, c.WarnOfAbandonment, c.Abandon, c.SealLog)

    def __init__(self, key: Ed25519PrivateKey) -> None:
        self._key = key
        self.public_key = evidence.public_key_of(key)

    def open(self, log: Log) -> LiveTable:
        return LiveTable(Table.from_log(log))

    def decide(self, live: LiveTable | None, call: Call, work: Work) -> Outcome | None:
        request = call.request
        if live is None:
            live = self._create(request, work)
            self._deal_if_started(live, call, work)
            return live.table.version
        match request.command:
            case c.CreateTable():
                return live.table.version  # A repeat: its id followed from its idempotency key.
            case c.SealLog():
                return self._seal(live, work)
        before, owner = live.table.version, live.table.owner
        answer = work.referee(live, request).carry_out(request.command)
        if live.table.version == before:
            return answer
        if live.table.sealed:
            work.appends.faults[request.table_id] = None
            self._seal(live, work)
        if owner != SESSIONS:
            work.forward(owner, call, c.Refresh())
        elif self._deal_if_started(live, call, work) and isinstance(request.command, c.Start):
            return None  # The game's service answers, once it has dealt.
        return answer

    def _deal_if_started(self, live: LiveTable, call: Call, work: Work) -> bool:
        if started := live.table.status == "playing":
            reply = isinstance(call.request.command, c.Start)
            work.forward(live.table.owner, call, c.Deal(), reply)
        return started

    def _create(self, request: Request, work: Work) -> LiveTable:
        wish = request.command
        assert isinstance(wish, c.CreateTable)
        creator = e.HOST if wish.tournament else request.player_id
        if creator is None:
            raise Rejected(401, "unauthorized", "a table needs a creator")
        plan, secret = wish.plan, secrets.token_bytes(32)
        header = Header(
            table_id=request.table_id,
            ruleset=plan.ruleset,
            ruleset_version=plan.ruleset_version,
            seats=plan.seats,
            options=plan.options,
            cards=plan.cards,
            custom_cards=plan.custom_cards,
            settings=wish.settings,
            origin=plan.origin,
            creator=creator,
            created_at=work.at,
            commitment=evidence.commitment(secret),
            public_key=self.public_key,
            table_rules=TABLE_RULES,
            kept_for=wish.kept_for,
            private_chat=wish.private_chat,
            kind=in_header(plan.kind),
            tournament=wish.tournament or UNSET,
        )
        live = work.created[request.table_id] = LiveTable(Table(header, secret))
        work.write(live, request, e.TableOpened())
        referee = work.referee(live, request)
        referee.write_what_follows()
        for seat, level in zip(wish.bot_seats, wish.bots, strict=False):
            referee.carry_out(c.AddBot(level, seat))
        if wish.sit:
            referee.carry_out(c.Join(wish.nonce, plan.origin.seat if plan.origin else None))
        free = [seat for seat, who in enumerate(live.table.players) if who.empty]
        others = wish.bots[len(wish.bot_seats) :]
        for seat, level in zip(reversed(free), reversed(others), strict=False):
            referee.carry_out(c.AddBot(level, seat))
        return live

    def _seal(self, live: LiveTable, work: Work) -> int:
        table = live.table
        if not table.sealed:
            raise Rejected(403, "game_not_over", "the log stays closed until the game is over")
        if not live.has_seal:
            seal = evidence.make_seal(self._key, table.version, table.hash, table.secret)
            work.appends.seals[table.header.table_id] = seal
            live.has_seal = True
        return table.version

    def view(self, live: LiveTable, seat: int | None, face_up: bool = False) -> View:
        return View(live.table.version, live.table.status, seat, (), (), None, None)

    def events(self, record: Record, seat: int | None, ended: bool) -> list[VisibleEvent]:
        return history.all_events(record)

    def consult(self, live: LiveTable | None, request: Request) -> Awaitable[bytes]:
        raise Rejected(409, "not_started", "the game has not started")
