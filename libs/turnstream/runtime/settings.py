"""The settings of `up` and `service`. Each is a flag, and a `TURNSTREAM_*` variable."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from turnstream.engine.errors import BadInput
from turnstream.store.keys import MAX_PARTITIONS

_PUBLIC_URL = re.compile(r"(?i)https?://[^/?#\s]+(/[a-z0-9_~-][a-z0-9._~-]*)*/?")


@dataclass(frozen=True, kw_only=True)
class ServerSettings:
    redis: str | None = None
    """The URL of a Redis or Valkey server, version 7 or later."""
    host: str = "127.0.0.1"
    """The address to listen on."""
    port: int | None = None
    """The port to listen on. `up` takes 8000; `service` listens only if given one."""
    public_url: str | None = None
    """The address at which players reach this host, for links. It may end in a path."""
    partitions: int | None = None
    """How many workers can share one service: 1 for `up`, 4 for `service`. The highest counts."""
    signing_key: Path | None = None
    """The file with the key that signs finished logs. Made if it is missing."""
    replica_acks: int = 0
    """How many Redis replicas must have a move before it is acknowledged."""
    archive: str | None = None
    """Where finished tables go: a directory, or s3://BUCKET/PREFIX."""
    archive_after: float = 3600
    """Seconds for which a finished table stays in Redis."""
    rewrite_every: float = 12 * 3600
    """Seconds between rewrites of Redis's files, by which erased data leaves them. 0 is never."""
    abandon_after: float = 30 * 24 * 3600
    """Seconds with no new entry after which a table is abandoned."""
    shortest_clock: int = 60
    """The fewest seconds that a table's turn clock may have."""
    cached_tables: int = 25_000
    """Tables kept in memory per partition."""
    bot_processes: int = 2
    """How many searches one player's bots can run at once in a game's worker."""
    stand_in_delay: float = 5
    """Seconds that a stand-in waits before a move, in case its timed-out player comes back."""
    rate_limit: float = 200
    """Requests a second, per player or address and per gateway. 0 turns the limit off."""
    max_tables_per_player: int = 2000
    """Unfinished tables that one player may have."""
    max_sockets: int = 50_000
    """WebSockets per gateway."""
    trusted_proxies: str = ""
    """Addresses or networks, with commas, whose X-Forwarded-For is believed."""
    invite_only: bool = False
    """New players need a code from `turnstream players invite`."""
    members_only: bool = False
    """Only those who are signed in see players, tables and chat. It implies --invite-only."""
    host_name: str = "Turnstream"
    """What this host is called in its pages and its mail."""
    about: Path | None = None
    """A Markdown file with this host's own text, such as its rules and its privacy notice."""
    oidc_issuer: str | None = None
    """The URL of an OpenID Connect provider with which people can sign in."""
    oidc_client_id: str | None = None
    """This host's client id at that provider."""
    oidc_client_secret: str | None = None
    """This host's client secret at that provider."""
    oidc_name: str | None = None
    """What the sign-in button calls that provider. By default, its host name."""
    oidc_admits: bool = False
    """Whoever that provider signs in may become a player with no invitation."""
    smtp_url: str | None = None
    """The mail server: smtp://HOST:PORT or smtps://USER:PASSWORD@HOST, perhaps with ?tls=MODE."""
    mail_from: str | None = None
    """The sender of mail."""
    webhook_hosts: str = ""
    """Hosts, with commas, to which players may have webhooks sent."""
    push_hosts: str = (
        "fcm.googleapis.com,updates.push.services.mozilla.com,*.push.apple.com,*.notify.windows.com"
    )
    """The push services, with commas, through which browsers may be notified, or `off`."""
    notice_delay: float = 60
    """Seconds that a turn waits for its move before mail, a webhook or a push tells of it."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """`debug` logs every command with its correlation id."""

    @property
    def needs_invitation(self) -> bool:
        return self.invite_only or self.members_only

    @property
    def root_path(self) -> str:
        """The path under which this host lives, such as `/games`. It is empty for a whole site."""
        return urlsplit(self.public_url or "").path.rstrip("/")

    def check(self) -> None:
        """Raises `BadInput` for a value that cannot work."""
        ranges = {
            "port": (0, 65535),
            "partitions": (1, MAX_PARTITIONS),
            "replica_acks": (0, 16),
            "archive_after": (0, 10**9),
            "rewrite_every": (0, 10**9),
            "abandon_after": (1, 10**9),
            "shortest_clock": (1, 86400),
            "cached_tables": (1, 10**9),
            "bot_processes": (1, 1024),
            "stand_in_delay": (0, 3600),
            "rate_limit": (0, 10**9),
            "max_tables_per_player": (1, 10**9),
            "max_sockets": (1, 10**9),
            "notice_delay": (0, 3000),
        }
        for name, (least, most) in ranges.items():
            value = getattr(self, name)
            if value is not None and not least <= value <= most:
                raise BadInput(f"--{name.replace('_', '-')} must be {least} to {most}, got {value}")
        self._check_addresses()
        if not (self.host_name.strip() and self.host_name.isprintable()) or self.host_name[60:]:
            raise BadInput("--host-name must be one line of 1 to 60 characters")

    def _check_addresses(self) -> None:
        for flag, url in (("--public-url", self.public_url), ("--oidc-issuer", self.oidc_issuer)):
            if url and not url.lower().startswith(("http://", "https://")):
                raise BadInput(f"{flag} must begin with http:// or https://: {url}")
        if self.public_url and not _PUBLIC_URL.fullmatch(self.public_url):
            raise BadInput(
                "--public-url must look like https://example.org or https://example.org/games, "
                f"with only letters, digits and -._~ in its path: {self.public_url}"
            )
        if self.oidc_issuer and not (self.oidc_client_id and self.public_url):
            raise BadInput("--oidc-issuer needs --oidc-client-id and --public-url")
