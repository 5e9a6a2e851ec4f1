from tests.support.playing import refusal, started_table
from tests.support.showdowns import becomes, inbox, pick
from tests.support.waiting import eventually


def test_a_turn_is_in_the_inbox_until_the_move_and_the_news_stays(host):
    ada, bo = host.players(2)
    table_id = started_table([ada, bo], "showdown")
    started, turn, over = ((kind, table_id) for kind in ("game_started", "your_turn", "game_over"))
    becomes(lambda: inbox(ada), [turn, started])
    ada.view(table_id)
    assert inbox(ada) == [turn, started]

    pick(ada, table_id)
    assert (inbox(ada), inbox(bo)) == ([started], [turn, started])
    pick(bo, table_id)
    becomes(lambda: inbox(bo), [over, started])
    newest = bo.get("/me/notifications")["items"][0]
    assert (newest["ruleset"], newest["at"]) == ("showdown", bo.table(table_id)["ended_at"])
    assert refusal(host.client().get, "/me/notifications").status == 401


def test_a_clock_warns_and_a_timeout_shows_until_the_seat_is_taken_back(host, endpoint):
    ada, bo = host.players(2)
    endpoint.subscribe(ada)
    table_id = started_table([ada, bo], "showdown", clock_seconds=4)
    pick(bo, table_id)
    host.stop("sessions")  # No clock runs out meanwhile, however slow the machine.

    def notice(kind):
        items = ada.get("/me/notifications")["items"]
        return next((one for one in items if one["type"] == kind), None)

    warning = eventually(lambda: notice("clock_warning"))
    assert warning["at"] == ada.table(table_id)["deadlines"][0] - 1000
    eventually(lambda: "clock_warning" in endpoint.types(ada))
    host.add("sessions")
    becomes(lambda: inbox(ada), [("timed_out", table_id), ("game_started", table_id)])
    becomes(
        lambda: endpoint.types(ada), ["game_started", "your_turn", "clock_warning", "timed_out"]
    )
    assert endpoint.calls_to(ada)[2].at >= warning["at"] / 1000

    ada.post(f"/tables/{table_id}/resume")
    eventually(lambda: notice("your_turn") and not notice("timed_out"))
