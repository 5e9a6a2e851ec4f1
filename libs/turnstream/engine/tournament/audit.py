"""Checks a tournament's export without a server: its tables, its pairings and its standings."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from turnstream.contracts import commands as c
from turnstream.contracts import tournaments as t
from turnstream.contracts.entries import HOST
from turnstream.contracts.errors import Problem
from turnstream.contracts.log import Header
from turnstream.contracts.tables import Fixture
from turnstream.engine import evidence
from turnstream.engine.audit import audit, hex_32, read_log
from turnstream.engine.errors import BadInput
from turnstream.engine.tournament import bundle, decider, points
from turnstream.engine.tournament.state import Tournament

T = TypeVar("T")

ReadFile = Callable[[str], bytes | None]
"""Gives a file of the export by its name, or None if it is missing."""


class TournamentVerdict(Struct, kw_only=True):
    ok: bool = True
    reason: str | None = None
    """The first thing that was found wrong."""
    tournament_id: str
    commitment: str
    tables: int = 0
    """How many tables' logs have passed their own audit."""
    rounds: int = 0
    """How many rounds' pairings were made again. None can be until the secret is revealed."""
    secret_revealed: bool = False


class _Unsound(Exception):
    """Raising it ends the audit."""


def audit_tournament(
    read: ReadFile, keys: Sequence[str] = (), commitment: str | None = None
) -> TournamentVerdict:
    """`keys` are the host's. `commitment` is the one that the auditor saw before the start.

    Raises `BadInput` for something that is no tournament's export, or whose game is not installed.
    """
    lines = _decoded(read, bundle.LOG, msgspec.json.Decoder(t.TournamentLine).decode_lines)
    claimed = _decoded(read, bundle.RESULTS, msgspec.json.Decoder(t.TournamentResults).decode)
    if not lines or not isinstance(opened := lines[0].entry, t.TournamentOpened):
        raise BadInput(f"{bundle.LOG} does not begin with the opening of a tournament")
    if opened.tournament_rules > t.TOURNAMENT_RULES:
        raise BadInput(f"the tournament's rules are of edition {opened.tournament_rules}: too new")
    auditor = _Auditor(read, keys, Tournament(lines[0]), claimed)
    try:
        if commitment and hex_32(commitment, "a commitment") != opened.commitment:
            raise _Unsound("the tournament has another commitment than the one given")
        auditor.check(lines)
    except _Unsound as flaw:
        return replace(auditor.verdict, ok=False, reason=str(flaw))
    return auditor.verdict


def _decoded(read: ReadFile, name: str, decode: Callable[[bytes], T]) -> T:
    if (content := read(name)) is None:
        raise BadInput(f"this is no tournament's export: it has no {name}")
    try:
        return decode(content)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise BadInput(f"{name} is malformed: {error}") from None


