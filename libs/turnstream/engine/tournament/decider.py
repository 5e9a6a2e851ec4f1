"""Which entries a command adds to a tournament's log, and which follow by themselves."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, TypeAlias

from turnstream.contracts import commands as c
from turnstream.contracts import tournaments as t
from turnstream.contracts.errors import Problem
from turnstream.engine.tournament.pairing import pair
from turnstream.engine.tournament.state import Tournament

Ruling: TypeAlias = Sequence[t.TournamentEntry] | Problem
"""The entries that a command adds, or why it is refused. None are added for what is already so."""

_OVER = Problem(409, "tournament_over", "the tournament has ended")
_STARTED = Problem(409, "tournament_started", "the tournament has already started")
_NOT_ENTERED = Problem(409, "not_entered", "that player is not in this tournament")
_NOT_ORGANISER = Problem(403, "not_organiser", "only the tournament's organiser may do that")


class Occasion(NamedTuple):
    """Who gives a command and when, with what the rules need to know from outside the log."""

    player_id: str | None
    """None is the host, which may do all that the organiser may."""
    at: int
    secret: bytes
    gone: Collection[str] = ()
    """The entrants who are erased or banned."""
    stopped: Collection[str] = ()
    """The tables that a fault has stopped."""


def decide(tournament: Tournament, by: Occasion, command: c.Command) -> Ruling:
    """Changes nothing."""
    is_for_anyone = isinstance(command, c.JoinTournament | c.LeaveTournament)
    if not is_for_anyone and by.player_id not in (None, tournament.organiser):
        return _NOT_ORGANISER
    if tournament.ended:
        return _OVER
    match command:
        case c.JoinTournament(nonce) if by.player_id:
            return _join(tournament, by.player_id, nonce)
        case c.LeaveTournament() if by.player_id:
            return _leave(tournament, by.player_id, "withdrawn")
        case c.RemoveEntrant(player_id):
            return _leave(tournament, player_id, "removed")
        case c.ForgetEntrant(player_id) if by.player_id is None:
            return _forget(tournament, by, player_id)
        case c.StartTournament():
            return _start(tournament, by)
        case c.CallOffTable(table_id):
            return _call_off(tournament, by, table_id)
        case c.CancelTournament():
            return [t.TournamentEnded("cancelled", by.secret.hex())]
    return Problem(400, "wrong_service", f"{type(command).__name__} is not for this service")


def _join(tournament: Tournament, player_id: str, nonce: str | None) -> Ruling:
    """After the start, only someone who began the tournament can come back to it."""
    state, is_open = tournament.states.get(player_id), tournament.status == "open"
    if state == "in":
        return []
    if state == "removed":
        return Problem(403, "removed_from_tournament", "you were removed from this tournament")
    if not is_open and player_id not in tournament.starters:
        return _STARTED
    if tournament.sign_ups[player_id] >= t.MOST_SIGN_UPS:
        detail = f"a player may enter one tournament {t.MOST_SIGN_UPS} times"
        return Problem(409, "entered_too_often", detail)
    if is_open and len(tournament.active) >= t.MOST_ENTRANTS:
        return Problem(409, "tournament_full", f"a tournament takes {t.MOST_ENTRANTS} players")
    return [t.EntrantJoined(player_id, nonce if is_open else None)]  # The start fixed the seed.


def _leave(tournament: Tournament, player_id: str, reason: t.Departure) -> Ruling:
    """They are not seated again. A game that they are playing goes on, and counts."""
    if player_id not in tournament.states:
        return _NOT_ENTERED
    is_already_so = tournament.states[player_id] in (reason, "removed")
    return [] if is_already_so else [t.EntrantLeft(player_id, reason)]


def _forget(tournament: Tournament, by: Occasion, player_id: str) -> Ruling:
    """Without its organiser a tournament cannot start, but one that has started runs by itself."""
    if player_id == tournament.organiser and tournament.status == "open":
        return [t.TournamentEnded("cancelled", by.secret.hex())]
    return _leave(tournament, player_id, "gone")


def _start(tournament: Tournament, by: Occasion) -> Ruling:
    if tournament.status != "open":
        return _STARTED
    departures = _departures(tournament, by.gone)
    players, fewest = len(tournament.active) - len(departures), tournament.fewest_players
    if players < fewest:
        detail = f"a table needs {fewest} players, and the tournament has {players}"
        return Problem(409, "too_few_players", detail)
    return [*departures, t.TournamentStarted()]


def _departures(tournament: Tournament, gone: Collection[str]) -> list[t.EntrantLeft]:
    return [t.EntrantLeft(one, "gone") for one in tournament.active if one in gone]


def _call_off(tournament: Tournament, by: Occasion, table_id: str) -> Ruling:
    if table_id in tournament.called_off:
        return []
    if table_id not in tournament.running:
        return Problem(409, "table_not_running", "that is no running table of this tournament")
    has_a_stake = by.player_id in tournament.starters
    if has_a_stake and table_id not in by.stopped and not _is_overdue(tournament, by, table_id):
        detail = (
            "an organiser who plays may end only a table that a fault has stopped, or another's"
            " table once the round has lasted twice as long as its longest finished game"
        )
        return Problem(403, "organiser_plays", detail)
    return [t.TableCalledOff(table_id)]


def _is_overdue(tournament: Tournament, by: Occasion, table_id: str) -> bool:
    latest = tournament.rounds[-1]
    has_a_result = len(tournament.running) < len(latest.tables)
    is_own = by.player_id in tournament.running[table_id].players
    longest_game = tournament.last_result_at - latest.at
    return has_a_result and not is_own and by.at - latest.at > 2 * longest_game


def is_between_rounds(tournament: Tournament) -> bool:
    return tournament.status == "playing" and not tournament.running


def next_step(
    tournament: Tournament, secret: bytes, gone: Collection[str], voided: Collection[str]
) -> Sequence[t.TournamentEntry]:
    """What the host writes between rounds. It asks again for as long as no round has begun."""
    if len(tournament.rounds) == tournament.opened.rounds:
        return [t.TournamentEnded("played", secret.hex())]
    if departures := _departures(tournament, gone):
        return departures
    if len(tournament.active) < tournament.fewest_players:
        return [t.TournamentEnded("too_few_players", secret.hex())]
    return [pair(tournament, secret, voided)]
