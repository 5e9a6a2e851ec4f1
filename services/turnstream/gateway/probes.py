"""A gateway's probes: it is ready once games can be played, and it reports for the whole system."""

from turnstream.contracts.errors import Rejected
from turnstream.contracts.services import SESSIONS
from turnstream.gateway.context import Gateway
from turnstream.gateway.system_metrics import SystemMetrics
from turnstream.runtime.dispatcher import NO_REDIS
from turnstream.runtime.probes import Probes


class GatewayProbes(Probes):
    def __init__(self, gateway: Gateway) -> None:
        super().__init__(gateway.service)
        self._gateway = gateway
        self._system = SystemMetrics(gateway.redis)

    async def require_ready(self) -> None:
        dispatcher = self._gateway.dispatcher
        await dispatcher.refresh_roster()
        if not dispatcher.listening.is_set():
            raise Rejected.of(NO_REDIS)
        await self._gateway.require_running(SESSIONS)
        if not any("@" in service for service in dispatcher.roster.workers):
            raise Rejected(503, "ruleset_unavailable", "no game's service is running")

    async def metrics(self) -> bytes:
        return await super().metrics() + await self._system.render()
