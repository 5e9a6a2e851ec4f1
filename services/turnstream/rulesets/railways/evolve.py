"""How each event changes the state."""

from operator import add
from typing import TypeVar, assert_never

from msgspec.structs import replace

from turnstream.engine import Seat
from turnstream.rulesets.railways import events as e
from turnstream.rulesets.railways.cards import City
from turnstream.rulesets.railways.state import Company, Offer, Phase, State

T = TypeVar("T")


def evolve(state: State, event: e.Event) -> State:
    # Cases are tried in turn, so the most frequent events come first.
    match event:
        case e.TurnBegan():
            return replace(state, turn=event.seat, preempted=False)
        case e.IncomePaid():
            company = state.company(event.company)
            return replace(
                state,
                cash=tuple(map(add, state.cash, event.paid)),
                dividends=tuple(map(add, state.dividends, event.paid)),
                companies=_with(
                    state, replace(company, treasury=company.treasury + event.to_treasury)
                ),
            )
        case e.CityBought(seat, name, column, _, cost):
            company = _connect(state.company(name), state.city_columns[column][-1])
            company = replace(
                company, treasury=company.treasury - cost, buyers=(*company.buyers, seat)
            )
            return replace(
                state,
                companies=_with(state, company),
                city_columns=_without_bottom(state.city_columns, column),
            )
        case e.PriceProposed(_, name, column, price, director):
            return replace(state, offer=Offer(column, name, price, director))
        case e.OfferAllowed() | e.OfferUnmatched():
            return replace(state, offer=None)
        case e.ShareBought() | e.DirectorBought():
            return _sell(state, event.seat, event.column, event.price, event.to_treasury)
        case e.SharePreempted():
            state = _sell(state, event.director, event.column, event.price, event.to_treasury)
            cash = _plus(state.cash, event.proposer, event.to_proposer)
            return replace(state, cash=cash, offer=None, preempted=True)
        case e.Passed(seat):
            return replace(state, passed=(*state.passed, seat))
        case e.RoundBegan(number, first):
            return replace(_begin(state, Phase.SHARES), round=number, first=first)
        case e.CityPhaseBegan():
            return _begin(state, Phase.CITIES)
        case e.IncomePhaseBegan():
            companies = tuple([replace(company, buyers=()) for company in state.companies])
            return replace(_begin(state, Phase.INCOME), companies=companies)
        case e.DirectorChanged(seat, name):
            return _appoint(state, seat, name)
        case e.CompanyFounded(seat, name, column, price):
            state = _appoint(_sell(state, seat, column, price, price), seat, name)
            return replace(state, founding=name)
        case e.StartCityChosen(name, city):
            free = list(state.start_cities)
            chosen = free.pop([start.name for start in free].index(city))
            companies = _with(state, _connect(state.company(name), chosen))
            return replace(state, companies=companies, start_cities=tuple(free), founding=None)
        case e.AidTaken(seat, amount):
            return replace(state, cash=_plus(state.cash, seat, amount))
        case e.LastRoundCalled(cause):
            return replace(state, last_round=cause)
        case e.CoastToCoastPaid():
            return replace(state, cash=tuple(map(add, state.cash, event.paid)))
        case e.GameEnded():
            return _begin(state, Phase.OVER)
        case e.SharesPutAway():
            return replace(state, put_away=event.companies)
        case e.SharesLaidOut():
            return replace(state, share_columns=event.columns)
        case e.CitiesLaidOut():
            return replace(state, city_columns=event.columns)
        case _:
            assert_never(event)


def _begin(state: State, phase: Phase) -> State:
    return replace(state, phase=phase, turn=None, preempted=False, passed=())


def _sell(state: State, buyer: Seat, column: int, price: int, to_treasury: int) -> State:
    company = state.company(state.share_columns[column][-1].company)
    company = replace(
        company,
        holdings=_plus(company.holdings, buyer, 1),
        treasury=company.treasury + to_treasury,
    )
    return replace(
        state,
        cash=_plus(state.cash, buyer, -price),
        companies=_with(state, company),
        share_columns=_without_bottom(state.share_columns, column),
    )


def _appoint(state: State, seat: Seat, name: str) -> State:
    return replace(state, companies=_with(state, replace(state.company(name), director=seat)))


def _connect(company: Company, city: City) -> Company:
    return replace(
        company,
        cities=(*company.cities, city),
        income=company.income + city.income,
        symbols=company.symbols + city.symbols,
    )


def _with(state: State, changed: Company) -> tuple[Company, ...]:
    name = changed.name
    return tuple([changed if company.name == name else company for company in state.companies])


def _plus(amounts: tuple[int, ...], seat: Seat, amount: int) -> tuple[int, ...]:
    return (*amounts[:seat], amounts[seat] + amount, *amounts[seat + 1 :])


def _without_bottom(columns: tuple[tuple[T, ...], ...], column: int) -> tuple[tuple[T, ...], ...]:
    return (*columns[:column], columns[column][:-1], *columns[column + 1 :])
