"""When a notice arises from a table's `TableInfo`. Inboxes, mail and webhooks all use this.

The notices of whose turn it is are in `readmodels.turn_notices`, since the gateway needs them too.
"""

from collections.abc import Iterable, Iterator

from turnstream.contracts.tables import Question, TableInfo
from turnstream.engine.table_rules.results import may_take_the_win
from turnstream.eventlog.archive import ArchiveUnavailable
from turnstream.eventlog.logs import Logs
from turnstream.readmodels.inboxes import Addressed, addressed, notice_about


async def news(logs: Logs, info: TableInfo) -> list[Addressed]:
    """Every notice that is true of a table in this snapshot.

    A notice that a later snapshot no longer gives is taken back from the inbox, and is not sent.
    """
    found = [*_of_the_waiting_room(info), *_of_start_and_end(info), *_of_removals(info)]
    if info.ended_at is None:
        found += [*_of_questions(info), *_of_what_is_up_to_the_players(info)]
    return found + await _timeouts(logs, info)


def _to(
    players: Iterable[str | None], info: TableInfo, kind: str, at: int, occasion: int = 0
) -> list[Addressed]:
    """`occasion` is needed for a kind of notice that one table can give more than once."""
    notice = notice_about(kind, info, occasion, at)
    return [addressed(one, notice, info) for one in dict.fromkeys(players) if one]


def _seated(info: TableInfo) -> list[str | None]:
    return [who.player_id for who in info.players]


def _of_the_waiting_room(info: TableInfo) -> Iterator[Addressed]:
    if info.status == "open":
        yield from _to(info.offered_to, info, "rematch_offered", info.created_at)
        if info.filled_at:
            yield from _to([info.manager], info, "table_full", info.filled_at)
    elif info.ended_at and info.started_at is None and info.ending:
        canceller = info.manager if info.ending == "cancelled" else None
        waiting = [one for one in (*_seated(info), info.manager) if one != canceller]
        yield from _to(waiting, info, "table_cancelled", info.ended_at)


def _of_start_and_end(info: TableInfo) -> Iterator[Addressed]:
    """Those who were replaced keep their notices, and hear of the end too."""
    if info.started_at is None:
        return
    played = [one.player_id for one in info.former_players if one.state != "waiting"]
    yield from _to(_seated(info) + played, info, "game_started", info.started_at)
    if info.ended_at is not None:
        yield from _to(_seated(info) + played, info, "game_over", info.ended_at)


def _of_removals(info: TableInfo) -> Iterator[Addressed]:
    for one in info.former_players:
        if one.state != "resigned":
            yield from _to([one.player_id], info, "removed", one.at, one.version)


def _of_questions(info: TableInfo) -> Iterator[Addressed]:
    for one in info.questions:
        if one.declined_at is None:
            asked = (info.players[seat].player_id for seat in one.waiting_for)
            yield from _to(asked, info, f"{one.about}_asked", one.at, one.version)
        elif not _has_changed_hands_since(info, one):
            asker = [info.players[one.seat].player_id]
            yield from _to(asker, info, f"{one.about}_declined", one.declined_at, one.version)


def _has_changed_hands_since(info: TableInfo, asked: Question) -> bool:
    return any(
        one.seat == asked.seat and one.version > asked.version for one in info.former_players
    )


def _of_what_is_up_to_the_players(info: TableInfo) -> Iterator[Addressed]:
    if (since := info.in_charge_since) and info.in_charge != info.creator:
        yield from _to([info.in_charge], info, "now_in_charge", since, since)
    if info.resigned_at:
        left = [info.players[seat].player_id for seat in may_take_the_win(info)]
        yield from _to(left, info, "win_claimable", info.resigned_at, len(info.resignations))
    if info.warned_at:
        playing = [who.player_id for who in info.players if not who.resigned]
        warned = [*playing, info.manager]
        yield from _to(warned, info, "abandonment_warning", info.warned_at, info.version)


async def _timeouts(logs: Logs, info: TableInfo) -> list[Addressed]:
    """A notice for each seat whose player has run out of time and has not come back."""
    away = {seat for seat, who in enumerate(info.players) if who.timed_out}
    try:
        log = await logs.read(info.table_id) if away else None
    except ArchiveUnavailable:
        return []  # The game is long over, so this must not hold up everyone's inbox.
    latest = {}
    for record in log.records if log else ():
        fact = record.facts[0]
        handed_over = fact.type == "SeatHandedToBot" and record.version <= info.version
        if handed_over and (seat := fact.data["seat"]) in away:
            player_id = info.players[seat].player_id
            latest[seat] = _to([player_id], info, "timed_out", record.at, record.version)
    return [one for some in latest.values() for one in some]
