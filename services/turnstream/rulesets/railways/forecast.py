"""What the moves on offer would do, so that a board can say so without knowing the rules."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from turnstream.engine import Seat
from turnstream.rulesets.railways.cities import purchases
from turnstream.rulesets.railways.ending import end_is_near, symbols_worth
from turnstream.rulesets.railways.income import dividend
from turnstream.rulesets.railways.money import DIRECTORS_PRICE, HUNDRED, half, whole_hundreds
from turnstream.rulesets.railways.moves import BuyCity
from turnstream.rulesets.railways.offers import takes_over, treasurys_part
from turnstream.rulesets.railways.shares import available_shares, directors_price
from turnstream.rulesets.railways.state import Company, Offer, Phase, Preemption, State


class Split(Struct, frozen=True):
    """R5, R9, R9a: where the money goes when a founded company's share costs `price`."""

    price: int
    to_treasury: int
    preempted_to_proposer: int
    preempted_to_treasury: int


class ShareForecast(Struct, frozen=True):
    """R8, R17: a founded company once one more of its shares is sold."""

    company: str
    takes_over: bool
    """Whether the seat on turn would become its director by buying the share."""
    pays: tuple[int, ...]
    """Each seat's dividend if the seat on turn buys it."""
    preempted_pays: tuple[int, ...]
    """Each seat's dividend if the director does."""


class CityForecast(Struct, frozen=True):
    """R14, R17, R21: a company once it has bought the bottom city of a column."""

    column: int
    company: str
    income: int
    pays: tuple[int, ...]
    bonus: int
    """What the city's symbols would give the buyer at the end."""


class Forecast(Struct, frozen=True):
    may_end_game: bool
    splits: tuple[Split, ...] = ()
    shares: tuple[ShareForecast, ...] = ()
    cities: tuple[CityForecast, ...] = ()
    directors_price: int | None = None
    """R7, R11: what the viewer would pay for a share of a company that they direct."""
    shows_cash: bool = False
    """R11: whether paying that price would let the others guess the viewer's hidden cash."""


def of_turn(state: State, seat: Seat) -> Forecast:
    """This depends on the seat's cash, so it is for that seat alone."""
    near = end_is_near(state)
    if state.phase is Phase.CITIES:
        cities = [_city(state, seat, move) for move in purchases(state, seat)]
        return Forecast(near, cities=tuple(cities))
    if state.founding:
        return Forecast(near)
    on_sale = {share.company for _, share in available_shares(state)}
    founded = [one for one in state.companies if one.name in on_sale and one.director is not None]
    price = directors_price(state, seat)
    splits = _splits_up_to(state.preemption, state.exact_halves, whole_hundreds(state.cash[seat]))
    if price % HUNDRED:
        splits += (_split(state.preemption, state.exact_halves, price),)
    return Forecast(
        near,
        splits=splits,
        shares=tuple([_share(state, seat, company) for company in founded]),
        directors_price=price,
        shows_cash=not state.open_cash and price < DIRECTORS_PRICE,
    )


def of_offer(state: State, offer: Offer) -> Forecast:
    """This depends on nothing hidden, so everyone may see it."""
    assert state.turn is not None
    return Forecast(
        end_is_near(state),
        splits=(_split(state.preemption, state.exact_halves, offer.price),),
        shares=(_share(state, state.turn, state.company(offer.company)),),
    )


@lru_cache(maxsize=512)
def _splits_up_to(rule: Preemption, exact: bool, cash: int) -> tuple[Split, ...]:
    return tuple(_split(rule, exact, price) for price in range(HUNDRED, cash + 1, HUNDRED))


def _split(rule: Preemption, exact: bool, price: int) -> Split:
    part = half(price, exact)
    return Split(price, part, part, treasurys_part(rule, part))


def _share(state: State, buyer: Seat, company: Company) -> ShareForecast:
    assert company.director is not None
    return ShareForecast(
        company.name,
        takes_over=buyer != company.director and takes_over(company, buyer),
        pays=_pays(state, _with_share(company, buyer)),
        preempted_pays=_pays(state, _with_share(company, company.director)),
    )


def _with_share(company: Company, buyer: Seat) -> Company:
    holdings = list(company.holdings)
    holdings[buyer] += 1
    director = buyer if takes_over(company, buyer) else company.director
    return replace(company, holdings=tuple(holdings), director=director)


def _city(state: State, buyer: Seat, move: BuyCity) -> CityForecast:
    company, city = state.company(move.company), state.city_columns[move.column][-1]
    after = replace(company, income=company.income + city.income)
    bonus = symbols_worth(company.holdings[buyer], city.symbols)
    return CityForecast(move.column, company.name, after.income, _pays(state, after), bonus)


def _pays(state: State, company: Company) -> tuple[int, ...]:
    return dividend(company, state.last_round is not None, state.exact_halves).paid
