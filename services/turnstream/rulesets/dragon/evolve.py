"""How each event changes the state, in the order of the rulebook."""

from collections.abc import Callable
from operator import add
from typing import Any, TypeVar, assert_never, get_args

from msgspec.structs import replace

from turnstream.engine import Seat
from turnstream.rulesets.dragon import events as e
from turnstream.rulesets.dragon.components import Good, PersonCard, Source, Tile
from turnstream.rulesets.dragon.state import (
    Cause,
    Duty,
    Group,
    Palace,
    PerSeat,
    Section,
    State,
    Task,
)

T = TypeVar("T")


def evolve(state: State, event: e.Event) -> State:
    return _CHAPTER_OF[type(event)](state, event)


def _set_up(state: State, event: e.SetUpEvent) -> State:
    """D2, S1, D4: the event tiles, any super event, and the first two persons."""
    match event:
        case e.CalendarLaid(calendar):
            return replace(state, calendar=calendar)
        case e.SuperEventDrawn(drawn):
            return replace(state, super_event=drawn)
        case e.SuperEventLaidFaceDown(face_down):
            return replace(state, face_down=face_down)
        case e.DraftBegan(order):
            duties = tuple(Duty(seat, "draft", 2) for seat in order)
            return replace(state, order=order, duties=duties)
        case e.PersonDrafted(seat, tile):
            return _take(state, seat, tile)
        case _:
            assert_never(event)


def _action_phase(state: State, event: e.ActionPhaseEvent) -> State:
    """D7 to D9: each player takes an action, and receives what it gives."""
    match event:
        case e.MonthBegan(month):
            return replace(state, month=month)
        case e.ActionsDealt(dealt, order):
            duties = tuple(Duty(seat, "act") for seat in order)
            return replace(state, phase="actions", groups=tuple(map(Group, dealt)), duties=duties)
        case e.ActionTaken(seat, action, fee):
            groups = tuple(
                Group(group.actions, (*group.picked_by, seat)) if action in group.actions else group
                for group in state.groups
            )
            state = replace(state, groups=groups, duties=state.duties[1:])
            return _add(state, seat, "yuan", -fee) if fee else state
        case e.ToppedUp(seat, amount):
            return _done(_add(state, seat, "yuan", amount))
        case e.GoodsGained(seat, good, amount):
            return _add(state, seat, good, amount)
        case e.FloorsGained(seat, floors):
            return replace(state, duties=(Duty(seat, "build", floors), *state.duties))
        case e.FloorPlaced(seat, where):
            row = state.players[seat].palaces
            if where is None:
                return _done(_player(state, seat, palaces=(*row, Palace(1))))
            taller = Palace(row[where].floors + 1, row[where].persons)
            return _done(_palace(state, seat, where, taller))
        case e.TrackAdvanced(seat, steps):
            return _advance(state, seat, steps)
        case e.PointsGained(seat, source, gained):
            return _score(state, source, tuple(gained * (other == seat) for other in state.seats))
        case e.PrivilegeBought(seat, size, cost):
            player = state.players[seat]
            if size == "small":
                state = _player(state, seat, small_privileges=player.small_privileges + 1)
            else:
                state = _player(state, seat, large_privileges=player.large_privileges + 1)
            return _add(state, seat, "yuan", -cost)
        case _:
            assert_never(event)


def _person_phase(state: State, event: e.PersonPhaseEvent) -> State:
    """D10, D11: each player spends a card, and houses the newcomer or turns them away."""
    match event:
        case e.RecruitingBegan(order):
            duties = tuple(Duty(seat, "recruit") for seat in order)
            return replace(state, phase="persons", duties=duties)
        case e.PersonRecruited(seat, tile, card):
            return _take(_discard(state, seat, card), seat, tile)
        case e.CardSpent(seat, card):
            return _done(_discard(state, seat, card))
        case e.PersonHoused(seat, tile, index, steps, replacing):
            palace = state.players[seat].palaces[index]
            housed = Palace(palace.floors, (*_without(palace.persons, replacing), tile))
            return _done(_advance(_palace(state, seat, index, housed), seat, steps))
        case e.NewcomerTurnedAway():
            return _done(state)
        case _:
            assert_never(event)


def _event_phase(state: State, event: e.EventPhaseEvent) -> State:
    """D12: the month's event, and the persons that it costs."""
    match event:
        case e.EventBegan():
            return replace(state, phase="event")
        case e.TributePaid(yuan):
            return _pay(state, "yuan", yuan)
        case e.PalacesSupplied(rice):
            return _pay(state, "rice", rice)
        case e.MongolsFought(points):
            return _score(state, "mongols", points)
        case e.FestivalHeld(points, fireworks):
            return _pay(_score(state, "festivals", points), "fireworks", fireworks)
        case e.ReleasesDemanded(cause, persons):
            return _demand(state, "release", persons, cause)
        case e.PersonReleased(seat, tile, index, cause):
            palace = state.players[seat].palaces[index]
            if cause == "drought":
                duty = replace(state.duties[0], starved=(*state.duties[0].starved, index))
                state = replace(state, duties=(duty, *state.duties[1:]))
            left = Palace(palace.floors, _without(palace.persons, tile))
            return _done(_palace(state, seat, index, left))
        case _:
            assert_never(event)


def _scoring(state: State, event: e.ScoringEvent) -> State:
    """D13 to D15: decay, the month's points, and the end of the year."""
    match event:
        case e.PalacesDecayed(seat, decayed):
            for index in reversed(decayed):
                state = _lower(state, seat, index)
            return state
        case e.MonthScored(palaces, court_ladies, privileges):
            state = _score(replace(state, phase="scoring"), "palaces", palaces)
            return _score(_score(state, "court_ladies", court_ladies), "privileges", privileges)
        case e.YearEnded():
            return replace(state, phase="year_end")
        case e.FinalScored(persons, monks, money):
            state = _score(_score(state, "persons", persons), "monks", monks)
            return replace(_score(state, "money", money), phase="over")
        case _:
            assert_never(event)


