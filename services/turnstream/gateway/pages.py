"""The web client's files."""

import re
from pathlib import Path
from typing import Any

import msgspec
from litestar import Request, Response, get
from litestar.params import FromPath

from turnstream.contracts.errors import Rejected
from turnstream.gateway import problems
from turnstream.gateway.edge import API
from turnstream.gateway.files import ANY_HOST, file_response, with_etag

_WEB = Path(__file__).with_name("web")
_FILES = {path.relative_to(_WEB).as_posix(): path for path in _WEB.rglob("*") if path.is_file()}

# All these paths get the same HTML page, and web/app.js tells them apart.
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
    "/about",
    "/moderation",
    "/tournaments",
    "/tournaments/{tournament_id:str}",
]


@get(_PAGES, include_in_schema=False)
async def page(request: Request[Any, Any, Any]) -> Response[bytes]:
    return with_etag(request, _FILES["index.html"].read_bytes(), "text/html", {})


@get("/boards/{ruleset:str}/{version:int}", include_in_schema=False)
async def board_frame(
    request: Request[Any, Any, Any], ruleset: FromPath[str], version: FromPath[int]
) -> Response[bytes]:
    """The frame for a stranger's board: the page's styles, with another script."""
    if not re.fullmatch("[a-z0-9_-]+", ruleset):
        raise Rejected(404, "not_found", "there is no such game")
    html = _FILES["index.html"].read_bytes().replace(b"/main.js", b"/framed/inside.js")
    headers = {
        "content-security-policy": _frame_policy(f"{API}/rulesets/{ruleset}/{version}/assets/"),
        # These cover what no policy does: WebRTC, and links that look a host up or connect to it.
        "connection-allowlist": "(response-origin)",
        "x-dns-prefetch-control": "off",
    }
    return with_etag(request, html, "text/html", headers)


def _frame_policy(assets: str) -> str:
    """Two policies, which both apply: one allows only this host, the other only these paths."""
    return (
        "sandbox allow-scripts allow-forms; default-src 'none'; script-src 'self'; "
        "style-src 'self'; img-src 'self' data:; font-src 'self'; worker-src 'none'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'self'; "
        # With markup from a string, a board could make an inner frame and get WebRTC back.
        "require-trusted-types-for 'script'; trusted-types 'none', "
        f"default-src {ANY_HOST}/static/ {ANY_HOST}{assets} data:"
    )


@get("/static/{path:path}", include_in_schema=False)
async def static(request: Request[Any, Any, Any], path: FromPath[str]) -> Response[bytes]:
    file = _FILES.get(path.lstrip("/"))
    if file is None:
        raise Rejected(404, "not_found", "there is no such file")
    return file_response(request, file.name, file.read_bytes())


@get("/static/texts/{name:str}", include_in_schema=False)
async def texts(request: Request[Any, Any, Any], name: FromPath[str]) -> Response[bytes]:
    """A language's texts, such as `en.json`, gathered from the files of that language's folder."""
    folder = _WEB / "texts" / name.removesuffix(".json")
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
    return Response(_FILES["index.html"].read_bytes(), status_code=404, media_type="text/html")


ROUTES = [page, board_frame, static, texts]
