"""What can happen. A `PerSeat` holds one number for each seat."""

from typing import TypeAlias

from msgspec import Struct

from turnstream.engine import Seat
from turnstream.rulesets.dragon.components import (
    Action,
    EventTile,
    Good,
    Person,
    PersonCard,
    Privilege,
    Source,
    SuperEvent,
    Tile,
    WallTile,
)
from turnstream.rulesets.dragon.state import Cause, PerSeat, Task

# Set-up


class CalendarLaid(Struct, frozen=True, tag=True):
    calendar: tuple[EventTile, ...]


class SuperEventDrawn(Struct, frozen=True, tag=True):
    super_event: SuperEvent


class SuperEventLaidFaceDown(Struct, frozen=True, tag=True):
    super_event: SuperEvent | None
    """None in the event as players see it."""


class DraftBegan(Struct, frozen=True, tag=True):
    order: tuple[Seat, ...]


class PersonDrafted(Struct, frozen=True, tag=True):
    seat: Seat
    tile: Tile


SetUpEvent: TypeAlias = (
    CalendarLaid | SuperEventDrawn | SuperEventLaidFaceDown | DraftBegan | PersonDrafted
)


# Actions


class MonthBegan(Struct, frozen=True, tag=True):
    month: int
    event: EventTile


class ActionsDealt(Struct, frozen=True, tag=True):
    groups: tuple[tuple[Action, ...], ...]
    order: tuple[Seat, ...]


class ActionTaken(Struct, frozen=True, tag=True):
    seat: Seat
    action: Action
    fee: int


class ToppedUp(Struct, frozen=True, tag=True):
    seat: Seat
    yuan: int


class GoodsGained(Struct, frozen=True, tag=True):
    seat: Seat
    good: Good
    amount: int


class FloorsGained(Struct, frozen=True, tag=True):
    seat: Seat
    floors: int


class FloorPlaced(Struct, frozen=True, tag=True):
    seat: Seat
    palace: int | None


class TrackAdvanced(Struct, frozen=True, tag=True):
    seat: Seat
    steps: int


class PointsGained(Struct, frozen=True, tag=True):
    seat: Seat
    source: Source
    points: int


class PrivilegeBought(Struct, frozen=True, tag=True):
    seat: Seat
    size: Privilege
    cost: int


ActionPhaseEvent: TypeAlias = (
    MonthBegan
    | ActionsDealt
    | ActionTaken
    | ToppedUp
    | GoodsGained
    | FloorsGained
    | FloorPlaced
    | TrackAdvanced
    | PointsGained
    | PrivilegeBought
)


# Persons


class RecruitingBegan(Struct, frozen=True, tag=True):
    order: tuple[Seat, ...]


class PersonRecruited(Struct, frozen=True, tag=True):
    seat: Seat
    tile: Tile
    card: PersonCard


class CardSpent(Struct, frozen=True, tag=True):
    seat: Seat
    card: PersonCard


class PersonHoused(Struct, frozen=True, tag=True):
    seat: Seat
    tile: Tile
    palace: int
    steps: int
    replacing: Tile | None = None


class NewcomerTurnedAway(Struct, frozen=True, tag=True):
    seat: Seat
    tile: Tile


PersonPhaseEvent: TypeAlias = (
    RecruitingBegan | PersonRecruited | CardSpent | PersonHoused | NewcomerTurnedAway
)


# Event tiles


class EventBegan(Struct, frozen=True, tag=True):
    event: EventTile


class TributePaid(Struct, frozen=True, tag=True):
    yuan: PerSeat


class PalacesSupplied(Struct, frozen=True, tag=True):
    rice: PerSeat


class MongolsFought(Struct, frozen=True, tag=True):
    points: PerSeat


class FestivalHeld(Struct, frozen=True, tag=True):
    points: PerSeat
    fireworks: PerSeat


class ReleasesDemanded(Struct, frozen=True, tag=True):
    cause: Cause
    persons: PerSeat


class PersonReleased(Struct, frozen=True, tag=True):
    seat: Seat
    tile: Tile
    palace: int
    cause: Cause


EventPhaseEvent: TypeAlias = (
    EventBegan
    | TributePaid
    | PalacesSupplied
    | MongolsFought
    | FestivalHeld
    | ReleasesDemanded
    | PersonReleased
)


# Scoring


class PalacesDecayed(Struct, frozen=True, tag=True):
    seat: Seat
    palaces: tuple[int, ...]


class MonthScored(Struct, frozen=True, tag=True):
    palaces: PerSeat
    court_ladies: PerSeat
    privileges: PerSeat


class YearEnded(Struct, frozen=True, tag=True):
    """Month 12 has been scored; W6 and D15 follow."""


class FinalScored(Struct, frozen=True, tag=True):
    persons: PerSeat
    monks: PerSeat
    money: PerSeat


ScoringEvent: TypeAlias = PalacesDecayed | MonthScored | YearEnded | FinalScored


# The Great Wall


class WallTileLaid(Struct, frozen=True, tag=True):
    seat: Seat
    tile: WallTile
    month: int


class WallScored(Struct, frozen=True, tag=True):
    length: int
    needed: int
    points: PerSeat


class WallFellShort(Struct, frozen=True, tag=True):
    length: int
    needed: int
    must_release: tuple[Seat, ...]


GreatWallEvent: TypeAlias = WallTileLaid | WallScored | WallFellShort


# Super events


class SuperEventBegan(Struct, frozen=True, tag=True):
    super_event: SuperEvent
    revealed: bool


class SuperEventScored(Struct, frozen=True, tag=True):
    points: PerSeat


class ChoicesDemanded(Struct, frozen=True, tag=True):
    task: Task
    counts: PerSeat


class FloorLost(Struct, frozen=True, tag=True):
    seat: Seat
    palace: int
    releasing: Tile | None


class GoodsReturned(Struct, frozen=True, tag=True):
    seat: Seat
    good: Good
    amount: int


class TrackReset(Struct, frozen=True, tag=True):
    """Volcanic eruption."""


class CardDiscarded(Struct, frozen=True, tag=True):
    seat: Seat
    card: PersonCard


class PersonWelcomed(Struct, frozen=True, tag=True):
    seat: Seat
    tile: Tile


class NobodyWelcomed(Struct, frozen=True, tag=True):
    seat: Seat


class PrivilegesDiscarded(Struct, frozen=True, tag=True):
    """Assassination."""


class CharterUsed(Struct, frozen=True, tag=True):
    seat: Seat
    person: Person


SuperEventStep: TypeAlias = (
    SuperEventBegan
    | SuperEventScored
    | ChoicesDemanded
    | FloorLost
    | GoodsReturned
    | TrackReset
    | CardDiscarded
    | PersonWelcomed
    | NobodyWelcomed
    | PrivilegesDiscarded
    | CharterUsed
)


Event: TypeAlias = (
    SetUpEvent
    | ActionPhaseEvent
    | PersonPhaseEvent
    | EventPhaseEvent
    | ScoringEvent
    | GreatWallEvent
    | SuperEventStep
)
