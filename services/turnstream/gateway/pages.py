"""The web client's files."""

import re
from typing import Any

import msgspec
from litestar import Request, Response, get
from litestar.params import FromPath

from turnstream.contracts.errors import Rejected
from turnstream.gateway import problems
from turnstream.gateway.edge import API
from turnstream.gateway.files import file_response, with_etag
from turnstream.gateway.shell import WEB, Shell

_FILES = {path.relative_to(WEB).as_posix(): path for path in WEB.rglob("*") if path.is_file()}

# All these paths get the same HTML page, bar its hints, and web/app.js tells them apart.
_PAGES = [
    "/",
    "/tables/{table_id:str}",
    "/tables/{table_id:str}/replay",
    "/logs",
    "/me",
    "/players/{player_id:str}",
    "/leaderboards",
    "/leaderboards/{ruleset:str}",
    "/mail/confirm",
    "/mail/unsubscribe",
    "/mail/sign-in",
    "/sign-in",
    "/sign-in/provider",
    "/about",
    "/moderation",
    "/tournaments",
    "/tournaments/{tournament_id:str}",
]


def _shell(request: Request[Any, Any, Any]) -> Shell:
    shell: Shell = request.app.state.gateway.shell
    return shell


@get(_PAGES, include_in_schema=False)
async def page(request: Request[Any, Any, Any]) -> Response[bytes]:
    shell, is_at_a_table = _shell(request), "table_id" in request.path_params
    return with_etag(request, shell.table_page if is_at_a_table else shell.page, "text/html", {})


@get("/boards/{ruleset:str}/{version:int}", include_in_schema=False)
async def board_frame(
    request: Request[Any, Any, Any], ruleset: FromPath[str], version: FromPath[int]
) -> Response[bytes]:
    """The frame in which a stranger's board runs."""
    if not re.fullmatch("[a-z0-9_-]+", ruleset):
        raise Rejected(404, "not_found", "there is no such game")
    shell, assets = _shell(request), f"{API}/rulesets/{ruleset}/{version}/assets/"
    headers = {
        "content-security-policy": shell.frame_policy(assets),
        # These cover what no policy does: WebRTC, and links that look a host up or connect to it.
        "connection-allowlist": "(response-origin)",
        "x-dns-prefetch-control": "off",
    }
    return with_etag(request, shell.frame, "text/html", headers)


@get("/static/{path:path}", include_in_schema=False)
async def static(request: Request[Any, Any, Any], path: FromPath[str]) -> Response[bytes]:
    file = _FILES.get(path.lstrip("/"))
    if file is None:
        raise Rejected(404, "not_found", "there is no such file")
    return file_response(request, file.name, file.read_bytes())


@get("/static/texts/{name:str}", include_in_schema=False)
async def texts(request: Request[Any, Any, Any], name: FromPath[str]) -> Response[bytes]:
    """A language's texts, such as `en.json`, gathered from the files of that language's folder."""
    folder = WEB / "texts" / name.removesuffix(".json")
    gathered: dict[str, str] = {}
    for file in _FILES.values():
        if file.parent == folder:
            gathered |= msgspec.json.decode(file.read_bytes())
    if not gathered:
        raise Rejected(404, "not_found", "there are no texts in that language")
    return file_response(request, name, msgspec.json.encode(gathered))


def unknown_address(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    """Gives a browser the page, which says in the player's language that nothing is here."""
    is_for_programs = request.scope["path"].strip("/").partition("/")[0] in ("api", "static")
    if is_for_programs or "text/html" not in request.headers.get("accept", "").lower():
        return problems.handle(request, error)
    return Response(_shell(request).page, status_code=404, media_type="text/html")


ROUTES = [page, board_frame, static, texts]
