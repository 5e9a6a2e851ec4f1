"""What shares are likely to pay from now on. For the bots only: no rule depends on it."""

from turnstream.rulesets.railways.cards import COMPANIES, SHARES
from turnstream.rulesets.railways.ending import FEW_CITIES
from turnstream.rulesets.railways.habits import USUAL, Habits
from turnstream.rulesets.railways.state import Company, Phase, State

# Rough figures from games with the stand-in set. With another set the search corrects them.
CITIES_PER_ROUND = 5
EXTRA_SHARES_PER_ROUND = 1.2


def paydays(state: State) -> float:
    """How many more times income will be paid, this round's included."""
    if state.last_round:
        return 1
    seats, shares = state.seats, state.shares_left
    if state.phase is Phase.SHARES and state.turn is not None:
        shares -= seats - (state.turn - state.first) % seats
    by_shares = (shares + 1 - seats / 2) / (seats + EXTRA_SHARES_PER_ROUND)
    by_cities = (state.cities_left - FEW_CITIES) / CITIES_PER_ROUND
    return 1 + max(0, min(by_shares, by_cities))


def share_value(
    company: Company, rounds: float, shares: int = 0, money: int = 0, habits: Habits = USUAL
) -> float:
    """What one share will pay, once `shares` more are sold and the treasury has `money` more."""
    held = sum(company.holdings) + shares
    if not held:
        return 0
    to_be_sold = max(0, SHARES // COMPANIES - 1 - held) * (1 - 1 / rounds)
    funds = company.treasury + money
    later_funds = funds + to_be_sold * habits.treasury_per_share
    income = company.income or habits.start_city_income
    now = (income + funds * habits.income_per_dollar) / held
    later = (income + later_funds * habits.income_per_dollar) / (held + to_be_sold)
    dividends = rounds * (now + habits.foresight * later) / (1 + habits.foresight)
    return dividends + company.symbols * habits.per_symbol + later_funds * habits.bonus_per_dollar


def final_cash(state: State) -> list[float]:
    """Each seat's cash, plus what its shares are likely to pay."""
    worth: list[float] = list(state.cash)
    if state.phase is not Phase.OVER:
        rounds = paydays(state)
        for company in state.companies:
            value = share_value(company, rounds)
            for seat, held in enumerate(company.holdings):
                worth[seat] += held * value
    return worth
