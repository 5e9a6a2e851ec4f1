"""The HTTP API. Each module lists its handlers in `ROUTES`; docs/api.md describes them."""

from turnstream.gateway.routes import chat, evidence, host, play, players, tables

ROUTES = [
    *host.ROUTES,
    *players.ROUTES,
    *tables.ROUTES,
    *play.ROUTES,
    *evidence.ROUTES,
    *chat.ROUTES,
]
