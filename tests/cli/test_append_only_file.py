"""Which ends of an append-only file are set aside, and which damage is refused."""

import pytest

from turnstream.cli.embedded.append_only_file import set_torn_tail_aside
from turnstream.engine.errors import BadInput


def command(*words):
    return b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%s\r\n" % (len(w), w) for w in words)


SET = command(b"SET", b"key", b"value\0\0")
TRANSACTION = command(b"MULTI") + SET + SET + command(b"EXEC")
WHOLE = SET + TRANSACTION + SET


@pytest.fixture
def part(tmp_path):
    (tmp_path / "appendonlydir").mkdir()
    manifest = "file base.aof seq 2 type b\nfile old.aof seq 1 type i\nfile new.aof seq 2 type i\n"
    (tmp_path / "appendonlydir/appendonly.aof.manifest").write_text(manifest)
    return tmp_path / "appendonlydir/new.aof"


@pytest.mark.parametrize("write", [SET, TRANSACTION], ids=["command", "transaction"])
@pytest.mark.parametrize("zeros", [0, 1, 5000])
def test_a_write_torn_at_any_byte_is_set_aside_and_nothing_before_it(tmp_path, part, write, zeros):
    for length in range(0 if zeros else 1, len(write)):
        tail = write[:length] + bytes(zeros)
        part.write_bytes(WHOLE + tail)
        aside = set_torn_tail_aside(tmp_path)
        assert (part.read_bytes(), aside.file.read_bytes()) == (WHOLE, tail)


def test_a_whole_file_is_left_alone(tmp_path, part):
    part.write_bytes(WHOLE)
    assert set_torn_tail_aside(tmp_path) is None


@pytest.mark.parametrize(
    "content",
    [
        SET + bytes(100) + SET,
        SET + bytes(100) + SET + bytes(100),
        SET + SET.replace(b"$7", b"$99999") + SET + SET[:9],
        SET + SET.replace(b"$7", b"$9"),
        SET + SET.replace(b"$7", b"$3"),
        SET + SET.replace(b"*3", b"?3"),
        SET + TRANSACTION.replace(b"$3", b"\0\0", 1),
    ],
)
def test_damage_that_may_hide_an_acknowledged_write_is_refused(tmp_path, part, content):
    part.write_bytes(content)
    with pytest.raises(BadInput, match=r"damaged after byte .* restore a backup"):
        set_torn_tail_aside(tmp_path)
    assert part.read_bytes() == content
