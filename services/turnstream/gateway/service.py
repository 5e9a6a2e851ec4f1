"""The gateway service."""

from collections.abc import Callable
from typing import Any

from turnstream.contracts import limits
from turnstream.contracts.services import GATEWAY
from turnstream.engine.errors import BadInput
from turnstream.gateway import about
from turnstream.gateway.app import create_app
from turnstream.gateway.context import Gateway
from turnstream.gateway.edge import Edge
from turnstream.gateway.wire import Handshake
from turnstream.runtime.http import serve_asgi
from turnstream.runtime.service import Service
from turnstream.runtime.tasks import together

_BACKLOG = 4096


async def main(service: Service, around: Callable[[Any], Any] = lambda app: app) -> None:
    """`around` may wrap the routes in another ASGI app."""
    listener = service.listener
    if listener is None:
        raise BadInput("a gateway needs --port")
    if service.settings.about:
        about.as_html(service.settings.about)  # A file that cannot be shown is refused at once.
    gateway = Gateway(service)
    app = Edge(gateway, around(create_app(gateway)))
    proxies = service.settings.trusted_proxies

    # The dispatcher outlives the server, so that the requests under way get their answers.
    async with gateway.dispatcher.running():
        listener.listen(_BACKLOG)
        server = serve_asgi(
            app,
            listener,
            ws=Handshake,
            ws_max_size=limits.FRAME_BYTES,
            ws_per_message_deflate=False,
            proxy_headers=bool(proxies),
            forwarded_allow_ips=proxies,
            timeout_keep_alive=75,
            backlog=_BACKLOG,
        )
        await together(
            server,
            app.wind_down_when_cancelled(),
            service.be_present(GATEWAY),
            gateway.watching.run(),
            gateway.renames.run(),
        )
