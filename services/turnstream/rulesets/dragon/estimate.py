"""An estimate of the final scores of an unfinished game. For the bots."""

from operator import mul
from typing import NamedTuple

from turnstream.rulesets.dragon import scoring
from turnstream.rulesets.dragon.appraisal import Appraisal
from turnstream.rulesets.dragon.great_wall import tiles_laid
from turnstream.rulesets.dragon.state import State
from turnstream.rulesets.dragon.super_events import floors


class Prospects(NamedTuple):
    """Measures of a position that foretell the points still to come."""

    palace_income: float
    lady_income: float
    privilege_income: float
    yuan: float
    rice: float
    fireworks: float
    skills: float
    persons: float
    monks: float
    floors: float
    track: float
    place: float
    wall_tiles: float
    actions_due: float
    persons_due: float
    floors_due: float
    releases_due: float


# The points that each measure is worth: least squares over self-play, on the gaps between seats.
WORTH = Prospects(
    palace_income=0.10,
    lady_income=-0.17,
    privilege_income=0.71,
    yuan=0.53,
    rice=0.42,
    fireworks=0.48,
    skills=0.41,
    persons=1.93,
    monks=0.40,
    floors=6.11,
    track=1.43,
    place=-2.77,
    wall_tiles=1.44,
    actions_due=3.97,
    persons_due=8.90,
    floors_due=2.51,
    releases_due=-3.63,
)


def final_scores(state: State) -> list[float]:
    if state.phase == "over":
        return list(state.totals())
    return [
        total + sum(map(mul, WORTH, prospects(Appraisal(state, seat))))
        for seat, total in enumerate(state.totals())
    ]


def prospects(mine: Appraisal) -> Prospects:
    state, player = mine.state, mine.player
    scorings = 0 if state.phase == "year_end" else mine.scorings
    due = {duty.task: duty.count for duty in state.duties if duty.seat == mine.seat}
    return Prospects(
        palace_income=len(player.palaces) * scorings,
        lady_income=mine.symbols["court_lady"] * scorings,
        privilege_income=scoring.privilege_points(player) * scorings,
        yuan=mine.yuan(player.yuan),
        rice=mine.rice(player.rice),
        fireworks=mine.fireworks(player.fireworks),
        skills=sum(mine.person(tile, housed=True) for tile in player.persons),
        persons=len(player.persons),
        monks=scoring.monk_points(state, player) * (1 - mine.year_left),
        floors=floors(player) * mine.year_left,
        track=player.track * mine.year_left,
        place=state.order.index(mine.seat) * mine.year_left,
        wall_tiles=tiles_laid(state)[mine.seat],
        actions_due=due.get("act", 0),
        persons_due=due.get("recruit", 0) + due.get("house", 0) + due.get("draft", 0),
        floors_due=due.get("build", 0),
        releases_due=due.get("release", 0),
    )
