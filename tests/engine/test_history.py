from tests.fixtures.bids import RULES, BidPlaced, Drew
from tests.fixtures.tables import Hosted
from turnstream.contracts import entries as e
from turnstream.engine import history
from turnstream.engine.audit import read_log


def seen(table, seat):
    events = history.visible_events(RULES, table.log.records[-1], seat)
    return [(event.type, event.data) for event in events]


def test_a_move_is_shown_to_its_mover_alone():
    table = Hosted().bid(0)
    card = table.game.state.bids[0]
    assert seen(table, 0)[0] == ("MoveMade", {"seat": 0, "move": {"type": "Bid", "card": card}})
    hidden = [("MoveMade", {"seat": 0}), ("BidPlaced", {"seat": 0, "card": None})]
    assert seen(table, 1) == seen(table, None) == hidden


def test_a_standing_order_is_a_placeholder_to_the_others():
    table = Hosted().write("bo", e.StandingOrderSet(1, "lowest", True))
    assert seen(table, 0) == [("Hidden", {})]
    assert seen(table, 1)[0][0] == "StandingOrderSet"


def test_an_exported_log_gives_the_views_that_the_players_had():
    table, views = Hosted(undo=True), []
    for seat in (0, 1, 2, 2, 0):
        views.append(table.bid(seat).game.view(1))
    log = read_log(table.finish().export()).to_log()
    assert [history.view_at(RULES, log, view.version, 1) for view in views] == views


def test_a_move_counts_once_its_last_event_is_reached():
    table = Hosted()
    dealt = table.game.view(0)
    halfway = history.view_at(RULES, table.bid(0).log, dealt.version + 1, 0)
    assert (halfway.version, halfway.state) == (dealt.version + 1, dealt.state)


def test_a_replay_has_every_version_once():
    table = Hosted().finish()
    moments = list(history.moments(RULES, table.log, None))
    versions = [event.version for moment in moments for event in moment.events]
    assert versions == list(range(1, table.table.version + 1))
    assert (moments[-1].hash, moments[-1].view.status) == (table.table.hash.hex(), "finished")


def test_a_bot_is_shown_its_own_cards_and_no_move_that_was_taken_back():
    table = Hosted(undo=True)
    dealt, version = history.seen_by(RULES, table.log.records, 1), table.table.version
    assert {event.seat for event in dealt if isinstance(event, Drew) and event.card} == {1}
    assert history.seen_by(RULES, table.bid(0).log.records, 1) == [*dealt, BidPlaced(0, None)]
    table.write("ada", e.Undone(0, version))
    assert history.seen_by(RULES, table.log.records, 1) == dealt
