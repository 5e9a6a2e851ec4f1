"""Whole games through failovers, held to the same checks as in the fault test."""

import signal

import pytest

from tests.chaos.checker import check_lists, check_play
from tests.chaos.workload import Workload
from tests.support.cluster import Cluster
from tests.support.fleet import GAMES, Fleet
from tests.support.playing import next_turn, play, refusal, started_table
from tests.support.proxy import Proxy
from tests.support.servers import Sentinels, Server
from tests.support.waiting import eventually
from turnstream.contracts.services import PLATFORM
from turnstream.engine.audit import audit_file
from turnstream.store import keys


def assert_nothing_was_lost(workload, fleet):
    history = workload.finish()
    assert check_play(history, fleet) + check_lists(history, fleet) == []
    assert "Traceback" not in fleet.output()


def test_games_go_on_through_a_resharding_and_two_failovers_of_a_cluster(tmp_path):
    with (
        Cluster(tmp_path) as cluster,
        Fleet(tmp_path, cluster.url, replica_acks=1, archive_after=0) as fleet,
    ):
        fleet.add_all(*PLATFORM, *GAMES)
        with Workload([fleet.url], pause=0.1) as workload:

            def busy_key():
                return keys.log(workload.history.moves[-1].table_id)

            def gateways_channel():
                members = cluster.master_of(keys.MEMBERS).client.zrange(keys.MEMBERS, 0, -1)
                (name,) = (one.split()[1] for one in members if one.startswith(b"gateway "))
                return keys.channel(name.decode())

            workload.wait_for_play()
            assert sum(node.client.dbsize() > 0 for node in cluster.nodes) == 6

            cluster.move_slot(busy_key(), pause=1)
            cluster.move_slot(keys.MEMBERS)
            cluster.move_slot(gateways_channel())
            workload.wait_for_play()

            channel = gateways_channel()
            cluster.switch_over(channel)
            eventually(lambda: cluster.master_of(channel).client.pubsub_shardchannels(channel))
            workload.wait_for_play()

            victim = cluster.master_of(key := busy_key())
            victim.kill()
            assert cluster.master_of(key) is not victim
            victim.start()  # As the replica, without which nothing would be acknowledged.
            workload.wait_for_play()
            assert_nothing_was_lost(workload, fleet)


def test_games_go_on_through_a_failover_behind_sentinel_with_tls_and_passwords(tmp_path):
    with Sentinels(tmp_path) as redis, Fleet(tmp_path, redis.url, replica_acks=1) as fleet:
        fleet.add_all(*PLATFORM, "dragon")
        with Workload([fleet.url], rulesets=["dragon"]) as workload:
            workload.wait_for_play()
            master, replica = sorted(redis.servers, key=Server.is_master, reverse=True)
            master.kill()
            redis.sentinels[0].kill()
            eventually(replica.is_master, 90)
            master.start("--replicaof", "127.0.0.1", replica.port)
            workload.wait_for_play()
            assert_nothing_was_lost(workload, fleet)
        assert "p@ss" not in fleet.output() and "p%40ss" not in fleet.output()


@pytest.fixture
def replica(store, tmp_path):
    with Server(tmp_path / "replica", [f"replicaof 127.0.0.1 {store.port}"]) as replica:
        eventually(lambda: replica.follows(store))
        yield replica


def test_neither_a_move_nor_its_repeat_is_acknowledged_before_the_replica_has_it(
    fleet, store, replica
):
    fleet.settings["replica_acks"] = 1
    fleet.add_all("gateway", "sessions", "dragon")
    players = [fleet.player("Ada"), fleet.player("Bo")]
    table_id = started_table(players)
    player, view = next_turn(players, table_id)
    move = (table_id, view["legal"][0], view["version"], "the-key")
    log, impatient = keys.log(table_id), fleet.client(player.token, patience=0)
    before = store.client.xlen(log)

    replica.popen.send_signal(signal.SIGSTOP)
    assert refusal(impatient.move, *move).status == 503
    eventually(lambda: store.client.xlen(log) == before + 1, what="the master alone has the move")
    assert refusal(impatient.move, *move).status == 503
    assert refusal(fleet.client(patience=0).sign_up, "Cy").status == 503

    replica.popen.send_signal(signal.SIGCONT)
    version = player.move(*move)
    assert replica.client.xrevrange(log, count=1)[0][0] == b"%d-0" % version
    assert replica.client.xlen(log) == before + 1


def test_without_the_wait_a_failover_takes_a_table_back_and_it_plays_on(tmp_path, store, replica):
    with Proxy(store.socket) as proxy, Fleet(tmp_path, f"redis://127.0.0.1:{proxy.port}") as fleet:
        fleet.add_all("gateway", "sessions", "railways")
        players = [fleet.player(name) for name in ("Ada", "Bo", "Cy")]
        table_id = started_table(players, "railways")
        kept, log = play(players, table_id, 3)[-1], keys.log(table_id)
        eventually(lambda: replica.client.xlen(log) == store.client.xlen(log))
        replica.call("REPLICAOF", "NO", "ONE")
        play(players, table_id, 3)

        proxy.target = replica.socket
        store.kill()
        eventually(lambda: players[0].view(table_id)["version"] == kept)
        play(players, table_id, seed=1)
        assert audit_file(players[0].log(table_id)).ok
