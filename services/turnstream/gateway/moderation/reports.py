"""Open reports. Each holds a copy of its evidence, which goes when the report is closed."""

import hashlib

import msgspec

from turnstream.contracts.errors import Rejected
from turnstream.contracts.moderation import OPEN_REPORTS, OPEN_REPORTS_PER_PLAYER, PlayerReport
from turnstream.players.records import Players
from turnstream.store.connection import Connection, Script
from turnstream.store.messaging import encode

REPORTS = "ts:{moderation}:reports"

# A report's id begins with its reporter's, so the ids alone say how many each player has open.
_FILE = Script("""#!lua
local id, report, reporter, most, most_each = unpack(ARGV)
if redis.call('HEXISTS', KEYS[1], id) == 1 then return 'filed' end
local ids, own = redis.call('HKEYS', KEYS[1]), 0
for _, one in ipairs(ids) do
  if string.sub(one, 1, #reporter) == reporter then own = own + 1 end
end
if #ids >= tonumber(most) or own >= tonumber(most_each) then return 'full' end
redis.call('HSET', KEYS[1], id, report)
return 'filed'
""")
_decode = msgspec.msgpack.Decoder(PlayerReport).decode


def id_for(reporter_id: str, *content: str | None) -> str:
    """The same report gets the same id, so sending it again files nothing more."""
    return f"{reporter_id}-{hashlib.sha256(encode(content)).hexdigest()[:16]}"


async def file(redis: Connection, report: PlayerReport) -> None:
    limits = (OPEN_REPORTS, OPEN_REPORTS_PER_PLAYER)
    arguments = (report.report_id, encode(report), report.reporter_id, *limits)
    if await redis.write(_FILE, (REPORTS,), arguments) == b"full":
        detail = "a host keeps {} open reports, and {} from one player".format(*limits)
        raise Rejected(429, "too_many_reports", detail)
    # One of the two may have been erased meanwhile, too early for that to remove this report.
    if len(await Players(redis).names([report.reporter_id, report.player_id])) < 2:
        await close(redis, report.report_id)


async def every_open(redis: Connection) -> list[PlayerReport]:
    """Oldest first."""
    return sorted(map(_decode, await redis.client.hvals(REPORTS)), key=lambda one: one.at)


async def open_for(redis: Connection, moderator_id: str) -> list[PlayerReport]:
    """A moderator neither sees nor closes the reports about themselves."""
    return [one for one in await every_open(redis) if one.player_id != moderator_id]


async def close(redis: Connection, *report_ids: str) -> None:
    if report_ids:
        await redis.client.hdel(REPORTS, *report_ids)


async def erase(redis: Connection, player_id: str) -> None:
    own = (one for one in await every_open(redis) if player_id in (one.reporter_id, one.player_id))
    await close(redis, *(one.report_id for one in own))
