"""What a later release may put in a command stream."""

import msgspec

from turnstream.contracts.commands import Resign
from turnstream.store.leases import Lease
from turnstream.store.messaging import encode
from turnstream.writer.batch import read_calls

LEASE = Lease(0, "game@1", "1 worker")


def request(number, command, *more, table="0-aaaaaaaaaaaaaaaa"):
    return [number, table, "p1", "key", "correlation", command, *more]


def test_unknown_fields_are_passed_over():
    later = ["gateway", [request(1, {"type": "Resign", "politely": True}, "more")], "more"]
    calls = read_calls([encode(later)], LEASE)
    assert [call.request.command for call in calls.writes] == [Resign()]
    assert calls.dead_letters == []


def test_an_unknown_command_is_a_dead_letter_and_the_rest_of_its_batch_goes_on():
    unknown = request(2, {"type": "Applaud"})
    batch = ["gateway", [request(1, {"type": "Resign"}), unknown, request(3, {"type": "GetView"})]]
    calls = read_calls([encode(batch)], LEASE)
    assert [(call.reply_to, call.request.id) for call in calls.writes] == [("gateway", 1)]
    assert [call.request.id for call in calls.queries] == [3]
    (letter,) = calls.dead_letters
    assert msgspec.msgpack.decode(letter.batch) == ["gateway", [unknown]]
    assert "Applaud" in letter.reason


def test_what_is_no_batch_of_this_partition_is_a_dead_letter():
    elsewhere = encode([None, [request(1, {"type": "Resign"}, table="1-aaaaaaaaaaaaaaaa")]])
    calls = read_calls([b"\xc1", elsewhere], LEASE)
    assert (calls.writes, [one.batch for one in calls.dead_letters]) == ([], [b"\xc1", elsewhere])
