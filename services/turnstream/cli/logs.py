"""Commands for exported logs: `export`, `audit` and `replay`."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import msgspec
from cyclopts import Parameter

from turnstream.engine import story
from turnstream.engine.audit import LOG_BYTES, Verdict, audit_file, hex_32, read_log
from turnstream.engine.errors import BadInput
from turnstream.engine.history import view_at
from turnstream.engine.options import check_seats
from turnstream.engine.parallel import map_in_order
from turnstream.engine.registry import load_ruleset
from turnstream.engine.simulation import cores

FILES_PER_TASK = 8
EXPORT_PATIENCE_SECONDS = 2

Flag = Annotated[bool, Parameter(negative=())]
File = Annotated[str, Parameter(allow_leading_hyphen=True)]


def export(table: str, /, *, url: str) -> int:
    """Print the log of a game that is over.

    Parameters
    ----------
    table
        The table's id.
    url
        The host's address, such as http://127.0.0.1:8000.
    """
    # These are imported here, so that an audit loads nothing that can reach a network.
    import httpx

    from turnstream.client import ApiError, Client

    if not url.lower().startswith(("http://", "https://")):
        raise BadInput(f"--url must begin with http:// or https://, got {url[:80]!r}")
    try:
        with Client(url, patience=EXPORT_PATIENCE_SECONDS) as client:
            log = client.log(table)
        read_log(log, limit=len(log))
    except (ApiError, BadInput, httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        raise BadInput(_printable(f"cannot export {table[:80]} from {url}: {error}")) from None
    sys.stdout.buffer.write(log)
    return 0


def audit(
    *files: File,
    key: str | None = None,
    receipt: Annotated[tuple[str, ...], Parameter(negative=(), show_default=False)] = (),
    json: Flag = False,
) -> int:
    """Check that logs are untouched, and that their games kept to the rules.

    Parameters
    ----------
    files
        Exported logs, or directories of them; - reads standard input.
    key
        The host's public key, in hexadecimal or as a file that holds it.
    receipt
        A hash that a player was given during the game. May be repeated.
    json
        Print the verdicts as one JSON document.
    """
    names = [name for given in files for name in _logs_in(given)]
    if not names:
        raise BadInput("audit needs at least one log file")
    if receipt and len(names) > 1:
        raise BadInput("a receipt belongs to one game: give --receipt with one file")
    receipts = [hex_32(one, "--receipt") for one in receipt]
    outcomes = _audit_all(names, [] if key is None else read_keys(key), receipts)
    documents: list[dict[str, Any]] = []
    failed = unread = 0
    for name, outcome in zip(names, outcomes, strict=True):
        if isinstance(outcome, str):
            unread += 1
            print(_printable(f"turnstream: {name}: {outcome}"), file=sys.stderr)
            documents.append({"file": _printable(name), "ok": False, "error": outcome})
            continue
        failed += not outcome.ok
        documents.append({"file": _printable(name), **msgspec.to_builtins(outcome)})
        if not json:
            print(*map(_printable, _in_words(name, outcome, len(names) == 1)), sep="\n")
    if json:
        print(msgspec.json.encode({"ok": not (failed or unread), "logs": documents}).decode())
    elif len(names) > 1:
        print(_summary(documents, failed, unread, key is not None))
    return 1 if failed else 2 if unread else 0


def _logs_in(name: str) -> list[str]:
    if name.startswith("--"):
        raise BadInput(f"unknown option {name[:40]}")
    if name == "-" or not (folder := Path(name)).is_dir():
        return [name]
    if not (logs := sorted([*folder.glob("*.jsonl"), *folder.glob("*.jsonl.gz")])):
        raise BadInput(f"the directory {name} holds no .jsonl or .jsonl.gz file")
    return [str(path) for path in logs]


def _read(name: str) -> bytes:
    if name == "-":
        return sys.stdin.buffer.read(LOG_BYTES + 1)
    try:
        with open(name, "rb") as file:
            return file.read(LOG_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}") from None


def read_keys(given: str) -> list[str]:
    """Reads `--key`: a key, or a file of keys such as the answer to `GET /api/v1/host`."""
    if re.fullmatch(r"\s*[0-9a-fA-F]{64}\s*", given):
        return [given]
    try:
        text = _read(given).replace(b"\0", b"").decode("latin-1").lower()
    except BadInput as error:
        raise BadInput(f"--key is not 64 hexadecimal digits, and as a file it {error}") from None
    # A log names its own key, so one given here by mistake would vouch for itself.
    if '"signature"' in text:
        raise BadInput(f"--key: {given} is a log; take the key from the host")
    if not (keys := re.findall(r"(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])", text)):
        raise BadInput(f"--key: {given} holds no key of 64 hexadecimal digits")
    return keys


def _audit_all(names: list[str], keys: list[str], receipts: list[str]) -> Iterator[Verdict | str]:
    work = partial(_audit_one, keys=keys, receipts=receipts)
    jobs = 1 if "-" in names else min(cores(), len(names) // FILES_PER_TASK)
    return map_in_order(work, names, jobs, FILES_PER_TASK)


def _audit_one(name: str, keys: list[str], receipts: Sequence[str]) -> Verdict | str:
    """The verdict, or why there is none."""
    try:
        return audit_file(_read(name), key=keys, receipts=receipts)
    except BadInput as error:
        return str(error)


def _in_words(name: str, verdict: Verdict, in_full: bool) -> Iterator[str]:
    if not verdict.ok:
        place = {None: "", 0: " at the header"}.get(verdict.bad_version)
        place = f" at entry {verdict.bad_version}" if place is None else place
        yield f"{name}: FAILED{place}: {verdict.reason}"
        return
    game = f"{verdict.ruleset}@{verdict.ruleset_version}, {verdict.status}"
    yield f"{name}: ok ({game}, {verdict.moves} moves, {verdict.entries} entries)"
    if not in_full:
        return
    if verdict.signer_verified:
        yield f"  signer verified: {verdict.signer}"
    else:
        yield f"  signer unverified: {verdict.signer} (give the host's key with --key)"
    if verdict.receipts:
        yield f"  receipts found: {verdict.receipts}"
    yield from (f"  {note}" for note in verdict.notes)


def _summary(documents: list[dict[str, Any]], failed: int, unread: int, keyed: bool) -> str:
    passed = [document for document in documents if document["ok"]]
    text = f"{len(passed):,} of {len(documents):,} logs pass"
    text += f", {failed:,} failed" * bool(failed) + f", {unread:,} not checked" * bool(unread)
    if not passed:
        return text
    return text + ("; signer verified" if keyed else "; signers unverified (use --key)")


def replay(
    file: File,
    /,
    *,
    at: int | None = None,
    seat: int | None = None,
    open: Flag = False,
    lang: str = "en",
    json: Flag = False,
) -> int:
    """Tell a logged game in words.

    Parameters
    ----------
    file
        An exported log; - reads standard input.
    at
        Stop at this version, not at the end.
    seat
        Show what this seat saw. Without it, what a spectator saw.
    open
        Show every card.
    lang
        The story's language.
    json
        Print the view at that point, not the story.
    """
    try:
        parsed = read_log(_read(file))
        log = parsed.to_log()
    except BadInput as error:
        raise BadInput(_printable(f"{file}: {error}")) from None
    header, last = log.header, len(parsed.entries)
    rules = load_ruleset(header.ruleset, parsed.ruleset_version)
    check_seats(rules, header.seats, "the log's seats")
    version = last if at is None else at
    if not 0 <= version <= last:
        raise BadInput(f"--at must be 0 to {last} for this log, got {at}")
    if seat is not None and not 0 <= seat < header.seats:
        raise BadInput(f"--seat must be 0 to {header.seats - 1} for this log, got {seat}")
    if lang not in story.languages(rules):
        raise BadInput(f"--lang must be one of {', '.join(story.languages(rules))}, got {lang!r}")
    try:
        if json:
            text = msgspec.json.encode(view_at(rules, log, version, seat, open)).decode()
        else:
            lines = story.tell(rules, log, seat, face_up=open, language=lang)
            title = _printable(f"{rules.name} ({header.table_id})")
            text = "\n".join([title, *(_told(line) for line in lines if line.version <= version)])
    except Exception as error:
        # The rules trust their events, so an edited one can raise anything.
        raise BadInput(
            f"{file} does not replay ({type(error).__name__}); `turnstream audit` names the entry"
        ) from error
    print(text)
    return 0


def _told(line: story.Line) -> str:
    text = _printable(line.text)
    return f"\n{line.version:5}  == {text} ==" if line.heading else f"{line.version:5}  {text}"


def _printable(text: str) -> str:
    """Replaces control characters, so that text from an untrusted log cannot steer the terminal."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", text)
