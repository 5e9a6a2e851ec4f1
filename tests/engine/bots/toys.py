"""Small games that each pose the search one problem."""

from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from turnstream.engine import Effort, NoOptions, Refusal, Ruleset, rank


class Take(Struct, frozen=True, tag=True):
    stones: int


class Taken(Struct, frozen=True, tag=True):
    stones: int


class Heap(Struct, frozen=True):
    stones: int
    seat: int = 0


class HeapOptions(Struct, frozen=True):
    stones: int = 10


class Nim(Ruleset[HeapOptions, Heap, Take, Taken, Heap]):
    """Take one to three stones; the last stone wins. Leaving a multiple of four is the way."""

    id = "nim"
    name = "Nim"
    min_seats = max_seats = 2

    def initial(self, seats, options):
        return Heap(options.stones)

    def legal(self, state, seat):
        return [Take(n) for n in (1, 2, 3) if n <= state.stones and seat == state.seat]

    def decide(self, state, seat, move, rng):
        if move not in self.legal(state, seat):
            return Refusal("N1", "take one to three stones")
        return [Taken(move.stones)]

    def evolve(self, state, event):
        return Heap(state.stones - event.stones, 1 - state.seat)

    def result(self, state):
        if state.stones:
            return None
        return rank([{"last_stone": int(seat != state.seat)} for seat in (0, 1)])


class Bid(Struct, tag=True):
    """Not frozen, and holds a list: it cannot be hashed."""

    coins: list[int]


class BidMade(Struct, frozen=True, tag=True):
    seat: int
    coins: int


class Bids(Struct, frozen=True):
    bids: tuple[int | None, ...]


class SealedBids(Ruleset[NoOptions, Bids, Bid, BidMade, Bids]):
    """All bid 0 to 3 at once and in secret, and score their bid."""

    id = "bids"
    name = "Sealed bids"
    min_seats, max_seats = 1, 4

    def initial(self, seats, options):
        return Bids((None,) * seats)

    def legal(self, state, seat):
        return [Bid([n]) for n in range(4)] if state.bids[seat] is None else []

    def decide(self, state, seat, move, rng):
        if move not in self.legal(state, seat):
            return Refusal("B1", "bid 0 to 3")
        return [BidMade(seat, move.coins[0])]

    def evolve(self, state, event):
        bids = list(state.bids)
        bids[event.seat] = event.coins
        return replace(state, bids=tuple(bids))

    def result(self, state):
        return None if None in state.bids else rank([{"bid": bid} for bid in state.bids])

    def view(self, state, seat):
        seen = (bid if bid is None or at == seat else -1 for at, bid in enumerate(state.bids))
        return Bids(tuple(seen))

    def sample(self, view, seat, options, rng):
        return Bids(tuple(rng.below(4) if bid == -1 else bid for bid in view.bids))


class Call(Struct, frozen=True, tag=True):
    side: int


class Tossed(Struct, frozen=True, tag=True):
    guessed: bool


class Tosses(Struct, frozen=True):
    guessed: tuple[bool, ...] = ()


class Coin(Ruleset[NoOptions, Tosses, Call, Tossed, Tosses]):
    """Call a coin forty times. Only a player who knew the draws could beat chance."""

    id = "coin"
    name = "Coin"
    min_seats = max_seats = 1
    efforts: ClassVar = {"normal": Effort(2, depth=0), "strong": Effort(40, depth=0)}

    def initial(self, seats, options):
        return Tosses()

    def legal(self, state, seat):
        return [Call(0), Call(1)]

    def decide(self, state, seat, move, rng):
        return [Tossed(rng.below(2) == move.side)]

    def evolve(self, state, event):
        return Tosses((*state.guessed, event.guessed))

    def result(self, state):
        return rank([{"guessed": sum(state.guessed)}]) if len(state.guessed) == 40 else None

    def evaluate(self, state):
        return [sum(state.guessed)]
