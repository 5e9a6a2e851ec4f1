import pytest

from tests.support.playing import play, started_table
from turnstream.engine.audit import audit_file


@pytest.mark.parametrize("game", ["dragon", "railways", "build"])
def test_two_players_and_a_bot_finish_a_game_whose_log_audits(server, game):
    players = [server.player("Ada"), server.player("Bo")]
    table_id = started_table(players, game, bots=1)
    play(players, table_id)

    view = server.client().view(table_id)
    assert (view["status"], view["to_move"], view["legal"]) == ("finished", [], [])
    standings = view["result"]["standings"]
    assert sorted(one["seat"] for one in standings) == [0, 1, 2]
    assert all(sum(one["sources"].values()) == one["score"] for one in standings)
    (key,) = players[0].get("/host")["public_keys"]
    verdict = audit_file(server.client().log(table_id), key=key)
    assert verdict.ok and verdict.signer_verified, verdict
