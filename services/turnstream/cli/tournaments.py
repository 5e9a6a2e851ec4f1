"""`turnstream audit-tournament`."""

import zipfile
import zlib
from functools import partial
from pathlib import Path

import msgspec

from turnstream.cli.logs import Flag, read_keys
from turnstream.engine.audit import LOG_BYTES
from turnstream.engine.errors import BadInput, printable
from turnstream.engine.tournament import audit

# The last two are what `zipfile` raises for a file that is encrypted, or packed in a rare way.
_UNREADABLE = (OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError)


def audit_tournament(
    file: Path, /, *, key: str | None = None, commitment: str | None = None, json: Flag = False
) -> int:
    """Check a tournament's games, pairings and standings.

    Parameters
    ----------
    file
        The zip file that the tournament's page offers.
    key
        The host's public key, in hexadecimal or as a file that holds it.
    commitment
        The commitment that the tournament's page showed before the start.
    json
        Print the verdict as one JSON document.
    """
    keys = [] if key is None else read_keys(key)
    try:
        archive = zipfile.ZipFile(file)
    except _UNREADABLE as error:
        raise BadInput(f"{file} cannot be read as a zip file: {error}") from None
    with archive:
        verdict = audit.audit_tournament(partial(_member, archive), keys, commitment)
    if json:
        print(msgspec.json.encode(verdict).decode())
    else:
        print(*map(printable, _in_words(verdict, bool(keys), bool(commitment))), sep="\n")
    return 0 if verdict.ok else 1


def _member(archive: zipfile.ZipFile, name: str) -> bytes | None:
    try:
        with archive.open(name) as member:
            content = member.read(LOG_BYTES + 1)
    except KeyError:
        return None
    except _UNREADABLE as error:
        raise BadInput(f"{name} cannot be unpacked: {error}") from None
    if len(content) > LOG_BYTES:
        raise BadInput(f"{name} has more than {LOG_BYTES} bytes")
    return content


def _in_words(verdict: audit.TournamentVerdict, has_key: bool, has_commitment: bool) -> list[str]:
    if not verdict.ok:
        return [f"FAILED: {verdict.reason}"]
    lines = [f"OK: the standings follow from the logs of {verdict.tables} tables."]
    if verdict.secret_revealed:
        lines.append(f"The pairings of {verdict.rounds} rounds follow from the seed.")
    else:
        lines.append("The pairings were not checked, since the tournament had not ended.")
    if not has_key:
        lines.append("Give --key to check that the host signed the tables' logs.")
    if not has_commitment:
        lines.append(f"Compare the commitment with the one that you saw: {verdict.commitment}")
    return lines
