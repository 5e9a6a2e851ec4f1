"""Backup files that are not what they should be, and which rotating backups are kept."""

import gzip
import tracemalloc

import msgspec
import pytest

from turnstream.cli import main
from turnstream.cli.rotating_backups import Rotation


def framed(item):
    return len(item).to_bytes(4, "big") + item


def value(content, key=b"ts:key", kind="hash"):
    """An item whose content is these bytes of MessagePack."""
    fields = {"key": key, "kind": kind, "expires_at": -1, "content": msgspec.Raw(content)}
    return msgspec.msgpack.encode({"type": "Value", **fields})


BAD_FILES = {
    "nested too deeply": framed(value(b"\x91" * 200_000 + b"\xc0")),
    "claims 4,294,967,295 bytes": b"\xff\xff\xff\xff" + value(b"\x80"),
    "ends within an item": (200_000_000).to_bytes(4, "big") + value(b"\x80"),
    "does not begin with its type": framed(bytes(20_000_000)),
    "truncated": framed(value(b"\xdd\xff\xff\xff\xff")),
    "Expected `object`": framed(value(b"\x07")),
    "is empty": framed(value(b"\x90", kind="set")),
    "not Turnstream's": framed(value(b"\xc4\x01x", b"other", "string")),
    "no signing key": framed(msgspec.msgpack.encode({"type": "SigningKey", "pem": b"no key"})),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_restore_refuses_a_bad_item_in_one_line_and_little_memory(tmp_path, capsys, cause):
    file = tmp_path / "bad.backup"
    file.write_bytes(gzip.compress(b"turnstream backup 1\n" + BAD_FILES[cause], 1))
    main(["restore", "--help"])  # This imports the command, which is not to be measured.
    tracemalloc.start()
    try:
        status = main(["restore", str(file), "--data", str(tmp_path / "data")])
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    (line,) = capsys.readouterr().err.splitlines()
    assert (status, cause in line, peak < 10_000_000) == (2, True, True), (line, peak)
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("days", "kept"), [("wwww", [2, 3]), ("wwppp", [1, 3, 4]), ("wpw", [1, 2]), ("ppp", [1, 2])]
)
def test_rotation_keeps_the_newest_backups_and_the_last_whole_one(tmp_path, days, kept):
    files = [
        tmp_path / f"turnstream-2030010{day + 1}T000000Z{'-partial' * (kind == 'p')}.backup"
        for day, kind in enumerate(days)
    ]
    by_hand = tmp_path / "turnstream-before-the-upgrade.backup"
    for file in (*files, by_hand):
        file.touch()
    Rotation(tmp_path, every=1, kept=2).delete_old()
    assert set(tmp_path.iterdir()) == {by_hand, *(files[day] for day in kept)}
