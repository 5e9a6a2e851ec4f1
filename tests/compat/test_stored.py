"""What a release has stored opens in every later one.

Each folder of tests/fixtures/stored is one release's data directory (Redis and the archive), a
backup of it, and what the API answered. `python -m tests.compat.test_stored NAME` adds one.
"""

import gzip
import json
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest
import redis

from tests.support.playing import play, started_table
from tests.support.system import System, turnstream
from tests.support.waiting import eventually
from turnstream.cli.embedded.server import PrivateRedis
from turnstream.engine.audit import audit_file
from turnstream.engine.registry import load_ruleset
from turnstream.store import keys

STORED = Path(__file__).parents[1] / "fixtures" / "stored"
GAMES = ("dragon", "railways", "build")


def with_default_files(directory, **settings):
    system = System(directory, abandon_after=10**9, **settings)
    del system.env["TURNSTREAM_SIGNING_KEY"], system.env["TURNSTREAM_ARCHIVE"]
    return system


def covers(now, then):
    """Later releases may add fields."""
    if isinstance(then, dict):
        return isinstance(now, dict) and all(k in now and covers(now[k], then[k]) for k in then)
    if isinstance(then, list):
        return isinstance(now, list) and len(now) == len(then) and all(map(covers, now, then))
    return now == then


def finish_beside_a_new_table(players, tables):
    """Each stored game ends under its own version, move for move with one under the newest."""
    for old in tables:
        shown = players[0].table(old)
        new = started_table(players, shown["ruleset"])
        while [table for table in (old, new) if play(players, table, moves=10)]:
            pass
        newest = load_ruleset(shown["ruleset"]).version
        for table, version in ((old, shown["ruleset_version"]), (new, newest)):
            verdict = audit_file(players[0].log(table))
            assert (verdict.ok, verdict.ruleset_version) == (True, version)
            assert players[0].table(table)["status"] == "finished"
        assert newest > shown["ruleset_version"]


@pytest.mark.parametrize("source", ["data directory", "backup"])
@pytest.mark.parametrize("release", sorted(STORED.iterdir()), ids=lambda path: path.name)
def test_stored_data_opens_whole_and_plays_on(tmp_path, release, source):
    then = json.loads(gzip.decompress((release / "answers.json.gz").read_bytes()))
    with with_default_files(tmp_path) as system:
        if source == "backup":
            done = turnstream("restore", release / "games.backup", "--data", system.data)
            assert done.returncode == 0, done.stderr
        else:
            with tarfile.open(release / "data.tar.gz") as data:
                data.extractall(system.data, filter="data")
        system.up()
        players = [system.client(token) for token in then["tokens"]]
        for path, answer in then["answers"].items():
            eventually(lambda p=path, a=answer: covers(players[0].get(p), a), what=path)
        for table, log in then["logs"].items():
            assert players[0].log(table).decode() == log
        for table in then["running"]:
            assert len(play(players, table, moves=5)) == 5
        if source == "data directory":
            finish_beside_a_new_table(players, then["running"])
        assert system.run("audit-all").returncode == 0
        assert audit_file(log.encode(), key=players[0].get("/host")["public_keys"]).ok


def compact(data):
    """Leaves only the keys as they are now, without the recording machine's name and paths."""
    with PrivateRedis(data) as private, redis.Redis.from_url(private.url) as store:
        store.delete(keys.DATA_DIRECTORY)
        store.bgrewriteaof()
        eventually(lambda: not store.info("persistence")["aof_rewrite_in_progress"])


def record(release):
    release.mkdir()
    with tempfile.TemporaryDirectory() as directory:
        with with_default_files(Path(directory), archive_after=0) as system:
            system.up()
            players = [system.player(name) for name in ("Ada", "Bo", "Zoë")]
            ada, finished = players[0], started_table(players, "railways")
            play(players, finished)
            ada.post(f"/tables/{finished}/chat", text="Well played")
            running = [started_table(players, game, undo=True) for game in GAMES]
            for table in running:
                play(players, table, moves=12)
            tables = [finished, *running, ada.create_table("dragon", 2)]
            paths = [f"/tables/{t}/{part}" for t in tables for part in ("view", "events", "chat")]
            paths += ["/me", "/tables", "/leaderboards/railways", f"/players/{ada.player_id}"]
            eventually(lambda: len(ada.get("/tables")["items"]) == len(tables))
            eventually(lambda: len(ada.get("/leaderboards/railways")["items"]) == len(players))
            with redis.Redis.from_url(system.redis_url) as store:
                eventually(lambda: not store.exists(keys.log(finished)))
            answers = {
                "tokens": [player.token for player in players],
                "running": running,
                "answers": {path: ada.get(path) for path in paths},
                "logs": {finished: ada.log(finished).decode()},
            }
            assert system.run("backup", release / "games.backup").returncode == 0
        compact(system.data)
        (release / "answers.json.gz").write_bytes(gzip.compress(json.dumps(answers).encode()))
        with tarfile.open(release / "data.tar.gz", "w:gz") as data:
            for name in ("redis/appendonlydir", "archive", "signing.key"):
                data.add(system.data / name, name)


if __name__ == "__main__":
    record(STORED / sys.argv[1])
