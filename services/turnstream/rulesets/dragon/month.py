"""The order of the game: set-up, twelve months, the end of the year."""

from collections.abc import Callable
from typing import TypeAlias

from turnstream.engine import Rng, Unfolding
from turnstream.rulesets.dragon.actions import deal_actions
from turnstream.rulesets.dragon.components import MONTHS, PERSONS, TILE_OF, WALL_TILES, Card, Tile
from turnstream.rulesets.dragon.duties import foregone
from turnstream.rulesets.dragon.event_tiles import draw_calendar, month_event
from turnstream.rulesets.dragon.events import CalendarLaid, DraftBegan, Event, MonthBegan, YearEnded
from turnstream.rulesets.dragon.great_wall import wall_at_the_end, wall_before_mongols
from turnstream.rulesets.dragon.palaces import decay
from turnstream.rulesets.dragon.persons import begin_recruiting, starting_pool
from turnstream.rulesets.dragon.scoring import score_month, score_year
from turnstream.rulesets.dragon.state import Options, Palace, Phase, Player, State
from turnstream.rulesets.dragon.super_events import draw_super_event, super_event

Step: TypeAlias = Callable[[State], list[Event]]

# What follows the actions. The wall comes before the event, so that a warrior released for it
# misses the invasion (W7).
MONTH: tuple[Step, ...] = (
    begin_recruiting,
    wall_before_mongols,
    month_event,
    super_event,
    decay,
    score_month,
)

# Where play goes on when a phase has no decision left.
AFTER: dict[Phase, tuple[Step, ...]] = {
    "actions": MONTH,
    "persons": MONTH[MONTH.index(wall_before_mongols) :],
    "wall": MONTH[MONTH.index(month_event) :],
    "event": MONTH[MONTH.index(super_event) :],
    "super_event": MONTH[MONTH.index(decay) :],
    # W7: the last inspection of the wall has just been paid for, and no palace decays after it.
    "year_end": (score_year,),
}


def before_the_deal(seats: int, options: Options) -> State:
    """D1, D3, W1."""
    player = Player(
        yuan=6,
        palaces=(Palace(2), Palace(2)),
        cards=(*PERSONS, "wild", "wild"),
        wall_tiles=WALL_TILES if options.great_wall else (),
    )
    return State(
        month=0,
        phase="draft",
        duties=(),
        calendar=(),
        super_event=None,
        order=tuple(range(seats)),
        groups=(),
        wall=(),
        players=(player,) * seats,
        pool=starting_pool(seats),
        welcomed=(),
        points={},
        face_down=None,
        options=options,
        values=tile_values(options),
    )


def tile_values(options: Options) -> dict[Tile, Card]:
    return {TILE_OF[card.person, card.age]: card for card in options.cards}


def deal(seats: int, options: Options, rng: Rng) -> list[Event]:
    """D2, S1, D4: the event tiles, any super event, and a random first player."""
    laid = [CalendarLaid(draw_calendar(rng)), *draw_super_event(options, rng)]
    first = rng.below(seats)
    return [*laid, DraftBegan(tuple((first + place) % seats for place in range(seats)))]


def run_until_a_choice(game: Unfolding[State, Event], rng: Rng) -> None:
    while (state := game.state).phase != "over":
        if state.duties:
            events = foregone(state, state.duties[0])
            if not events:
                return
            game.emit(*events)
        elif state.phase in AFTER:
            for step in AFTER[state.phase]:
                game.emit(*step(game.state))
                if game.state.duties:
                    break
        elif state.month < MONTHS:
            month = state.month + 1
            game.emit(MonthBegan(month, state.calendar[month - 1]), *deal_actions(state, rng))
        else:
            game.emit(YearEnded(), *wall_at_the_end(state))
