"""From a parcel to the mail or webhook that it stands for."""

from turnstream.contracts.notices import Notice, Parcel
from turnstream.contracts.tables import TableInfo
from turnstream.eventlog import catalog, channels
from turnstream.eventlog.players import Players
from turnstream.notifications.mail import Mailer
from turnstream.notifications.webhooks import Webhooks
from turnstream.notifications.wording import Message
from turnstream.runtime import notices
from turnstream.runtime.clock import now_ms
from turnstream.runtime.service import Service
from turnstream.runtime.settings import Settings


def base_url(settings: Settings) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    own = f"http://{f'[{host}]' if ':' in host else host}:{settings.port or 8000}"
    return (settings.public_url or own).rstrip("/")


class Post:
    def __init__(self, service: Service) -> None:
        """Raises `BadInput`."""
        settings = service.settings
        self._redis, self._logs = service.redis, service.logs
        self._base_url = base_url(settings)
        url = settings.smtp_url
        self._mailer = Mailer(url, settings.mail_from, self._base_url) if url else None
        self._webhooks = Webhooks(settings.webhook_hosts)

    async def aclose(self) -> None:
        await self._webhooks.close()

    async def send(self, parcel: Parcel) -> int | None:
        """Sends it unless it is no longer true or wanted. Raises `NotDelivered`.

        Returns a time if it is too early: an outage has given a clock more time.
        """
        player_id, notice = parcel.player_id, parcel.notice
        email, webhook = await channels.of_player(self._redis, player_id)
        if notice is None:
            if self._mailer and email and not email.confirmed and email.asked_at == parcel.asked_at:
                await self._mailer.ask_to_confirm(player_id, email)
            return None
        info = (await self._logs.infos([notice.table_id], partial=True)).get(notice.table_id)
        if info is None or (notice := await self._as_of_now(player_id, notice, info)) is None:
            return None
        if notice.type == "clock_warning" and notice.at > now_ms():
            return notice.at
        message = await self._message(player_id, notice, info)
        if parcel.channel == "webhook" and webhook:
            await self._webhooks.tell(message, webhook)
        elif parcel.channel == "email" and self._mailer and email and email.confirmed:
            await self._mailer.tell(message, email)
        return None

    async def _as_of_now(self, player_id: str, notice: Notice, info: TableInfo) -> Notice | None:
        if info.ended_at and notice.type != "game_over":
            return None
        if notice.type in ("your_turn", "clock_warning"):
            present = await notices.calls(self._redis, self._logs, [info])
        else:
            present = await notices.news(self._logs, info)
        same = (one for whose, one in present if (whose, one.id) == (player_id, notice.id))
        return next(same, None)

    async def _message(self, player_id: str, notice: Notice, info: TableInfo) -> Message:
        seated = list(dict.fromkeys(who.player_id for who in info.players))
        names = await Players(self._redis).names(seated)
        games = {game.id: game.name for game in await catalog.rulesets(self._redis)}
        return Message(
            notice,
            player_id,
            game=games.get(info.ruleset, info.ruleset),
            name=names.get(player_id, ""),
            others=tuple(names[one] for one in seated if one in names and one != player_id),
            link=f"{self._base_url}/tables/{info.table_id}",
        )
