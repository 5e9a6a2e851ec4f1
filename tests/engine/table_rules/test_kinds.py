"""The rules of a table in games of teams, in co-operative and solo games, and with blanks."""

import msgspec
import pytest
from msgspec.structs import replace

from tests.engine.table_rules.tables import SECOND, Sitting
from tests.fixtures.kinds import Chain, Lowest, Pairs, Short, Together
from tests.support.lab import ADD_1, ADD_2, PASS
from tests.support.lab.labgames import Add
from turnstream.contracts import commands as c
from turnstream.contracts import limits
from turnstream.contracts.results import winners
from turnstream.engine import history, story
from turnstream.engine.audit import audit, read_log
from turnstream.engine.game import BrokenRules
from turnstream.engine.table_rules.results import credits
from turnstream.scoring.best_scores import entrant
from turnstream.scoring.ratings import NEWCOMER, rate, rated_result

PEOPLE = ("ada", "bo", "cy", "di")
PAIRS, TOGETHER, CHAIN = Pairs(), Together(), Chain()


def played(sitting, *moves):
    for move in moves:
        seat = sitting.table.waits[0].seat
        who = sitting.table.players[seat]
        sitting.bot_move(seat, move) if who.bot else sitting.move(who.player_id, move)
    assert sitting.verdict().ok
    return sitting.table.info()


def places(info):
    return [(one.seat, one.rank, one.team) for one in info.result.standings]


def changes(info):
    """By player, which way the estimate of their skill has moved."""
    after = rate(rated_result(info), {})
    return {one: (s.mu > NEWCOMER.mu) - (s.mu < NEWCOMER.mu) for (_, one), s in after.items()}


def seated(sitting):
    return [who.player_id or who.bot for who in sitting.table.players]


def test_a_team_wins_and_is_rated_as_a_team():
    sitting = Sitting.of(*PEOPLE, rules=PAIRS)
    info = played(sitting, PASS, ADD_1, ADD_2, PASS)
    assert places(info) == [(0, 1, 0), (2, 1, 0), (1, 2, 1), (3, 2, 1)]
    assert changes(info) == {"ada": 1, "bo": -1, "cy": 1, "di": -1}
    assert "1. Seat 2: 2 (total 2); team 0" in [
        one.text for one in story.tell(PAIRS, sitting.log, 0)
    ]


def test_whoever_resigns_loses_though_their_team_wins():
    info = played(Sitting.of(*PEOPLE, rules=PAIRS).do("ada", c.Resign()), ADD_2, PASS, PASS, PASS)
    assert places(info) == [(2, 1, 0), (1, 2, 1), (3, 2, 1), (0, 3, 0)]
    assert changes(info) == {"ada": -1, "bo": -1, "cy": 1, "di": -1}


def test_a_player_who_times_out_shares_the_teams_win_but_gains_nothing():
    sitting = Sitting.of(*PEOPLE, rules=PAIRS, clock_seconds=60).wait(61 * SECOND).call_time()
    info = played(sitting, ADD_2, PASS, PASS, PASS)
    assert winners(info.result.standings) == [0, 2]
    assert changes(info) == {"ada": 0, "bo": -1, "cy": 1, "di": -1}


def test_either_partner_takes_the_win_once_all_opponents_have_resigned():
    sitting = Sitting.of(*PEOPLE, rules=PAIRS).do("bo", c.Resign())
    assert sitting.refusal("ada", c.ClaimWin()) == ("game_goes_on", "T18")
    assert sitting.do("di", c.Resign()).told("win_claimable") == ["ada", "cy"]
    info = played(sitting.do("cy", c.ClaimWin()))
    assert places(info) == [(0, 1, 0), (2, 1, 0), (3, 2, 1), (1, 3, 1)]
    assert changes(info) == {"ada": 1, "bo": -1, "cy": 1, "di": -1}


def test_players_choose_their_partners_and_are_not_shuffled():
    sitting = Sitting(PAIRS, 4, random_seats=True).do("ada", c.Join()).do("bo", c.Join(seat=2))
    assert sitting.refusal("cy", c.Join(seat=2)) == ("seat_taken", "T1")
    assert sitting.refusal("cy", c.Join(seat=4))[0] == "no_such_seat"
    assert sitting.refusal("bo", c.SwapSeats(2, 0)) == ("not_creator", "T4")
    assert sitting.refusal("bo", c.SwapSeats(0, 1)) == ("not_creator", "T4")
    sitting.do("bo", c.SwapSeats(2, 3)).do("ada", c.AddBot("random", 2), c.SwapSeats(0, 3))
    sitting.do("cy", c.Join()).do("ada", c.Start())
    assert seated(sitting) == ["bo", "cy", "random", "ada"] == seated(sitting.copy())
    assert sitting.verdict().ok
    assert sitting.refusal("ada", c.SwapSeats(0, 1))[0] == "already_started"
    assert Sitting().do("ada", c.Join()).refusal("ada", c.SwapSeats(0, 1)) == ("no_teams", "T23")


