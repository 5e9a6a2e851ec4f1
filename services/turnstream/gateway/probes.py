"""A gateway's probes: whether it can serve, whether games can be played, and the system's state."""

import asyncio

from turnstream.contracts.errors import Rejected
from turnstream.contracts.services import SESSIONS
from turnstream.gateway.context import Gateway
from turnstream.gateway.system_metrics import SystemMetrics
from turnstream.runtime.dispatcher import NO_REDIS
from turnstream.runtime.probes import Probes

_LOOK_SECONDS = 0.5


class GatewayProbes(Probes):
    def __init__(self, gateway: Gateway) -> None:
        super().__init__(gateway.service)
        self._gateway = gateway
        self._system = SystemMetrics(gateway.redis)
        self._has_been_playable = False
        # The services may all come, and one go again, between two probes.
        self._looking = asyncio.create_task(self._look_until_playable())

    async def _look_until_playable(self) -> None:
        while not self._has_been_playable:
            self._has_been_playable = self._runs(SESSIONS) and self._runs_a_game()
            await asyncio.sleep(_LOOK_SECONDS)

    def _runs(self, service: str) -> bool:
        return service in self._gateway.dispatcher.roster.workers

    def _runs_a_game(self) -> bool:
        return any("@" in service for service in self._gateway.dispatcher.roster.workers)

    async def require_ready(self) -> None:
        dispatcher = self._gateway.dispatcher
        await dispatcher.refresh_roster()
        if not dispatcher.listening.is_set():
            raise Rejected.of(NO_REDIS)

    async def require_started(self) -> None:
        await (self.require_ready() if self._has_been_playable else self.require_playable())

    async def require_playable(self) -> None:
        await self.require_ready()
        await self._gateway.require_running(SESSIONS)
        if not self._runs_a_game():
            raise Rejected(503, "ruleset_unavailable", "no game's service is running")
        self._has_been_playable = True

    async def metrics(self) -> bytes:
        return await super().metrics() + await self._system.render()
