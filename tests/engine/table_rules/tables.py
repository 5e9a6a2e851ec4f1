"""A table in memory, driven as the services drive it, with a clock that the test sets."""

import hashlib

import msgspec

from tests.fixtures.tables import HOST_KEY, HOST_PUBLIC
from tests.support.lab.labgames import TALLY
from turnstream.contracts import commands as c
from turnstream.contracts.entries import HOST
from turnstream.contracts.errors import Problem
from turnstream.contracts.log import Header, Log, in_header
from turnstream.contracts.tables import TABLE_RULES, Settings
from turnstream.engine import evidence
from turnstream.engine.audit import audit, read_log
from turnstream.engine.export import to_jsonl
from turnstream.engine.game import Game
from turnstream.engine.kinds import kind_of
from turnstream.engine.options import resolve_options, split_options
from turnstream.engine.table import Stamp, Table
from turnstream.engine.table_rules.referee import Referee
from turnstream.eventlog import clocks
from turnstream.notifications.news import news
from turnstream.readmodels.turn_notices import calls_at

SECOND, DAY = 1000, 86_400_000


class Sitting:
    """Ada has made the table. A player is a name, and None is the host."""

    def __init__(self, rules=TALLY, seats=2, kept_for=(), edition=TABLE_RULES, seed="", **settings):
        secret = hashlib.sha256(seed.encode()).digest()
        options, cards = split_options(rules, resolve_options(rules, {}))
        header = Header(
            table_id="0-table",
            ruleset=rules.id,
            ruleset_version=rules.version,
            seats=seats,
            options=options,
            cards=cards,
            custom_cards=False,
            settings=Settings(**settings),
            origin=None,
            creator="ada",
            created_at=DAY,
            commitment=evidence.commitment(secret),
            public_key=HOST_PUBLIC,
            table_rules=edition,
            kept_for=kept_for,
            kind=in_header(kind_of(rules, seats, resolve_options(rules, {}))),
        )
        self.log, self.now, self.outages = Log(header, secret, []), DAY, []
        self.game = Game(rules, Table(header, secret))
        self.game.table_rules = TABLE_RULES

    @classmethod
    def of(cls, *players, **more):
        """A running game of these players. Ada organises it if she is not among them."""
        sitting = cls(seats=len(players), **more)
        for player in players:
            sitting.do(player, c.Join())
        return sitting.do("ada", c.Start())

    @property
    def table(self):
        return self.game.table

    def copy(self):
        """The same table, as a worker would fold it from the log."""
        other = object.__new__(type(self))
        other.log = Log(self.log.header, self.log.secret, list(self.log.records))
        other.game, other.now = Game.from_log(self.game.rules, self.log), self.now
        other.game.table_rules, other.game.orders = TABLE_RULES, self.game.orders
        other.outages = list(self.outages)
        return other

    def ask(self, player, command):
        """Returns the answer, which may be a refusal."""
        stamp, table = Stamp(player or HOST, "key", self.now), self.table
        game = self.game if table.dealt else None
        answer = Referee(table, game, stamp, self.log.records.append, self.outages).carry_out(
            command
        )
        if table.status == "playing" and not table.dealt:
            self.log.records.append(self.game.deal(Stamp(HOST, "key", self.now)))
        return answer

    def do(self, player, *commands):
        for command in commands:
            answer = self.ask(player, command)
            assert not isinstance(answer, Problem), answer
        return self

    def refusal(self, player, command):
        """The code and the rule."""
        version, answer = self.table.version, self.ask(player, command)
        assert isinstance(answer, Problem) and self.table.version == version, answer
        return answer.code, answer.rule

    def move(self, player, *moves):
        return self.do(player, *(c.MakeMove(msgspec.json.encode(move)) for move in moves))

    def bot_move(self, seat, move):
        return self.do(None, c.BotMove(seat, msgspec.json.encode(move), self.table.version))

    def wait(self, milliseconds):
        self.now += milliseconds
        return self

    def call_time(self):
        """What sessions does once a second."""
        for wait in self.table.waits:
            if self.deadlines().get(wait.seat, self.now + 1) <= self.now:
                self.do(None, c.ClockRanOut(wait))
        return self.do(None, c.PauseRanOut())

    def deadlines(self):
        """As the API works them out, from the stored head."""
        table = self.table
        return clocks.deadlines_of(table, table.header.settings, table.waits, self.outages)

    def left(self):
        """By seat that is to move, the time that the API shows."""
        settings = self.table.header.settings
        stopped = {wait.seat: clocks.allowed_ms(wait, settings) for wait in self.table.waits}
        return stopped | {seat: max(at - self.now, 0) for seat, at in self.deadlines().items()}

    def notices(self):
        """Every notice that is true now, as (player, kind, id)."""
        info = self.table.info()
        try:
            news(self, info).send(None)
        except StopIteration as done:
            found = [*done.value, *calls_at(info, self.table.head(), None)]
        return {(player, notice.type, notice.id) for player, notice in found}

    def told(self, kind):
        return sorted(player for player, one, _ in self.notices() if one == kind)

    async def read(self, _table_id):
        """All that `news` needs of `Logs`."""
        return self.log

    def export(self):
        table = self.table
        if table.sealed:
            self.log.seal = evidence.make_seal(HOST_KEY, table.version, table.hash, table.secret)
        return to_jsonl(self.log)

    def verdict(self):
        return audit(read_log(self.export()), lambda *_: self.game.rules, so_far=True)
