"""What must always hold at a table, checked after each step by a witness with notes of its own.

The witness sees what players and the API see: commands, answers, entries, views, snapshots and
notices. It does not ask the rules what they think.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import msgspec

from tests.engine.table_rules.tables import DAY
from tests.fixtures import verifier
from turnstream.contracts import commands as c
from turnstream.contracts.entries import BOT, HIDDEN, HOST, TABLE_ENTRIES
from turnstream.contracts.errors import Problem
from turnstream.engine.history import visible_events
from turnstream.engine.table_rules.timing import SHORTEST_OUTAGE_MS
from turnstream.scoring import ratings

MAY_COME_TRUE_AGAIN = ("clock_warning", "table_full", "now_in_charge")


class Broken(AssertionError):
    """Its text begins with the name of the promise."""


def promise(name, holds, *details):
    if not holds:
        raise Broken(f"{name}: {details}")


class Played(NamedTuple):
    """A move that has not been undone."""

    version: int
    """The table's version before it."""
    seat: int
    owner: str | None
    by_bot: bool
    left: int | None
    ran: int


class Before(NamedTuple):
    info: object
    head: object
    left: dict
    notices: set


class Witness:
    def __init__(self, sitting):
        self.sitting, self.table = sitting, sitting.table
        self.settings = sitting.table.header.settings
        self.seated = [None] * sitting.table.header.seats
        self.line: list[Played] = []
        self.ran = Counter()
        """By seat, how long its clock has run."""
        self.said_yes = defaultdict(set)
        self.ever_sat, self.removed, self.away, self.overdue = set(), set(), set(), set()
        self.began, self.resigned, self.excused_by_organiser = {}, [], set()
        self.took_seat_at, self.deeds = {}, []
        self.organiser_left, self.warned_until = False, None
        self.notices, self.withdrawn = sitting.notices(), set()

    # Steps.

    def let_pass(self, span, outage):
        sitting = self.sitting
        before, running = sitting.left(), sitting.deadlines()
        if outage := outage and span >= SHORTEST_OUTAGE_MS:
            sitting.outages.append((sitting.now, sitting.now + span))
        sitting.wait(span)
        for seat, left in sitting.left().items():
            runs = seat in running and not outage
            expected = max(before[seat] - span, 0) if runs else before[seat]
            promise("no free time", left == expected, "time passed", seat, before, left)
            self.ran[seat] += before[seat] - left if runs else 0

    def watch(self, player, command):
        sitting, table = self.sitting, self.table
        before = Before(table.info(), table.head(), sitting.left(), self.notices)
        others_saw = self._seen_by_others(player) if isinstance(command, c.SetOrder) else None
        count = len(sitting.log.records)
        answer = sitting.ask(player, command)
        records = sitting.log.records[count:]
        if isinstance(answer, Problem):
            promise("a refusal changes nothing", not records and table.head() == before.head)
        elif others_saw and not any(record.facts[0].type == "MoveMade" for record in records):
            promise("nothing leaks", self._seen_by_others(player) == others_saw, "an order shows")
        if records:
            for record in records:
                self._note(record, before)
            self._check_state(table.info(), records, before)
        return answer, records

    def at_the_end(self):
        verdict = self.sitting.verdict()
        promise("the log audits", verdict.ok, verdict.reason)
        again = self.sitting.copy().table
        promise("a table is its log", again.info() == self.table.info())
        promise("a table is its log", again.head() == self.table.head())
        if self.table.status == "playing":
            for player in self._still_playing():
                self._finish_alone(player)

    # Each record.

    def _note(self, record, before):
        fact, actor = record.facts[0], record.actor
        data, seat = fact.data, fact.data.get("seat")
        if actor in self.seated and seat is not None and self.began and fact.type != "SeatLeft":
            self.deeds += [(seat, record.version, actor)] * (self.seated[seat] == actor)
        if note := getattr(self, f"_on_{fact.type}", None):
            note(record, data, before)
        if fact.type not in ("AbandonmentAnnounced", "TableAbandoned"):
            self.warned_until = None
        for reader in {None, *range(len(self.seated))} - {seat}:
            (seen, *_) = visible_events(self.sitting.game.rules, record, reader)
            promise("nothing leaks", seen.type in TABLE_ENTRIES and seen.type != HIDDEN, seen)
            promise("nothing leaks", not seen.data.keys() & {"move", "order", "state"}, seen)

    def _on_SeatTaken(self, record, data, _before):
        player, kept_for = data["player_id"], self.table.header.kept_for
        promise("no power over a rival", player not in self.removed, "the removed sit again")
        is_rematch = kept_for and not self.began
        promise("no dead ends", not is_rematch or player in (None, *kept_for), "a stranger sits")
        self.seated[data["seat"]], self.took_seat_at[data["seat"]] = player, record.version
        self.ever_sat.add(player)

    def _on_SeatLeft(self, record, data, _before):
        seat, actor = data["seat"], record.actor
        player, was_gone = self.seated[seat], self._is_gone(seat)
        if self.began and actor in self.ever_sat:
            promise("no power over a rival", was_gone, "an active player is removed")
            promise("no escape", player != actor, "a player empties their own seat")
        if self.began.get(seat) == player and not was_gone:
            self.excused_by_organiser.add(player)
        if player and data["removed"] and player != actor:
            self.removed.add(player)
        self.seated[seat] = None
        self.away.discard(seat), self.overdue.discard(seat), self.said_yes.clear()

    def _on_OrganiserLeft(self, *_):
        self.organiser_left = True

    def _on_TableStarted(self, _record, _data, _before):
        order = list(range(len(self.seated)))
        if self.settings.random_seats:
            seed = verifier.seed_of(self.table.secret, list(self.table.nonces))
            order = verifier.shuffled(verifier.mac(seed, b"seats"), 0, order)
        self.seated = [self.seated[seat] for seat in order]
        self.began = dict(enumerate(self.seated))
        shown = [who.player_id for who in self.table.players]
        promise("chance seats the players", shown == self.seated, shown, self.seated)

    def _on_MoveMade(self, record, data, before):
        seat = data["seat"]
        version, by_bot = record.version - len(record.facts), record.actor == BOT
        left = before.left.get(seat) if self._waited_in(before, seat) else None
        self.line.append(Played(version, seat, self.seated[seat], by_bot, left, self.ran[seat]))
        may_be_bot = not self.seated[seat] or self._is_gone(seat) or seat in self.overdue
        promise("no power over a rival", not by_bot or may_be_bot, "a bot moves for a player")
        self.overdue.discard(seat), self.said_yes.pop("undo", None)

    def _waited_in(self, before, seat):
        """Whether this is the seat's first move of the step, for which `before` has its time."""
        return all(one.seat != seat or one.version < before.head.version for one in self.line)

    def _on_SeatHandedToBot(self, _record, data, before):
        seat = data["seat"]
        if data["reason"] == "resigned":
            self.resigned.append((seat, self.seated[seat]))
            self.away.discard(seat)
        else:
            promise("no power over a rival", before.left[seat] == 0, "a timeout with time left")
            self.away.add(seat), self.overdue.add(seat)

    def _on_SeatResumed(self, _record, data, _before):
        self.away.discard(data["seat"])

    def _on_UndoRequested(self, record, *_):
        self.said_yes["undo"] = {record.actor}

    def _on_UndoAnswered(self, record, data, _before):
        self._hear("undo", record.actor, data["agreed"])

    def _on_PauseRequested(self, record, *_):
        self.said_yes["clocks"] = {record.actor}

    def _on_PauseAnswered(self, record, data, _before):
        self._hear("clocks", record.actor, data["agreed"])

    def _hear(self, topic, player, agreed):
        self.said_yes[topic] = self.said_yes[topic] | {player} if agreed else set()

    def _on_Undone(self, record, data, before):
        undone = [one for one in self.line if one.version >= data["to_version"]]
        del self.line[-len(undone) :]
        agreed = self.said_yes.pop("undo", set()) if record.actor == HOST else {record.actor}
        still_playing = self._still_playing()
        for move in undone:
            needs_owner = move.owner and (not move.by_bot or move.owner in still_playing)
            is_asked = needs_owner and (move.owner in self.seated or not move.by_bot)
            gave_up_seat = move.by_bot and (move.seat, move.owner) in self.resigned
            holds = not is_asked or gave_up_seat or move.owner in agreed
            promise("no power over a rival", holds, "an undo without consent", move)
        first = undone[0]
        is_last = record is self.sitting.log.records[-1]  # A standing order may have moved again.
        if record.actor != HOST and first.left is not None and is_last:
            most = first.left - (self.ran[first.seat] - first.ran)
            left = self.table.time_left(first.seat, record.at)
            promise("no free time", left is not None and left <= most, "an undo", left, most)
        self.overdue.clear()

    def _on_ClocksPaused(self, record, data, _before):
        self._check_consent_to_the_clocks(record)
        promise("no free time", "until" in data or not self.table.rated, "an endless rated pause")

    def _on_ClocksResumed(self, record, _data, before):
        until = before.info.paused_until
        if until is not None and until > record.at:
            self._check_consent_to_the_clocks(record)

    def _check_consent_to_the_clocks(self, record):
        agreed = self.said_yes.pop("clocks", set()) if record.actor == HOST else {record.actor}
        if self.table.rated and (record.actor == HOST or record.actor in self.ever_sat):
            promise("no free time", self._still_playing() <= agreed, "a pause without consent")

    def _on_AbandonmentAnnounced(self, _record, data, before):
        self._check_nobody_has_time(before)
        self.warned_until = data["abandon_at"]

    def _on_TableAbandoned(self, record, data, before):
        if data["reason"] == "forgotten":
            self._check_nobody_has_time(before)
            was_warned = self.warned_until is not None and self.warned_until <= record.at
            promise("no dead ends", was_warned, "abandoned without a warning")
            waits_for_nobody = any(before.info.players[w.seat].empty for w in before.head.waits)
            promise("no escape", not (before.info.rated and waits_for_nobody), "an empty seat")
        elif data["reason"] == "cancelled":
            promise("no escape", not self.began, "a running game is cancelled")

    def _check_nobody_has_time(self, before):
        thinking = [seat for seat in before.left if before.info.players[seat].in_person]
        has_time = any(before.left[seat] for seat in thinking if seat not in self.overdue)
        promise("no dead ends", not (before.info.paused or has_time), "abandoned too early")

    # The state after a step.

    def _check_state(self, info, records, before):
        kinds = {record.facts[0].type for record in records}
        self._check_clocks(kinds, records, before)
        self._check_someone_can_go_on(info)
        self._check_notices(info, kinds, records, before)
        if kinds & {"SeatLeft", "SeatTaken"}:
            self._check_names(info)
        if info.result:
            self._check_standings(info)
            self._check_ratings(info)

    def _check_clocks(self, kinds, records, before):
        left = self.sitting.left()
        moved = Counter(
            one.facts[0].data["seat"] for one in records if one.facts[0].type == "MoveMade"
        )
        for seat in left.keys() & before.left.keys() if not kinds & {"Undone", "SeatTaken"} else ():
            if before.left[seat] is None:
                continue
            if not moved[seat]:
                promise("no free time", left[seat] == before.left[seat], kinds, before.left, left)
            elif (increment := self.settings.increment_seconds) is not None:
                most = before.left[seat] + 1000 * increment * moved[seat]
                promise("no free time", left[seat] <= most, "the bank", before.left, left)
        for wait in self.table.waits:
            is_playable = self.table.bot_for(wait) or wait.seat not in self.overdue
            promise("no free time", is_playable, "an overdue move waits for its player")

    def _check_someone_can_go_on(self, info):
        if info.ended_at:
            return
        playing = self._still_playing()
        organises = "ada" not in self.ever_sat and not self.organiser_left
        if playing or organises:
            expected = playing | ({"ada"} if organises else set())
            promise("no dead ends", info.in_charge in expected, "nobody there is in charge")
        elif self.began:
            promise("no escape", info.in_charge is None, "someone who has left is in charge")
        is_full = not any(who.empty for who in info.players)
        waits_though_full = info.status == "open" and is_full and self.settings.auto_start
        promise("no dead ends", not waits_though_full, "a full table has not started")

    def _check_notices(self, info, kinds, records, before):
        now = self.notices = self.sitting.notices()

        def told(kind, notices=now):
            return {player for player, one, _ in notices if one == kind}

        def truly(kind, expected):
            promise("everyone is told", told(kind) == expected - {None}, kind, told(kind), expected)

        to_move = {self.seated[w.seat] for w in self.table.waits if not self._is_gone(w.seat)}
        truly("your_turn", to_move)
        truly("timed_out", {self.seated[seat] for seat in self.away})
        played = {
            player
            for player in self.ever_sat
            if player in self.seated or player in self.began.values()
        }
        if info.ended_at and self.began:
            promise("everyone is told", played - {None} <= told("game_over"), "of the end")
        resigners = {player for _, player in self.resigned}
        promise("everyone is told", self.removed - resigners <= told("removed") <= self.removed)
        if "TableAbandoned" in kinds and not self.began:
            waiting = set(self.seated) - {None, records[-1].actor}
            promise("everyone is told", waiting <= told("table_cancelled"), "of the cancellation")
        if "SeatTaken" in kinds and info.status == "open":
            is_full = not any(who.empty for who in info.players)
            truly("table_full", {info.in_charge} - {records[-1].actor} if is_full else set())
        asked = self.sitting.game.undo_request
        truly("undo_asked", {self.seated[seat] for seat in asked.waiting_for} if asked else set())
        last = records[-1].facts[0]
        if last.type == "UndoAnswered" and not last.data["agreed"]:
            (question,) = (one for one in before.info.questions if one.about == "undo")
            truly("undo_declined", {self.seated[question.seat]} - {records[-1].actor})
        if info.status == "open":
            declined = {
                r.actor for r in self.sitting.log.records if r.facts[0].type == "RematchDeclined"
            }
            truly("rematch_offered", set(info.kept_for) - self.ever_sat - declined - {"ada"})
        self._check_told_once(now, kinds, records, before)

    def _check_told_once(self, now, kinds, records, before):
        """Mail goes out whenever a notice appears, so one that has gone must not come back."""
        back = {one for one in now & self.withdrawn if one[1] not in MAY_COME_TRUE_AGAIN}
        promise("told once", not back, back)
        self.withdrawn |= before.notices - now
        turns = [
            {(p, name) for p, kind, name in one if kind == "your_turn"}
            for one in (before.notices, now)
        ]
        actors = {record.actor for record in records} - {HOST}
        for player in {p for p, _ in turns[0]} & {p for p, _ in turns[1]}:
            same = {name for p, name in turns[0] | turns[1] if p == player}
            own_doing = (
                actors <= {player} and "SeatTaken" not in kinds and records[-1].actor != HOST
            )
            if own_doing and self.seated.count(player) == 1:
                promise("told once", len(same) == 1, "one turn has two notices", same)

    def _check_names(self, info):
        for seat, version, actor in self.deeds:
            gone = (
                one for one in info.former_players if one.seat == seat and one.version > version
            )
            named = next(gone, info.players[seat]).player_id
            promise("the past keeps its names", named == actor, seat, version, named)

    def _check_standings(self, info):
        by_seat = {one.seat: one for one in info.result.standings}
        forfeited = [seat for seat, player in self.resigned if self._last_person_in(seat) == player]
        ranks = [by_seat[seat].rank for seat in forfeited]
        seats = len(self.seated)
        promise("no escape", ranks == list(range(seats, seats - len(ranks), -1)), ranks)
        for seat, one in by_seat.items():
            facts = (seat in forfeited, seat in self.away, self._changed_hands(seat))
            shown = (one.resigned, one.timed_out, one.replaced)
            promise("the past keeps its names", shown == facts, seat, shown, facts)

    def _check_ratings(self, info):
        counted = set(self.began.values()) - self.excused_by_organiser - {None}
        result = ratings.rated_result(info)
        if not info.rated or len(counted) < 2:
            return promise("no escape", result is None, "an unrated game is rated")
        ranks = dict(result.ranks if result else ())
        promise("no escape", ranks.keys() == counted, "someone is not rated", ranks, counted)
        last = [ranks[player] for _, player in self.resigned if player in counted]
        promise("no escape", last == list(range(len(ranks), len(ranks) - len(last), -1)), ranks)
        earned = {p: one.rating for (_, p), one in ratings.rate(result, {}).items()}
        capped = {player for seat, player in self.began.items() if self._mostly_bot(seat, player)}
        promise("no escape", all(earned[player] <= 1000 for player in capped & counted), earned)
        free = [p for p in counted if p not in capped and p in self.seated]
        in_order = all(earned[a] >= earned[b] for a in free for b in free if ranks[a] <= ranks[b])
        return promise("ratings follow ranks", in_order, ranks, earned)

    def _finish_alone(self, player):
        """With everyone else silent, the player, the bots and the clocks get to a result."""
        alone = self.sitting.copy()
        table, game = alone.table, alone.game
        game.orders = ()
        for _ in range(2000):
            if table.sealed:
                return promise("no dead ends", table.status == "finished")
            if not isinstance(alone.ask(player, c.ClaimWin()), Problem):
                continue
            others_resigned = all(
                (seat, who) in self.resigned
                for seat, who in enumerate(self.seated)
                if who != player
            )
            is_last = others_resigned and self.seated.count(player) == 1
            promise("no escape", not is_last, "the last one left cannot take the win")
            wait = table.waits[0]
            who, move = table.players[wait.seat], game.rules.legal(game.state, wait.seat)[0]
            if table.bot_for(wait):
                alone.bot_move(wait.seat, move)
            elif who.player_id == player:
                alone.do(player, c.MakeMove(msgspec.json.encode(move), seat=wait.seat))
            else:
                version = table.version
                for command in (c.AddBot("normal"), c.PauseClocks(False), c.Hurry(wait.seat)):
                    alone.ask(player, command)
                alone.wait(15 * DAY).call_time()
                promise("no dead ends", table.version > version, player, "can do nothing")
        return promise("no dead ends", False, "the game does not end")

    # The witness's own notes.

    def _is_gone(self, seat):
        return seat in self.away or (seat, self.seated[seat]) in self.resigned

    def _still_playing(self):
        return {p for seat, p in enumerate(self.seated) if p and (seat, p) not in self.resigned}

    def _last_person_in(self, seat):
        taken = (r.facts[0] for r in self.sitting.log.records[self._started_after() :])
        later = [
            f.data["player_id"] for f in taken if f.type == "SeatTaken" and f.data["seat"] == seat
        ]
        return [self.began[seat], *filter(None, later)][-1]

    def _changed_hands(self, seat):
        later = (r.facts[0] for r in self.sitting.log.records[self._started_after() :])
        return any(fact.type == "SeatLeft" and fact.data["seat"] == seat for fact in later)

    def _started_after(self):
        return [record.facts[0].type for record in self.sitting.log.records].index("TableStarted")

    def _mostly_bot(self, seat, player):
        own = [move.by_bot for move in self.line if move.seat == seat and move.owner == player]
        return 2 * sum(own) > len(own)

    def _seen_by_others(self, player):
        game, table = self.sitting.game, self.table
        others = [None, *(seat for seat, one in enumerate(self.seated) if one != player)]
        return table.hash, table.head(), table.info(), [game.view(seat) for seat in others]
