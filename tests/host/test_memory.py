"""A server's bots are given what their seat has been shown, and no more."""

from tests.support import lab
from tests.support.playing import next_turn
from tests.support.system import System


def test_bots_and_hints_recall_what_only_an_event_has_told(tmp_path, redis_url):
    env = lab.install(tmp_path / "games", {"whisper": "WHISPER"})
    with System(tmp_path, env, redis=redis_url) as system:
        system.up()
        ada = system.player()
        table_id = ada.create_table("whisper", 3)
        for level in ("normal", "strong"):
            ada.add_bot(table_id, level)
        ada.start(table_id)
        next_turn([ada], table_id)
        ada.move(table_id, ada.get(f"/tables/{table_id}/hint")["move"])
        _, view = next_turn([ada], table_id)
    assert [one["score"] for one in view["result"]["standings"]] == [1, 1, 1]
