"""B3, B8, B9: the deal, the turn and the last round.

Every game ends, whatever the cards and the players do. Each turn before the last round takes a
card off the deck, which is refilled only once. Within a turn, each move but the last sells a land
or takes a card out of the hands, and only the deck brings new cards into them.
"""

from collections.abc import Sequence

from turnstream.engine import Rng, Seat
from turnstream.rulesets.build.cards import HAND_SIZE, Card, Name, whole_deck
from turnstream.rulesets.build.events import (
    CardDiscarded,
    CardsDrawn,
    DeckShuffled,
    DiscardingBegan,
    InvestmentReturned,
    LastRoundBegan,
    LastRoundEnded,
    Story,
    TurnBegan,
    TurnMissed,
)

FOREIGN_CAPITAL = 3


def deal(story: Story, cards: Sequence[Card], rng: Rng) -> None:
    """B3: three cards each, and a random player starts."""
    story.emit(DeckShuffled(tuple(rng.shuffled(whole_deck(cards)))))
    first = rng.below(len(story.state.players))
    for seat in story.state.clockwise_from(first):
        draw(story, seat, HAND_SIZE)
    begin_turn(story, first)


def draw(story: Story, seat: Seat, count: int) -> None:
    """B9: as many of `count` cards as the deck has."""
    if cards := story.state.deck[:count]:
        story.emit(CardsDrawn(seat, cards))


def begin_turn(story: Story, seat: Seat) -> None:
    """B3, B9: a turn opens with one card, except in the last round."""
    story.emit(TurnBegan(seat))
    if not story.state.last_round:
        draw(story, seat, 1)


def end_turn(story: Story, seat: Seat, rng: Rng) -> None:
    """B3, B9: draw or discard until you hold three, except in the last round."""
    state = story.state
    missing = HAND_SIZE - len(state.players[seat].hand)
    if state.final_seat == seat:
        story.emit(LastRoundEnded())
    elif state.last_round:
        begin_turn(story, (seat + 1) % len(state.players))
    elif missing < 0:
        # Asked even of a hand of identical cards: not asking would show what it is.
        story.emit(DiscardingBegan(seat))
    else:
        draw(story, seat, missing)
        pass_turn(story, seat, rng)


def discard(story: Story, seat: Seat, card: Name, rng: Rng) -> None:
    """B3: one card at a time, down to three."""
    story.emit(CardDiscarded(seat, card))
    if len(story.state.players[seat].hand) == HAND_SIZE:
        pass_turn(story, seat, rng)


def pass_turn(story: Story, seat: Seat, rng: Rng) -> None:
    """B3, B6, B9: clockwise, past those who miss a turn.

    An empty deck begins the last round, and the new deck first makes up the hand left short.
    """
    seats = len(story.state.players)
    following = (seat + 1) % seats
    if not story.state.deck:
        story.emit(LastRoundBegan(final_seat=seat))
        story.emit(DeckShuffled(tuple(rng.shuffled(story.state.discards))))
        if story.state.guarded_last_round:
            draw(story, seat, HAND_SIZE - len(story.state.players[seat].hand))
        for player in story.state.clockwise_from(following):
            draw_foreign_capital(story, player)
    while story.state.players[following].turns_to_miss:
        story.emit(TurnMissed(following))
        following = (following + 1) % seats
    begin_turn(story, following)


def draw_foreign_capital(story: Story, seat: Seat) -> None:
    """B8, F3: invested cards come back, and the deck makes them up to three."""
    invested = story.state.players[seat].invested
    if invested:
        story.emit(InvestmentReturned(seat, invested))
    draw(story, seat, FOREIGN_CAPITAL - len(invested))
