"""D14 to D16: scoring."""

from turnstream.engine import Standing, rank
from turnstream.rulesets.dragon.components import PERSON_OF, SOURCES
from turnstream.rulesets.dragon.events import Event, FinalScored, MonthScored
from turnstream.rulesets.dragon.state import Player, State

POINTS_PER_PERSON = 2
SALE_PRICE = 2
YUAN_PER_POINT = 3


def score_month(state: State) -> list[Event]:
    """D14: 1 per palace, 1 per court lady's dragon, 1 per small privilege, 2 per large."""
    players = state.players
    scored = MonthScored(
        palaces=tuple([len(player.palaces) for player in players]),
        court_ladies=tuple([state.symbols(player)["court_lady"] for player in players]),
        privileges=tuple([privilege_points(player) for player in players]),
    )
    return [scored]


def privilege_points(player: Player) -> int:
    return player.small_privileges + 2 * player.large_privileges


def score_year(state: State) -> list[Event]:
    """D15: persons, monks and money."""
    scored = FinalScored(
        persons=tuple(map(person_points, state.players)),
        monks=tuple(monk_points(state, player) for player in state.players),
        money=tuple(map(money_points, state.players)),
    )
    return [scored]


def person_points(player: Player) -> int:
    return POINTS_PER_PERSON * len(player.persons)


def monk_points(state: State, player: Player) -> int:
    """D15: each monk scores Buddhas × the floors of its palace."""
    return sum(
        state.values[tile].symbols * palace.floors
        for palace in player.palaces
        for tile in palace.persons
        if PERSON_OF[tile] == "monk"
    )


def money_points(player: Player) -> int:
    """D15: each rice and firework sells for 2 yuan, then 1 point per full 3 yuan."""
    return (player.yuan + SALE_PRICE * (player.rice + player.fireworks)) // YUAN_PER_POINT


def standings(state: State) -> tuple[Standing, ...]:
    """D16: most points wins. A tie goes to turn order."""
    nothing = (0,) * len(state.players)
    sources: list[dict[str, int]] = [
        {source: state.points.get(source, nothing)[seat] for source in SOURCES}
        for seat in state.seats
    ]
    return rank(sources, tiebreak=lambda seat: -state.order.index(seat))
