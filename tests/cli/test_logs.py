import gzip
import io
import json
import socket
from pathlib import Path

import msgspec
import pytest

from tests.fixtures.cli import runner
from tests.fixtures.tables import HOST_PUBLIC, Hosted, dump, finished_log, parse, resealed
from turnstream.engine.audit import read_log
from turnstream.engine.history import view_at
from turnstream.engine.registry import load_ruleset


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game").write_bytes(finished_log("build"))
    return runner(capsys)


def without_entry(version):
    lines = finished_log("build").splitlines(keepends=True)
    return b"".join(lines[:version] + lines[version + 1 :])


def test_the_signer_is_unverified_without_a_key(run):
    status, out, _ = run("audit", "game")
    assert (status, "game: ok (build@2, finished" in out) == (0, True)
    assert f"signer unverified: {HOST_PUBLIC}" in out


def test_the_key_is_given_as_hex_or_as_a_file(run):
    Path("host.json").write_text(json.dumps({"public_keys": ["0" * 64, HOST_PUBLIC]}))
    for key in (HOST_PUBLIC.upper(), "host.json"):
        assert "signer verified" in run("audit", "game", "--key", key).out
    assert run("audit", "game", "--key", "0" * 64).status == 1


def test_receipts(run):
    receipt = parse(finished_log("build"))[30]["hash"]
    assert "receipts found: 1" in run("audit", "game", "--receipt", receipt).out
    assert run("audit", "game", "--receipt", receipt, "--receipt", "0" * 64).status == 1


def test_the_first_bad_entry_is_named(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(without_entry(17))))
    status, out, _ = run("audit", "-")
    assert (status, out.startswith("-: FAILED at entry 17: it is missing")) == (1, True)


def test_many_logs_are_reported_in_order_and_a_failure_outranks_bad_input(run):
    Path("logs").mkdir()
    for number in range(20):
        Path(f"logs/{number:02}.jsonl.gz").write_bytes(gzip.compress(finished_log("railways"), 1))
    Path("logs/20.jsonl").write_bytes(without_entry(0))
    Path("logs/21.jsonl").write_text("hello")
    status, out, err = run("audit", "logs", "--json")
    report = json.loads(out)
    assert (status, report["ok"]) == (1, False)
    assert [log["ok"] for log in report["logs"]] == [True] * 20 + [False] * 2
    assert report["logs"][20]["bad_version"] == 0
    assert "21.jsonl: not a log" in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("audit", "at least one log file"),
        ("audit gone", "gone: cannot be read"),
        ("audit .", "holds no .jsonl"),
        ("audit foreign", "'bids' is not installed"),
        ("audit game --jsno", "unknown option --jsno"),
        ("audit game --key abc", "--key is not 64 hexadecimal digits"),
        ("audit game --key game", "is a log"),
        ("audit game --receipt abc", "--receipt is 64 hexadecimal digits"),
        (f"audit game game --receipt {'0' * 64}", "with one file"),
        ("replay foreign", "'bids' is not installed"),
        ("replay damaged", "damaged after entry 16"),
        ("replay game --seat 3", "--seat must be 0 to 2"),
        ("replay game --at 99999", "--at must be 0 to"),
        ("replay game --lang fr", "--lang must be one of en, it"),
        ("export t --url example", "--url must begin with http"),
    ],
)
def test_bad_input(run, words, cause):
    Path("foreign").write_bytes(Hosted().finish().export())
    Path("damaged").write_bytes(without_entry(17))
    assert cause in run(*words.split()).refusal()


def test_export_says_that_it_cannot_reach_the_host(run, monkeypatch):
    monkeypatch.setattr("turnstream.cli.logs.EXPORT_PATIENCE_SECONDS", 0)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert f"cannot export t from {url}" in run("export", "t", "--url", url).refusal()


def test_the_story_shows_a_hand_to_its_seat_alone(run):
    lines = parse(finished_log("build"))
    drawn = next(line for line in lines if line.get("type") == "CardsDrawn")
    seat, card = drawn["data"]["seat"], drawn["data"]["cards"][0]
    until = ("replay", "game", "--at", drawn["version"])
    assert card in run(*until, "--seat", seat).out
    assert card in run(*until, "--open").out
    assert card not in run(*until).out + run(*until, "--seat", (seat + 1) % 3).out


@pytest.mark.parametrize(("language", "end"), [("en", "game is over"), ("it", "partita è finita")])
@pytest.mark.parametrize("game", ["dragon", "railways", "build"])
def test_a_whole_game_is_told_in_words(run, game, language, end):
    Path("game").write_bytes(finished_log(game))
    status, out, _ = run("replay", "game", "--lang", language, "--seat", 0)
    assert (status, end in out) == (0, True)
    assert [line for line in out.splitlines() if set(line) & set("{}[]_") or "null" in line] == []


def test_the_json_is_the_view_at_that_point(run):
    view = view_at(load_ruleset("build"), read_log(finished_log("build")).to_log(), 40, 1)
    printed = run("replay", "game", "--at", 40, "--seat", 1, "--json").out
    assert printed == msgspec.json.encode(view).decode() + "\n"


def test_a_log_cannot_steer_the_terminal(run):
    header, *rest = parse(finished_log("build"))
    Path("game").write_bytes(resealed([{**header, "table_id": "\x1b[2J"}, *rest]))
    assert "\x1b" not in run("replay", "game").out


def test_an_edited_log_that_breaks_the_rules_gives_no_traceback(run):
    lines = parse(finished_log("build"))
    lines[12]["type"] = "Nonsense"
    Path("game").write_bytes(dump(lines))
    assert "does not replay" in run("replay", "game").refusal()
