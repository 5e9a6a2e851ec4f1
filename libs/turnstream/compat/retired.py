"""The methods of release 0.1.0 that Turnstream itself no longer calls, on their old classes."""

from turnstream.gateway import chat
from turnstream.notifications.outbox import Outbox, OutboxItem
from turnstream.players.records import Players
from turnstream.store.commit import Commit
from turnstream.store.messaging import encode
from turnstream.writer.archive_fetches import ArchiveFetches
from turnstream.writer.work import Call


class PlayersWithChat(Players):
    async def erase(self, player_id: str) -> None:
        await chat.erase(self._redis, player_id)
        await super().erase(player_id)


class OutboxWithPost(Outbox):
    async def post(self, parcel: OutboxItem, due: int) -> None:
        await self._redis.client.zadd(self._queue, {encode(parcel): due})

    def put(self, commit: Commit, parcel: OutboxItem, due: int) -> None:
        super().put(commit, parcel, due)


class WaitingRoom(ArchiveFetches):
    def admit(self, call: Call) -> None:
        self.defer(call)

    def take_from(self, calls: list[Call], table_ids: set[str]) -> None:
        for call in calls:
            if call.request.table_id in table_ids:
                self.defer(call)
        calls[:] = [call for call in calls if call.request.table_id not in table_ids]
