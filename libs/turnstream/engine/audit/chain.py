"""The part of an audit that needs no ruleset: commitment, hash chain and seal."""

import re

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from turnstream.contracts.log import Seal
from turnstream.engine import evidence
from turnstream.engine.audit.reading import ParsedLog
from turnstream.engine.audit.verdict import Flaw


def check_chain(parsed: ParsedLog) -> bytes:
    """Gives the header's hash. Raises `Flaw` for the first line that was changed or moved."""
    seal, secret, end = parsed.seal, parsed.secret, len(parsed.entries) + 1
    if secret is None:
        raise Flaw(end, parsed.flaw or "")
    signed = seal is not None and _is_signed(seal)
    if evidence.commitment(secret) != parsed.header.commitment:
        if signed:
            raise Flaw(0, "its commitment is not the hash of the secret that the seal reveals")
        raise Flaw(end, parsed.flaw or "the seal's secret does not match the commitment")

    key = evidence.chain_key(secret)
    first = last = evidence.link(key, evidence.BEFORE_HEADER, parsed.header_line)
    for version, line in enumerate(parsed.lines, 1):
        hashed = line.copy()
        claimed = hashed.pop("hash")
        last = evidence.link(key, last, hashed)
        if last.hex() != claimed:
            # The header's own hash is not written down: a change to it shows in the next one.
            what = "the header or this entry" if version == 1 else "it"
            raise Flaw(version, f"its hash does not match: {what} was changed")

    if parsed.flaw:
        raise Flaw(end, parsed.flaw)
    if seal and not signed:
        raise Flaw(end, "the seal's signature is not valid")
    if seal and seal.version >= end:
        raise Flaw(end, f"it is missing: the seal covers {seal.version} entries")
    if seal and seal.version < end - 1:
        raise Flaw(max(seal.version, 0) + 1, "it was added: the seal does not cover it")
    if seal and seal.hash != last.hex():
        raise Flaw(end, "the seal is for another chain: the entries were changed and hashed anew")
    return first


def _is_signed(seal: Seal) -> bool:
    if not re.fullmatch(r"[0-9a-f]{64} [0-9a-f]{128}", f"{seal.public_key} {seal.signature}"):
        return False
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(seal.public_key))
    try:
        key.verify(bytes.fromhex(seal.signature), evidence.signed_part(seal))
    except InvalidSignature:
        return False
    return True
