"""The gateway's end of an open WebSocket, against the library's client over a socket pair."""

import asyncio
import random
import socket

import pytest
from websockets.extensions.permessage_deflate import PerMessageDeflate
from websockets.frames import Frame, Opcode
from websockets.protocol import Protocol, Side

from turnstream.gateway.wire import MAX_BUFFERED_BYTES, PING_AFTER_BEATS, Wire


class Pair:
    def __init__(self, wire, reader, writer):
        self.wire, self._reader, self._writer = wire, reader, writer
        self.client = Protocol(Side.CLIENT, max_size=None)
        self.heard = asyncio.Queue()
        self.hear = self.heard.put_nowait
        self.ended = asyncio.Event()
        self.end = self.ended.set

    def flush(self):
        self._writer.write(b"".join(self.client.data_to_send()))

    async def frames(self, count):
        frames = []
        while len(frames) < count:
            data = await self._reader.read(2**16)
            assert data, "the wire has closed"
            self.client.receive_data(data)
            frames += self.client.events_received()
        return frames


@pytest.fixture
async def pair():
    near, far = socket.socketpair()
    transport, _ = await asyncio.get_running_loop().create_connection(asyncio.Protocol, sock=near)
    reader, writer = await asyncio.open_connection(sock=far)
    wire = Wire(transport, set())
    wire.listener = Pair(wire, reader, writer)
    yield wire.listener
    transport.abort()
    writer.close()


async def test_text_of_every_length_class_arrives_whole_and_in_order(pair):
    texts = [b"x" * size for size in (0, 125, 126, 65_535, 65_536)]
    for text in texts:
        pair.wire.send_text(text)
    assert [frame.data for frame in await pair.frames(len(texts))] == texts


async def test_fragments_are_joined_and_a_ping_between_them_is_answered(pair):
    pair.client.send_text("é".encode()[:1], fin=False)
    pair.client.send_ping(b"there?")
    pair.client.send_continuation("é".encode()[1:], fin=True)
    pair.flush()
    assert await pair.heard.get() == "é".encode()
    (pong,) = await pair.frames(1)
    assert (pong.opcode, pong.data) == (Opcode.PONG, b"there?")


@pytest.mark.parametrize("seed", range(20))
async def test_the_same_is_heard_however_the_bytes_are_cut_into_reads(pair, seed):
    chance, sent, frames = random.Random(seed), [], []
    for _ in range(30):
        text = b"x" * chance.choice([0, 1, 124, 125, 126, 127, 128, 5000])
        sent.append(text)
        if chance.random() < 0.7:
            pair.client.send_text(text)
        else:
            pair.client.send_text(b"", fin=False)
            pair.client.send_continuation(text, fin=True)
        frames += pair.client.data_to_send()
    unread = b""
    for frame in frames:
        unread += frame
        cut = chance.choice([len(unread), len(unread), chance.randrange(len(unread))])
        pair.wire.data_received(unread[:cut])
        unread = unread[cut:]
    pair.wire.data_received(unread)
    assert [pair.heard.get_nowait() for _ in range(pair.heard.qsize())] == sent


async def test_a_payload_that_looks_like_a_frame_is_not_taken_for_one(pair):
    pair.client.send_text(b"inner")
    (inner,) = pair.client.data_to_send()
    pair.wire.data_received(bytes([0x82, 0x80 | len(inner), 0, 0, 0, 0]))
    pair.wire.data_received(inner)
    assert pair.heard.get_nowait() == inner


async def test_a_new_message_in_the_middle_of_another_closes_the_socket(pair):
    for frame in (Frame(Opcode.TEXT, b"", fin=False), Frame(Opcode.TEXT, b"{}")):
        pair.wire.data_received(frame.serialize(mask=True))
    await pair.frames(1)
    assert (pair.client.close_rcvd.code, pair.heard.qsize()) == (1002, 0)


async def test_text_that_is_not_utf8_closes_the_socket_unheard(pair):
    pair.client.send_text(b"\xff")
    pair.client.send_text(b"{}")
    pair.flush()
    await pair.frames(1)
    await pair.ended.wait()
    assert (pair.client.close_rcvd.code, pair.heard.qsize()) == (1007, 0)


async def test_what_was_sent_before_hanging_up_comes_before_the_close(pair):
    pair.wire.send_text(b"why")
    pair.wire.hang_up(4401, "unauthorized")
    pair.wire.send_text(b"too late")
    assert [frame.opcode for frame in await pair.frames(2)] == [Opcode.TEXT, Opcode.CLOSE]


@pytest.mark.parametrize("answers", [True, False])
async def test_a_silent_peer_is_pinged_and_dropped_unless_it_answers(pair, answers):
    for _ in range(PING_AFTER_BEATS):
        pair.wire.check_alive()
    assert [frame.opcode for frame in await pair.frames(1)] == [Opcode.PING]
    if answers:
        pair.client.send_text(b"after the pong")
        pair.flush()
        await pair.heard.get()
    for _ in range(PING_AFTER_BEATS):
        pair.wire.check_alive()
    assert pair.wire.transport.is_closing() != answers


async def test_a_peer_that_does_not_read_is_dropped(pair):
    pair.wire.send_text(b"x" * 2 * MAX_BUFFERED_BYTES)
    await asyncio.sleep(0)
    assert not pair.wire.transport.is_closing()
    pair.wire.send_text(b"more")
    await pair.ended.wait()


async def test_updates_alone_are_compressed_and_keep_their_place_among_other_frames(pair):
    class Noting(PerMessageDeflate):
        def decode(self, frame, **limit):
            were_compressed.append(frame.rsv1)
            return super().decode(frame, **limit)

    were_compressed, settings = [], (False, False, 15, 15)
    pair.client.extensions = [Noting(*settings)]
    wire = Wire(pair.wire.transport, set(), [PerMessageDeflate(*settings)])
    wire.listener = pair
    wire.send_update(b"a view")
    wire.send_text(b"a chat message")
    wire.send_update(b"a view")
    assert [one.data for one in await pair.frames(3)] == [b"a view", b"a chat message", b"a view"]
    assert were_compressed == [True, False, True]
    assert wire in Wire.compressed
    wire.transport.abort()
    await pair.ended.wait()
    assert wire not in Wire.compressed
