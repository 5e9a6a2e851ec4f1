"""The Compose file's own commands and environment, run as local processes."""

import re
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import redis
import yaml

from tests.support.playing import play, started_table
from tests.support.system import System
from tests.support.waiting import eventually, free_port
from turnstream.cli.embedded.redis_program import redis_server
from turnstream.contracts.services import PLATFORM
from turnstream.engine.registry import installed_ids

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
OURS = {name: one for name, one in SERVICES.items() if one["image"] == "turnstream"}
SCALE = {"gateway": 2, "dragon": 2}


def test_compose_and_kubernetes_run_every_service():
    expected = sorted(["service", name] for name in (*PLATFORM, *installed_ids()))
    manifests = yaml.safe_load_all((ROOT / "deploy/kubernetes/services.yaml").read_text())
    pods = [manifest["spec"]["template"]["spec"] for manifest in manifests]
    assert sorted(pod["containers"][0]["args"] for pod in pods) == expected
    assert sorted(service["command"] for service in OURS.values()) == expected


def test_compose_builds_the_shared_image_once():
    assert [name for name, service in OURS.items() if "build" in service] == ["gateway"]
    assert {service["pull_policy"] for service in OURS.values()} == {"never"}


def on_this_machine(value, service, volumes, redis_port):
    """Only what a container has to itself is replaced: its addresses and its volumes."""
    value = re.sub(r"\$\{\w+:-(.*?)\}", r"\1", value)
    value = value.replace("redis:6379", f"127.0.0.1:{redis_port}").replace("0.0.0.0", "127.0.0.1")
    if not value.startswith("/"):
        return value
    for volume, _, mount in (one.partition(":") for one in service["volumes"]):
        if value.startswith(mount):
            (volumes / volume).mkdir(exist_ok=True)
            return f"{volumes / volume}{value.removeprefix(mount)}"
    return f"/dev/null/not-mounted{value}"


def answers(port):
    with suppress(redis.ConnectionError), redis.Redis("127.0.0.1", port) as store:
        return store.ping()


def test_the_scaled_system_plays_and_reports_what_the_alerts_read(tmp_path):
    redis_port, gateways = free_port(), []
    _, *flags = (
        on_this_machine(part, SERVICES["redis"], tmp_path, redis_port)
        for part in SERVICES["redis"]["command"]
    )
    with ExitStack() as stack:
        listen = ["--bind", "127.0.0.1", "--port", str(redis_port)]
        store = subprocess.Popen([redis_server(), *flags, *listen], stdout=subprocess.DEVNULL)
        stack.callback(store.wait)
        stack.callback(store.terminate)
        eventually(lambda: answers(redis_port))
        system = stack.enter_context(System(tmp_path / "logs"))
        system.env, urls = {}, []
        for name, service in OURS.items():
            env = {
                variable: on_this_machine(value, service, tmp_path, redis_port)
                for variable, value in service["environment"].items()
            }
            for _ in range(SCALE.get(name, 1)):
                port = free_port()
                system.start(*service["command"], env={**env, "TURNSTREAM_PORT": port})
                urls.append(f"http://127.0.0.1:{port}")
                gateways += urls[-1:] * (name == "gateway")
        for url in urls:
            system.wait_until_ready(url)

        players = [system.player("Ada", gateways[0]), system.player("Bo", gateways[1])]
        eventually(lambda: sum(game["available"] for game in players[0].rulesets()) == 3)
        table = started_table(players)
        play(players, table)
        eventually(lambda: len(players[1].get("/leaderboards/dragon")["items"]) == 2)
        assert b'"type":"seal"' in players[0].log(table)

        httpx.get(f"{gateways[0]}/api/v1/me")
        reported = httpx.get(f"{gateways[0]}/metrics").text
        alerts = (ROOT / "deploy/prometheus/alerts.yaml").read_text()
        for metric in set(re.findall(r"turnstream_\w+", alerts)):
            assert re.search(rf"^{metric}[ {{]", reported, re.MULTILINE), metric
    assert (tmp_path / "keys" / "signing.key").exists()
    assert "Traceback" not in system.output()
