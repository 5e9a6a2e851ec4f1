"""The platform's services, and the read models that they keep.

`READ_MODELS` is the only list of read models. Starting their projections, trimming the feed,
measuring lag, `turnstream rebuild` and erasing a player all go through it.
"""

from typing import NamedTuple

GATEWAY = "gateway"
SESSIONS = "sessions"
"""The service that writes a table's log until its game starts."""
PROJECTIONS = "projections"
SCORING = "scoring"
NOTIFICATIONS = "notifications"
BOTS = "bots"
TOURNAMENTS = "tournaments"
"""A host that holds no tournaments need not run it."""

PLATFORM = (GATEWAY, SESSIONS, PROJECTIONS, SCORING, NOTIFICATIONS, BOTS, TOURNAMENTS)
"""Every service that is not a game's."""


class ReadModel(NamedTuple):
    name: str
    """Its keys are under `ts:derived:{NAME}:`, so a released name never changes."""
    service: str
    """The one service that writes it: projections, scoring or notifications."""
    projection: str
    """Its `Projection` class, as an import path, since libraries do not import services."""


READ_MODELS = (
    ReadModel("lobby", PROJECTIONS, "turnstream.projections.lists:Lists"),
    ReadModel("scores", SCORING, "turnstream.scoring.scores:Scores"),
    ReadModel("inboxes", NOTIFICATIONS, "turnstream.notifications.inboxes:Inboxes"),
)

OUTBOX = "outbox"
"""The name under which notifications reads the feed and the turns, to send mail and webhooks."""

FEED_READERS = {model.name: model.service for model in READ_MODELS} | {OUTBOX: NOTIFICATIONS}
"""By name, the service of each reader for which the feed is kept, even before it first starts."""