def _great_wall(state: State, event: e.GreatWallEvent) -> State:
    """W3, W5, W6: a tile is laid, or the wall is inspected."""
    match event:
        case e.WallTileLaid(seat, shown):
            state = _player(state, seat, wall_tiles=_without(state.players[seat].wall_tiles, shown))
            return replace(state, wall=(*state.wall, Section(seat, shown)))
        case e.WallScored(points=points):
            return _score(state, "wall", points)
        case e.WallFellShort(must_release=seats):
            duties = tuple(Duty(seat, "release", cause="wall") for seat in seats)
            phase = "year_end" if state.phase == "year_end" else "wall"
            return replace(state, phase=phase, duties=duties)
        case _:
            assert_never(event)


def _super_event(state: State, event: e.SuperEventStep) -> State:
    """S1: the super event of month 7."""
    match event:
        case e.SuperEventBegan(drawn):
            return replace(state, phase="super_event", super_event=drawn, face_down=None)
        case e.SuperEventScored(points):
            return _score(state, "super_event", points)
        case e.ChoicesDemanded(task, counts):
            return _demand(state, task, counts)
        case e.FloorLost(seat, index, releasing):
            return _done(_lower(state, seat, index, releasing))
        case e.GoodsReturned(seat, good, amount):
            return _done(_add(state, seat, good, -amount), amount)
        case e.TrackReset():
            return _everyone(state, track=0)
        case e.CardDiscarded(seat, card):
            return _done(_discard(state, seat, card))
        case e.PersonWelcomed(seat, tile):
            return _take(replace(state, welcomed=(*state.welcomed, tile)), seat, tile)
        case e.NobodyWelcomed():
            return _done(state)
        case e.PrivilegesDiscarded():
            return _everyone(state, small_privileges=0, large_privileges=0)
        case e.CharterUsed():
            return _done(state)
        case _:
            assert_never(event)


_CHAPTERS: dict[object, Callable[[State, Any], State]] = {
    e.SetUpEvent: _set_up,
    e.ActionPhaseEvent: _action_phase,
    e.PersonPhaseEvent: _person_phase,
    e.EventPhaseEvent: _event_phase,
    e.ScoringEvent: _scoring,
    e.GreatWallEvent: _great_wall,
    e.SuperEventStep: _super_event,
}
# The chapter is looked up by class, because trying each in turn slows a simulation by 13%.
_CHAPTER_OF = {kind: chapter for kinds, chapter in _CHAPTERS.items() for kind in get_args(kinds)}


def _without(items: tuple[T, ...], item: T | None) -> tuple[T, ...]:
    if item is None:
        return items
    index = items.index(item)
    return items[:index] + items[index + 1 :]


def _player(state: State, seat: Seat, **changes: Any) -> State:
    players = list(state.players)
    players[seat] = replace(players[seat], **changes)
    return replace(state, players=tuple(players))


def _everyone(state: State, **changes: Any) -> State:
    return replace(state, players=tuple(replace(player, **changes) for player in state.players))


def _add(state: State, seat: Seat, good: Good, amount: int) -> State:
    return _player(state, seat, **{good: state.players[seat].stock(good) + amount})


def _pay(state: State, good: Good, amounts: PerSeat) -> State:
    for seat, amount in enumerate(amounts):
        if amount:
            state = _add(state, seat, good, -amount)
    return state


def _score(state: State, source: Source, points: PerSeat) -> State:
    if not any(points):
        return state
    if before := state.points.get(source):
        points = tuple(map(add, before, points))
    return replace(state, points={**state.points, source: points})


def _advance(state: State, seat: Seat, steps: int) -> State:
    """D5: on one space, the later arrival goes first."""
    space = state.players[seat].track + steps
    ahead = [other for other in state.order if state.players[other].track > space]
    behind = [other for other in state.order[len(ahead) :] if other != seat]
    return replace(_player(state, seat, track=space), order=(*ahead, seat, *behind))


def _palace(state: State, seat: Seat, index: int, palace: Palace) -> State:
    """Puts a palace in the place of another. One with no floor left is gone."""
    row = state.players[seat].palaces
    standing = (palace,) if palace.floors else ()
    return _player(state, seat, palaces=row[:index] + standing + row[index + 1 :])


def _lower(state: State, seat: Seat, index: int, releasing: Tile | None = None) -> State:
    palace = state.players[seat].palaces[index]
    lower = Palace(palace.floors - 1, _without(palace.persons, releasing))
    return _palace(state, seat, index, lower)


def _discard(state: State, seat: Seat, card: PersonCard) -> State:
    return _player(state, seat, cards=_without(state.players[seat].cards, card))


def _take(state: State, seat: Seat, tile: Tile) -> State:
    """The tile leaves the pool, and is housed before anyone else decides anything."""
    duties = (Duty(seat, "house", newcomer=tile), *_done(state).duties)
    return replace(state, pool={**state.pool, tile: state.pool[tile] - 1}, duties=duties)


def _demand(state: State, task: Task, counts: PerSeat, cause: Cause | None = None) -> State:
    duties = (Duty(seat, task, counts[seat], cause=cause) for seat in state.order if counts[seat])
    return replace(state, duties=tuple(duties))


def _done(state: State, times: int = 1) -> State:
    """Counts off the duty that is being asked."""
    duty, later = state.duties[0], state.duties[1:]
    if duty.count > times:
        return replace(state, duties=(replace(duty, count=duty.count - times), *later))
    return replace(state, duties=later)
