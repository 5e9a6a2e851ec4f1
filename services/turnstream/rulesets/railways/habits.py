"""The weights of the bots' rules of thumb. Sums are in dollars."""

from msgspec import Struct


class Habits(Struct, frozen=True):
    """The defaults are rough figures from games with the stand-in set.

    With another set, the search corrects them.
    """

    income_per_dollar: float = 0.65
    bonus_per_dollar: float = 0.2
    treasury_per_share: int = 250
    start_city_income: int = 400
    per_symbol: int = 100
    foresight: int = 2
    """The weight of what a share pays once more are sold, against what it pays now."""

    dearness: float = 1
    interest: float = 0.06
    """How much more a dollar counts for each round in which it can still be invested."""
    rivalry: float = 1.2
    """How much an average rival's gain from a share weighs against one's own."""
    founding_part: float = 0.5
    founding_base: int = 0
    founding_per_round: int = 200
    """A founder pays the base, and this for each round to come, up to that part of their cash."""
    offer_part: float = 0.6
    """The part of a share's value that a buyer proposes."""
    for_founding: int = 0
    for_own_share: int = 0
    for_proposing: int = 0
    for_taking_over: int = 0

    preempt_part: float = 0.6
    """The part of a share's value below which a director of two shares pre-empts."""
    preempt_part_per_share: float = 0
    for_preempting: int = 0
    for_staying_director: int = 0

    city_rivalry: float = 1.2
    city_symbol: int = 100
    thrift: float = 0.5
    """The part of a treasury's money that would be put to use later if it were saved."""
    rounds_per_start_income: float = 3


USUAL = Habits()

# Fitted by playing 3-player games against itself and `USUAL`, with small random changes to every
# weight. It keeps its cash, founds cheaply, and fights for the directorships.
SHARP = Habits(
    income_per_dollar=0.7,
    bonus_per_dollar=0.3,
    treasury_per_share=0,
    start_city_income=465,
    per_symbol=180,
    foresight=0,
    dearness=1.45,
    interest=0.26,
    rivalry=2.7,
    founding_part=0.3,
    founding_base=450,
    founding_per_round=40,
    offer_part=0.75,
    for_founding=170,
    for_own_share=-350,
    for_proposing=560,
    for_taking_over=900,
    preempt_part=0.46,
    preempt_part_per_share=-0.18,
    for_preempting=250,
    for_staying_director=450,
    city_rivalry=0.9,
    city_symbol=160,
    thrift=0,
    rounds_per_start_income=1.8,
)
