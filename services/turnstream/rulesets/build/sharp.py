"""The strong bot's opinion of each legal move, by the fitted weights in `habits`."""

from collections import Counter
from functools import cached_property

from turnstream.engine import Rng, Seat
from turnstream.rulesets.build import moves as mv
from turnstream.rulesets.build.attacks import lands_hit
from turnstream.rulesets.build.cards import HAND_SIZE, Blocks, Card, Effect, Kind
from turnstream.rulesets.build.fire_sale import price
from turnstream.rulesets.build.habits import weights
from turnstream.rulesets.build.lands import MAX_LANDS
from turnstream.rulesets.build.play import choices
from turnstream.rulesets.build.scoring import building_points
from turnstream.rulesets.build.state import Land, State
from turnstream.rulesets.build.strategy import NEVER, at_stake, first_thought, shortlist

MOST_CANDIDATES = 4
CLOSE_CALL = 10
"""A move is searched only if it appeals at most this much less than the best."""
STANDING_POINT = 0.7
"""In judging who leads, what a point that can still be lost counts for."""
FAR_BEHIND = 4

STOP_ATTACKS = (Blocks.ATTACK, Blocks.BOTH)
STOP_CATASTROPHES = (Blocks.CATASTROPHE, Blocks.BOTH)


def sharp_move(state: State, seat: Seat, rng: Rng) -> mv.Move:
    if state.last_round:
        return first_thought(state, seat)
    moves = choices(state, seat)
    return moves[0] if len(moves) == 1 else max(moves, key=_Opinion(state, seat).of)


def close_calls(state: State, seat: Seat) -> list[mv.Move]:
    if state.last_round:
        return shortlist(state, seat)
    opinion = _Opinion(state, seat)
    appeals = {move: opinion.of(move) for move in choices(state, seat)}
    ranked = sorted(appeals, key=lambda move: -appeals[move])[:MOST_CANDIDATES]
    return [move for move in ranked if appeals[move] >= appeals[ranked[0]] - CLOSE_CALL]


def catastrophes_to_come(state: State) -> Counter[str | None]:
    """By terrain, how many have not been played or discarded yet."""
    risks: Counter[str | None] = Counter()
    for card in state.cards.values():
        if card.kind is Kind.CATASTROPHE:
            risks[card.terrain] += max(0, card.copies - state.discards.count(card.name))
    return risks


