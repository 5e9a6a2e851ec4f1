import pytest

from tests.fixtures.bids import RULES, Bid, Burn
from tests.fixtures.broken import NobodyMovesAfterABurn
from tests.fixtures.tables import Hosted
from turnstream.contracts import entries as e
from turnstream.engine import Refusal, undo
from turnstream.engine.game import BrokenRules, Game
from turnstream.engine.table import Stamp

STAMP = Stamp("ada", "c", 0)


def test_the_fold_of_a_log_is_the_game_that_wrote_it():
    table = Hosted(undo=True).write("cy", e.StandingOrderSet(2, "lowest", True))
    version = table.table.version
    table.bid(0).write("ada", e.Undone(0, version)).bid(1).bid(0, pick=min)
    table.write("bo", e.UndoRequested(1, table.game.checkpoints[0].version))
    folded = Game.from_log(RULES, table.log)
    assert (folded.state, folded.table.hash) == (table.game.state, table.table.hash)
    assert [folded.view(seat) for seat in range(3)] == [table.game.view(s) for s in range(3)]
    assert folded.ordered_move() == (2, Bid(min(folded.state.hands[2])))


def test_a_refusal_or_a_fault_changes_nothing():
    game = Hosted(NobodyMovesAfterABurn()).game
    before = (game.state, game.table.head(), game.table.hash)
    assert isinstance(game.move(STAMP, 0, Bid(99)), Refusal)
    with pytest.raises(BrokenRules):
        game.move(STAMP, 0, Burn())
    assert (game.state, game.table.head(), game.table.hash) == before


def test_one_of_several_seats_moving_leaves_the_others_waits_alone():
    table = Hosted()
    waits = table.table.waits
    assert table.bid(1).table.waits == (waits[0], waits[2])


def test_an_undo_restores_the_state_and_adds_to_the_log():
    table = Hosted(undo=True)
    state, version = table.game.state, table.table.version
    assert table.bid(0).game.view(0).undo == {"step": "now", "turn": "now"}
    table.write("ada", e.Undone(0, version))
    assert (table.game.state, table.table.version) == (state, version + 3)
    assert table.game.view(0).to_move == (0, 1, 2)


def test_an_undo_past_anothers_move_needs_everyone():
    table = Hosted(undo=True)
    version = table.table.version
    assert table.bid(0).bid(1).game.view(0).undo == {"step": "consent", "turn": "consent"}
    assert undo.must_agree(table.table, table.game.checkpoints, 0, version) == (1, 2)
    table.write("ada", e.UndoRequested(0, version)).write("bo", e.UndoAnswered(1, True))
    assert table.game.view(None).undo_request.waiting_for == (2,)
    assert table.write("cy", e.UndoAnswered(2, False)).game.undo_request is None


@pytest.mark.parametrize(
    "table",
    [
        lambda: Hosted().bid(0),
        lambda: Hosted(undo=True).bid(0).move(1, Burn()),
        lambda: Hosted(undo=True).bid(1),
        lambda: Hosted(undo=True).bid(0, e.ORDER),
    ],
    ids=["undo is off", "a card was shown", "another's move", "a standing order's move"],
)
def test_there_is_nothing_to_undo(table):
    assert table().game.view(0).undo == {}


def test_a_player_for_whom_a_bot_stands_in_has_no_moves_and_no_orders():
    table = Hosted().write("bo", e.StandingOrderSet(1, "lowest", True))
    view = table.write(e.HOST, e.SeatHandedToBot(1, "normal", "timeout")).game.view(1)
    assert (list(view.legal), view.orders, table.game.ordered_move()) == ([], [], None)
