"""What a seat may see: all but the two shares put away and, by option, the others' cash."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from turnstream.engine import Rng, Seat, once_per_state
from turnstream.rulesets.railways.cards import City, Kind, Share, cities_in, shares_in
from turnstream.rulesets.railways.ending import symbols_worth
from turnstream.rulesets.railways.events import (
    DirectorBought,
    DirectorBoughtUnseen,
    Event,
    SharesPutAway,
)
from turnstream.rulesets.railways.forecast import Forecast, of_offer, of_turn
from turnstream.rulesets.railways.income import dividend
from turnstream.rulesets.railways.money import DIRECTORS_PRICE, HUNDRED, STARTING_CASH
from turnstream.rulesets.railways.state import Company, Ending, Offer, Options, Phase, State


class CompanyView(Struct, frozen=True):
    name: str
    director: Seat | None
    holdings: tuple[int, ...]
    treasury: int
    cities: tuple[str, ...]
    income: int
    symbols: int
    buyers: tuple[Seat, ...]
    per_share: int
    pays: tuple[int, ...]
    """What each seat would get if income were paid now."""


class View(Struct, frozen=True):
    round: int
    phase: Phase
    last_round: Ending | None
    first: Seat
    turn: Seat | None
    offer: Offer | None
    founding: str | None
    preempted: bool
    passed: tuple[Seat, ...]
    cash: tuple[int | None, ...]
    """None where it is hidden."""
    dividends: tuple[int | None, ...]
    companies: tuple[CompanyView, ...]
    share_columns: tuple[tuple[Share, ...], ...]
    city_columns: tuple[tuple[str, ...], ...]
    start_cities: tuple[str, ...]
    put_away: tuple[str, ...] | None
    bonuses: tuple[int, ...] = ()
    """R21: what each seat's coast-to-coast symbols are worth at the end."""
    forecast: Forecast | None = None
    """For the seat that is to move, and for everyone while an offer awaits its answer."""


def seen_by(state: State, seat: Seat | None) -> View:
    public = _public(state)
    if seat is not None and seat == state.turn and not state.offer:
        public = replace(public, forecast=of_turn(state, seat))
    if seat is None or state.open_cash:
        return public
    return replace(public, cash=_only(state.cash, seat), dividends=_only(state.dividends, seat))


def face_up(state: State) -> View:
    public = _public(state)
    return replace(public, cash=state.cash, dividends=state.dividends, put_away=state.put_away)


def _only(amounts: tuple[int, ...], own: Seat) -> tuple[int | None, ...]:
    return tuple([amount if seat == own else None for seat, amount in enumerate(amounts)])


@once_per_state
def _public(state: State) -> View:
    hidden = (None,) * state.seats
    return View(
        round=state.round,
        phase=state.phase,
        last_round=state.last_round,
        first=state.first,
        turn=state.turn,
        offer=state.offer,
        founding=state.founding,
        preempted=state.preempted,
        passed=state.passed,
        cash=state.cash if state.open_cash else hidden,
        dividends=state.dividends if state.open_cash else hidden,
        companies=tuple(_company_view(state, company) for company in state.companies),
        share_columns=state.share_columns,
        city_columns=tuple(map(_names, state.city_columns)),
        start_cities=_names(state.start_cities),
        put_away=None,
        bonuses=_bonuses(state),
        forecast=of_offer(state, state.offer) if state.offer else None,
    )


def _bonuses(state: State) -> tuple[int, ...]:
    bonuses = [0] * state.seats
    for company in state.companies:
        if each := symbols_worth(1, company.symbols):
            for seat, held in enumerate(company.holdings):
                bonuses[seat] += held * each
    return tuple(bonuses)


def _company_view(state: State, company: Company) -> CompanyView:
    last_round, founded = state.last_round is not None, company.director is not None
    due = dividend(company, last_round, state.exact_halves) if founded else None
    return CompanyView(
        name=company.name,
        director=company.director,
        holdings=company.holdings,
        treasury=company.treasury,
        cities=_names(company.cities),
        income=company.income,
        symbols=company.symbols,
        buyers=company.buyers,
        per_share=due.per_share if due else 0,
        pays=due.paid if due else (0,) * state.seats,
    )


def _names(cities: tuple[City, ...]) -> tuple[str, ...]:
    return tuple([city.name for city in cities])


def told_to(event: Event, seat: Seat | None) -> Struct | None:
    match event:
        case SharesPutAway():
            return None
        case DirectorBought(secret=True) if seat != event.seat:
            return DirectorBoughtUnseen(event.seat, event.company, event.column)
        case _:
            return event


def hints_at_cash(event: Event) -> bool:
    """R11: the treasury is open, and grows by less than usual when a director pays their all."""
    return isinstance(event, DirectorBought) and event.secret and event.price < DIRECTORS_PRICE


def imagine(view: View, options: Options, rng: Rng) -> State:
    """A state that gives this view."""
    starts = {city.name: city for city in cities_in(options.cards, Kind.START)}
    cities = {city.name: city for city in cities_in(options.cards, Kind.CITY)}
    return State(
        preemption=options.preemption,
        open_cash=options.open_cash,
        cash=tuple(
            _guess_cash(view, seat, rng) if cash is None else cash
            for seat, cash in enumerate(view.cash)
        ),
        dividends=tuple(amount or 0 for amount in view.dividends),
        companies=tuple(_company(company, starts, cities) for company in view.companies),
        start_cities=tuple(starts[name] for name in view.start_cities),
        share_columns=view.share_columns,
        city_columns=tuple(tuple(cities[name] for name in names) for names in view.city_columns),
        put_away=tuple(rng.shuffled(_missing_shares(view, options))) if view.round else (),
        round=view.round,
        first=view.first,
        phase=view.phase,
        turn=view.turn,
        offer=view.offer,
        founding=view.founding,
        preempted=view.preempted,
        passed=view.passed,
        last_round=view.last_round,
    )


def _company(seen: CompanyView, starts: dict[str, City], cities: dict[str, City]) -> Company:
    return Company(
        name=seen.name,
        holdings=seen.holdings,
        director=seen.director,
        treasury=seen.treasury,
        cities=tuple((cities if place else starts)[name] for place, name in enumerate(seen.cities)),
        income=seen.income,
        symbols=seen.symbols,
        buyers=seen.buyers,
    )


def _missing_shares(view: View, options: Options) -> list[str]:
    missing = Counter(share.company for share in shares_in(options.cards))
    missing.subtract(share.company for shares in view.share_columns for share in shares)
    missing.subtract({company.name: sum(company.holdings) for company in view.companies})
    return list(missing.elements())


def _guess_cash(view: View, seat: Seat, rng: Rng) -> int:
    """About one dividend and some savings, and enough for a price that the seat has named."""
    start = STARTING_CASH[len(view.cash)]
    if not any(company.holdings[seat] for company in view.companies):
        guess = start
    else:
        latest = sum(company.pays[seat] for company in view.companies) if view.round > 1 else 0
        guess = latest + rng.below(start // HUNDRED) * HUNDRED
    return max(guess, view.offer.price) if view.offer and seat == view.turn else guess
