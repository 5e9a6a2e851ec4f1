"""Checks an exported log without a server. docs/audit.md says what an audit proves."""

import re
from collections.abc import Callable, Sequence

from turnstream.engine import evidence
from turnstream.engine.audit.chain import check_chain
from turnstream.engine.audit.reading import LOG_BYTES, BrokenHeader, ParsedLog, read_log
from turnstream.engine.audit.rerun import rerun
from turnstream.engine.audit.verdict import Flaw, Verdict
from turnstream.engine.comparison import has_unknown_fields, is_of_a_later_release
from turnstream.engine.errors import BadInput
from turnstream.engine.offline import OfflineGame
from turnstream.engine.registry import load_ruleset
from turnstream.engine.ruleset import AnyRuleset
from turnstream.engine.shapes import to_plain

__all__ = ["LOG_BYTES", "ParsedLog", "Verdict", "audit", "audit_file", "hex_32", "read_log"]

RulesFor = Callable[[str, int], AnyRuleset]

_OFFLINE_KEY = evidence.public_key_of(OfflineGame.KEY)


def audit(
    parsed: ParsedLog,
    rules_for: RulesFor = load_ruleset,
    *,
    key: str | Sequence[str] | None = None,
    receipts: Sequence[str] = (),
    so_far: bool = False,
) -> Verdict:
    """Checks a log's hash chain and seal, and plays its game again under the rules.

    `key` is the host's public key, or all the keys that it has used. With `so_far`, an operator's
    export of a running game passes if every entry in it is sound.

    Raises `BadInput` for a malformed key or receipt, or if `rules_for` cannot find the game.
    """
    keys = [hex_32(one, "a key") for one in ([key] if isinstance(key, str) else key or ())]
    receipts = [hex_32(receipt, "a receipt") for receipt in receipts]
    verdict = Verdict(
        ok=True,
        table_id=parsed.header.table_id,
        ruleset=parsed.header.ruleset,
        ruleset_version=parsed.ruleset_version,
        table_rules=parsed.header.table_rules,
        entries=len(parsed.entries),
        moves=sum(entry.type == "MoveMade" for entry in parsed.entries),
    )
    try:
        header_hash = check_chain(parsed)
        forged = _compare(verdict, parsed, header_hash, keys, receipts)
        try:
            rules = rules_for(parsed.header.ruleset, parsed.ruleset_version)
        except BadInput as error:
            raise forged or error from None
        # Replay the game before reporting a wrong key or receipt, since the replay can name the
        # entry that is bad.
        table = rerun(rules, parsed, header_hash)
        if forged:
            raise forged
        if not (parsed.seal or so_far):
            raise Flaw(table.version + 1, "the log is not sealed; every entry so far is sound")
        if parsed.seal and not table.sealed:
            raise Flaw(table.version + 1, "it is missing: the log is sealed before the game's end")
        verdict.status, verdict.result = table.status, table.result
        if _has_unknown_fields(parsed):
            verdict.notes.append("holds fields that this release does not know, and did not check")
    except Flaw as flaw:
        verdict.ok, verdict.bad_version, verdict.reason = False, flaw.version, flaw.reason
    return verdict


def audit_file(
    data: bytes,
    rules_for: RulesFor = load_ruleset,
    *,
    key: str | Sequence[str] | None = None,
    receipts: Sequence[str] = (),
) -> Verdict:
    """Reads and audits a file. A log that has lost its header gets a failing verdict."""
    try:
        parsed = read_log(data)
    except BrokenHeader as error:
        return Verdict(ok=False, bad_version=0, reason=str(error))
    return audit(parsed, rules_for, key=key, receipts=receipts)


def hex_32(text: str, what: str) -> str:
    """Returns a key or a hash as 64 lower-case hexadecimal digits. Raises `BadInput`."""
    if not re.fullmatch(r"[0-9a-f]{64}", digits := text.strip().lower()):
        raise BadInput(f"{what} is 64 hexadecimal digits, got {text[:80]!r}")
    return digits


def _has_unknown_fields(parsed: ParsedLog) -> bool:
    in_header = has_unknown_fields(parsed.header_line, to_plain(parsed.header))
    return in_header or any(map(is_of_a_later_release, parsed.entries))


def _compare(
    verdict: Verdict, parsed: ParsedLog, header_hash: bytes, keys: list[str], receipts: list[str]
) -> Flaw | None:
    """Checks the log against the auditor's keys and receipts, and fills in the verdict."""
    header, seal = parsed.header, parsed.seal
    hashes = {header_hash.hex(), *(entry.hash for entry in parsed.entries)}
    missing = [receipt for receipt in receipts if receipt not in hashes]
    verdict.receipts = len(receipts) - len(missing)
    if origin := header.origin:
        verdict.notes.append(f"plays on from version {origin.version} of table {origin.table_id}")
    if seal:
        verdict.signer, verdict.signer_verified = seal.public_key, seal.public_key in keys
        if seal.public_key == _OFFLINE_KEY:
            verdict.notes.append("sealed with the key of simulated games, which anyone can use")
        if seal.public_key != header.public_key:
            verdict.notes.append(
                f"the header names another key, {header.public_key[:64]}:"
                " the host changed keys during the game, or someone else sealed the log"
            )
        if keys and not verdict.signer_verified:
            return Flaw(
                verdict.entries + 1, f"the seal is signed by another key, {seal.public_key}"
            )
    if missing:
        return Flaw(None, f"the receipt {missing[0]} is not in the log")
    return None
