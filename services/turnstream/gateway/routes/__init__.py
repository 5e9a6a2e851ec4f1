"""The HTTP API. Each module lists its handlers in `ROUTES`; docs/api.md describes them."""

from turnstream.gateway.routes import (
    chat,
    evidence,
    host,
    lists,
    notes,
    notifications,
    play,
    players,
    scores,
    tables,
)

ROUTES = [
    *host.ROUTES,
    *players.ROUTES,
    *tables.ROUTES,
    *lists.ROUTES,
    *play.ROUTES,
    *evidence.ROUTES,
    *chat.ROUTES,
    *notes.ROUTES,
    *scores.ROUTES,
    *notifications.ROUTES,
]
