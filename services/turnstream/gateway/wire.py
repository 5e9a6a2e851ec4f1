"""An open WebSocket, taken over from uvicorn once it has made the handshake.

Through ASGI, each frame in costs a queue, a task switch and two system calls to pause and resume
reading, each frame out a task switch, and each idle socket 20 KB. That would be most of what a
gateway uses.
"""

import asyncio
import logging
import struct
import typing
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import (  # type: ignore[attr-defined]
    DATA_OPCODES,
    CloseCode,
    Frame,
    Opcode,
    apply_mask,
)
from websockets.protocol import Protocol, Side

from turnstream.contracts import limits

EXTENSION = "turnstream.wire"
MAX_BUFFERED_BYTES = 8 * 1024 * 1024
PING_AFTER_BEATS = 7
"""A peer that is silent for so many heartbeats is pinged, and after as many more dropped."""

# At the debug level the library would log each frame, tokens and hidden cards included.
_LOGGER = logging.getLogger(EXTENSION)
_LOGGER.setLevel(logging.WARNING)

_WHOLE_TEXT = 0x80 | Opcode.TEXT
_MASKED = 0x80
_short, _medium, _long = (struct.Struct(form).pack for form in ("!BB", "!BBH", "!BBQ"))


def _lone_text(data: bytes) -> bytes | None:
    """The payload, if the data is exactly one whole text message, as nearly every read is.

    The library's parser, which takes all else, is the costliest Python on a gateway's path.
    """
    size = len(data)
    if 6 <= size < 6 + 126:
        head = _short(_WHOLE_TEXT, _MASKED | size - 6)
    elif 8 + 126 <= size <= limits.FRAME_BYTES:
        head = _medium(_WHOLE_TEXT, _MASKED | 126, size - 8)
    else:
        return None
    start = len(head) + 4
    return apply_mask(data[start:], data[len(head) : start]) if data.startswith(head) else None


class Listener(typing.Protocol):
    def hear(self, message: bytes) -> None: ...

    def end(self) -> None: ...


class Wire(asyncio.Protocol):
    __slots__ = (
        "_in",
        "_is_text",
        "_open",
        "_out",
        "_parser",
        "_silent",
        "_unparsed",
        "listener",
        "transport",
    )

    listener: Listener
    _unflushed: typing.ClassVar[list["Wire"]] = []

    def __init__(self, transport: asyncio.Transport, connections: set[Any]) -> None:
        self.transport = transport
        self._open = connections
        self._parser = Protocol(Side.SERVER, max_size=limits.FRAME_BYTES, logger=_LOGGER)
        self._in = b""
        self._is_text = False
        self._out: list[bytes] = []
        self._silent = 0
        self._unparsed = 0
        """At least as many bytes as the parser holds of a frame that has not ended."""
        connections.add(self)
        transport.set_protocol(self)

    def send_text(self, text: bytes) -> None:
        """Frames that are sent in one turn of the event loop leave in one write."""
        out, size = self._out, len(text)
        if not out:
            if not self._unflushed:
                asyncio.get_running_loop().call_soon(self._flush_all)
            self._unflushed.append(self)
        if size < 126:
            out += _short(_WHOLE_TEXT, size), text
        elif size < 2**16:
            out += _medium(_WHOLE_TEXT, 126, size), text
        else:
            out += _long(_WHOLE_TEXT, 127, size), text

    def hang_up(self, code: int, reason: str = "") -> None:
        self._parser.fail(code, reason)
        self._obey_parser()

    def check_alive(self) -> None:
        """To be called with each heartbeat."""
        self._silent += 1
        if self._silent >= 2 * PING_AFTER_BEATS:
            self.transport.abort()
        elif self._silent == PING_AFTER_BEATS and not self.transport.is_closing():
            self._parser.send_ping(b"")
            self._obey_parser()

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

    def _obey_parser(self) -> None:
        """Sends the control frames that the protocol calls for. An empty one means the end."""
        if frames := self._parser.data_to_send():
            self._out += frames
            self._flush()
            if not frames[-1]:
                self.transport.close()

    def _take(self, frame: Frame) -> None:
        if frame.opcode is not Opcode.CONT:
            self._is_text = frame.opcode is Opcode.TEXT
        self._in += frame.data
        if not frame.fin:
            return
        message, self._in = self._in, b""
        self._deliver(message, self._is_text)

    def _deliver(self, message: bytes, is_text: bool) -> None:
        try:
            if is_text:
                message.decode()
        except UnicodeDecodeError:
            self.hang_up(CloseCode.INVALID_DATA, "a text frame must be UTF-8")
        else:
            self.listener.hear(message)

    # What asyncio calls.

    def data_received(self, data: bytes) -> None:
        self._silent = 0
        between_messages = not self._unparsed and self._parser.current_size is None
        if between_messages and (text := _lone_text(data)) is not None:
            self._deliver(text, is_text=True)
            return
        self._unparsed += len(data)
        self._parser.receive_data(data)
        for frame in self._parser.events_received():
            assert isinstance(frame, Frame)
            self._unparsed -= len(frame.data) + (6 if len(frame.data) < 126 else 8)
            if frame.opcode in DATA_OPCODES and not self.transport.is_closing():
                self._take(frame)
        self._obey_parser()

    def connection_lost(self, _: Exception | None) -> None:
        self._open.discard(self)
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
        return Wire(transport, self.connections)
