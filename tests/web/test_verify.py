"""The browser's verifier, run under Node, agrees with the audit and with docs/log-format.md."""

import gzip
import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.engine.audit.test_format import EXAMPLE, PLAYED, PLAYED_VECTORS, VECTORS
from tests.engine.audit.test_reading import LOG, SAVED
from tests.engine.audit.test_tampering import changed, leaves
from tests.fixtures.bids import RULES
from tests.fixtures.tables import HOST_KEY, HOST_PUBLIC, OTHER_KEY, Hosted, dump, parse, resealed
from turnstream.contracts import entries as e
from turnstream.engine.audit import audit_file
from turnstream.engine.errors import BadInput
from turnstream.engine.export import to_jsonl

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")

ROOT = Path(__file__).parents[2]
MODULE = ROOT / "services/turnstream/gateway/web/replay/verify.mjs"
RECEIPT = parse(LOG)[-2]["hash"]

EACH = """
import { json } from "node:stream/consumers";
const { verify } = await import(process.env.MODULE);
const reports = [];
for (const [hex, known] of await json(process.stdin)) {
  const { log, ...report } = await verify(new Blob([Buffer.from(hex, "hex")]), () => known);
  reports.push({ ...report, headerHash: log?.headerHash });
}
console.log(JSON.stringify(reports));
"""


