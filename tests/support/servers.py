"""Redis servers that a test can configure, kill and start again."""

import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import redis
import trustme
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.support.quick import skip_if_quick
from tests.support.waiting import eventually, free_port
from turnstream.cli.embedded.redis_program import redis_server


class Server:
    """Durable unless `settings` say otherwise; an underscore in their names stands for a dash.

    `client` reaches it over a Unix socket, whatever it asks of those who come by `port`.
    """

    def __init__(self, directory, lines=(), flags=(), tls=None, **settings):
        skip_if_quick()
        directory.mkdir(parents=True)
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self._short = tempfile.TemporaryDirectory()  # A socket's path may have 107 bytes.
        self.socket = Path(self._short.name) / "redis.sock"
        settings = {
            "bind": "127.0.0.1",
            **({"port": 0, "tls_port": self.port, **tls.settings} if tls else {"port": self.port}),
            "unixsocket": self.socket,
            "dir": directory,
            "logfile": "redis.log",
            "save": "",
            "appendonly": "yes",
            "appendfsync": "always",
            "repl_diskless_sync_delay": 0,
            **settings,
        }
        written = [f'{name.replace("_", "-")} "{value}"' for name, value in settings.items()]
        config = directory / "redis.conf"
        config.write_text("\n".join([*written, *lines, ""]))
        self._command = [redis_server(), config, *flags]
        self.client = redis.Redis(
            unix_socket_path=str(self.socket),
            password=settings.get("requirepass"),
            protocol=2,
            socket_timeout=30,
            retry=Retry(NoBackoff(), 1),
        )

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self.client.close()
        self._short.cleanup()

    def start(self, *flags):
        self.popen = subprocess.Popen([*self._command, *map(str, flags)], stdout=subprocess.DEVNULL)

        def answers():
            assert self.running, f"Redis has ended; see beside {self._command[1]}"
            with suppress(redis.ConnectionError):
                return self.client.ping()

        eventually(answers, 60)

    def kill(self):
        self.popen.kill()
        self.popen.wait()

    @property
    def running(self):
        return self.popen.poll() is None

    def call(self, *command):
        return self.client.execute_command(*command)

    def is_master(self):
        return self.running and self.client.info("replication")["role"] == "master"

    def follows(self, master):
        """Whether it is that server's replica, and has its data."""
        info = self.client.info("replication")
        return (info.get("master_port"), info.get("master_link_status")) == (master.port, "up")


class Certificates:
    """An authority, and one certificate of its own for 127.0.0.1, for servers and clients alike."""

    def __init__(self, directory):
        directory.mkdir(parents=True)
        authority, ca, both = trustme.CA(), directory / "ca.pem", directory / "host.pem"
        authority.cert_pem.write_to_path(ca)
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(both)
        self.query = f"ssl_ca_certs={ca}&ssl_certfile={both}"
        self.settings = {
            "tls_ca_cert_file": ca,
            "tls_cert_file": both,
            "tls_key_file": both,
            "tls_replication": "yes",
            "tls_cluster": "yes",
        }


class Sentinels(ExitStack):
    """A master, its replica and three sentinels, all with TLS and passwords."""

    def __init__(self, directory):
        super().__init__()
        self._directory = directory

    def __enter__(self):
        with ExitStack() as stack:
            self._start(stack)
            self.enter_context(stack.pop_all())
        return self

    def _start(self, stack):
        tls = Certificates(self._directory / "tls")

        def server(name, lines, flags=(), **settings):
            one = Server(self._directory / name, lines, flags, tls, **settings)
            return stack.enter_context(one)

        secrets = {"requirepass": "admin", "masterauth": "admin"}
        user = "user game on >p@ss/word ~ts:* &ts:* +@all -@dangerous"
        master = server("a", [user], **secrets)
        replica = server("b", [user, f"replicaof 127.0.0.1 {master.port}"], **secrets)
        self.servers = [master, replica]
        eventually(lambda: replica.follows(master))
        watch = [
            f"sentinel monitor games 127.0.0.1 {master.port} 2",
            "sentinel auth-pass games admin",
            "sentinel down-after-milliseconds games 2000",
            "sentinel failover-timeout games 4000",
        ]
        self.sentinels = [
            server(f"sentinel-{n}", watch, ["--sentinel"], requirepass="watch", appendonly="no")
            for n in range(3)
        ]

        def acquainted(sentinel):
            state = sentinel.client.sentinel_master("games")
            return (state["num-other-sentinels"], state["num-slaves"]) == (2, 1)

        eventually(lambda: all(map(acquainted, self.sentinels)), 60)
        hosts = ",".join(f"127.0.0.1:{one.port}" for one in self.sentinels)
        self.url = (
            f"rediss+sentinel://game:p%40ss%2Fword@{hosts}/games"
            f"?sentinel_password=watch&{tls.query}"
        )
