"""Which service a gateway sends a table's commands to."""

import pytest

from tests.support.playing import next_turn
from turnstream.client import Client


@pytest.mark.parametrize("by_socket", [False, True])
def test_a_gateway_that_last_saw_a_table_open_needs_no_sessions_for_its_moves(fleet, by_socket):
    _, sessions, *_ = fleet.add_all("gateway", "sessions", "projections", "dragon")
    other = fleet.add("gateway")
    fleet.wait_until_ready(other.url)
    ada, bo = players = [fleet.player(name) for name in ("Ada", "Bo")]
    table = ada.create_table("dragon", 2)
    with Client(other.url, bo.token) as elsewhere:
        elsewhere.join(table)
    ada.start(table)
    mover, view = next_turn(players, table)
    sessions.kill()

    with Client(other.url, mover.token, patience=0) as elsewhere:
        if by_socket:
            with elsewhere.socket() as socket:
                socket.move(table, view["legal"][0], view["version"], "first")
                while (frame := socket.receive()).get("id") != "first":
                    pass
            assert frame["type"] == "ack"
        else:
            elsewhere.move(table, view["legal"][0], view["version"])
    assert ada.view(table)["version"] > view["version"]
