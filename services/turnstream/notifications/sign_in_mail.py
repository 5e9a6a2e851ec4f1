"""Mailing a link that signs in, within limits that neither flood a mailbox nor lock its owner out.

Anyone can ask for a link to any address. After a few in one day, each link lasts longer, and no
other is sent until it has been spent or has run out. So a request is dropped only while the mailbox
holds a link that works.
"""

from collections.abc import Mapping

from turnstream.contracts.envelopes import SignInWanted
from turnstream.contracts.notices import Email
from turnstream.notifications import addresses
from turnstream.notifications.mail import Mailer
from turnstream.players import sign_in_links
from turnstream.players.records import digest_of
from turnstream.runtime.clock import now_ms
from turnstream.store.connection import Connection, Script

SHORT_LINKS_A_DAY = 4
_DAY_SECONDS = 24 * 3600

_NOTE_SENT = Script("""#!lua
redis.call('HINCRBY', KEYS[1], 'count', 1)
redis.call('HSET', KEYS[1], 'long_link', ARGV[1])
redis.call('EXPIRE', KEYS[1], ARGV[2], 'NX')
""")


async def send_link(
    redis: Connection, mailer: Mailer, player_id: str, wanted: SignInWanted
) -> None:
    """Mails one link for this player and all who share their address. Raises `NotDelivered`."""
    groups = await addresses.owners(redis, wanted.address_digest)
    owners = next((group for group in groups if player_id in group), None)
    has_given_up = now_ms() > wanted.asked_at + 1000 * sign_in_links.SECONDS
    if owners is None or has_given_up:
        return
    address = owners[player_id].address
    tally = f"ts:mail:links-sent:{digest_of(address)}"
    count, long_link = await redis.client.hmget(tally, "count", "long_link")
    if long_link and await _still_serves(redis, long_link.decode(), owners):
        return
    is_long = int(count or 0) >= SHORT_LINKS_A_DAY
    seconds = sign_in_links.LONGEST_SECONDS if is_long else sign_in_links.SECONDS
    secret = await sign_in_links.issue(redis, owners, wanted.next, seconds)
    await mailer.offer_sign_in(address, wanted.language, secret, seconds)
    long_link = sign_in_links.id_of(secret) if is_long else ""
    await redis.run(_NOTE_SENT, (tally,), (long_link, _DAY_SECONDS))


async def _still_serves(redis: Connection, link_id: str, owners: Mapping[str, Email]) -> bool:
    link = await sign_in_links.find(redis, link_id)
    if link is None or await sign_in_links.is_spent(redis, link_id):
        return False
    return owners.keys() <= (await sign_in_links.owners_of(redis, link)).keys()
