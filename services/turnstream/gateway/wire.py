"""uvicorn's WebSocket protocol, with a short cut for the frames that carry moves and updates.

Through ASGI, each frame in costs a queue, a task switch and two system calls to pause and resume
reading, and each frame out a task switch. Those would be most of what a move costs the gateway.
"""

import asyncio
from collections.abc import Callable
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

EXTENSION = "turnstream.wire"
MAX_BUFFERED_BYTES = 8 * 1024 * 1024


class Wire(WebSocketsSansIOProtocol):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.short_cut: Callable[[bytes], bool] | None = None
        """Offered each frame while none waits for the ASGI app. True means it is dealt with."""
        self._flush_due = False

    def handle_connect(self, event: Any) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][EXTENSION] = {"wire": self}

    def send_receive_event_to_app(self) -> None:
        frames = self.frames
        if self.short_cut and len(frames) == 1 and self.queue.empty() and self.short_cut(frames[0]):
            self.frames = []
        else:
            super().send_receive_event_to_app()

    def send_text(self, text: bytes) -> None:
        """Frames that are sent in one turn of the event loop leave in one write."""
        if self.close_sent or self.transport.is_closing():
            return
        self.conn.send_text(text)
        if not self._flush_due:
            self._flush_due = True
            asyncio.get_running_loop().call_soon(self._flush)

    def _flush(self) -> None:
        self._flush_due = False
        if self.transport.is_closing():
            return
        if self.transport.get_write_buffer_size() > MAX_BUFFERED_BYTES:
            self.transport.abort()  # A slow reader is dropped; it catches up when it returns.
        else:
            self.transport.write(b"".join(self.conn.data_to_send()))

    def hang_up(self, code: int, reason: str) -> None:
        if not (self.close_sent or self.transport.is_closing()):
            self.conn.send_close(code, reason)
            self.close_sent = True
            self._flush()
            self.transport.close()
