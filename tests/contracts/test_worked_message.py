"""The worked message of docs/stream-protocol.md is what the real structs read and write."""

import re
from pathlib import Path

import msgspec
import pytest

from turnstream.contracts.commands import MakeMove
from turnstream.contracts.envelopes import Batch, Delivery
from turnstream.contracts.log import Record
from turnstream.contracts.views import Update

PAGE = (Path(__file__).parents[2] / "docs/stream-protocol.md").read_text("utf-8")
STRUCTS = {"The command": Batch, "The record": Record, "The delivery": Delivery}


def block(heading, language):
    """The first block of code in that language under the heading."""
    return re.search(rf"^### {heading}\n.*?^```{language}\n(.*?)^```", PAGE, re.S | re.M)[1]


FRAME = msgspec.json.format(block("The delivery", "json").encode(), indent=-1)


def bytes_of(heading):
    shown = bytes.fromhex(block(heading, "hex"))
    return shown + FRAME if heading == "The delivery" else shown


def decoded(heading):
    return msgspec.msgpack.decode(bytes_of(heading), type=STRUCTS[heading])


@pytest.mark.parametrize("heading", STRUCTS)
def test_the_bytes_hold_the_values_that_are_shown(heading):
    values = eval(block(heading, "python"), {"FRAME": FRAME})
    assert msgspec.msgpack.decode(bytes_of(heading)) == values


@pytest.mark.parametrize("heading", STRUCTS)
def test_the_struct_reads_the_bytes_and_writes_them_alike(heading):
    assert msgspec.msgpack.encode(decoded(heading)) == bytes_of(heading)


def test_the_record_follows_from_the_command():
    (request,) = decoded("The command").requests
    record = decoded("The record")
    assert isinstance(request.command, MakeMove)
    assert record.actor == request.player_id
    assert record.command_id == request.key
    assert record.correlation_id == request.correlation_id
    assert record.version == request.command.expected_version + len(record.facts)
    assert record.facts[0].data["move"] == msgspec.json.decode(request.command.move)


def test_the_delivery_answers_the_command_with_the_record():
    (request,) = decoded("The command").requests
    record, delivery = decoded("The record"), decoded("The delivery")
    assert delivery.answers == [(request.id, record.version)]

    (push,) = delivery.pushes
    assert (push.table_id, push.player_id) == (request.table_id, request.player_id)
    assert (push.since, push.version) == (request.command.expected_version, record.version)

    update = msgspec.json.decode(push.text, type=Update)
    assert (update.version, update.hash) == (record.version, record.facts[-1].hash.hex())
    assert [(event.type, event.data) for event in update.events] == [
        (fact.type, fact.data) for fact in record.facts
    ]