def test_a_rematch_keeps_the_teams_in_whatever_order_people_come():
    sitting = Sitting(PAIRS, 4, kept_for=("cy", "bo", "ada")).do("ada", c.AddBot("normal", 1))
    for player in ("ada", "bo", "cy"):
        sitting.do(player, c.Join())
    assert seated(sitting) == ["cy", "normal", "bo", "ada"]


def test_the_audit_holds_the_headers_teams_against_the_rules():
    class Others(Pairs):
        def teams(self, seats, options):
            return [[0, 1], [2, 3]]

    verdict = audit(read_log(Sitting(PAIRS, 4).export()), lambda *_: Others(), so_far=True)
    assert (verdict.ok, verdict.bad_version) == (False, 0)


@pytest.mark.parametrize(("last", "won"), [(ADD_1, [0, 1]), (ADD_2, [])])
def test_a_cooperative_game_is_won_or_lost_by_all_and_never_rated(last, won):
    info = played(Sitting.of("ada", "bo", rules=TOGETHER), ADD_1, last)
    assert winners(info.result.standings) == won
    assert (info.rated, rated_result(info), len(credits(info))) == (False, None, 2)


def test_in_a_cooperative_game_resigning_loses_it_for_that_player_alone():
    sitting = Sitting.of("ada", "bo", rules=TOGETHER).do("bo", c.Resign())
    assert sitting.refusal("ada", c.ClaimWin()) == ("game_goes_on", "T18")
    assert sitting.told("win_claimable") == []
    standings = played(sitting, ADD_1, ADD_1).result.standings
    assert [(one.rank, one.won) for one in standings] == [(1, True), (2, False)]


def test_only_a_solo_game_that_its_player_played_alone_enters_the_best_scores():
    def solo(**settings):
        return Sitting.of("bo", rules=Lowest(), **settings)

    info = played(solo(best_scores=True), PASS)
    assert (entrant(info), winners(info.result.standings)) == ("bo", [])
    assert entrant(played(solo(), PASS)) is None
    assert entrant(played(solo(best_scores=True).do("bo", c.Resign()), PASS)) is None
    taken_over = solo(best_scores=True).do("ada", c.RemovePlayer(0)).do("cy", c.Join())
    assert entrant(played(taken_over, PASS)) is None


def test_the_log_of_an_ordinary_game_says_nothing_of_kinds():
    sitting = Sitting.of("ada", "bo", rules=Short())
    played(sitting, ADD_1, PASS)
    assert not [word for word in (b'"kind"', b'"team"', b'"won"') if word in sitting.export()]


def test_a_blank_is_shown_to_its_seat_with_the_types_of_its_move():
    sitting = Sitting.of("ada", "bo", rules=CHAIN)
    (blank,) = sitting.game.view(0).blanks
    assert (blank.given, list(blank.fields)) == ({"turn": 0}, ["word", "voice", "times"])
    assert blank.fields["word"] == {"type": "string", "minLength": 3, "maxLength": 12}
    assert blank.fields["voice"]["enum"] == ["loud", "soft"]
    assert blank.fields["times"].items() >= {"nullable": True, "minimum": 1}.items()
    assert sitting.game.view(1).blanks == sitting.game.view(None).blanks == []
    assert [one.view.blanks for one in history.moments(CHAIN, sitting.log, 0)] == [[]]


SAY = {"type": "Say", "turn": 0, "word": "<b>é_字</b>", "voice": "loud"}


@pytest.mark.parametrize(
    ("changed", "code"),
    [
        ({"word": "nope"}, "illegal_move"),
        ({"word": "x" * 13}, "malformed_move"),
        ({"word": "a\x1b[2Jb"}, "bad_text"),
        ({"word": "ab\u202ecd"}, "bad_text"),
        ({"times": 2**53}, "malformed_move"),
    ],
)
def test_a_typed_move_is_refused_with_its_cause(changed, code):
    sitting = Sitting.of("ada", "bo", rules=CHAIN)
    assert sitting.refusal("ada", c.MakeMove(msgspec.json.encode(SAY | changed)))[0] == code


def test_a_typed_move_is_bounded_and_is_logged_as_it_was_typed():
    sitting = Sitting.of("ada", "bo", rules=CHAIN)
    padded = msgspec.json.encode(SAY) + b" " * limits.TYPED_MOVE_BYTES
    assert sitting.refusal("ada", c.MakeMove(padded))[0] == "too_large"
    played(sitting, SAY, PASS)
    assert sitting.copy().game.state.said == (SAY["word"], "")


def test_an_outage_is_excused_before_a_typed_move_too():
    sitting = Sitting.of("ada", "bo", rules=CHAIN, clock_seconds=60, increment_seconds=0)
    sitting.outages = [(sitting.now, sitting.now + 30 * SECOND)]
    sitting.wait(40 * SECOND).move("ada", SAY)
    assert sitting.table.time_left(0, sitting.now) == 50 * SECOND


def test_too_long_a_list_of_moves_says_what_to_do():
    class Long(Short):
        def legal(self, state, seat):
            return [replace(Add(1), n=n) for n in range(limits.LEGAL_MOVES + 1)]

    with pytest.raises(BrokenRules, match=r"lists 100,001 moves.*`Blank`"):
        Sitting.of("ada", "bo", rules=Long()).game.view(0)
