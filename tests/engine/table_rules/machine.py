"""A state machine that gives a table every command, from every kind of person, as time passes.

`python -m tests.engine.table_rules.machine --steps 1000000` is the long run.
"""

import argparse
import time
from collections import Counter
from typing import ClassVar

import msgspec
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tests.engine.table_rules.promises import Witness
from tests.engine.table_rules.tables import DAY, SECOND, Sitting
from tests.fixtures.bids import RULES as BIDS
from tests.support.lab.labgames import TALLY
from turnstream.contracts import commands as c
from turnstream.contracts.errors import Problem

PEOPLE = ("ada", "bo", "cy", "di", "eve")
"""Ada makes the table. Each is in turn a player, a former player or an onlooker."""
ROLES = ("concerned", "concerned", "concerned", "seated", "seated", "in charge")
EVERYONE = st.sampled_from((*ROLES, *PEOPLE, None))
"""A role is whoever has it just then, which makes a command that is accepted more likely."""
ANY = st.integers(0, 255)
SPANS = (1, SECOND, 6 * SECOND, 19 * SECOND, 21 * SECOND, 1000 * SECOND, 15 * DAY)
STEPS_PER_TABLE = 80

TABLES = st.fixed_dictionaries(
    {
        "rules": st.sampled_from((TALLY, BIDS)),
        "seats": st.integers(2, 3),
        "clock": st.sampled_from(((20, None), (None, None), (60, 5), (30, 0))),
        "undo": st.sampled_from((True, True, False)),
        "kind": st.sampled_from(("rated", "friendly", "rated", "hot seat", "rematch")),
        "auto_start": st.booleans(),
        "random_seats": st.booleans(),
        "opening": st.sampled_from(("playing", "organised", "playing", "waiting", "empty")),
    }
)


def seat_commands(n, seat):
    return (
        c.Join(f"nonce {n}"),
        c.Join(),
        c.Leave(),
        c.RemovePlayer(seat),
        c.AddBot("normal"),
        c.Start(None if n % 2 else "last"),
        c.ResumeSeat(),
    )


def clock_commands(n, seat):
    return (
        c.PauseClocks(True, (None, 10)[n % 2], ask=n % 3 > 0),
        c.PauseClocks(False, ask=n % 3 > 0),
        c.AnswerPause(n % 4 > 0),
        c.Hurry(seat),
        c.ResumeSeat(),
    )


def undo_commands(n, _seat):
    return c.Undo("step"), c.Undo("turn"), c.AnswerUndo(True), c.AnswerUndo(n % 2 > 0)


