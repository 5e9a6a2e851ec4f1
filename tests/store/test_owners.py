"""docs/architecture.md names the owner of every key, and the gateway writes only to its own."""

import re
from fnmatch import fnmatchcase
from pathlib import Path

from tests.notifications.receivers import Mailbox
from tests.support.playing import started_table
from tests.support.showdowns import becomes, inbox, running_host, showdown
from tests.support.waiting import eventually

PAGE = (Path(__file__).parents[2] / "docs/architecture.md").read_text("utf-8")


def documented():
    section = PAGE.split("## Who writes what")[1].split("\n## ")[0]
    first_cells = "".join(re.findall(r"^\|([^|]*)\|", section, re.M))
    return ["ts:" + one.replace("{pP}", "{p[0-9]*}") for one in re.findall("`(.*?)`", first_cells)]


def test_each_stored_key_has_an_owner_who_alone_changes_it(tmp_path):
    with (
        Mailbox() as mailbox,
        running_host(tmp_path, smtp_url=mailbox.url, mail_from="games@club.test") as host,
    ):
        ada, bo = host.players(2)
        table_id = showdown([ada, bo])
        started_table([ada], "showdown", bots=1, clock_seconds=60)
        ada.post(f"/tables/{table_id}/chat", text="Well played")
        eventually(lambda: ("game_over", table_id) in inbox(ada))
        eventually(lambda: len(bo.get("/leaderboards/showdown")["items"]) == 2)
        host.stop("scoring", "notifications")

        def others_stores():
            patterns = ("ts:derived:{inboxes}:*", "ts:derived:{scores}:*", "ts:*:outbox*")
            found = (key for pattern in patterns for key in host.redis.scan_iter(pattern))
            return {key: host.redis.dump(key) for key in found}

        before, patterns = others_stores(), documented()
        bo.send("PUT", "/me/email", json={"address": "bo@mail.test"})
        stored = [key.decode() for key in host.redis.scan_iter()]
        assert len(stored) > 30
        assert [key for key in stored if not any(fnmatchcase(key, one) for one in patterns)] == []
        ada.send("DELETE", "/me")
        assert others_stores() == before

        host.add("scoring"), host.add("notifications")
        mailbox.wait_for("bo@mail.test", 1)
        (ranking,) = host.redis.scan_iter("ts:derived:*:board:showdown")
        becomes(lambda: host.redis.zrange(ranking, 0, -1), [bo.player_id.encode()])
        becomes(lambda: list(host.redis.scan_iter(f"ts:derived:{{inboxes}}:*{ada.player_id}")), [])
