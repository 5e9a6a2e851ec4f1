"""What a series of games adds up to."""

from collections import Counter, defaultdict
from math import sqrt
from typing import Any, ClassVar

from msgspec import Struct

from turnstream.contracts.results import Standing, winners
from turnstream.contracts.tables import BotLevel, Kind
from turnstream.engine.kinds import kind_of
from turnstream.engine.options import has_custom_cards, split_options
from turnstream.engine.simulation.series import Part, Played, Series

Z_95 = 1.959964


def wilson(wins: int, trials: int) -> tuple[float, float]:
    """The Wilson 95% interval of a rate."""
    slack = Z_95**2 / trials
    rate = wins / trials
    middle = (rate + slack / 2) / (1 + slack)
    half = sqrt(slack * (rate * (1 - rate) + slack / 4)) / (1 + slack)
    return round(max(0.0, middle - half), 4), round(min(1.0, middle + half), 4)


class Showing(Struct):
    """How a seat, a place in the starting order, a bot level or the winners did."""

    played: int
    """How many times a seat of this group played, over all games."""
    wins: int
    """Shared wins are included."""
    shared: int
    rate: float
    interval: tuple[float, float]
    mean_score: float
    sources: dict[str, float]
    """Mean points by source."""
    move_kinds: dict[str, float]
    """Mean moves a game, by type."""

    HEADINGS: ClassVar = ("Wins", "Rate", "95% interval", "Mean score")

    def cells(self) -> tuple[str, ...]:
        """A row of a table under `HEADINGS`."""
        low, high = self.interval
        wins = f"{self.wins:,}/{self.played:,}"
        return wins, f"{self.rate:.1%}", f"{low:.1%} to {high:.1%}", f"{self.mean_score:,.1f}"


class Summary(Struct, kw_only=True):
    """The document that `turnstream simulate --json` prints."""

    game: str
    version: int
    players: int
    options: dict[str, Any]
    custom_cards: bool
    bots: tuple[BotLevel, ...]
    rotate: bool
    seed: int
    games: int
    moves: int
    seconds: float
    wins: list[int]
    shared_games: int
    by_seat: list[Showing]
    by_order: list[Showing]
    by_bot: dict[BotLevel, Showing]
    winners: Showing
    cpu_ms_per_decision: dict[BotLevel, float]
    lengths: dict[int, int]
    """Games, by their number of moves."""
    kind: Kind = Kind()
    by_team: tuple[Showing, ...] = ()
    score_only: bool = False
    """The game is a solo game that is neither won nor lost."""

    def groupings(self) -> dict[str, dict[str, Showing]]:
        """The ways of comparing win rates, each with its labelled rows."""
        seats = (" and ".join(map(str, team)) for team in self.kind.teams)
        teams = {f"team of {one}": team for one, team in zip(seats, self.by_team, strict=True)}
        return ({"team": teams} if teams else {}) | {
            "seat": {f"seat {seat}": one for seat, one in enumerate(self.by_seat)},
            "starting order": {f"starter {at}": one for at, one in enumerate(self.by_order, 1)},
            "bot": {f"{level} bot": one for level, one in self.by_bot.items()},
        }


class _Group:
    def __init__(self) -> None:
        self.played = self.wins = self.shared = self.score = self.decisions = 0
        self.sides = self.sides_won = 0
        """Partners share one result, so an interval counts them once."""
        self.cpu_seconds = 0.0
        self.sources: Counter[str] = Counter()
        self.kinds: Counter[str] = Counter()

    def add(self, standing: Standing, part: Part, won: bool, tied: bool) -> None:
        self.played += 1
        self.wins += won
        self.shared += won and tied
        self.score += standing.score
        self.decisions += part.decisions
        self.cpu_seconds += part.cpu_seconds
        self.sources.update(standing.sources)
        self.kinds.update(part.kinds)

    def add_side(self, won: bool) -> None:
        self.sides += 1
        self.sides_won += won

    def showing(self) -> Showing:
        played = max(1, self.played)  # In a game that all may lose, there may be no winners.
        return Showing(
            played=self.played,
            wins=self.wins,
            shared=self.shared,
            rate=round(self.wins / played, 4),
            interval=wilson(self.sides_won, max(1, self.sides)),
            mean_score=round(self.score / played, 2),
            sources={name: round(total / played, 2) for name, total in self.sources.items()},
            move_kinds={name: total / played for name, total in self.kinds.most_common()},
        )


class Tally:
    """Running totals, so that a long series takes no more memory than a short one."""

    def __init__(self, plan: Series) -> None:
        self._series = plan
        self._kind = kind_of(plan.rules, len(plan.bots), plan.options)
        self._by_seat = [_Group() for _ in plan.bots]
        self._by_order = [_Group() for _ in plan.bots]
        self._by_bot: dict[BotLevel, _Group] = defaultdict(_Group)
        self._winners = _Group()
        self._lengths: Counter[int] = Counter()
        self._shared_games = 0
        self._score_only = len(plan.bots) == 1

    def add(self, game: Played) -> None:
        won = winners(game.standings)
        tied = len({self._kind.side_of(seat, len(game.parts)) for seat in won}) > 1
        self._shared_games += tied
        self._lengths[game.moves] += 1
        self._score_only &= game.standings[0].won is None
        sides = set()
        for one in game.standings:
            part, has_won = game.parts[one.seat], one.seat in won
            starter = self._by_order[game.order.index(one.seat)]
            groups = (self._by_seat[one.seat], starter, self._by_bot[part.level])
            for group in (*groups, self._winners) if has_won else groups:
                group.add(one, part, has_won, tied)
                sides.add((group, self._kind.side_of(one.seat, len(game.parts)), has_won))
        for group, _, has_won in sides:
            group.add_side(has_won)

    def summary(self, seconds: float) -> Summary:
        series, rules = self._series, self._series.rules
        by_bot = {level: self._by_bot[level] for level in series.bots}
        return Summary(
            game=rules.id,
            version=rules.version,
            players=len(series.bots),
            options=split_options(rules, series.options)[0],
            custom_cards=has_custom_cards(rules, series.options),
            bots=series.bots,
            rotate=series.rotate,
            seed=series.seed,
            games=self._lengths.total(),
            moves=sum(moves * games for moves, games in self._lengths.items()),
            seconds=round(seconds, 6),
            wins=[group.wins for group in self._by_seat],
            shared_games=self._shared_games,
            by_seat=[group.showing() for group in self._by_seat],
            by_order=[group.showing() for group in self._by_order],
            by_bot={level: group.showing() for level, group in by_bot.items()},
            winners=self._winners.showing(),
            cpu_ms_per_decision={
                level: round(1000 * group.cpu_seconds / group.decisions, 2)
                for level, group in by_bot.items()
                if level != "random" and group.decisions
            },
            lengths=dict(sorted(self._lengths.items())),
            kind=self._kind,
            by_team=tuple(self._by_seat[team[0]].showing() for team in self._kind.teams),
            score_only=self._score_only,
        )
