"""Three things stand between a stale worker and a log. Each is shown with those before it gone."""

import pytest
from redis.exceptions import ResponseError

from tests.chaos.sabotage import commit_without
from turnstream.store import commit, keys, leases
from turnstream.store.connection import connect
from turnstream.store.messaging import encode

TABLE = "0-aaaaaaaaaaaaaaaa"


async def write_version_1(redis, lease, record):
    one = lease.commit()
    one.expect(keys.heads(0), {TABLE: 0})
    one.append(keys.log(TABLE), record, "1-0")
    one.set_fields(keys.heads(0), {TABLE: encode([1])})
    await one.run(redis)


@pytest.mark.parametrize(
    ("removed", "refusal"),
    [((), commit.Fenced), (("fenced",), commit.Conflict), (("fenced", "conflict"), ResponseError)],
    ids=["the fence", "the expected version", "the stream id"],
)
async def test_a_stale_write_is_stopped_by(store, monkeypatch, removed, refusal):
    monkeypatch.setattr(commit, "_COMMIT_EVEN_IF_FULL", commit_without(*removed))
    redis = await connect(store.url)
    stale = await leases.acquire(redis, 0, "game", "sleeper")
    await leases.release(redis, stale)
    await write_version_1(redis, await leases.acquire(redis, 0, "game", "successor"), b"new")
    with pytest.raises(refusal):
        await write_version_1(redis, stale, b"stale")
    assert store.client.xrange(keys.log(TABLE)) == [(b"1-0", {commit.FIELD: b"new"})]
    await redis.close()
