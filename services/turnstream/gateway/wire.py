"""An open WebSocket, taken over from uvicorn once it has made the handshake.

Through ASGI, each frame in costs a queue, a task switch and two system calls to pause and resume
reading, each frame out a task switch, and each idle socket 20 KB. docs/contributing.md has
the figures. Incoming frames are still parsed by the websockets library.
"""

import asyncio
import logging
import struct
import typing
from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qsl

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.extensions import Extension
from websockets.extensions.permessage_deflate import ServerPerMessageDeflateFactory
from websockets.frames import (
    DATA_OPCODES,
    CloseCode,
    Frame,
    Opcode,
)
from websockets.protocol import Protocol, Side

from turnstream.contracts import limits

EXTENSION = "turnstream.wire"
MAX_BUFFERED_BYTES = 8 * 1024 * 1024
PING_AFTER_BEATS = 7
"""A peer that is silent for so many heartbeats is pinged, and after as many more dropped."""
MAX_COMPRESSED_SOCKETS = 2000
"""Later sockets get plain frames. Each compressor takes 50 kB, and a crowd's would take seconds."""

# A window of 8 kB holds the previous view, so an update costs little more than what has changed.
DEFLATE = ServerPerMessageDeflateFactory(
    server_max_window_bits=13, client_no_context_takeover=True, compress_settings={"memLevel": 4}
)

# At the debug level the library would log each frame, tokens and hidden cards included.
_LOGGER = logging.getLogger(EXTENSION)
_LOGGER.setLevel(logging.WARNING)

# The header of a frame that holds a whole text message (RFC 6455, section 5.2). Its second byte is
# the length, or else says that the length follows in 16 or in 64 bits.
_WHOLE_TEXT = 0x80 | Opcode.TEXT
_LENGTH_IN_16_BITS, _LENGTH_IN_64_BITS = 126, 127
_short, _medium, _long = (struct.Struct(form).pack for form in ("!BB", "!BBH", "!BBQ"))


class Listener(typing.Protocol):
    def hear(self, message: bytes) -> None: ...

    def end(self) -> None: ...


class Wire(asyncio.Protocol):
    __slots__ = (
        "_connections",
        "_fragments",
        "_is_text",
        "_out",
        "_parser",
        "_silent_heartbeats",
        "listener",
        "transport",
    )

    listener: Listener
    compressed: typing.ClassVar[set["Wire"]] = set()
    _unflushed: typing.ClassVar[list["Wire"]] = []

    def __init__(
        self,
        transport: asyncio.Transport,
        connections: set[Any],
        extensions: Sequence[Extension] = (),
    ) -> None:
        self.transport = transport
        self._connections = connections
        self._parser = Protocol(Side.SERVER, max_size=limits.FRAME_BYTES, logger=_LOGGER)
        self._parser.extensions = list(extensions)
        if extensions:
            self.compressed.add(self)
        self._fragments = b""
        self._is_text = False
        self._out: list[bytes] = []
        self._silent_heartbeats = 0
        connections.add(self)
        transport.set_protocol(self)

    def send_text(self, text: bytes) -> None:
        """Frames that are sent in one turn of the event loop leave in one write."""
        out, size = self._out or self._begin_write(), len(text)
        if size < _LENGTH_IN_16_BITS:
            out += _short(_WHOLE_TEXT, size), text
        elif size < 2**16:
            out += _medium(_WHOLE_TEXT, _LENGTH_IN_16_BITS, size), text
        else:
            out += _long(_WHOLE_TEXT, _LENGTH_IN_64_BITS, size), text

    def send_update(self, text: bytes) -> None:
        """Only updates are compressed. If chat were too, its size could tell of a hidden card."""
        if not self._parser.extensions:
            self.send_text(text)
        elif not self.transport.is_closing():
            self._parser.send_text(text)
            (self._out or self._begin_write()).extend(self._parser.data_to_send())

    def hang_up(self, code: int, reason: str = "") -> None:
        self._parser.fail(code, reason)
        self._send_control_frames()

    def check_alive(self) -> None:
        """To be called with each heartbeat."""
        self._silent_heartbeats += 1
        if self._silent_heartbeats >= 2 * PING_AFTER_BEATS:
            self.transport.abort()
        elif self._silent_heartbeats == PING_AFTER_BEATS and not self.transport.is_closing():
            self._parser.send_ping(b"")
            self._send_control_frames()

    def _begin_write(self) -> list[bytes]:
        if not self._unflushed:
            asyncio.get_running_loop().call_soon(self._flush_all)
        self._unflushed.append(self)
        return self._out

    @classmethod
    def _flush_all(cls) -> None:
        wires = cls._unflushed.copy()
        cls._unflushed.clear()
        for wire in wires:
            wire._flush()

    def _flush(self) -> None:
        data, transport = b"".join(self._out), self.transport
        self._out.clear()
        if transport.is_closing():
            return
        if transport.get_write_buffer_size() > MAX_BUFFERED_BYTES:
            transport.abort()  # A slow reader is dropped; it catches up when it returns.
        else:
            transport.write(data)

    def _send_control_frames(self) -> None:
        """Sends the control frames that the protocol calls for. An empty one means the end."""
        if frames := self._parser.data_to_send():
            self._out += frames
            self._flush()
            if not frames[-1]:
                self.transport.close()

    def _take(self, frame: Frame) -> None:
        if frame.opcode is not Opcode.CONT:
            self._is_text = frame.opcode is Opcode.TEXT
        self._fragments += frame.data
        if not frame.fin:
            return
        message, self._fragments = self._fragments, b""
        try:
            if self._is_text:
                message.decode()
        except UnicodeDecodeError:
            self.hang_up(CloseCode.INVALID_DATA, "a text frame must be UTF-8")
        else:
            self.listener.hear(message)

    # What asyncio calls.

    def data_received(self, data: bytes) -> None:
        self._silent_heartbeats = 0
        self._parser.receive_data(data)
        for frame in self._parser.events_received():
            assert isinstance(frame, Frame)
            if frame.opcode in DATA_OPCODES and not self.transport.is_closing():
                self._take(frame)
        self._send_control_frames()

    def connection_lost(self, _: Exception | None) -> None:
        self._connections.discard(self)
        self.compressed.discard(self)
        self.listener.end()

    # What uvicorn calls.

    def shutdown(self) -> None:
        self.hang_up(CloseCode.SERVICE_RESTART)


class _HandedOver(asyncio.Transport):
    def close(self) -> None:
        """uvicorn closes a socket when its ASGI app returns."""


class Handshake(WebSocketsSansIOProtocol):
    """uvicorn's own protocol, which the ASGI app finds in its scope under `EXTENSION`."""

    def handle_connect(self, event: Any) -> None:
        # Browsers and many libraries always offer compression, so the offer alone is no wish.
        is_wanted = ("compress", "true") in parse_qsl(event.path.partition("?")[2])
        if is_wanted and len(Wire.compressed) < MAX_COMPRESSED_SOCKETS:
            self.conn.available_extensions = [DEFLATE]
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][EXTENSION] = {"handshake": self}

    def hand_over(self) -> Wire | None:
        """To be called as soon as the socket is accepted. None if it is gone already."""
        del self.scope["extensions"][EXTENSION]
        if self.transport.is_closing():
            return None
        self.stop_keepalive()
        self.connections.remove(self)
        transport, self.transport = self.transport, _HandedOver()
        return Wire(transport, self.connections, self.conn.extensions)
