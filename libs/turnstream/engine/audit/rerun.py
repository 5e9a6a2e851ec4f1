"""Plays a log again under its rules, with the same chance, and compares every entry."""

import msgspec

from turnstream.contracts import entries as e
from turnstream.contracts.log import Entry, Record
from turnstream.contracts.tables import TABLE_RULES
from turnstream.engine.audit.conduct import is_ordered, objection
from turnstream.engine.audit.reading import ParsedLog
from turnstream.engine.audit.verdict import Flaw
from turnstream.engine.comparison import Difference, first_difference
from turnstream.engine.errors import BadInput
from turnstream.engine.evidence import canonical
from turnstream.engine.export import entries_of
from turnstream.engine.game import Game
from turnstream.engine.kinds import kind_of
from turnstream.engine.options import check_seats
from turnstream.engine.ruleset import AnyRuleset, Refusal
from turnstream.engine.shapes import from_plain, read_move
from turnstream.engine.table import Stamp, Table


def rerun(rules: AnyRuleset, parsed: ParsedLog, header_hash: bytes) -> Table:
    """The table at the end of a log whose chain is sound. Raises `Flaw`."""
    game, entries = _new_game(rules, parsed), parsed.entries
    game.table.hash = header_hash
    if parsed.header.table_rules > TABLE_RULES:
        edition = parsed.header.table_rules
        raise BadInput(f"the log has edition {edition} of the table rules, which is too new")
    if entries and entries[-1].data.get("table_rules") == TABLE_RULES:
        game.table_rules = TABLE_RULES  # The game began under an earlier edition, or under this.
    while (done := game.table.version) < len(entries):
        try:
            record = _redo(game, entries[done])
        except Flaw:
            raise
        except msgspec.ValidationError as error:
            raise Flaw(done + 1, f"its data is malformed: {error}") from None
        except Exception as error:
            raise Flaw(done + 1, f"the rules fail on it: {_short(repr(error))}") from error
        logged = entries[done : record.version]
        # The last hash covers all of the record, to the byte, so equal hashes settle it quickly.
        if logged[-1].hash != record.facts[-1].hash.hex():
            if difference := first_difference(list(entries_of(record)), logged):
                raise _flaw(difference)
            game.table.hash = bytes.fromhex(logged[-1].hash)
    return game.table


def _new_game(rules: AnyRuleset, parsed: ParsedLog) -> Game:
    try:
        check_seats(rules, parsed.header.seats)
        game = Game(rules, Table(parsed.header, parsed.secret or b""))
        kind = kind_of(rules, parsed.header.seats, game.options)
    except (BadInput, msgspec.ValidationError) as error:
        raise Flaw(0, f"the rules do not allow its seats, options or cards: {error}") from None
    # A header that names no kind may be older than the game's declaration of one.
    if parsed.header.kind and parsed.header.kind != kind:
        raise Flaw(0, "the rules give other teams, or another way of winning")
    return game


def _redo(game: Game, line: Entry) -> Record:
    if line.type not in e.TABLE_ENTRIES:
        raise Flaw(line.version, f"the rules give no {_short(line.type)!r} here")
    entry = from_plain(line.data, e.TABLE_ENTRIES[line.type])
    if reason := objection(game, entry, line.actor, line.at):
        raise Flaw(line.version, f"{line.type} is not allowed here: {reason}")
    stamp = Stamp(line.actor, line.command_id, line.at)
    if isinstance(entry, e.TableDealt | e.PositionDealt):
        return game.deal(stamp, entry.fingerprint)
    if not isinstance(entry, e.MoveMade):
        return game.write(stamp, entry)
    move = read_move(game.rules, entry.move)
    if line.actor == e.ORDER and not is_ordered(game, entry.seat, move, entry.order):
        raise Flaw(line.version, f"no standing order of seat {entry.seat} makes this move")
    record = game.move(stamp, entry.seat, move, entry.order)
    if isinstance(record, Refusal):
        raise Flaw(line.version, f"the move breaks rule {record.rule}: {record.reason}")
    return record


def _flaw(difference: Difference) -> Flaw:
    due, field = difference
    if field is None:
        return Flaw(due.version, f"it is missing: the rules give {due.type}")
    how = "here" if field == "type" else f"with {field} {canonical(getattr(due, field)).decode()}"
    return Flaw(due.version, _short(f"the rules and the seed give {due.type} {how}"))


def _short(text: str) -> str:
    return text if len(text) <= 200 else text[:199] + "…"
