"""Phase 3: income (R17, R18, R20)."""

from turnstream.rulesets.railways.events import IncomePaid
from turnstream.rulesets.railways.money import HUNDRED, half
from turnstream.rulesets.railways.state import Company, State


def pay_income(state: State) -> list[IncomePaid]:
    last_round = state.last_round is not None
    return [
        dividend(company, last_round, state.exact_halves)
        for company in state.companies
        if company.director is not None
    ]


def dividend(company: Company, last_round: bool, exact: bool = False) -> IncomePaid:
    """R17: the same whole hundreds for each share that players hold."""
    assert company.director is not None
    hundreds_each, left_over = divmod(company.income, sum(company.holdings) * HUNDRED)
    per_share = hundreds_each * HUNDRED
    bonus = _directors_part(left_over, last_round, exact)
    paid = [held * per_share for held in company.holdings]
    paid[company.director] += bonus
    return IncomePaid(company.name, company.income, per_share, tuple(paid), left_over - bonus)


def _directors_part(left_over: int, last_round: bool, exact: bool) -> int:
    """R18, R20: $100 of what is left over; in the last round the half that R5 leaves."""
    return left_over - half(left_over, exact) if last_round else min(left_over, HUNDRED)
