"""Which moves answer which duty, and when the engine answers for the player."""

from collections.abc import Callable
from typing import NamedTuple

from turnstream.engine import Refusal
from turnstream.rulesets.dragon import actions, event_tiles, palaces, persons, super_events
from turnstream.rulesets.dragon import moves as m
from turnstream.rulesets.dragon.components import GOODS
from turnstream.rulesets.dragon.events import Event, NobodyWelcomed
from turnstream.rulesets.dragon.state import Duty, State, Task


class Question(NamedTuple):
    moves: Callable[[State, Duty], list[m.Move]]
    rule: str
    asked: str


QUESTIONS: dict[Task, Question] = {
    "draft": Question(persons.draft_moves, "D4", "take one of your first two persons"),
    "act": Question(actions.action_moves, "D8", "take an action or top up your yuan"),
    "build": Question(palaces.floor_moves, "D9", "place a floor"),
    "recruit": Question(persons.recruit_moves, "D10", "spend a person card"),
    "house": Question(persons.house_moves, "D10", "house the person whom you took"),
    "release": Question(event_tiles.release_moves, "D12", "release a person"),
    "demolish": Question(super_events.demolish_moves, "S1", "give up a floor"),
    "return_goods": Question(super_events.return_moves, "S1", "return goods"),
    "discard": Question(super_events.discard_moves, "S1", "discard a person card"),
    "welcome": Question(super_events.welcome_moves, "S1", "take a young person"),
    "charter": Question(super_events.charter_moves, "S1", "choose a type for the charter"),
}


def answers(state: State, duty: Duty) -> list[m.Move]:
    return QUESTIONS[duty.task].moves(state, duty)


def play(state: State, duty: Duty, move: m.Move) -> list[Event] | Refusal:
    """What a move does by itself, before the month goes on."""
    seat, task = duty.seat, duty.task
    match move:
        case m.Recruit() if task == "recruit":
            return persons.recruit(state, seat, move.tile)
        case m.House() if duty.newcomer:
            return persons.house(state, seat, duty.newcomer, move)
        case m.TakeAction() if task == "act":
            return actions.take_action(state, seat, move.action)
        case m.Release() if duty.cause:
            return event_tiles.release(state, duty, duty.cause, move)
        case m.BuildWall() if task == "act":
            return actions.build_wall(state, seat, move)
        case m.PlaceFloor() if task == "build":
            return palaces.place_floor(state, seat, move.palace)
        case m.BuyPrivilege() if task == "act":
            return actions.buy_privilege(state, seat, move.size)
        case m.TopUp() if task == "act":
            return actions.top_up(state, seat)
        case m.Recruit() if task == "draft":
            return persons.draft(state, seat, move.tile)
        case m.SpendCard() if task == "recruit":
            return persons.spend_card(state, seat, move.card)
        case m.TurnAway() if duty.newcomer:
            return persons.turn_away(state, seat, duty.newcomer)
        case m.Demolish() if task == "demolish":
            return super_events.demolish(state, duty, move)
        case m.ReturnGoods() if task == "return_goods":
            return super_events.return_goods(state, duty, move)
        case m.Discard() if task == "discard":
            return super_events.discard(state, seat, move.card)
        case m.Recruit() if task == "welcome":
            return super_events.welcome(state, duty, move.tile)
        case m.UseCharter() if task == "charter":
            return super_events.use_charter(state, duty, move.person)
    question = QUESTIONS[task]
    return Refusal(question.rule, f"now you must {question.asked}")


def foregone(state: State, duty: Duty) -> list[Event]:
    """The next step of a duty that has only one outcome; nothing where the player has a choice."""
    if duty.task in ("act", "recruit", "draft"):
        # A player's own turn is always theirs to play, even with one move.
        return []
    moves = answers(state, duty)
    if not moves:
        # Every other duty is cut to what the player can do when it is demanded.
        return [NobodyWelcomed(duty.seat)]
    if len(moves) > 1 and not _all_lead_to_the_same(state, duty):
        return []
    events = play(state, duty, moves[0])
    assert not isinstance(events, Refusal)
    return events


def _all_lead_to_the_same(state: State, duty: Duty) -> bool:
    player = state.players[duty.seat]
    match duty.task:
        case "release":
            exposed = (p for index, p in enumerate(player.palaces) if index not in duty.starved)
            return duty.count == sum(len(palace.persons) for palace in exposed)
        case "demolish":
            return duty.count == super_events.floors(player)
        case "return_goods":
            return sum(player.stock(good) > 0 for good in GOODS) == 1
        case _:
            return False
