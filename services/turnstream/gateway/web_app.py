"""What lets a browser install the web client as an app: its manifest, and its service worker."""

from pathlib import Path
from typing import Any

import msgspec
from litestar import Request, Response, get

from turnstream.gateway.files import with_etag

_WORKER = Path(__file__).with_name("web") / "notifier.js"
_COLOUR = "#0d6a6e"
_ICONS = [("icon", 192, "any"), ("icon", 512, "any"), ("maskable", 512, "maskable")]


@get("/manifest.webmanifest", include_in_schema=False)
async def manifest(request: Request[Any, Any, Any]) -> Response[bytes]:
    settings = request.app.state.gateway.settings
    home = f"{settings.root_path}/"
    document = {
        "id": home,
        "name": settings.host_name,
        "start_url": home,
        "scope": home,
        "display": "standalone",
        "theme_color": _COLOUR,
        "background_color": _COLOUR,
        "icons": [
            {
                "src": f"{home}static/icons/{name}-{size}.png",
                "sizes": f"{size}x{size}",
                "type": "image/png",
                "purpose": purpose,
            }
            for name, size, purpose in _ICONS
        ],
    }
    return with_etag(request, msgspec.json.encode(document), "application/manifest+json", {})


@get("/notifier.js", include_in_schema=False)
async def worker(request: Request[Any, Any, Any]) -> Response[bytes]:
    """A worker's scope is the folder of its address, so it is served beside the pages."""
    return with_etag(request, _WORKER.read_bytes(), "text/javascript", {})


ROUTES = [manifest, worker]
