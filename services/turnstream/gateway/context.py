"""What the routes and the sockets of one gateway share."""

from typing import TYPE_CHECKING

from turnstream.contracts.catalog import RulesetInfo
from turnstream.contracts.errors import Rejected
from turnstream.contracts.tables import TableInfo
from turnstream.engine.errors import BadInput
from turnstream.eventlog import catalog
from turnstream.gateway.ratelimit import RateLimit
from turnstream.gateway.renames import Renames
from turnstream.gateway.shell import Shell
from turnstream.gateway.watching import Watching
from turnstream.players.records import Players
from turnstream.runtime.dispatcher import NO_TABLE, Dispatcher, service_down
from turnstream.runtime.service import Service
from turnstream.runtime.settings import ServerSettings
from turnstream.store import keys

if TYPE_CHECKING:
    from turnstream.gateway.oidc import Provider


def _provider_of(settings: ServerSettings) -> "Provider | None":
    if not settings.oidc_issuer:
        return None
    try:
        from turnstream.gateway.oidc import Provider
    except ModuleNotFoundError:
        raise BadInput("--oidc-issuer needs the extra oidc: pip install '.[oidc]'") from None
    return Provider(settings)


class Gateway:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.settings = service.settings
        self.redis = service.redis
        self.logs = service.logs
        self.players = Players(service.redis)
        self.dispatcher = Dispatcher(service.redis, service.process)
        self.watching = Watching(self.dispatcher, service.logs, self.players)
        self.renames = Renames(self.watching, service.logs, self.players)
        self.rate_limit = RateLimit(service.settings.rate_limit)
        self.shell = Shell(service.settings)
        self.provider = _provider_of(service.settings)

    async def table(self, table_id: str) -> TableInfo:
        info = await self.logs.info(table_id) if keys.is_table_id(table_id) else None
        if info is None:
            raise Rejected.of(NO_TABLE)
        return info

    async def new_table_id(self, derived_from: str | None = None) -> str:
        if not self.dispatcher.roster.partitions:
            await self.dispatcher.refresh_roster()
        return keys.new_table_id(self.dispatcher.roster.partitions or 1, derived_from)

    async def rulesets(self) -> dict[str, RulesetInfo]:
        """By id, the version at which new tables are made: the newest that runs, if any does."""
        await self.dispatcher.refresh_roster()
        running = self.dispatcher.roster.workers
        infos = await catalog.rulesets(self.redis)
        ranked = sorted(infos, key=lambda info: (info.id, info.service in running, info.version))
        return {info.id: info for info in ranked}

    async def require_running(self, service: str) -> None:
        if not await self.dispatcher.is_running(service):
            raise Rejected.of(service_down(service))
