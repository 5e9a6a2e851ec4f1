"""The host's signing key. It lives in a file, never in Redis."""

import os
import tempfile
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from turnstream.engine.errors import BadInput
from turnstream.store.disk import cannot_write, sync_directory


def load_key(path: Path) -> Ed25519PrivateKey:
    """The key in a PEM file, which is made if it is missing. Raises `BadInput`."""
    create_if_missing(path)
    try:
        key = serialization.load_pem_private_key(path.read_bytes(), password=None)
    except (OSError, ValueError, TypeError) as error:
        raise BadInput(f"cannot use the signing key {path}: {error}") from None
    if not isinstance(key, Ed25519PrivateKey):
        raise BadInput(f"the signing key {path} is not an Ed25519 key")
    return key


def create_if_missing(path: Path) -> None:
    """Raises `DiskFull`, or another `BadInput`."""
    try:
        if not path.exists():
            _create(path)
    except OSError as error:
        raise cannot_write("the signing key", path, error) from None


def _create(path: Path) -> None:
    pem = Ed25519PrivateKey.generate().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    write_key(path, pem)


def is_key(pem: bytes) -> bool:
    try:
        return isinstance(serialization.load_pem_private_key(pem, None), Ed25519PrivateKey)
    except (ValueError, TypeError):
        return False


def write_key(path: Path, pem: bytes) -> None:
    """Leaves a file that is already there as it is. Raises `OSError`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Linked into place whole, so that workers which start together agree on one key.
    with tempfile.NamedTemporaryFile(dir=path.parent) as draft:
        draft.write(pem)
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError:
            return
    sync_directory(path.parent)
