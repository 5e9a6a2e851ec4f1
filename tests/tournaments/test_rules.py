"""The rules of docs/tournaments.md, with no server."""

from collections import Counter
from itertools import combinations

import pytest

from tests.tournaments.paper import ORGANISER, Paper
from turnstream.contracts import commands as c
from turnstream.contracts import tournaments as t
from turnstream.engine.tournament import points
from turnstream.engine.tournament.pairing import table_sizes


def secret(number):
    return bytes([number]) * 32


def companies(paired):
    return [set(table.players) for table in paired.tables]


def repeats(paper):
    tables = [table for paired in paper.tournament.rounds for table in paired.tables]
    pairs = [pair for table in tables for pair in combinations(sorted(table.players), 2)]
    return len(pairs) - len(set(pairs))


@pytest.mark.parametrize(
    ("players", "allowed", "sizes"),
    [
        (13, (4, 3, 2), [4, 3, 3, 3]),
        (12, (4, 3, 2), [4, 4, 4]),
        (5, (4, 3, 2), [3, 2]),
        (3, (4, 3, 2), [3]),
        (5, (2,), [2, 2]),
        (5, (4, 3), [4]),
        (11, (4,), [4, 4]),
        (9, (5, 3), [3, 3, 3]),
        (11, (5, 3), [5, 3, 3]),
        (7, (6, 4, 2), [6]),
    ],
)
def test_tables_are_few_and_even_and_seat_all_who_can_be(players, allowed, sizes):
    assert table_sizes(players, allowed) == sizes


@pytest.mark.parametrize(("players", "seats"), [(2, 2), (7, 2), (13, 4), (10, 3), (33, 5)])
def test_every_round_places_each_player_once(players, seats):
    paper = Paper(players, seats, rounds=5)
    for _ in range(5):
        paired = paper.play_round()
        placed = [*paired.byes, *(one for table in paired.tables for one in table.players)]
        assert sorted(placed) == sorted(paper.tournament.starters)
    assert paper.next_round() == t.TournamentEnded("played", paper.secret.hex())
    assert len(paper.tournament.results) == 5 * len(paired.tables), "no id is used twice"


@pytest.mark.parametrize(
    ("players", "seats", "rounds"), [(4, 2, 3), (8, 2, 4), (9, 3, 4), (13, 4, 2), (16, 4, 2)]
)
def test_nobody_meets_twice_while_that_can_be_avoided(players, seats, rounds):
    for number in range(5):
        paper = Paper(players, seats, rounds, secret=secret(number))
        for _ in range(rounds):
            paper.play_round()
        assert repeats(paper) == 0


def test_winners_meet_winners():
    paper = Paper(16, 4)
    first = paper.play_round()
    by_place = zip(
        *(sorted(one, key=lambda p: int(p[1:])) for one in companies(first)), strict=True
    )
    assert companies(paper.next_round()) == [set(place) for place in by_place]


def test_the_secret_and_the_nonces_decide_the_first_round():
    def first_round(number, nonce):
        paper = Paper(11, secret=secret(number), start=False)
        paper.give("p11", c.JoinTournament(nonce))
        paper.give(ORGANISER, c.StartTournament())
        return paper.next_round()

    assert first_round(1, "a") == first_round(1, "a")
    assert companies(first_round(1, "a")) != companies(first_round(2, "a"))
    assert companies(first_round(1, "a")) != companies(first_round(1, "b"))


def test_byes_go_round_and_count_as_a_win():
    paper = Paper(5, 2, rounds=5)
    (first,) = paper.play_round().byes
    assert (paper.standings()[first].points, paper.standings()[first].wins) == (12, 0)
    (second,) = paper.next_round().byes
    assert paper.standings()[second].points == 12, "it went to someone who had no points"
    for table in paper.tournament.rounds[-1].tables:
        paper.finish(table)
    later = [paper.play_round().byes[0] for _ in range(3)]
    assert len({first, second, *later}) == 5


def test_players_take_turns_at_the_first_seat():
    paper = Paper(2, 2, rounds=6)
    assert Counter(paper.play_round().tables[0].players[0] for _ in range(6)) == {"p0": 3, "p1": 3}


@pytest.mark.parametrize(
    ("ranks", "forfeits", "expected"),
    [
        ((1, 2, 3, 4), {}, [12, 8, 4, 0]),
        ((1, 2, 3), {}, [12, 6, 0]),
        ((1, 1), {}, [6, 6]),
        ((1, 2, 2, 4), {}, [12, 6, 6, 0]),
        ((1, 2, 3, 4, 5, 6), {}, [12, 9.6, 7.2, 4.8, 2.4, 0]),
        ((1, 2, 3), {0: "no_show"}, [0, 12, 6]),
        ((1, 2, 3), {1: "resigned", 2: "resigned"}, [12, 0, 0]),
        ((1, 2), {0: "stand_in", 1: "no_show"}, [0, 0]),
    ],
)
def test_points_go_by_the_opponents_beaten(ranks, forfeits, expected):
    placings = [t.Placing(f"p{n}", rank, forfeits.get(n)) for n, rank in enumerate(ranks)]
    assert [points.as_points(points.parts_won(one, placings)) for one in placings] == expected


