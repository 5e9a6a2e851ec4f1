"""What `status`, the probes and the metrics say while services come and go."""

import json

import httpx
import msgspec

from tests.support.playing import started_table
from tests.support.waiting import eventually
from turnstream.contracts.services import PLATFORM
from turnstream.contracts.tables import BotTurn, Head
from turnstream.store import keys


def test_health_tells_the_truth(fleet, store):
    def readiness():
        paths = ("/readyz/self", "/readyz", "/readyz/games")
        return [httpx.get(fleet.url + path).status_code for path in paths]

    def problems():
        done = fleet.run("status", "--json")
        found = json.loads(done.stdout)["problems"]
        assert done.returncode == bool(found)
        return found

    def is_reported(line):
        return line in httpx.get(f"{fleet.url}/metrics").text

    fleet.settings["partitions"] = 1
    fleet.add("gateway")
    eventually(lambda: store.client.zcard(keys.MEMBERS))
    eventually(lambda: readiness() == [200, 503, 503])
    assert fleet.run("players", "invite").stdout.startswith(f"{fleet.url}/#invite=")
    fleet.add("gateway", public_url="https://club.test/games/")
    needed = [name for name in PLATFORM if name not in ("gateway", "tournaments")]
    sessions, *_, dragon, build = fleet.add_all(*needed, "dragon", "build")
    ada = fleet.player()
    link = fleet.run("players", "reissue", fleet.player().player_id).stdout
    assert link.startswith("https://club.test/games/#token=")
    table = started_table([ada, fleet.player("Bo")])
    eventually(lambda: ada.view(table)["status"] == "playing")
    build.stop()
    eventually(lambda: problems() == [], what="a game with no table may be away")

    # A bot's turn that has waited for a minute.
    head = msgspec.msgpack.decode(store.client.hget(keys.heads(0), table), type=Head)
    earlier = msgspec.structs.replace(head, at=head.at - 60_000)
    store.client.hset(keys.heads(0), table, msgspec.msgpack.encode(earlier))
    turn = BotTurn(table, 0, head.version, "strong", "")
    store.client.hset(keys.pending_bot_turns(0), "turn", msgspec.msgpack.encode(turn))
    assert [problem.split(":")[0] for problem in problems()] == ["Bots are starving"]
    assert not is_reported("turnstream_bot_wait_seconds 0.0")

    dragon.stop()
    (problem,) = problems()
    assert problem.startswith("dragon@")
    assert problem.endswith("is not running, and 1 tables wait for it.")
    eventually(lambda: is_reported(f'waiting_tables{{service="{head.owner}"}} 1.0'))
    sessions.stop()
    assert readiness() == [200, 200, 503]
