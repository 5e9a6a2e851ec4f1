"""Who sits where, who has left, and who is in charge. It is a part of the fold of a table's log."""

from msgspec.structs import replace

from turnstream.contracts.log import Header, Record
from turnstream.contracts.tables import FormerPlayer, Kind, Occupant

_NOBODY = Occupant()
_EACH_FOR_THEMSELVES = Kind()


class Seating:
    __slots__ = (
        "_by_player",
        "_organises",
        "departures",
        "filled_at",
        "header",
        "in_charge",
        "in_charge_since",
        "offered_to",
        "players",
        "resignations",
        "resigned_at",
        "started_at",
    )

    def __init__(self, header: Header) -> None:
        self.header = header
        self.started_at: int | None = None
        self.players = [_NOBODY] * header.seats
        self._by_player: dict[str | None, tuple[int, ...]] = {}
        """Each player's seats. The players are in the order in which they sat down."""
        self.departures: tuple[FormerPlayer, ...] = ()
        self.resignations: tuple[tuple[int, str], ...] = ()
        self.resigned_at: int | None = None
        self.offered_to = tuple(
            one for one in dict.fromkeys(header.kept_for) if one != header.creator
        )
        self.filled_at: int | None = None
        self.in_charge: str | None = None if header.tournament else header.creator
        self.in_charge_since: int | None = None
        self._organises = True
        """The creator has neither sat down nor left."""

    @property
    def kind(self) -> Kind:
        return self.header.kind or _EACH_FOR_THEMSELVES

    def seats_of(self, player_id: str | None) -> list[int]:
        return list(self._by_player.get(player_id, ()))

    def plays(self, player_id: str | None) -> bool:
        """Whether the player has a seat that they have not resigned."""
        return any(not self.players[seat].resigned for seat in self.seats_of(player_id))

    def is_organiser(self, player_id: str | None) -> bool:
        """Whether the player made the table, has never sat at it, and has not left it."""
        return self._organises and player_id == self.header.creator

    @property
    def former_players(self) -> tuple[str | None, ...]:
        """Those who were replaced after the start."""
        return tuple(one.player_id for one in self.departures if one.state != "waiting")

    def _take_seat(self, seat: int, who: Occupant, record: Record) -> None:
        self.players[seat] = replace(who, replaced=self.started_at is not None)
        self._organises &= who.player_id != self.header.creator
        self._answer_offer(who.player_id)
        self._index_players(record.at)
        waiting_room_is_full = self.started_at is None and _NOBODY not in self.players
        if waiting_room_is_full and record.actor != self.in_charge:
            self.filled_at = record.at

    def _leave_seat(self, seat: int, removed: bool, record: Record) -> None:
        who, started = self.players[seat], self.started_at is not None
        if started or (removed and who.player_id not in (None, record.actor)):
            self.departures += (self._as_former(seat, record),)
        self.players[seat], self.filled_at = Occupant(replaced=started), None
        self._index_players(record.at)

    def _as_former(self, seat: int, record: Record) -> FormerPlayer:
        who, started = self.players[seat], self.started_at is not None
        return FormerPlayer(
            seat,
            who.player_id,
            None if who.player_id else who.bot,
            record.version,
            record.at,
            state=("resigned" if who.resigned else "timed_out" if who.absent else "playing")
            if started
            else "waiting",
            began_the_game=started and not who.replaced,
        )

    def _resign(self, seat: int, at: int) -> None:
        self.players[seat] = who = replace(self.players[seat], resigned=True)
        self.resignations += ((seat, who.player_id or ""),)
        self.resigned_at = at
        self._pass_on_charge(at)

    def _step_down(self, at: int) -> None:
        self._organises = False
        self._pass_on_charge(at)

    def _answer_offer(self, player_id: str | None) -> None:
        self.offered_to = tuple(one for one in self.offered_to if one != player_id)

    def _swap(self, seat: int, other: int, at: int) -> None:
        self.players[seat], self.players[other] = self.players[other], self.players[seat]
        self._index_players(at)

    def _reseat(self, seating: tuple[int, ...], at: int) -> None:
        self.players = [self.players[seat] for seat in seating]
        self._index_players(at)

    def _index_players(self, at: int) -> None:
        ids = [who.player_id for who in self.players]
        self._by_player = {
            player_id: tuple(seat for seat, one in enumerate(ids) if one == player_id)
            for player_id in (*self._by_player, *ids)
            if player_id is not None and player_id in ids
        }
        self._pass_on_charge(at)

    def _pass_on_charge(self, at: int) -> None:
        """T4: the powers go to whoever has sat longest, and by preference to one who is present."""
        if self.header.tournament:
            return  # T24: nobody is ever in charge.
        if self.is_organiser(self.in_charge) or self.plays(self.in_charge):
            return
        players = [one for one in self._by_player if self.plays(one)]
        present = [p for p in players if any(self.players[s].in_person for s in self.seats_of(p))]
        # Someone must be able to cancel a waiting room that has emptied.
        last_resort = self.header.creator if self.started_at is None else None
        heir = next(iter(present or players), last_resort)
        if heir != self.in_charge:
            self.in_charge, self.in_charge_since = heir, at
