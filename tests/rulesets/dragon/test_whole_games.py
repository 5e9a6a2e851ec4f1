"""Seeded random games over every seat count and option."""

from collections import Counter
from itertools import product

import pytest

from turnstream.engine import QuickRng, Refusal, Rng, advance
from turnstream.engine.options import resolve_options
from turnstream.engine.shapes import to_plain
from turnstream.engine.texts import fill, load_texts
from turnstream.rulesets.dragon import RULES
from turnstream.rulesets.dragon import components as box
from turnstream.rulesets.dragon import events as e
from turnstream.rulesets.dragon import moves as m

PLACES = [-1, 0, 1, 2, 3, 10**30]
EVERY_MOVE = [
    *map(m.TakeAction, box.PLAIN_ACTIONS),
    *map(m.BuyPrivilege, ["small", "large"]),
    *map(m.BuildWall, box.WALL_TILES),
    *map(m.PlaceFloor, [None, *PLACES]),
    *map(m.Recruit, box.TILES),
    *map(m.SpendCard, box.PERSONS),
    *map(m.UseCharter, box.PERSONS),
    *map(m.Discard, box.PERSON_CARDS),
    *(m.House(*args) for args in product(PLACES, [None, *box.TILES])),
    *(m.Demolish(*args) for args in product(PLACES, [None, *box.TILES])),
    *(m.Release(*args) for args in product(PLACES, box.TILES)),
    *(m.ReturnGoods(*args) for args in product(box.GOODS, PLACES)),
    m.TopUp(),
    m.TurnAway(),
]


def game(seats, options, seed, super_event=None):
    """Yields each state of a random game, with the events that led to it."""
    options = resolve_options(RULES, options)
    rng, whim = Rng(str(seed).encode()), QuickRng(seed)
    events = RULES.setup(seats, options, rng)
    if super_event:
        events = [*events, e.SuperEventDrawn(super_event)]
    state = advance(RULES, RULES.initial(seats, options), events)
    for _ in range(1000):
        yield state, events
        if RULES.result(state):
            return
        [seat] = RULES.to_move(state, seats)
        events = RULES.decide(state, seat, whim.choice(RULES.legal(state, seat)), rng)
        state = advance(RULES, state, events)
    pytest.fail("the game did not end")


def left_the_game(event):
    match event:
        case e.PersonReleased(tile=tile) | e.NewcomerTurnedAway(tile=tile):
            return tile
        case e.PersonHoused(replacing=tile) | e.FloorLost(releasing=tile):
            return tile
    return None


def check_pieces(state, released, box_of_tiles):
    housed = [tile for player in state.players for tile in player.persons]
    waiting = [duty.newcomer for duty in state.duties if duty.newcomer]
    assert Counter(state.pool) + Counter(housed + waiting + released) == Counter(box_of_tiles)
    assert min(state.pool.values()) >= 0
    assert len(state.wall) <= 12
    spaces = [state.players[seat].track for seat in state.order]
    assert sorted(state.order) == list(state.seats)
    assert spaces == sorted(spaces, reverse=True)
    for seat, player in enumerate(state.players):
        assert min(player.yuan, player.rice, player.fireworks) >= 0
        assert all(max(1, len(one.persons)) <= one.floors <= 3 for one in player.palaces)
        laid = [section.tile for section in state.wall if section.seat == seat]
        own = box.WALL_TILES if state.options.great_wall else ()
        assert sorted([*laid, *player.wall_tiles]) == sorted(own)


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
@pytest.mark.parametrize("super_events", ["off", "open", "hidden"])
def test_games_end_with_every_piece_accounted_for_and_fold_to_the_live_state(seats, super_events):
    for great_wall, cost in product([True, False], [6, 7]):
        options = {
            "great_wall": great_wall,
            "large_privilege_cost": cost,
            "super_events": super_events,
        }
        folded = start = RULES.initial(seats, resolve_options(RULES, options))
        released = []
        for state, events in game(seats, options, seed=f"{seats} {options}"):
            folded = advance(RULES, folded, list(events))
            assert folded == state
            released += filter(None, map(left_the_game, events))
            check_pieces(state, released, start.pool)
        assert (state.month, RULES.to_move(state, seats)) == (12, ())
        assert not any(player.cards for player in state.players)


@pytest.mark.parametrize(("seed", "super_event"), list(enumerate(box.SUPER_EVENTS)))
def test_decide_accepts_exactly_the_legal_moves(seed, super_event):
    for state, _ in game(2 + seed % 4, {}, seed, super_event):
        # Month 7 has the super event's questions; two more months cover all the others.
        for seat in RULES.to_move(state, len(state.players)) if state.month in (0, 7, 12) else ():
            legal = RULES.legal(state, seat)
            assert len(legal) == len(set(legal)) > 0
            for move in {*EVERY_MOVE, *legal}:
                answer = RULES.decide(state, seat, move, QuickRng(0))
                assert isinstance(answer, Refusal) == (move not in legal), move


@pytest.mark.parametrize(("seed", "super_event"), list(enumerate(box.SUPER_EVENTS)))
def test_the_story_and_the_moves_are_told_without_internal_names(seed, super_event):
    told = set()
    for state, events in game(3, {}, seed, super_event):
        told |= {*events, *(move for seat in state.seats for move in RULES.legal(state, seat))}
    for texts, struct in product(load_texts(RULES).values(), told):
        data = to_plain(struct)
        keys = [f"{kind}.{data['type']}" for kind in ("event", "heading", "move")]
        [template] = [texts[key] for key in keys if key in texts]
        sentence = fill(template, data, texts, ["Ada", "Bo", "Cy"])
        assert not any(mark in sentence for mark in ("_", "{", "null", "  ")), sentence
