"""A real Redis for a test: in a container where Docker answers, else the embedded server."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from functools import cache

from tests.support.quick import skip_if_quick
from turnstream.cli.embedded.server import PrivateRedis

IMAGE = "redis:8-alpine"


@cache
def docker_answers():
    if not shutil.which("docker") or os.environ.get("TEST_REDIS") == "embedded":
        return False
    try:
        return subprocess.run(["docker", "info"], capture_output=True, timeout=10).returncode == 0
    except subprocess.TimeoutExpired:
        return False


@contextmanager
def running_redis(directory):
    """Gives the URL of an empty server."""
    skip_if_quick()
    if docker_answers():
        from testcontainers.redis import RedisContainer

        command = "redis-server --appendonly yes --appendfsync always"
        with RedisContainer(IMAGE).with_command(command) as container:
            yield f"redis://{container.get_container_host_ip()}:{container.get_exposed_port(6379)}"
    else:
        directory.mkdir(parents=True, exist_ok=True)
        with PrivateRedis(directory) as redis:
            yield redis.url
