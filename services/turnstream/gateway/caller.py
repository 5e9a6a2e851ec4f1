"""Who is making an HTTP request. Every API route takes one, as the parameter `caller`."""

from typing import Annotated, Any, TypeAlias

from litestar import Request, Response
from litestar.di import NamedDependency
from litestar.params import HeaderParameter, SkipValidation

from turnstream.contracts import limits
from turnstream.contracts.api import Me
from turnstream.contracts.commands import Command
from turnstream.contracts.errors import Problem, Rejected
from turnstream.contracts.payers import stranger_key
from turnstream.gateway import cookies
from turnstream.gateway.context import Gateway
from turnstream.gateway.ratelimit import TOO_FAST
from turnstream.players.records import IS_BANNED, digest_of
from turnstream.runtime.dispatcher import TIMEOUT_SECONDS

SLOW_QUERY_SECONDS = 60

BAD_TOKEN = Problem(401, "unauthorized", "the token is not valid")
_NO_TOKEN = Problem(401, "unauthorized", "send the header Authorization: Bearer TOKEN")
MEMBERS_ONLY = Problem(401, "members_only", "this host shows nothing until you sign in")

OPEN = {"open": True}
"""The `opt` of a route that a members-only host answers for strangers too. Such a route must tell
nothing about players, tables or chat."""


class Visit:
    def __init__(self, gateway: Gateway, reader: Me | None, address: str) -> None:
        self.gateway = gateway
        self.reader = reader
        """The player who makes the request, or None for a spectator."""
        self.token = ""
        """The token that signed them in."""
        self.device_id: str | None = None
        """Their browser, if that token came in its cookie."""
        self.refusal: Problem | None = None
        """Why the request's token has signed nobody in, if its sender should be told."""
        self._address = address
        self._paid = 0

    @property
    def me(self) -> Me:
        return self.require_player()

    def require_player(self) -> Me:
        if self.reader is None:
            raise Rejected.of(self.refusal or _NO_TOKEN)
        return self.reader

    def charge(self, cost: int) -> None:
        """Counts `cost` requests against the caller's rate limit. Raises `Rejected` if over it."""
        who = self.reader.player_id if self.reader else self._address
        if not self.gateway.rate_limit.allows(who, cost, self._paid):
            raise Rejected.of(TOO_FAST)
        self._paid += cost

    async def command(self, table_id: str, command: Command, key: str | None = None) -> int:
        """Has the table's writer carry out a command, and returns its version or seat."""
        answer = await self.gateway.dispatcher.ask(table_id, command, self.me.player_id, key=key)
        assert isinstance(answer, int)
        return answer

    async def query(
        self,
        table_id: str,
        query: Command,
        service: str | None = None,
        timeout: float = TIMEOUT_SECONDS,
    ) -> bytes:
        """The JSON with which the table's writer, or `service`, answers."""
        player_id = self.reader.player_id if self.reader else None
        key = None if player_id else stranger_key(self._address)
        answer = await self.gateway.dispatcher.ask(
            table_id, query, player_id, key=key, service=service, timeout=timeout
        )
        assert isinstance(answer, bytes)
        return answer

    async def slow_query(
        self, table_id: str, query: Command, service: str | None = None, cost: int = 50
    ) -> bytes:
        """Like `query`, for work in the ruleset's process pool: it costs more and waits longer."""
        self.charge(cost)
        return await self.query(table_id, query, service, SLOW_QUERY_SECONDS)


def address_of(scope: Any) -> str:
    client = scope.get("client")
    return client[0] if client else ""


def token_of(request: Request[Any, Any, Any]) -> str:
    """The request's bearer token, valid or not. It is empty if there is none."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


async def identify_leniently(request: Request[Any, Any, Any]) -> Visit:
    """Like `identify`, but takes the sender of a token that is not valid for a spectator."""
    gateway: Gateway = request.app.state.gateway
    by_cookie = "authorization" not in request.headers
    token = cookies.token_in(gateway.settings, request) if by_cookie else token_of(request)
    holder, banned = await gateway.players.holder_of(token)
    visit = Visit(gateway, None if banned else holder, address_of(request.scope))
    visit.charge(1)
    if visit.reader:
        visit.token, visit.device_id = token, digest_of(token) if by_cookie else None
    elif banned or not by_cookie:
        visit.refusal = IS_BANNED if banned else BAD_TOKEN
    is_closed = gateway.settings.members_only and not request.route_handler.opt.get("open")
    if is_closed and visit.reader is None:
        raise Rejected.of(visit.refusal or MEMBERS_ONLY)
    return visit


async def identify(request: Request[Any, Any, Any]) -> Visit:
    """A cookie that has ended counts as none, since a page cannot leave it out."""
    visit = await identify_leniently(request)
    if visit.refusal and "authorization" in request.headers:
        raise Rejected.of(visit.refusal)
    return visit


def passed_on(json: bytes) -> Response[Any]:
    """JSON that a worker has encoded, sent as it is."""
    return Response(json, media_type="application/json")


Caller: TypeAlias = NamedDependency[SkipValidation[Visit]]
Key: TypeAlias = Annotated[
    str | None, HeaderParameter(name="Idempotency-Key", max_length=limits.KEY_CHARS)
]