class _Auditor:
    """Asks the service's own decider whether it would have written each line."""

    def __init__(
        self,
        read: ReadFile,
        keys: Sequence[str],
        tournament: Tournament,
        claimed: t.TournamentResults,
    ) -> None:
        self._read, self._keys, self._tournament, self._claimed = read, keys, tournament, claimed
        self._secret = b""
        self.verdict = TournamentVerdict(
            tournament_id=tournament.id, commitment=tournament.opened.commitment
        )

    def check(self, lines: Sequence[t.TournamentLine]) -> None:
        self._check_opening(self._tournament.opened)
        if isinstance(last := lines[-1].entry, t.TournamentEnded):
            self._take_secret(last.secret)
        for line in lines[1:]:
            if line.version != self._tournament.version + 1:
                raise _Unsound(f"line {self._tournament.version + 1} is missing")
            if objection := self._objection(line):
                raise _Unsound(f"line {line.version}, {type(line.entry).__name__}: {objection}")
            self._tournament.apply(line)
        unnamed = [replace(one, name=None) for one in self._claimed.standings]
        if unnamed != points.standings(self._tournament, set(self._claimed.voided)):
            raise _Unsound("the standings do not follow from the results")

    def _check_opening(self, opened: t.TournamentOpened) -> None:
        has_sound_sizes = opened.plans and all(plan.seats > 1 for plan in opened.plans)
        if not has_sound_sizes or not 1 <= opened.rounds <= t.MOST_ROUNDS:
            raise _Unsound("no tournament has such tables, or so many rounds")

    def _take_secret(self, text: str) -> None:
        self._secret = bytes.fromhex(hex_32(text, "a tournament's secret"))
        if evidence.commitment(self._secret) != self._tournament.opened.commitment:
            raise _Unsound("the secret is not the one that the host committed to")
        self.verdict.secret_revealed = True

    def _objection(self, line: t.TournamentLine) -> str | None:
        match entry := line.entry:
            case t.ResultRecorded():
                return self._objection_to_result(entry)
            case t.RoundPaired() | t.TournamentEnded("played" | "too_few_players"):
                return self._objection_to_step(entry)
            case t.EntrantLeft(player_id, "gone"):  # No log says who was erased or banned.
                return None if player_id in self._tournament.states else "they never entered"
        actor = None if line.actor == HOST else line.actor
        # The export cannot show that a fault had stopped a table, so any may have been.
        by = decider.Occasion(actor, line.at, self._secret, stopped=self._tournament.running)
        ruling = decider.decide(self._tournament, by, _cause_of(entry))
        if isinstance(ruling, Problem):
            return ruling.detail
        return None if entry in ruling else "the rules do not give it"

    def _objection_to_step(self, entry: t.RoundPaired | t.TournamentEnded) -> str | None:
        tournament = self._tournament
        voided = set(entry.voided if isinstance(entry, t.RoundPaired) else ())
        if not decider.is_between_rounds(tournament):
            return "no round had just ended"
        if not voided <= set(self._claimed.voided):
            return "it passes over a result that is not void"
        if isinstance(entry, t.RoundPaired) and not self._secret:
            placed = [*entry.byes, *(one for table in entry.tables for one in table.players)]
            fits = all(len(table.players) in tournament.plans for table in entry.tables)
            is_sound = fits and sorted(placed) == sorted(tournament.active)
            return None if is_sound else "it does not seat each player once"
        if decider.next_step(tournament, self._secret, (), voided) != [entry]:
            return "the seed and the standings give something else"
        self.verdict.rounds += isinstance(entry, t.RoundPaired)
        return None

    def _objection_to_result(self, result: t.ResultRecorded) -> str | None:
        name = bundle.table_file(result.table_id)
        if result.table_id not in self._tournament.running:
            return "that is no running table of this round"
        if (content := self._read(name)) is None:
            return f"{name} is missing"
        parsed = read_log(content)
        if not (verdict := audit(parsed, key=self._keys)).ok:
            return f"{name} fails at version {verdict.bad_version}: {verdict.reason}"
        if not self._is_as_paired(parsed.header, self._tournament.running[result.table_id]):
            return f"{name} is not the table that was paired"
        if points.result_of(parsed.to_log()) != result:
            return f"{name} gives another result"
        self.verdict.tables += 1
        return None

    def _is_as_paired(self, header: Header, pairing: t.Pairing) -> bool:
        tournament = self._tournament
        plan = tournament.plans[len(pairing.players)]
        return (
            (header.table_id, header.kept_for) == (pairing.table_id, pairing.players)
            and header.tournament == Fixture(tournament.id, len(tournament.rounds))
            and (header.ruleset, header.seats) == (plan.ruleset, plan.seats)
            and (header.options, header.cards) == (plan.options, plan.cards)
            and header.settings == tournament.opened.settings
        )


def _cause_of(entry: t.TournamentEntry) -> c.Command:
    """The command that can lead to an entry like this one."""
    match entry:
        case t.EntrantJoined(_, nonce):
            return c.JoinTournament(nonce)
        case t.EntrantLeft(player_id, reason):
            return c.RemoveEntrant(player_id) if reason == "removed" else c.LeaveTournament()
        case t.TournamentStarted():
            return c.StartTournament()
        case t.TableCalledOff(table_id):
            return c.CallOffTable(table_id)
    return c.CancelTournament()
