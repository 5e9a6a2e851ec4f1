"""docs/log-format.md, an independent verifier and the engine agree; old logs stay readable."""

import gzip
import json
import re
from pathlib import Path

import pytest
from cryptography.exceptions import InvalidSignature

from tests.fixtures import verifier
from tests.fixtures.bids import CARDS, RULES
from tests.fixtures.tables import GAMES, Hosted, finished_log, parse
from turnstream.contracts.entries import TABLE_ENTRIES
from turnstream.contracts.log import Entry, Header, Seal
from turnstream.contracts.tables import Origin
from turnstream.engine import Rng, evidence
from turnstream.engine.audit import audit, read_log
from turnstream.engine.audit.chain import check_chain
from turnstream.engine.history import moments
from turnstream.engine.registry import load_ruleset
from turnstream.engine.story import tell
from turnstream.engine.table import Table

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs/log-format.md").read_text("utf-8")
EXAMPLE, PLAYED = re.findall(r"```jsonl\n(.*?)```", PAGE, re.S)
VECTORS, PLAYED_VECTORS = map(json.loads, re.findall(r"```json\n(.*?)```", PAGE, re.S))


def test_the_verifier_gives_the_pages_vectors():
    header_hash, seed = verifier.verify(EXAMPLE)
    assert {
        "chain_key": verifier.mac(bytes(range(32)), b"chain").hex(),
        "header_hash": header_hash.hex(),
        "seed": seed.hex(),
        "block_0": verifier.mac(seed, bytes(8)).hex(),
        "draws_0_to_9_below_6": [verifier.below(seed, n, 6) for n in range(10)],
        "then_0_to_9_shuffled": verifier.shuffled(seed, 10, range(10)),
    } == VECTORS


def test_the_engine_gives_the_pages_vectors():
    parsed = read_log(EXAMPLE.encode())
    assert check_chain(parsed).hex() == VECTORS["header_hash"]
    seed = evidence.seed(parsed.secret, Table.from_log(parsed.to_log()).nonces)
    assert seed.hex() == VECTORS["seed"]
    rng = Rng(seed)
    assert [rng.below(6) for _ in range(10)] == VECTORS["draws_0_to_9_below_6"]
    assert rng.shuffled(range(10)) == VECTORS["then_0_to_9_shuffled"]


def test_the_pages_played_game_passes_the_audit_and_gives_its_vectors():
    parsed = read_log(PLAYED.encode())
    verdict = audit(parsed, lambda *_: RULES)
    assert (verdict.reason, verdict.moves) == (None, 1)
    header_hash, seed = verifier.verify(PLAYED)
    assert {
        "header_hash": header_hash.hex(),
        "nonces": list(Table.from_log(parsed.to_log()).nonces),
        "seed": seed.hex(),
        "block_0": verifier.mac(seed, bytes(8)).hex(),
    } == PLAYED_VECTORS


def test_the_pages_worked_shuffle_is_right_in_every_row():
    seed, cards, rows = bytes.fromhex(PLAYED_VECTORS["seed"]), list(CARDS), []
    for draw, i in enumerate(range(14, 0, -1)):
        j = verifier.below(seed, draw, i + 1)
        cards[i], cards[j] = cards[j], cards[i]
        rows.append(f"| {draw} | {i} | {j} | {' '.join(map(str, cards))} |")
    assert re.findall(r"^\| \d+ \|.*", PAGE, re.M) == rows
    assert f"modulo 15 is {verifier.below(seed, 0, 15)}," in PAGE
    assert parse(PLAYED)[6]["data"]["deck"] == cards


def test_the_deal_of_build_is_checked_as_the_page_says():
    log = finished_log("build")
    header, *entries = parse(log)
    names = [card["name"] for card in header["cards"] for _ in range(card["copies"])]
    shuffle = next(line for line in entries if line["type"] == "DeckShuffled")
    assert shuffle["data"]["cards"] == verifier.shuffled(verifier.verify(log.decode())[1], 0, names)


def test_the_page_names_every_entry_and_field():
    structs = (Header, Origin, Entry, Seal, *TABLE_ENTRIES.values())
    names = [*TABLE_ENTRIES, *(field for one in structs for field in one.__struct_fields__)]
    assert [name for name in names if f"`{name}`" not in PAGE] == []


def test_the_verifier_works_out_a_real_shuffle():
    log = Hosted().finish().export()
    _, seed = verifier.verify(log.decode())
    (shuffle,) = (line for line in parse(log) if line.get("type") == "Shuffled")
    assert shuffle["data"]["deck"] == verifier.shuffled(seed, 0, CARDS)


@pytest.mark.parametrize("game", GAMES)
def test_the_verifier_accepts_a_real_log_and_no_changed_one(game):
    text = finished_log(game).decode()
    verifier.verify(text)
    with pytest.raises(AssertionError):
        verifier.verify(text.replace('"actor":"bo"', '"actor":"cy"'))
    with pytest.raises(InvalidSignature):
        verifier.verify(text.replace(parse(text)[-1]["signature"], "0" * 128))


@pytest.mark.parametrize("game", GAMES)
def test_a_log_of_the_first_release_still_audits_and_replays(game):
    """Never record these again: a failure here means that old logs have become unreadable."""
    data = (ROOT / f"tests/fixtures/logs/{game}.jsonl.gz").read_bytes()
    verifier.verify(gzip.decompress(data).decode())
    parsed = read_log(data)
    verdict = audit(parsed)
    assert (verdict.reason, verdict.status) == (None, "finished")
    rules, log = load_ruleset(game, parsed.ruleset_version), parsed.to_log()
    assert list(moments(rules, log, 0))[-1].view.result == verdict.result
    assert len(list(tell(rules, log, 0))) > verdict.moves / 2
