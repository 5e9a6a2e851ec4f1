"""The WebSocket API."""

import asyncio
from collections import deque
from typing import Any

import msgspec
import structlog
from websockets.frames import CloseCode

from turnstream.contracts import limits
from turnstream.contracts.commands import MakeMove
from turnstream.contracts.envelopes import Outcome
from turnstream.contracts.errors import Problem, Rejected
from turnstream.contracts.frames import (
    Ack,
    ClientFrame,
    Hello,
    MoveFrame,
    UnwatchFrame,
    WatchFrame,
)
from turnstream.gateway import input
from turnstream.gateway.caller import MEMBERS_ONLY
from turnstream.gateway.context import Gateway
from turnstream.gateway.ratelimit import TOO_FAST
from turnstream.gateway.watching import SIGNED_OUT, SocketClient, Subscription, to_json
from turnstream.gateway.wire import EXTENSION, Handshake
from turnstream.runtime.dispatcher import NO_REDIS
from turnstream.store.connection import OUTAGE

log = structlog.get_logger()

_LATE_WATCH_SECONDS = 0.25

_decode = msgspec.json.Decoder(ClientFrame).decode


class _Named(msgspec.Struct):
    id: str | int | None = None


def _read(text: bytes) -> ClientFrame:
    if input.too_deep(text):
        raise Rejected.of(input.TOO_DEEP)
    try:
        frame: ClientFrame = _decode(text)
    except (msgspec.DecodeError, ValueError) as error:
        raise Rejected(400, "malformed", f"the frame is malformed: {error}") from None
    return frame


def _id_of(text: bytes) -> str | int | None:
    """The id of a frame that was refused, if it has one."""
    try:
        return msgspec.json.decode(text, type=_Named).id
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None


