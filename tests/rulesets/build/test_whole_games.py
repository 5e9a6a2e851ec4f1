"""Seeded whole games: over every seat count and option, with odd card sets and odd players."""

from collections import Counter
from functools import reduce
from itertools import product

import pytest

from tests.rulesets.build.positions import CARDS
from turnstream.engine import QuickRng, Refusal
from turnstream.engine.options import resolve_options
from turnstream.engine.shapes import shapes
from turnstream.rulesets.build import RULES
from turnstream.rulesets.build import moves as mv
from turnstream.rulesets.build.cards import Blocks, Card, Effect, Kind, whole_deck

SEATS = range(2, 7)
BASICS = (Card("Lot", Kind.LAND, terrain="flat", room=1), Card("Hut", Kind.BUILDING, points=1))
ODD_SETS = {
    "smallest": (*BASICS, Card("Shed", Kind.BUILDING, 17, points=2)),
    "draws": (*BASICS, Card("Grant", Kind.DEFENCE, 99, draws=5)),
    "delays": (*BASICS, Card("Tape", Kind.ATTACK, 99, effect=Effect.MISS_TURN)),
    "thefts": (*BASICS, Card("Thief", Kind.ATTACK, 99, effect=Effect.STEAL_CARD)),
    "unplayable": (*BASICS, Card("Wall", Kind.DEFENCE, 99, blocks=Blocks.BOTH)),
    "blocks that draw": (
        *BASICS,
        Card("Tape", Kind.ATTACK, 50, effect=Effect.MISS_TURN),
        Card("Policy", Kind.DEFENCE, 50, blocks=Blocks.BOTH, draws=5),
    ),
    "one of everything": CARDS,
}


def at_random(state, seat, rng):
    return rng.choice(RULES.legal(state, seat))


def never_plays(state, seat, rng):
    passes = mv.EndTurn | mv.Accept | mv.Discard
    return next(move for move in RULES.legal(state, seat) if isinstance(move, passes))


def never_stops(state, seat, rng):
    moves = RULES.legal(state, seat)
    return rng.choice([move for move in moves if move != mv.EndTurn()] or moves)


def every_card(state):
    cards = Counter(state.deck + state.discards)
    for player in state.players:
        cards.update(player.hand + player.invested + player.markers)
        for land in player.lands:
            cards.update((land.card, *land.buildings))
    return cards


def play_out(seats, options, choose, seed):
    """Every state of a game, which must end within ten moves a card and keep all its cards."""
    rng = QuickRng(seed)
    deck = Counter(whole_deck(options.cards))
    story = RULES.setup(seats, options, rng)
    log, states = list(story), [story.state]
    while RULES.result(state := states[-1]) is None:
        assert len(states) < 10 * deck.total()
        (seat,) = RULES.to_move(state, seats)
        story = RULES.decide(state, seat, choose(state, seat, rng), rng)
        log += story
        states.append(story.state)
        assert every_card(story.state) == deck
    assert reduce(RULES.evolve, log, RULES.initial(seats, options)) == state
    return states


def made_up_move(state, rng):
    """A well-typed move that is often nearly right."""
    built = [name for p in state.players for land in p.lands for name in land.buildings]
    values = {"card": [*state.players[state.mover].hand, "?"], "building": [*built, "?"]}
    shape = rng.choice(list(shapes(RULES).moves.values()))
    numbers = (-1, 0, 0, 1, 1, 2, 3, 5, 2**70)
    return shape(*(rng.choice(values.get(field, numbers)) for field in shape.__struct_fields__))


@pytest.mark.parametrize(("seats", "capital", "sale"), list(product(SEATS, *[(True, False)] * 2)))
def test_decide_accepts_exactly_the_listed_moves_throughout_a_game(seats, capital, sale):
    options = resolve_options(RULES, {"foreign_capital": capital, "fire_sale": sale})
    rng = QuickRng(seats)
    for state in play_out(seats, options, at_random, f"{seats}{capital}{sale}")[:-1]:
        legal = RULES.legal(state, state.mover)
        assert len(set(legal)) == len(legal) > 0
        for move in [*legal, *(made_up_move(state, rng) for _ in range(10))]:
            refused = isinstance(RULES.decide(state, state.mover, move, rng), Refusal)
            assert refused == (move not in legal), move


@pytest.mark.parametrize("choose", [at_random, never_plays, never_stops])
@pytest.mark.parametrize("cards", [None, *ODD_SETS.values()], ids=["stand-in", *ODD_SETS])
def test_every_game_ends_whatever_the_cards_and_the_players(cards, choose):
    options = resolve_options(RULES, {"cards": cards})
    for seats in SEATS:
        end = play_out(seats, options, choose, seed=seats)[-1]
        assert len(RULES.result(end)) == seats


@pytest.mark.parametrize("seats", SEATS)
def test_a_sample_has_the_same_view_and_the_whole_deck(seats):
    options, rng = resolve_options(RULES, {}), QuickRng(seats)
    for state in play_out(seats, options, at_random, seed=seats):
        viewer = rng.choice([None, *range(seats)])
        sampled = RULES.sample(RULES.view(state, viewer), viewer, options, rng)
        assert RULES.view(sampled, viewer) == RULES.view(state, viewer)
        assert every_card(sampled) == every_card(state)
