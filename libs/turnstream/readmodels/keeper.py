"""Running the projections that `READ_MODELS` gives to one service."""

import pkgutil

from turnstream.contracts.envelopes import PlayerErased, ServiceMessage
from turnstream.contracts.services import READ_MODELS, ReadModel
from turnstream.eventlog.logs import Logs
from turnstream.readmodels.projection import Projection
from turnstream.readmodels.projector import Projector
from turnstream.runtime.messages import MessageHandler, take_messages
from turnstream.runtime.service import Service
from turnstream.runtime.tasks import together
from turnstream.store.commit import Commit
from turnstream.store.connection import Connection
from turnstream.store.leases import Lease


def projection_of(model: ReadModel, redis: Connection, logs: Logs) -> Projection:
    """Makes a read model's projection. Raises `TypeError` if it is misnamed or lacks `erase`."""
    kind: type[Projection] = pkgutil.resolve_name(model.projection)
    if kind.name != model.name:
        raise TypeError(f"{model.projection} is named {kind.name!r}, not {model.name!r}")
    if kind.erase is Projection.erase:
        raise TypeError(f"{model.projection} must define `erase`, even if it has nothing to erase")
    return kind(redis, logs)


class ReadModelKeeper:
    """Keeps a service's read models up to date, and erases players from them."""

    def __init__(self, service: Service, name: str, *handlers: MessageHandler) -> None:
        """`handlers` take the service's other messages, if it has any."""
        self._service = service
        self._handlers = (self._erase, *handlers)
        self._projections = [
            projection_of(model, service.redis, service.logs)
            for model in READ_MODELS
            if model.service == name
        ]
        self._projectors = [Projector(service, one) for one in self._projections]

    async def serve(self, lease: Lease) -> None:
        await together(
            *(projector.serve(lease) for projector in self._projectors),
            take_messages(self._service, lease, *self._handlers),
        )

    async def _erase(self, message: ServiceMessage, _commit: Commit) -> None:
        if isinstance(message, PlayerErased):
            for projection in self._projections:
                await projection.erase(message.player_id)
