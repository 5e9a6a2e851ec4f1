"""Every change to a log is found, and the first bad entry named. Line N holds entry N."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fixtures.tables import (
    GAMES,
    HOST_PUBLIC,
    OTHER_KEY,
    Hosted,
    dump,
    finished_log,
    parse,
    resealed,
)
from turnstream.contracts.entries import TABLE_ENTRIES
from turnstream.engine.audit import audit_file
from turnstream.engine.errors import BadInput
from turnstream.engine.registry import load_ruleset

every_game = pytest.mark.parametrize("game", GAMES)


def examples(count):
    return settings(max_examples=count, derandomize=True, deadline=None, database=None)


def leaves(value):
    """Each (container, key) that holds no further container."""
    for key in value if isinstance(value, dict) else range(len(value)):
        if isinstance(value[key], dict | list) and value[key]:
            yield from leaves(value[key])
        else:
            yield value, key


def changed(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, str):
        return ("1" if value[:1] == "0" else "0") + value[1:]
    return value + 1 if isinstance(value, int) else 1


def bad_version(log, **known):
    verdict = audit_file(log, **known)
    assert not verdict.ok
    return verdict.bad_version


@every_game
def test_an_untouched_log_passes(game):
    lines = parse(finished_log(game))
    verdict = audit_file(finished_log(game), key=HOST_PUBLIC, receipts=[lines[9]["hash"].upper()])
    assert (verdict.ok, verdict.signer_verified, verdict.receipts) == (True, True, 1)
    assert (verdict.status, verdict.entries, verdict.notes) == ("finished", len(lines) - 2, [])
    assert verdict.moves == sum(line.get("type") == "MoveMade" for line in lines)


@every_game
@examples(40)
@given(data=st.data())
def test_an_edited_entry_is_named(game, data):
    lines = finished_log(game).splitlines()
    at = data.draw(st.integers(1, len(lines) - 2))
    (line,) = parse(lines[at])
    holder, key = data.draw(st.sampled_from(list(leaves(line))))
    match data.draw(st.sampled_from(["change", "remove", "add"])):
        case "change":
            holder[key] = changed(holder[key])
        case "remove":
            del holder[key]
        case "add":
            data.draw(st.sampled_from([line, line["data"]]))["note"] = None
    lines[at] = dump([line])
    assert bad_version(b"\n".join(lines)) == at


@every_game
@examples(40)
@given(data=st.data())
def test_a_line_out_of_place_is_named(game, data):
    lines = finished_log(game).splitlines()
    last = len(lines) - 1
    places = st.integers(0, last) | st.sampled_from([0, 1, last - 1, last])
    at, other = sorted(data.draw(st.lists(places, min_size=2, max_size=2, unique=True)))
    match data.draw(st.sampled_from(["drop", "repeat", "swap", "add", "garble"])):
        case "drop":
            del lines[(at := data.draw(st.sampled_from([at, other])))]
        case "repeat":
            lines.insert((at := at + 1), lines[at - 1])
        case "swap":
            lines[at], lines[other] = lines[other], lines[at]
        case "add":
            lines.insert(at, lines[other])
        case "garble":
            lines[at] = data.draw(st.sampled_from([b"\xff", b"[]", b"{}", b"[" * 5000]))
    assert bad_version(b"\n".join(lines)) == at


@every_game
@examples(15)
@given(data=st.data())
def test_a_cut_off_file_names_the_entry_that_is_missing(game, data):
    log = finished_log(game)
    kept = log[: data.draw(st.integers(30, len(log) - 2))]
    whole_lines = log[: len(kept) + 1].count(b"\n")
    assert bad_version(kept) == whole_lines


@every_game
@examples(25)
@given(data=st.data())
def test_a_changed_header_is_found(game, data):
    header, rest = finished_log(game).split(b"\n", 1)
    (line,) = parse(header)
    name = data.draw(st.sampled_from([name for name in line if name != "format"]))
    holder, key = line, name
    if isinstance(line[name], dict | list) and line[name]:
        holder, key = data.draw(st.sampled_from(list(leaves(line[name]))))
    holder[key] = changed(holder[key])
    verdict = audit_file(dump([line]) + rest)
    assert verdict.bad_version == 0 or (verdict.bad_version == 1 and "header" in verdict.reason)


@pytest.mark.parametrize("field", ["type", "version", "hash", "secret", "public_key", "signature"])
def test_a_changed_seal_is_found(field):
    *lines, seal = parse(finished_log("railways"))
    assert bad_version(dump([*lines, {**seal, field: changed(seal[field])}])) == len(lines)


def test_a_seal_with_more_in_it_or_after_it_is_found():
    *lines, seal = parse(finished_log("railways"))
    assert bad_version(dump([*lines, {**seal, "note": 1}])) == len(lines)
    assert bad_version(dump([*lines, seal, seal])) == len(lines)


def test_a_key_given_twice_is_found():
    lines = finished_log("railways").splitlines()
    lines[7] = b'{"actor":"bo",' + lines[7][1:]
    assert bad_version(b"\n".join(lines)) == 7


@every_game
@examples(10)
@given(data=st.data())
def test_the_rules_name_an_event_that_a_forger_changed_and_hashed_anew(game, data):
    lines = parse(finished_log(game))
    made_by_rules = [
        line
        for line in lines[1:-1]
        if line["data"] and (line["type"] not in TABLE_ENTRIES or line["type"] == "TableFinished")
    ]
    line = data.draw(st.sampled_from(made_by_rules))
    if data.draw(st.booleans()):
        holder, key = data.draw(st.sampled_from(list(leaves(line["data"]))))
        holder[key] = changed(holder[key])
        assert bad_version(resealed(lines)) == line["version"]
    else:
        lines.remove(line)
        assert bad_version(resealed(lines)) >= line["version"]


@every_game
def test_a_wholly_forged_game_is_found_by_the_key_or_by_a_receipt(game):
    receipt = parse(finished_log(game))[20]["hash"]
    forgery = resealed(parse(Hosted(load_ruleset(game), secret="luckier").finish().export()))
    verdict = audit_file(forgery)
    assert (verdict.ok, verdict.signer_verified) == (True, False)
    assert "another key" in audit_file(forgery, key=HOST_PUBLIC).reason
    assert audit_file(forgery, receipts=[receipt]).reason.endswith("is not in the log")


def test_a_forger_cannot_keep_the_hosts_seal():
    lines = parse(finished_log("railways"))
    forged = parse(resealed(lines))
    assert "another chain" in audit_file(dump([*forged[:-1], lines[-1]])).reason


def test_a_changed_nonce_changes_the_deal():
    lines = parse(finished_log("build"))
    lines[3]["data"]["nonce"] = "another"
    assert "the rules and the seed give" in audit_file(resealed(lines)).reason


def test_the_seals_key_counts_when_the_host_has_changed_keys():
    log = Hosted(load_ruleset("railways")).finish().export(OTHER_KEY)
    verdict = audit_file(log, key=parse(log)[-1]["public_key"])
    assert verdict.ok and verdict.signer_verified and "changed keys" in verdict.notes[0]
    assert not audit_file(log, key=HOST_PUBLIC).ok


def test_tampering_is_found_even_if_the_ruleset_is_missing():
    log = Hosted().finish().export()
    with pytest.raises(BadInput, match="'bids' is not installed"):
        audit_file(log)
    assert bad_version(log.replace(b'"actor":"bo"', b'"actor":"cy"')) == 3
    assert "another key" in audit_file(log, key="0" * 64).reason