class TableMachine(RuleBasedStateMachine):
    seen: ClassVar[Counter] = Counter()
    """How many steps were made, and how many entries of each type they wrote."""
    witness = None

    @initialize(table=TABLES, secret=ANY)
    def make_table(self, table, secret):
        (clock, increment), kind, seats = table["clock"], table["kind"], table["seats"]
        self.sitting = Sitting(
            table["rules"],
            seats,
            kept_for=PEOPLE[:seats] if kind == "rematch" else (),
            seed=str(secret),
            clock_seconds=clock,
            increment_seconds=increment,
            rated=kind != "friendly",
            hot_seat=kind == "hot seat",
            **{name: table[name] for name in ("undo", "auto_start", "random_seats")},
        )
        self.witness = Witness(self.sitting)
        sitters = {"organised": PEOPLE[1:], "waiting": PEOPLE[:1], "empty": ()}
        for player in sitters.get(table["opening"], ("ada",) * (kind == "hot seat") + PEOPLE)[
            :seats
        ]:
            self.give(player, c.Join())
        self.give("ada", c.Start())

    def give(self, player, command):
        witness, self.witness = self.witness, None  # After a failure, `teardown` checks nothing.
        answer, records = witness.watch(player, command)
        self.witness = witness
        self.seen.update(record.facts[0].type for record in records)
        self.seen["refused"] += isinstance(answer, Problem)

    def pick(self, player, commands, n):
        self.seen["steps"] += 1
        choices = commands(n // 8, n // 32 % self.sitting.table.header.seats)
        command = choices[n % len(choices)]
        self.give(self.in_role(player, command, n // 8) if player in ROLES else player, command)

    def in_role(self, role, command, n):
        table, line = self.sitting.table, self.witness.line
        seats = range(table.header.seats)
        if role == "concerned":
            match command:
                case c.AnswerUndo() | c.AnswerPause():
                    seats = [seat for one in table.questions for seat in one.waiting_for] or seats
                case c.Undo():
                    seats = [move.seat for move in line[-3:]] or seats
                case c.ResumeSeat():
                    seats = sorted(self.witness.away) or seats
                case c.WarnOfAbandonment() | c.Abandon():
                    return None
                case c.Leave() if table.offered_to:
                    return table.offered_to[0]
                case c.Join():
                    return PEOPLE[n % len(PEOPLE)]
                case c.RemovePlayer() | c.Start() | c.AddBot():
                    return table.in_charge
        return (
            table.in_charge
            if role == "in charge"
            else table.players[seats[n % len(seats)]].player_id
        )

    @rule(player=EVERYONE, n=ANY)
    def about_seats(self, player, n):
        self.pick(player, seat_commands, n)

    @rule(player=EVERYONE, n=ANY)
    def about_clocks(self, player, n):
        if n % 5 == 0:
            self.time_passes(SPANS[n % len(SPANS)], n)
        self.pick(player, clock_commands, n)

    @rule(player=EVERYONE, n=ANY)
    def about_undo(self, player, n):
        if not self.sitting.table.open_question("undo") and n % 3:
            self.move(n)
        self.pick(player, undo_commands, n)

    @rule(n=ANY)
    def undo_while_someone_is_away(self, n):
        """Chance alone seldom brings these steps together."""
        for _ in range(4):
            self.move(n % 14)
        self.time_passes(61 * SECOND, 0)
        self.pick("concerned", undo_commands, n // 4 * 4 + n % 2)

    @rule(player=EVERYONE, n=ANY)
    def about_leaving(self, player, n):
        """What ends a table is rare here, or few tables would get far."""
        now, (order,) = self.sitting.now, self.sitting.game.rules.standing_orders

        def commands(n, seat):
            rare = (c.Cancel(), c.Abandon("operator"), c.ClaimWin(), c.Resign(seat))
            return (
                rare[n % 4] if n % 3 == 0 else c.Resign(),
                c.SetOrder(order, n % 2 == 0),
                c.RemovePlayer(seat),
                c.WarnOfAbandonment(now + 7 * DAY),
                c.Abandon("forgotten"),
            )

        self.pick(player, commands, n)

    @rule(n=ANY)
    def move(self, n):
        """Whoever is to move does; now and then someone else tries, or a bot that should not."""
        self.seen["steps"] += 1
        table, game = self.sitting.table, self.sitting.game
        if table.status == "open":  # There is no move yet, so get on with the start.
            self.give(PEOPLE[n % len(PEOPLE)], c.Join())
            self.give(table.in_charge, c.Start())
        if not table.waits:
            return
        wait = table.waits[n % len(table.waits)]
        legal = game.rules.legal(game.state, wait.seat)
        move, who = msgspec.json.encode(legal[n // 4 % len(legal)]), table.players[wait.seat]
        if n % 16 == 15:
            self.give(PEOPLE[n // 16 % len(PEOPLE)], c.MakeMove(move, seat=wait.seat))
        elif n % 16 == 14 or (table.bot_for(wait) and (who.bot or n % 2)):
            self.give(None, c.BotMove(wait.seat, move, table.version))
        elif who.player_id:
            self.give(who.player_id, c.MakeMove(move, seat=wait.seat))
        elif n % 2:
            self.give(PEOPLE[n % len(PEOPLE)], c.Join())

    @rule(span=st.sampled_from(SPANS), n=ANY)
    def time_passes(self, span, n):
        """The host then looks at the clocks, whether or not they have run out, or else is late."""
        self.seen["steps"] += 1
        self.witness.let_pass(span, outage=n % 8 == 7)
        for wait in self.sitting.table.waits if n % 4 < 3 else ():
            if not wait.overdue:
                self.give(None, c.ClockRanOut(wait))
        self.give(None, c.PauseRanOut())

    def teardown(self):
        if self.witness:
            self.witness.at_the_end()


def run(tables, number=0, shrink=True):
    phases = (Phase.generate, Phase.shrink) if shrink else (Phase.generate,)
    chosen = settings(
        max_examples=tables,
        stateful_step_count=STEPS_PER_TABLE,
        deadline=None,
        database=None,
        phases=phases,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(number)(lambda: TableMachine()), settings=chosen)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=1000, help="that of the first 200 tables")
    parser.add_argument("--no-shrink", action="store_true", help="show a failure as it was found")
    wish, started, seen = parser.parse_args(), time.monotonic(), TableMachine.seen
    number = wish.seed
    while seen["steps"] < wish.steps:
        run(200, number, not wish.no_shrink)
        print(
            f"seed {number}: {seen['steps']:,} steps, {time.monotonic() - started:.0f} s",
            flush=True,
        )
        number += 1
    print(f"No promise was broken. {dict(seen)}")
