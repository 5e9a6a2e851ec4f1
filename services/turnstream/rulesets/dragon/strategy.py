"""Rules of thumb for the bots: which moves look good."""

from collections.abc import Sequence

from turnstream.engine import Rng, Seat
from turnstream.rulesets.dragon import actions, great_wall, super_events
from turnstream.rulesets.dragon import moves as m
from turnstream.rulesets.dragon.appraisal import WEIGHTS, Appraisal
from turnstream.rulesets.dragon.components import PERSON_OF, TILES_OF, Action, Person, Tile
from turnstream.rulesets.dragon.duties import answers
from turnstream.rulesets.dragon.state import State

SHORTLIST = 5
WHIM = 400
"""The most that chance adds to the appeal of a move, in hundredths of a point."""


def playout_move(state: State) -> m.Move:
    return max(answers(state, state.duties[0]), key=Chooser(state).appeal)


def varied_move(state: State, _seat: Seat, rng: Rng) -> m.Move:
    """One of the moves that look about the best.

    If imagined players all kept to the rules of thumb, a long search would count on their quirks.
    """
    appeal, below = Chooser(state).appeal, rng.below
    return max(answers(state, state.duties[0]), key=lambda move: appeal(move) + below(WHIM) / 100)


def candidates(state: State) -> Sequence[m.Move]:
    moves = answers(state, state.duties[0])
    return sorted(moves, key=Chooser(state).appeal, reverse=True)[:SHORTLIST]


class Chooser(Appraisal):
    """The player who is to move."""

    def __init__(self, state: State) -> None:
        self.duty = state.duties[0]
        super().__init__(state, self.duty.seat)

    def appeal(self, move: m.Move) -> float:
        """What a move gains. Only its rank among the others matters."""
        player = self.player
        match move:
            case m.Recruit():
                return self._recruiting(move.tile)
            case m.TakeAction():
                reward = actions.YIELDS[move.action].reward
                amount = actions.amount(move.action, self.symbols)
                if reward == "yuan":
                    return self._net(move.action, amount)
                return self._net(move.action, 0) + self.reward(reward, amount)
            case m.BuildWall():
                amount = great_wall.SHOWS[move.tile]
                if move.tile == "yuan":
                    return self.wall_tile() + self._net("wall", amount)
                return self.wall_tile() + self._net("wall", 0) + self.reward(move.tile, amount)
            case m.House(index, None):
                return self._housing(index)
            case m.House(index, leaving) if leaving and self.duty.newcomer:
                return self._joining(self.duty.newcomer) - self.person(leaving, housed=True)
            case m.Release(index, leaving) | m.Demolish(index, leaving):
                return -self._leaving(index, leaving)
            case m.TopUp():
                return self.reward("yuan", max(0, actions.TOP_UP_TO - player.yuan))
            case m.BuyPrivilege(size):
                income = self.scorings * (1 if size == "small" else 2)
                cost = actions.privilege_cost(self.state, size)
                return WEIGHTS.privilege * income + self._net("privilege", -cost)
            case m.PlaceFloor(None):
                hunger = WEIGHTS.mouth_to_feed * self.coming["drought"]
                return 1 + WEIGHTS.new_palace * self.year_left - hunger - self._empty_palaces() * 3
            case m.PlaceFloor(int(index)):
                persons = player.palaces[index].persons
                monks = (self.state.values[t].symbols for t in persons if PERSON_OF[t] == "monk")
                return 1.5 + sum(monks) + 0.5 * (not persons)
            case m.ReturnGoods(good, amount):
                return self.reward(good, -amount) / amount + amount / 100
            case m.UseCharter(person) if person in super_events.CHARTER:
                amount = super_events.charter_amounts(self.state, self.duty.seat).get(person, 0)
                return self.reward(super_events.CHARTER[person], amount)
            case m.Discard(card):
                return -20 if card == "wild" else -self._best_of(card)
            case _:
                return 0

    def _net(self, action: Action, yuan: int) -> float:
        """What the purse gains by an action, after any fee."""
        for group in self.state.groups:
            if action in group.actions:
                yuan -= actions.fee(group)
                break
        return self.reward("yuan", yuan) if yuan else 0

    def _joining(self, tile: Tile) -> float:
        return self.person(tile, housed=False) + self.steps(self.state.values[tile].track)

    def _recruiting(self, tile: Tile) -> float:
        worth = self._joining(tile)
        if self.duty.task == "recruit" and PERSON_OF[tile] not in self.player.cards:
            worth -= WEIGHTS.wild_card * self.year_left
        return worth

    def _best_of(self, person: Person) -> float:
        return max((self._joining(t) for t in TILES_OF[person] if self.state.pool[t]), default=0)

    def _housing(self, index: int) -> float:
        palace = self.player.palaces[index]
        newcomer = self.duty.newcomer
        # Monks want the tall palaces, so the others leave those free.
        monk = newcomer is not None and PERSON_OF[newcomer] == "monk"
        worth = WEIGHTS.monk_floor * palace.floors * (1 if monk else -0.1)
        if not palace.persons:
            worth += 3 * WEIGHTS.empty_palace - WEIGHTS.mouth_to_feed * self.imminent["drought"]
        return worth

    def _leaving(self, index: int, tile: Tile | None) -> float:
        palace = self.player.palaces[index]
        loss = self.person(tile, housed=True) if tile else 0
        if len(palace.persons) <= 1:
            loss += WEIGHTS.empty_palace * (1 + self.scorings * (palace.floors == 1) / 2)
        return loss

    def _empty_palaces(self) -> int:
        return sum(not palace.persons for palace in self.player.palaces)
