import gzip
import json

import pytest

from tests.fixtures.bids import RULES
from tests.fixtures.tables import Hosted, parse
from turnstream.engine.audit import audit_file, read_log
from turnstream.engine.errors import BadInput
from turnstream.engine.export import to_jsonl

LOG = Hosted().finish().export()


def rewritten(**style):
    return "\n".join(json.dumps(line, **style) for line in parse(LOG)).encode()


SAVED = {
    "crlf": LOG.replace(b"\n", b"\r\n"),
    "cr": LOG.replace(b"\n", b"\r"),
    "bom": b"\xef\xbb\xbf" + LOG,
    "blank lines": b"\n \n" + LOG.replace(b"\n", b" \n\t\n"),
    "sorted keys, escapes and spaces": rewritten(sort_keys=True),
    "indented": rewritten(indent=2),
    "utf-16": LOG.decode().encode("utf-16"),
    "utf-16 with no bom": LOG.decode().encode("utf-16-be"),
    "gzip": gzip.compress(LOG),
    "gzip in parts": gzip.compress(LOG[:500]) + gzip.compress(LOG[500:]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_log_saved_another_way_is_the_same_log(way):
    assert audit_file(SAVED[way], lambda *_: RULES).ok
    assert read_log(SAVED[way]).to_log() == read_log(LOG).to_log()


def test_a_log_is_written_back_as_it_was_read():
    assert to_jsonl(read_log(LOG).to_log()) == LOG


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the file is empty"),
        (b"kind,name\nshare,Delta\n", "not a log"),
        (b'{"name": "a package"}', "not a log"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a log"),
        (b"[" * 100_000, "not a log"),
        (b"\x1f\x8b\x08junk", "nothing can be unpacked"),
        (LOG.replace(b'"format":1', b'"format":2'), "has format 2"),
        (gzip.compress(b" " * 2**25, 1), "at most 16,384 KiB"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_log_is_refused_with_the_cause(data, cause):
    with pytest.raises(BadInput, match=cause):
        audit_file(data)


def test_a_cut_off_gzip_file_is_a_cut_off_log():
    verdict = audit_file(gzip.compress(LOG)[:-400])
    assert not verdict.ok and "cut off" in verdict.reason and verdict.bad_version > 1


def test_a_damaged_log_is_not_handed_on():
    with pytest.raises(BadInput, match="damaged after entry"):
        read_log(LOG[:-300]).to_log()


def test_an_operators_export_of_a_running_game_is_read_but_does_not_pass():
    log = to_jsonl(Hosted().bid(0).log)
    assert read_log(log).to_log().seal is None
    assert "not sealed; every entry so far is sound" in audit_file(log, lambda *_: RULES).reason
