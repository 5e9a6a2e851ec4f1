from tests.fixtures.tables import Hosted
from turnstream.engine import evidence
from turnstream.engine.export import entries_of, records_of


def test_canonical_json_follows_rfc_8785():
    value = {"b": [1, -2, True, None], "a": {"9": 0, "10": 0}, "A": '€"\\/\n\x0f\x7f'}
    expected = '{"A":"€\\"\\\\/\\n\\u000f\x7f","a":{"10":0,"9":0},"b":[1,-2,true,null]}'
    assert evidence.canonical(value) == expected.encode()


def test_the_secret_each_nonce_and_their_order_and_bounds_all_change_the_seed():
    seeds = [
        evidence.seed(secret, nonces)
        for secret in (b"one", b"two")
        for nonces in ((), ("",), ("a", "b"), ("b", "a"), ("ab",), ('a","b',))
    ]
    assert len(set(seeds)) == 12


def test_a_receipt_cannot_be_worked_out_without_the_secret():
    links = {evidence.link(evidence.chain_key(s), bytes(32), {"card": 7}) for s in (b"a", b"b")}
    assert len(links) == 2


def test_exported_entries_group_into_the_records_that_they_came_from():
    records = Hosted().finish().log.records
    again = records_of(entry for record in records for entry in entries_of(record))
    assert [(r.version, r.facts) for r in again] == [(r.version, r.facts) for r in records]
