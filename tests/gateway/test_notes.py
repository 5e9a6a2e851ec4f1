"""A player's private notes, and their mark of the notices that they have read."""

import asyncio
import time

import pytest

from tests.support.playing import refusal
from turnstream.contracts import limits
from turnstream.contracts.people import NotesChange
from turnstream.players import notes
from turnstream.players.records import Players
from turnstream.store import keys
from turnstream.store.connection import connect

READ = "/me/notifications/read"


def put(client, path, **body):
    return client.send("PUT", path, json=body).json()


def test_notes_are_private_and_each_field_keeps_its_value_until_it_is_sent(lab, ada, bo):
    path, other = (f"/tables/{ada.create_table('tally', 3)}/notes" for _ in range(2))
    empty, text = {"text": "", "seat_names": [None] * 3}, " <b>Bo</b> has\n\ttwo 🐉 "
    assert put(ada, path, text=text) == {**empty, "text": text}
    both = {"text": text, "seat_names": [None, "Zoë B", None]}
    assert put(ada, path, seat_names=[None, " Zoë  B "]) == both
    assert put(ada, path) == ada.get(path) == both
    assert bo.get(path) == ada.get(other) == empty
    assert refusal(lab.client().get, path).status == 401
    assert put(bo, path, text="mine")["text"] == "mine"
    assert put(ada, path, text="") == {**both, "text": ""}
    assert put(ada, path, seat_names=[]) == empty


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"text": "x" * (limits.NOTE_CHARS + 1)}, "malformed"),
        ({"seat_names": ["x" * (limits.NAME_CHARS + 1)]}, "malformed"),
        ({"seat_name": ["Ada"]}, "malformed"),
        ({"text": "new", "seat_names": ["A", "B", "C"]}, "no_such_seat"),
        ({"text": "new", "seat_names": ["\u202eAda"]}, "bad_text"),
    ],
)
def test_bad_notes_are_refused_and_change_nothing(ada, body, code):
    path = f"/tables/{ada.create_table('tally', 2)}/notes"
    longest = put(ada, path, text="é" * limits.NOTE_CHARS)
    assert refusal(put, ada, path, **body).code == code
    assert ada.get(path) == longest


def test_notes_need_a_table(ada):
    assert refusal(put, ada, "/tables/nowhere/notes", text="x").code == "table_not_found"


def test_past_the_limit_the_notes_written_longest_ago_are_dropped(redis_url):
    async def check():
        redis = await connect(redis_url)
        ada = (await Players(redis).create("Ada")).player_id
        for table in (*range(limits.TABLES_WITH_NOTES), 0, "one more"):
            await notes.write(redis, ada, str(table), NotesChange("note", ["Ada"]))
        texts = [(await notes.read(redis, ada, one, 1)).text for one in ("0", "1", "2", "one more")]
        assert texts == ["note", "", "note", "note"]
        assert await redis.client.hlen(keys.notes(ada)) == 2 * limits.TABLES_WITH_NOTES

        await Players(redis).erase(ada)
        assert not await notes.write(redis, ada, "0", NotesChange("late"))
        assert await redis.client.keys() == []
        await redis.close()

    asyncio.run(check())


def test_the_read_mark_never_goes_back_nor_far_into_the_future(ada, bo):
    now = int(time.time() * 1000)
    assert ada.get(READ) == {"up_to": 0}
    assert put(ada, READ, up_to=now) == put(ada, READ, up_to=999) == ada.get(READ) == {"up_to": now}
    assert bo.get(READ) == {"up_to": 0}
    assert refusal(put, ada, READ, up_to=-1).code == "malformed"
    assert now < put(ada, READ, up_to=2 * now)["up_to"] <= time.time() * 1000 + 60_000