def reports(cases):
    """The module's report on each pair of a file and what is known of it, from one process."""
    done = subprocess.run(
        [shutil.which("node"), "--input-type=module", "--eval", EACH],
        input=json.dumps([(data.hex(), known) for data, known in cases]).encode(),
        env={"MODULE": MODULE.as_uri()},
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(done.stdout)


def audited(data, keys=None, receipts=()):
    try:
        verdict = audit_file(data, lambda *_: RULES, key=keys, receipts=receipts)
    except BadInput:
        return None, None
    return verdict.ok, verdict.bad_version


def test_the_pages_vectors_pass():
    found = reports([(EXAMPLE.encode(), {"nonces": ["è"]}), (PLAYED.encode(), PLAYED_VECTORS)])
    expected = [(True, one["header_hash"]) for one in (VECTORS, PLAYED_VECTORS)]
    assert [(one["ok"], one["headerHash"]) for one in found] == expected


def test_good_logs_pass_however_they_were_saved():
    old = [path.read_bytes() for path in (ROOT / "tests/fixtures/logs").iterdir()]
    header, *rest = parse(LOG)
    # These keys have another order by UTF-16 unit, and JavaScript puts whole numbers first.
    odd = {"\U0001f600": "\u2028\x7f\x1f", "\uff5e": '"{\\', "10": -1, "9": [], "__proto__": 1}
    logs = [*old, *SAVED.values(), LOG.rstrip(), resealed([{**header, "later": odd}, *rest])]
    assert len(old) == 3
    assert [one["reason"] for one in reports((log, {}) for log in logs)] == [None] * len(logs)


def tampered(chance):
    lines = parse(LOG)
    at = chance.choice([0, len(lines) - 1, *chance.sample(range(len(lines)), 4)])
    holder, key = chance.choice(list(leaves(lines[at])))
    match chance.choice(["change", "change", "remove", "add", "drop", "repeat", "swap", "cut"]):
        case "change":
            holder[key] = changed(holder[key])
        case "remove":
            del holder[key]
        case "add":
            lines[at]["extra"] = 1
        case "drop":
            del lines[at]
        case "repeat":
            lines.insert(at, lines[at])
        case "swap":
            lines[at - 1], lines[at] = lines[at], lines[at - 1]
        case "cut":
            return LOG[: chance.randrange(len(LOG) - 1)]
    return dump(lines)


def test_the_module_and_the_audit_find_the_same_first_bad_entry():
    chance = random.Random(1)
    logs = [tampered(chance) for _ in range(200)]
    logs += [
        LOG.replace(b'"draws":0', b'"draws":1,"draws":0', 1),
        LOG.replace(b'"draws":0', b'"dr\\u0061ws":1,"draws":0', 1),
        LOG.replace(b'"seat":1', b'"seat":1.0', 1),
        LOG.replace(b'"seat":1', b'"seat":1e0', 1),
        LOG.replace(b'"last"', b'"\\ud800"', 1),
        LOG.replace(b'"last"', b'"\xff"', 1),
        LOG.replace(b'"format":1', b'"format":2'),
        LOG + b"null",
        Hosted().bid(0).export(),
        to_jsonl(Hosted().bid(0).log),
        *(b"", b"Dear diary", b'"a":', b"[" * 100_000, b"\x1f\x8b\x08junk"),
        gzip.compress(b" " * (2**24 + 1), 1),
    ]
    found = [(one["ok"], one["badVersion"]) for one in reports((log, {}) for log in logs)]
    expected = [audited(log) for log in logs]
    # A header that lacks a field is bad at once for the audit, and at its hash for the module.
    differences = {pair for pair in zip(found, expected, strict=True) if pair[0] != pair[1]}
    assert differences <= {((False, 1), (False, 0))}
    assert True not in dict(found) and len(set(found)) > 30


def test_a_log_that_was_hashed_anew_fails_only_by_a_key_or_a_receipt():
    lines = parse(LOG)
    lines[2]["command_id"] = "other"
    (honest,) = reports([(LOG, {})])
    receipts = (honest["headerHash"], lines[1]["hash"], RECEIPT)
    cases = [
        (resealed(lines, key), known)
        for key in (HOST_KEY, OTHER_KEY)
        for known in ({}, {"keys": [HOST_PUBLIC]}, *({"receipts": [one]} for one in receipts))
    ]
    found = [one["ok"] for one in reports(cases)]
    assert found == [audited(log, **known)[0] for log, known in cases]
    assert found == [True, True, True, True, False, True, False, False, False, False]


def test_a_header_with_a_fraction_is_not_called_forged():
    header, *rest = parse(LOG)
    (found,) = reports([(resealed([{**header, "options": {"rate": 0.5}}, *rest]), {})])
    assert (found["ok"], found["reason"]) == (
        None,
        "the header has a number with no canonical form",
    )


def test_a_nonce_counts_only_if_it_went_into_the_seed():
    table = Hosted().forge("di", e.SeatTaken(0, "di", nonce="late"))
    log = table.forge(e.HOST, e.TableAbandoned("operator")).export()
    nonces = [table.table.nonces[:4], ["last", "late"], ["never"]]
    found = reports((log, {"nonces": one}) for one in nonces)
    assert [one["checks"]["nonces"] for one in found] == [True, False, False]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (f"game.gz --key host.json --receipt {RECEIPT.upper()}", 0, "with your keys, receipts."),
        ("- --nonce last", 0, "not compared: keys, commitment, receipts."),
        ("bad.jsonl", 1, "FAILED at entry 3: its hash does not match"),
        (f"game.gz --key {RECEIPT}", 1, "FAILED: the seal is signed by another key"),
        (f"game.gz --commitment {RECEIPT}", 1, "FAILED: the log has another commitment"),
        ("game.gz --receipt 12", 2, "NOT CHECKED: a receipt is 64 hexadecimal digits"),
        ("game.gz --key game.gz", 2, "NOT CHECKED: --key names a log"),
        ("host.json", 2, "NOT CHECKED: the file is not a log"),
        ("missing.jsonl", 2, "no such file"),
    ],
    ids=range(9),
)
def test_a_lone_copy_of_the_file_is_a_command(tmp_path, arguments, status, words):
    shutil.copy(MODULE, tmp_path / "my copy.mjs")
    (tmp_path / "verify.mjs").symlink_to("my copy.mjs")
    (tmp_path / "game.gz").write_bytes(gzip.compress(LOG))
    (tmp_path / "bad.jsonl").write_bytes(LOG.replace(b'"bo"', b'"cy"'))
    (tmp_path / "host.json").write_text(json.dumps({"public_keys": [HOST_PUBLIC]}), "utf-16")
    command = ["node", "verify.mjs", *arguments.split()]
    done = subprocess.run(command, cwd=tmp_path, input=LOG, capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (status, b"")
    assert words in done.stdout.decode()
