"""The web client's files."""

from pathlib import Path
from typing import Any

from litestar import Request, Response, get
from litestar.params import FromPath

from turnstream.contracts.errors import Rejected
from turnstream.gateway import problems
from turnstream.gateway.files import file_response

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
]


@get(_PAGES, include_in_schema=False)
async def page(request: Request[Any, Any, Any]) -> Response[bytes]:
    return file_response(request, "index.html", _FILES["index.html"].read_bytes())


@get("/static/{path:path}", include_in_schema=False)
async def static(request: Request[Any, Any, Any], path: FromPath[str]) -> Response[bytes]:
    file = _FILES.get(path.lstrip("/"))
    if file is None:
        raise Rejected(404, "not_found", "there is no such file")
    return file_response(request, file.name, file.read_bytes())


def unknown_address(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    """Gives a browser the page, which says in the player's language that nothing is here."""
    is_for_programs = request.scope["path"].strip("/").partition("/")[0] in ("api", "static")
    if is_for_programs or "text/html" not in request.headers.get("accept", "").lower():
        return problems.handle(request, error)
    return Response(_FILES["index.html"].read_bytes(), status_code=404, media_type="text/html")


ROUTES = [page, static]
