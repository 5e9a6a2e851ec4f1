"""The names of keys and channels, and table ids.

The part in braces is the hash tag: keys that one script touches share it.
"""

import base64
import hashlib
import re
import secrets

_TABLE_ID = re.compile(r"(0|[1-9][0-9]{0,3})-[a-z2-7]{16}")
MAX_PARTITIONS = 4096

PARTITION_COUNT = "ts:{system}:partitions"
MEMBERS = "ts:{system}:members"
RULESETS = "ts:{system}:rulesets"
DATA_DIRECTORY = "ts:{system}:data-directory"
PUBLIC_KEYS = "ts:{system}:public-keys"


def new_table_id(partitions: int, derived_from: str | None = None) -> str:
    """Makes a random table id or, with `derived_from`, the id that this text always gives."""
    bits = hashlib.sha256(derived_from.encode()).digest() if derived_from else secrets.token_bytes()
    partition = int.from_bytes(bits[10:14], "big") % partitions
    return f"{partition}-{base64.b32encode(bits[:10]).decode().lower()}"


def is_table_id(text: str) -> bool:
    return _TABLE_ID.fullmatch(text) is not None


def partition_of(table_id: str) -> int:
    return int(table_id.partition("-")[0])


def _in(partition: int | str, name: str) -> str:
    return f"ts:{{p{partition}}}:{name}"


def log(table_id: str) -> str:
    return _in(table_id.partition("-")[0], f"log:{table_id}")


def chat(table_id: str) -> str:
    return _in(partition_of(table_id), f"chat:{table_id}")


def commands(partition: int, service: str) -> str:
    return _in(partition, f"commands:{service}")


def lease(partition: int, service: str) -> str:
    return _in(partition, f"lease:{service}")


def fence(partition: int) -> str:
    return _in(partition, "fence")


def positions(partition: int) -> str:
    """By service: the last entry of its command stream that has had its effect."""
    return _in(partition, "positions")


def moves(partition: int) -> str:
    """How many moves the partition's tables have had."""
    return _in(partition, "moves")


def heads(partition: int) -> str:
    return _in(partition, "heads")


def infos(partition: int) -> str:
    return _in(partition, "infos")


def faults(partition: int) -> str:
    return _in(partition, "faults")


def orders(partition: int) -> str:
    """By table, its standing orders."""
    return _in(partition, "orders")


def index(partition: int) -> str:
    """Every table of the partition, in order of creation. Never trimmed."""
    return _in(partition, "index")


def feed(partition: int) -> str:
    """One list of `TableInfo` per batch in which seats or a status changed."""
    return _in(partition, "feed")


def turns(partition: int) -> str:
    """One list of `Turn` per batch in which a player was asked to move."""
    return _in(partition, "turns")


def pending_bot_turns(partition: int) -> str:
    return _in(partition, "bot-turns")


def due(partition: int) -> str:
    """Tables with a running clock, scored by the earliest time at which it could run out."""
    return _in(partition, "due")


def ended(partition: int) -> str:
    """Sealed tables that are not yet in the archive, scored by the time of their seal."""
    return _in(partition, "ended")


def uptime(partition: int) -> str:
    return _in(partition, "uptime")


def dead_letters(partition: int) -> str:
    return _in(partition, "dead")


def assets(service: str) -> str:
    return f"ts:{{system}}:assets:{service}"


def player(player_id: str) -> str:
    return f"ts:{{player:{player_id}}}"


def player_chats(player_id: str) -> str:
    return f"{player(player_id)}:chats"


def notes(player_id: str) -> str:
    return f"{player(player_id)}:notes"


def noted_tables(player_id: str) -> str:
    """The tables at which a player has notes, scored by the order in which they were written."""
    return f"{player(player_id)}:noted-tables"


def token_seed(player_id: str) -> str:
    """What a repeated request for a new token needs, beside its retry key and the old token."""
    return f"{player(player_id)}:token-seed"


def identity(account_hash: str) -> str:
    """The player who signs in with an account at the OpenID Connect provider."""
    return f"ts:identity:{account_hash}"


def sign_up(retry_key_hash: str) -> str:
    """What a repeated sign-up needs, beside its retry key."""
    return f"ts:sign-up:{retry_key_hash}"


def invite(code_hash: str) -> str:
    return f"ts:invite:{code_hash}"


def invite_use(code_hash: str, retry_key_hash: str) -> str:
    """Marks that a sign-up has used an invitation.

    The invitation's key has no hash tag, so its whole name serves as the tag here.
    """
    return f"ts:invite-use:{{{invite(code_hash)}}}:{retry_key_hash}"


def confirmations(subject_hash: str) -> str:
    return f"ts:confirmations:{subject_hash}"


def channel(process: str) -> str:
    return f"ts:channel:{process}"
