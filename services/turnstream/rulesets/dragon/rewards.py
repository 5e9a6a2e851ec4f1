"""What actions, wall tiles and the Charter hand out."""

from turnstream.engine import Seat
from turnstream.rulesets.dragon.components import Reward, Source
from turnstream.rulesets.dragon.events import (
    Event,
    FloorsGained,
    GoodsGained,
    PointsGained,
    TrackAdvanced,
)


def gain(seat: Seat, reward: Reward, amount: int, source: Source) -> Event:
    """The event that gives a reward. Points are booked under `source`."""
    match reward:
        case "points":
            return PointsGained(seat, source, amount)
        case "steps":
            return TrackAdvanced(seat, amount)
        case "floors":
            return FloorsGained(seat, amount)
        case good:
            return GoodsGained(seat, good, amount)
