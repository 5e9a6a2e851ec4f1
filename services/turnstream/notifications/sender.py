"""Turning an item of the outbox into a mail, a webhook or a push, and sending it.

Each channel's module is imported only once it is needed, so that a host does not load the SMTP,
HTTP and encryption libraries of channels that nobody uses.
"""

from contextlib import AsyncExitStack
from functools import cached_property
from typing import TYPE_CHECKING

from turnstream.contracts.envelopes import SignInWanted
from turnstream.contracts.notices import MailTrouble, Notice
from turnstream.contracts.tables import TableInfo
from turnstream.eventlog import catalog
from turnstream.notifications.failure import NotDueYet
from turnstream.notifications.news import news
from turnstream.notifications.outbox import OutboxItem
from turnstream.notifications.wording import Message
from turnstream.players import contacts, mail_trouble
from turnstream.players.records import Players
from turnstream.readmodels import turn_notices
from turnstream.runtime.clock import now_ms
from turnstream.runtime.service import Service
from turnstream.runtime.settings import ServerSettings

if TYPE_CHECKING:
    from turnstream.notifications.mail import Mailer
    from turnstream.notifications.posting import Poster


def base_url(settings: ServerSettings) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    own = f"http://{f'[{host}]' if ':' in host else host}:{settings.port or 8000}"
    return (settings.public_url or own).rstrip("/")


def _mailer_of(settings: ServerSettings) -> "Mailer | None":
    if not settings.smtp_url:
        return None
    from turnstream.notifications.mail import Mailer

    return Mailer(settings.smtp_url, settings.mail_from, base_url(settings), settings.host_name)


class Sender:
    def __init__(self, service: Service) -> None:
        """Raises `BadInput`."""
        self._settings = settings = service.settings
        self._redis, self._logs = service.redis, service.logs
        self._base_url = base_url(settings)
        self._delay_ms = round(1000 * settings.notice_delay)
        self._mailer = _mailer_of(settings)
        self._to_close = AsyncExitStack()

    @cached_property
    def _poster(self) -> "Poster":
        from turnstream.notifications.posting import Poster

        poster = Poster()
        self._to_close.push_async_callback(poster.aclose)
        return poster

    async def aclose(self) -> None:
        await self._to_close.aclose()

    async def send(self, item: OutboxItem) -> None:
        """Sends an item, unless it is no longer true or wanted.

        Raises `NotDueYet` or `NotDelivered`.
        """
        if item.notice:
            await self._send_notice(item, item.notice)
        elif item.sign_in:
            await self._send_sign_in_link(item.player_id, item.sign_in)
        else:
            await self._send_confirmation(item)

    async def note_failure(self, item: OutboxItem, final: bool) -> None:
        """Lets a player who waits for a confirmation see that it has not gone out."""
        if item.notice is None and item.sign_in is None:
            trouble: MailTrouble = "undeliverable" if final else "delayed"
            await mail_trouble.note(self._redis, item.player_id, item.asked_at, trouble)

    async def _send_sign_in_link(self, player_id: str, wanted: SignInWanted) -> None:
        if self._mailer:
            from turnstream.notifications.sign_in_mail import send_link

            await send_link(self._redis, self._mailer, player_id, wanted)

    async def _send_confirmation(self, item: OutboxItem) -> None:
        email = (await contacts.of_player(self._redis, item.player_id)).email
        still_wanted = email and not email.confirmed and email.asked_at == item.asked_at
        if self._mailer and email and still_wanted:
            await self._mailer.ask_to_confirm(item.player_id, email)
            await mail_trouble.forget(self._redis, item.player_id)

    async def _send_notice(self, item: OutboxItem, queued: Notice) -> None:
        info = (await self._logs.infos([queued.table_id], partial=True)).get(queued.table_id)
        notice = await self._if_still_true(item.player_id, queued, info) if info else None
        if info is None or notice is None:
            return
        if (due := await self._due(item.player_id, notice, info)) > now_ms():
            raise NotDueYet(due)
        await self._tell(item, await self._message(item.player_id, notice, info))

    async def _tell(self, item: OutboxItem, message: Message) -> None:
        email, webhook = await contacts.of_player(self._redis, item.player_id)
        if item.channel == "email" and self._mailer and email and email.gets_notices:
            await self._mailer.tell(message, email)
        elif item.channel == "webhook" and webhook:
            from turnstream.notifications import webhooks

            await webhooks.tell(self._poster, message, webhook, self._settings.webhook_hosts)
        elif item.channel == "push":
            from turnstream.notifications.push import Pusher

            await Pusher(self._redis, self._poster, self._settings).tell(message, item.device_id)

    async def _if_still_true(
        self, player_id: str, queued: Notice, info: TableInfo
    ) -> Notice | None:
        """The same notice as the table gives it now, which may be for a later time."""
        if info.ended_at and not queued.kind.sent_after_the_end:
            return None
        present = await turn_notices.calls(self._redis, self._logs, [info])
        present += await news(self._logs, info)
        same = (one for whose, one in present if (whose, one.id) == (player_id, queued.id))
        return next(same, None)

    async def _due(self, player_id: str, notice: Notice, info: TableInfo) -> int:
        """A player in the middle of a turn is told nothing delayed until they stop making moves."""
        head = await self._logs.head(info.table_id) if notice.kind.delayed else None
        waits = head.waits if head else ()
        in_a_turn = [w.at for w in waits if w.turn and info.players[w.seat].player_id == player_id]
        if in_a_turn:
            return max(in_a_turn) + self._delay_ms
        return notice.at if notice.kind.scheduled else 0

    async def _message(self, player_id: str, notice: Notice, info: TableInfo) -> Message:
        (notice,) = await turn_notices.in_full(
            self._redis, self._logs, player_id, [notice], {info.table_id: info}
        )
        names = await Players(self._redis).names([player_id])
        games = {game.id: game.name for game in await catalog.rulesets(self._redis)}
        return Message(
            notice,
            player_id,
            game=games.get(info.ruleset, info.ruleset),
            name=names.get(player_id, ""),
            others=notice.opponents,
            link=f"{self._base_url}/tables/{info.table_id}",
            left_ms=notice.deadline and max(notice.deadline - now_ms(), 1),
        )