def test_opponents_points_break_a_tie_and_a_void_result_does_not_count():
    paper = Paper(4, 2)
    first = paper.play_round()
    assert sorted(one.rank for one in paper.standings().values()) == [1, 1, 3, 3]
    winners, losers = paper.next_round().tables
    champion, runner_up = winners.players
    beaten_by = {max(one): min(one) for one in companies(first)}
    recovers = next(one for one in losers.players if beaten_by[one] == runner_up)
    last = next(one for one in losers.players if one != recovers)
    paper.finish(winners, [champion, runner_up])
    paper.finish(losers, [recovers, last])
    shown = [
        (p, one.rank, one.points, one.opponents_points) for p, one in paper.standings().items()
    ]
    assert shown == [
        (champion, 1, 24, 12),
        (runner_up, 2, 12, 36),
        (recovers, 3, 12, 12),
        (last, 4, 0, 36),
    ]
    void = paper.standings(voided={winners.table_id})[champion]
    assert (void.points, void.games) == (12, 1)
    assert paper.next_round(voided={winners.table_id}).voided == (winners.table_id,)


def test_a_no_show_is_not_seated_again_until_they_come_back():
    paper = Paper(3)
    (table,) = paper.next_round().tables
    came_late, never_came = t.Placing("p1", 1, "no_show"), t.Placing("p2", 1, "no_show", away=True)
    paper.record(table, t.Placing("p0", 3), came_late, never_came)
    assert companies(paper.play_round()) == [{"p0", "p1"}]
    assert paper.standings()["p2"].opponents_points == 0
    assert paper.give("p2", c.JoinTournament()) is None
    assert companies(paper.next_round()) == [{"p0", "p1", "p2"}]


def test_it_ends_early_when_too_few_are_left():
    paper = Paper(4, fewest=3)
    paper.play_round()
    paper.give("p0", c.LeaveTournament())
    assert paper.next_round(gone={"p1"}).ending == "too_few_players"
    assert [one.state for one in paper.standings().values()] == ["withdrawn", "gone", "in", "in"]


def test_who_may_do_what():
    paper = Paper(3, fewest=3, start=False)
    for command in (c.StartTournament(), c.CancelTournament(), c.RemoveEntrant("p1")):
        assert paper.give("p0", command) == "not_organiser"
    assert paper.give(ORGANISER, c.ForgetEntrant("p1")) == "wrong_service"
    assert paper.give("stranger", c.LeaveTournament()) == "not_entered"
    assert paper.give(ORGANISER, c.StartTournament(), gone={"p2"}) == "too_few_players"
    paper.give("rude", c.JoinTournament())
    paper.give(ORGANISER, c.RemoveEntrant("rude"))
    paper.give("rude", c.LeaveTournament())
    assert paper.give("rude", c.JoinTournament()) == "removed_from_tournament"
    for _ in range(t.MOST_SIGN_UPS):
        assert paper.give("fickle", c.JoinTournament()) is None
        paper.give("fickle", c.LeaveTournament())
    assert paper.give("fickle", c.JoinTournament()) == "entered_too_often"
    assert paper.give(ORGANISER, c.StartTournament()) is None
    assert list(paper.standings()) == ["p0", "p1", "p2"]
    assert paper.give("late", c.JoinTournament()) == "tournament_started"
    assert paper.give(ORGANISER, c.StartTournament()) == "tournament_started"
    assert paper.give(ORGANISER, c.CancelTournament()) is None
    assert paper.give("p0", c.LeaveTournament()) == "tournament_over"


def test_a_tournament_fills_up(monkeypatch):
    monkeypatch.setattr(t, "MOST_ENTRANTS", 3)
    assert Paper(3, start=False).give("p3", c.JoinTournament()) == "tournament_full"


def test_an_organiser_who_plays_cannot_end_a_table_that_suits_them():
    paper = Paper(7, 2, start=False)
    paper.give(ORGANISER, c.JoinTournament())
    paper.give(ORGANISER, c.StartTournament())
    own, quick, slow, broken = sorted(
        paper.next_round().tables, key=lambda one: ORGANISER not in one.players
    )

    def end(table, **known):
        return paper.give(ORGANISER, c.CallOffTable(table.table_id), **known)

    paper.now = 100
    assert end(slow) == "organiser_plays"
    assert end(broken, stopped={broken.table_id}) is None
    paper.finish(quick)
    assert end(quick) == "table_not_running"
    paper.now = 200
    assert end(slow) == "organiser_plays"
    paper.now = 201
    assert (end(own), end(slow)) == ("organiser_plays", None)