class _Opinion:
    """It depends only on the mover's hand and on the open table."""

    def __init__(self, state: State, seat: Seat) -> None:
        self._state, self._seat, self._weights = state, seat, weights(state)
        self._own = state.players[seat]
        self._hand = [state.cards[name] for name in self._own.hand]
        self._kinds = [card.kind for card in self._hand]
        self._blocks = [card.blocks for card in self._hand]

    def of(self, move: mv.Move) -> float:
        state, w = self._state, self._weights
        match move:
            case mv.Invest(card):
                is_open = bool(self._own.invested)
                return w["invest"] + w["invest_more"] * is_open + self._abroad(state.cards[card])
            case mv.EndTurn():
                return w["end_with_too_many"] * (len(self._hand) > HAND_SIZE)
            case mv.Build(card, land):
                return self._building(state.cards[card], self._own.lands[land])
            case mv.LayLand(card):
                return w["lay"] + w["lay_room"] * (state.cards[card].room - 2)
            case mv.Discard(card):
                return self._discard(state.cards[card])
            case mv.Accept():
                return 0
            case mv.Block():
                return w["block"] + w["block_point"] * at_stake(state, self._seat)
            case mv.Sell(land):
                return self._sale(self._own.lands[land])
            case mv.Draw():
                return w["draw"]
            case mv.Unleash(card):
                return self._catastrophe(state.cards[card])
            case _ if move.target == self._seat:
                return NEVER
            case _:
                return self._attack(move) + w["target_behind"] * self._behind[move.target]

    def _holds(self, blocks: tuple[Blocks, Blocks]) -> bool:
        return blocks[0] in self._blocks or blocks[1] in self._blocks

    @cached_property
    def _risks(self) -> Counter[str | None]:
        risks = catastrophes_to_come(self._state)
        for card in self._hand:
            if card.kind is Kind.CATASTROPHE:
                risks[card.terrain] -= 1
        return risks

    @cached_property
    def _behind(self) -> dict[Seat, float]:
        """How far each rival is behind the best of them."""
        scores = {
            seat: len(player.markers) + STANDING_POINT * building_points(self._state, player)
            for seat, player in enumerate(self._state.players)
            if seat != self._seat
        }
        best = max(scores.values())
        return {seat: min(FAR_BEHIND, best - score) for seat, score in scores.items()}

    def _building(self, card: Card, land: Land) -> float:
        state, w = self._state, self._weights
        ground = state.cards[land.card]
        appeal = (
            w["build"]
            + w["build_gold"] * (card.points - 1)
            + w["build_point_at_risk"] * card.points * self._risks[ground.terrain]
            + w["build_defended"] * self._holds(STOP_ATTACKS)
        )
        if not state.fire_sale:
            return appeal + w["build_without_fire_sale"]
        points = state.points_on(land)
        appeal += w["build_beside_point"] * points
        if free := state.free_room(land) - 1:
            return appeal + w["build_with_more_to_fill"] * (self._kinds.count(card.kind) > free)
        return (
            appeal
            + w["build_to_sell_now"] * (not state.sold_this_turn)
            + w["build_to_even_sale"] * ((points + card.points) % 2 == 0)
        )

    def _sale(self, land: Land) -> float:
        w, points = self._weights, self._state.points_on(land)
        is_cramped = len(self._own.lands) == MAX_LANDS and Kind.LAND in self._kinds
        return (
            w["sell"]
            + w["sell_price"] * price(self._state, land)
            + w["sell_odd"] * (points % 2)
            + w["sell_point_at_risk"] * points * self._risks[self._state.cards[land.card].terrain]
            + w["sell_cramped"] * is_cramped
            + w["sell_defended"] * self._holds(STOP_ATTACKS)
        )

    def _attack(self, move: mv.Attack) -> float:
        state, w = self._state, self._weights
        if isinstance(move, mv.StealCard | mv.Delay):
            return w["delay" if isinstance(move, mv.Delay) else "rob"]
        beside = state.points_on(state.players[move.target].lands[move.land])
        if isinstance(move, mv.DestroyLand):
            return w["raze"] + w["raze_point"] * beside
        points = state.cards[move.building].points
        if isinstance(move, mv.DestroyBuilding):
            return w["wreck"] + w["wreck_gold"] * (points - 1) + w["wreck_beside_point"] * beside
        onto = self._own.lands[move.onto]
        fills = state.fire_sale and state.free_room(onto) == 1
        return (
            w["steal"]
            + w["steal_gold"] * (points - 1)
            + w["steal_beside_point"] * beside
            + w["steal_to_even_sale"] * (fills and (state.points_on(onto) + points) % 2 == 0)
        )

    def _catastrophe(self, card: Card) -> float:
        state, w, appeal = self._state, self._weights, self._weights["unleash"]
        for seat, player in enumerate(state.players):
            hit = lands_hit(state, seat, card)
            points = sum([state.points_on(player.lands[place]) for place in hit])
            if seat != self._seat:
                appeal += w["unleash_rivals_point"] * points / (len(state.players) - 1)
                appeal += w["unleash_leaders_point"] * points * (not self._behind[seat])
            elif not self._holds(STOP_CATASTROPHES):
                appeal += w["unleash_own_point"] * points
                appeal += w["unleash_own_land"] * len(hit) * (card.effect is Effect.DESTROY_LAND)
        return appeal

    def _discard(self, card: Card) -> float:
        w = self._weights
        appeal = w["discard_duplicate"] * (self._kinds.count(card.kind) - 1)
        match card.kind:
            case Kind.BUILDING:
                return appeal + w["discard_building"] + w["discard_gold"] * (card.points - 1)
            case Kind.LAND:
                return appeal + w["discard_land"] + w["discard_room"] * (card.room - 2)
            case Kind.ATTACK:
                return appeal + w["discard_attack"]
        guarded = building_points(self._state, self._own) if card.blocks in STOP_ATTACKS else 0
        return appeal + w["discard_guard_of_point"] * guarded

    def _abroad(self, card: Card) -> float:
        w = self._weights
        match card.kind:
            case Kind.BUILDING:
                return w["invest_building"] + w["invest_gold"] * (card.points - 1)
            case Kind.LAND:
                return w["invest_land"]
            case Kind.CATASTROPHE:
                return w["invest_catastrophe"]
            case Kind.DEFENCE:
                return 0
        destroys = card.effect in (Effect.DESTROY_BUILDING, Effect.DESTROY_LAND)
        return w["invest_destruction" if destroys else "invest_other_attack"]
