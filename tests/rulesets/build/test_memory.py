"""What a bot recalls is always true, and is more than its view shows."""

from collections import Counter

import pytest

from turnstream.engine import QuickRng
from turnstream.engine.options import resolve_options
from turnstream.engine.ruleset import advance, shown_to
from turnstream.rulesets.build import RULES
from turnstream.rulesets.build.events import CardsDrawn, CardStolen, DeckShuffled

OPTIONS = resolve_options(RULES, {})


def moments(seats, seed):
    """Each state of a game that is half sensible and half random, with all its events so far."""
    rng = QuickRng(seed)
    events = list(latest := RULES.setup(seats, OPTIONS, rng))
    state = advance(RULES, RULES.initial(seats, OPTIONS), latest)
    while (seat := state.mover) is not None:
        yield state, events, latest
        sensible = RULES.playout_move(state, seat, rng)
        move = rng.choice([sensible, rng.choice(RULES.legal(state, seat))])
        events = [*events, *(latest := RULES.decide(state, seat, move, rng))]
        state = advance(RULES, state, latest)


def recalled(state, events, seat):
    return RULES.recall(RULES.view(state, seat), seat, OPTIONS, shown_to(RULES, events, seat))


def world(state, events, seat, seed=0):
    return RULES.sample(recalled(state, events, seat), seat, OPTIONS, QuickRng(seed))


def test_a_bot_knows_the_card_that_was_stolen_from_it():
    thefts = [
        (state, events, event)
        for seed in range(6)
        for state, events, latest in moments(3, seed)
        for event in latest
        if isinstance(event, CardStolen) and event.seat != event.victim
    ]
    assert len(thefts) > 5
    for state, events, theft in thefts:
        for seed in range(5):
            assert theft.card in world(state, events, theft.victim, seed).players[theft.seat].hand


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("forgotten", [0, 150], ids=["from the deal", "from the middle"])
def test_nothing_that_a_bot_recalls_is_false(seats, forgotten):
    traced = 0
    for seed in range(6):
        for state, events, _ in list(moments(seats, seed))[::3]:
            known = recalled(state, events[forgotten:], 0)
            for (card, places), count in Counter(known.traced).items():
                piles = (
                    state.players[at].invested if abroad else state.players[at].hand
                    for at, abroad in places
                )
                assert sum(pile.count(card) for pile in piles) >= count
                traced += 1
            for sold, player in list(zip(known.sold, state.players, strict=True))[1:]:
                assert Counter(sold) <= Counter(player.markers)
                assert forgotten or len(sold) == len(player.markers)
    assert traced or forgotten


def test_when_the_deck_has_run_out_a_bot_knows_what_its_one_opponent_kept():
    for seed in range(6):
        state, events, latest = next(one for one in moments(2, seed) if one[0].last_round)
        reshuffle = [type(event) for event in latest].index(DeckShuffled)
        draws = [one for one in latest[reshuffle:] if isinstance(one, CardsDrawn) and one.seat]
        kept = Counter(state.players[1].hand) - Counter(card for one in draws for card in one.cards)
        assert kept and kept <= Counter(world(state, events, 0).players[1].hand)
