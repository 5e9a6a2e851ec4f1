"""The HTTP API. Each module lists its handlers in `ROUTES`; docs/api.md describes them."""

from turnstream.gateway.routes import (
    chat,
    devices,
    evidence,
    host,
    lists,
    mail_sign_in,
    moderation,
    notes,
    notifications,
    play,
    players,
    push,
    rematch,
    scores,
    tables,
    tournaments,
)

ROUTES = [
    *host.ROUTES,
    *players.ROUTES,
    *devices.ROUTES,
    *mail_sign_in.ROUTES,
    *tables.ROUTES,
    *rematch.ROUTES,
    *lists.ROUTES,
    *play.ROUTES,
    *evidence.ROUTES,
    *chat.ROUTES,
    *notes.ROUTES,
    *scores.ROUTES,
    *notifications.ROUTES,
    *push.ROUTES,
    *moderation.ROUTES,
    *tournaments.ROUTES,
]
