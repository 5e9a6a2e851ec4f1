"""A tournament's standings as a spreadsheet, and everything that its audit needs as a zip file."""

import asyncio
import csv
import io
import unicodedata
import zipfile
from collections.abc import AsyncIterator, Sequence

import msgspec

from turnstream.contracts import tournaments as t
from turnstream.contracts.commands import SealLog
from turnstream.contracts.services import SESSIONS
from turnstream.engine.export import to_jsonl
from turnstream.engine.tournament import bundle, points
from turnstream.engine.tournament.state import Tournament
from turnstream.eventlog.voids import voided
from turnstream.gateway.context import Gateway
from turnstream.gateway.tournaments.documents import named_standings

_COLUMNS = ("rank", "name", "player_id", "points", "opponents_points", "wins", "games", "state")
_BEGINS_A_FORMULA = ("=", "+", "-", "@")


async def standings_csv(gateway: Gateway, tournament: Tournament, semicolons: bool) -> bytes:
    void = await voided(gateway.redis, list(tournament.results))
    return _as_csv(tournament, await named_standings(gateway, tournament, void), void, semicolons)


def _as_csv(
    tournament: Tournament,
    standings: Sequence[t.TournamentStanding],
    void: set[str],
    semicolons: bool = False,
) -> bytes:
    """With `semicolons`, numbers have a decimal comma, as Excel expects in much of Europe."""
    by_round = points.by_round(tournament, void)
    text = io.StringIO()
    # Every text is quoted, or a spreadsheet that splits on the other separator could find a
    # formula in the middle of a name.
    sheet = csv.writer(text, delimiter=";" if semicolons else ",", quoting=csv.QUOTE_NONNUMERIC)
    sheet.writerow([*_COLUMNS, *(f"round_{number + 1}" for number in range(len(by_round)))])
    for one in standings:
        values = [getattr(one, column) for column in _COLUMNS]
        values += [scores.get(one.player_id) for scores in by_round]
        sheet.writerow([_cell(value, semicolons) for value in values])
    # Without the byte order mark, Excel takes the file for a legacy encoding and garbles accents.
    return text.getvalue().encode("utf-8-sig")


def _cell(value: str | float | None, decimal_comma: bool) -> str | float | None:
    if isinstance(value, float) and decimal_comma:
        return str(value).replace(".", ",")
    if not isinstance(value, str):
        return value
    is_a_formula = unicodedata.normalize("NFKC", value).lstrip().startswith(_BEGINS_A_FORMULA)
    return f"'{value}" if is_a_formula else value


class _Outlet(io.RawIOBase):
    """Takes what `zipfile` writes, so that a large export is sent without being held whole."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._written += data
        return len(data)

    def drain(self) -> bytes:
        written, self._written = bytes(self._written), bytearray()
        return written


async def zipped(gateway: Gateway, lines: Sequence[t.TournamentLine]) -> AsyncIterator[bytes]:
    outlet = _Outlet()
    with zipfile.ZipFile(outlet, "w", zipfile.ZIP_DEFLATED) as archive:
        async for name, content in _files(gateway, lines):
            await asyncio.to_thread(archive.writestr, name, content)
            yield outlet.drain()
    yield outlet.drain()


async def _files(
    gateway: Gateway, lines: Sequence[t.TournamentLine]
) -> AsyncIterator[tuple[str, bytes]]:
    """Only tables with a result are included, since a running table's log holds its secret."""
    tournament = Tournament.from_lines(lines)
    void = await voided(gateway.redis, list(tournament.results))
    standings = await named_standings(gateway, tournament, void)
    yield bundle.LOG, msgspec.json.Encoder().encode_lines(lines)
    yield bundle.RESULTS, msgspec.json.encode(t.TournamentResults(sorted(void), standings))
    yield bundle.STANDINGS, _as_csv(tournament, standings, void)
    for table_id in tournament.results:
        yield bundle.table_file(table_id), await _sealed_log(gateway, table_id)


async def _sealed_log(gateway: Gateway, table_id: str) -> bytes:
    log = await gateway.logs.read(table_id)
    if log and log.seal is None:
        await gateway.dispatcher.ask(table_id, SealLog(), service=SESSIONS)
        log = await gateway.logs.read(table_id)
    assert log and log.seal
    return to_jsonl(log)