class Conversation:
    """Takes one socket's frames, in order."""

    __slots__ = (
        "_address",
        "_backlog",
        "_catching_up",
        "_client",
        "_cookie",
        "_gateway",
        "_is_new",
        "_late_watches",
        "_working",
    )

    def __init__(self, gateway: Gateway, client: SocketClient, address: str, cookie: str) -> None:
        self._gateway = gateway
        self._client = client
        self._address = address
        self._cookie = cookie
        self._backlog: deque[bytes] | None = None
        self._working: asyncio.Task[None] | None = None
        self._is_new = True
        self._late_watches: dict[str, Subscription] = {}
        """Those that have met the rate limit, in the order in which they came."""
        self._catching_up: asyncio.Task[None] | None = None
        gateway.watching.admit(client)

    def hear(self, message: bytes) -> None:
        if self._backlog is not None:
            self._backlog.append(message)
        elif not self._take_at_once(message):
            self._client.wire.transport.pause_reading()
            self._backlog = deque([message])
            self._working = asyncio.create_task(self._work_off(self._backlog))

    def end(self) -> None:
        if self._working:
            self._working.add_done_callback(lambda _: self.end())
        else:
            self._gateway.watching.drop(self._client)

    async def _work_off(self, backlog: deque[bytes]) -> None:
        wire = self._client.wire
        try:
            while backlog:
                await self._take(backlog.popleft())
        except Exception:
            log.exception("a frame could not be handled")
            wire.hang_up(CloseCode.INTERNAL_ERROR)
        finally:
            self._backlog = self._working = None
        if not wire.transport.is_closing():
            wire.transport.resume_reading()

    def _take_at_once(self, text: bytes) -> bool:
        """Sends on a move that needs no look-up. Anything else is left to `_take`."""
        try:
            frame = _read(text)
        except Rejected:
            return False
        player_id, gateway = self._client.player_id, self._gateway
        if type(frame) is not MoveFrame or player_id is None:
            return False
        owner = gateway.dispatcher.known_game(frame.table_id)
        if owner is None or not gateway.rate_limit.allows(player_id):
            return False
        self._move(owner, frame)
        return True

    async def _take(self, text: bytes) -> None:
        client = self._client
        try:
            is_first, self._is_new = self._is_new, False
            if self._is_within_limit():
                await self._act(_read(text))
            else:
                await self._act_past_limit(text, is_first)
        except Rejected as refusal:
            client.refuse(refusal.problem, _id_of(text))
        except OUTAGE:
            client.refuse(NO_REDIS, _id_of(text))

    def _is_within_limit(self) -> bool:
        return self._gateway.rate_limit.allows(self._client.player_id or self._address)

    async def _act_past_limit(self, text: bytes, is_first: bool) -> None:
        """Refuses a frame, unless the socket would then get other updates than it has asked for."""
        try:
            frame = _read(text)
        except Rejected:
            raise Rejected.of(TOO_FAST) from None
        match frame:
            case WatchFrame():
                self._watch_later(self._subscribe(frame))
            case UnwatchFrame():
                await self._act(frame)
            case Hello() if is_first:  # The socket's opening has paid for it.
                await self._act(frame)
            case _:
                raise Rejected.of(TOO_FAST)

    def _watch_later(self, watch: Subscription) -> None:
        watch.tell(TOO_FAST)
        self._late_watches[watch.table_id] = watch
        self._catching_up = self._catching_up or asyncio.create_task(self._catch_up())

    async def _catch_up(self) -> None:
        """Registers the late watches as fast as the rate limit allows."""
        late = self._late_watches
        while late:
            watch = next(iter(late.values()))
            if watch.is_wanted and not self._is_within_limit():
                await asyncio.sleep(_LATE_WATCH_SECONDS)
            elif late.pop(watch.table_id).is_wanted:
                await self._gateway.watching.register(watch)
        self._catching_up = None

    def _subscribe(self, frame: WatchFrame) -> Subscription:
        self._require_admission()
        if len(self._client.watches) >= limits.TABLES_PER_SOCKET:
            detail = f"a socket may watch {limits.TABLES_PER_SOCKET} tables"
            raise Rejected(429, "too_many_watches", detail)
        return self._gateway.watching.subscribe(self._client, frame.table_id, frame.after or 0)

    def _require_admission(self) -> None:
        if self._gateway.settings.members_only and not self._client.player_id:
            raise Rejected.of(MEMBERS_ONLY)

    async def _act(self, frame: ClientFrame) -> None:
        client, gateway = self._client, self._gateway
        if not isinstance(frame, Hello):
            self._require_admission()
        match frame:
            case Hello(token, names):
                await self._sign_in(token)
                client.wants_names = names
            case WatchFrame():
                await gateway.watching.register(self._subscribe(frame))
            case UnwatchFrame(table_id):
                self._late_watches.pop(table_id, None)
                gateway.watching.unwatch(client, table_id)
            case MoveFrame():
                if client.player_id is None:
                    raise Rejected(401, "unauthorized", "send hello with a token before a move")
                self._move(await gateway.dispatcher.owner(frame.table_id), frame)

    async def _sign_in(self, token: str | None) -> None:
        client = self._client
        if client.player_id or client.watches:
            raise Rejected(400, "late_hello", "hello must be the first frame")
        by_cookie, token = token is None, token or self._cookie
        if not token:
            return
        # On failure the socket is closed, or its later frames would be taken as a spectator's.
        try:
            me = await self._gateway.players.authenticate(token)
        except OUTAGE:
            client.refuse(NO_REDIS)
            client.wire.hang_up(CloseCode.TRY_AGAIN_LATER, NO_REDIS.code)
            return
        if me:
            client.player_id, client.token = me.player_id, token
        elif not by_cookie:  # A cookie that has ended counts as none.
            client.refuse(Problem(401, "unauthorized", "the token is not valid"))
            client.wire.hang_up(SIGNED_OUT, "unauthorized")

    def _move(self, owner: str, frame: MoveFrame) -> None:
        client = self._client

        def answered(outcome: Outcome) -> None:
            if type(outcome) is int:
                client.wire.send_text(to_json(Ack(frame.id, outcome)))
            elif isinstance(outcome, Problem):
                client.refuse(outcome, frame.id, frame.table_id)

        move = MakeMove(bytes(frame.move), frame.expected_version, frame.seat)
        self._gateway.dispatcher.submit(
            owner, frame.table_id, move, client.player_id, str(frame.id), answered
        )


async def converse(
    gateway: Gateway, scope: Any, receive: Any, send: Any, address: str, cookie: str = ""
) -> None:
    """The ASGI app of one socket. It returns once the socket is open and has a listener."""
    handshake: Handshake = scope["extensions"][EXTENSION]["handshake"]
    await receive()
    await send({"type": "websocket.accept"})
    if wire := handshake.hand_over():
        wire.listener = Conversation(gateway, SocketClient(wire), address, cookie)
