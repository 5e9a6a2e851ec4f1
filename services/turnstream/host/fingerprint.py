"""Noticing that a game's rules have changed while its version number has not."""

import hashlib
import inspect
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from turnstream.contracts.entries import Fingerprint
from turnstream.contracts.log import Log
from turnstream.engine.evidence import canonical
from turnstream.engine.rng import QuickRng
from turnstream.engine.ruleset import AnyRuleset, Refusal, advance, some_moves
from turnstream.engine.shapes import from_plain, to_plain
from turnstream.host.upgrade import first_difference
from turnstream.writer.watchdog import FAULT, WATCHDOG

# Running tables hold digests of these sample games, so the games must stay as they are.
_SAMPLE_GAMES = 3
_SAMPLE_MOVES = 400

_DIGITS = 16
_NO_RULES_IN = ("board", "texts", "games", "__pycache__", "node_modules")


class RulesChanged(Exception):
    """The rules are not those under which a running table was dealt."""


def source_digest(rules: AnyRuleset) -> str:
    """Of the game's files as they are now, so take it as soon as the rules are loaded."""
    module = Path(inspect.getfile(type(rules)))
    stands_alone = module.parent == rules.folder and not module.with_name("__init__.py").exists()
    return _digest_of(module if stands_alone else rules.folder)


@cache
def _digest_of(path: Path) -> str:
    digest = hashlib.sha256()
    for file in _files(path):
        with file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()[:_DIGITS]


def _files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif path.is_dir():
        for inner in sorted(path.iterdir()):
            if not (inner.name in _NO_RULES_IN or inner.name.startswith(".") or inner.is_symlink()):
                yield from _files(inner)


def play_digest(rules: AnyRuleset, seats: int, options: Any) -> str | None:
    """Of a few seeded games of random moves. None if the rules fail in them, or are too slow."""
    digest = hashlib.sha256()
    try:
        with WATCHDOG:
            for seed in range(_SAMPLE_GAMES):
                for seen in _sample_game(rules, seats, options, seed):
                    digest.update(canonical(to_plain(seen)))
    except FAULT:
        return None
    return digest.hexdigest()[:_DIGITS]


def _sample_game(rules: AnyRuleset, seats: int, options: Any, seed: int) -> Iterator[Any]:
    rng = QuickRng(seed)
    events = rules.setup(seats, options, rng)
    state = advance(rules, rules.initial(seats, options), events)
    for _ in range(_SAMPLE_MOVES):
        yield list(events)
        if (standings := rules.result(state)) is not None:
            yield standings
            return
        seat = rules.to_move(state, seats)[0]
        # The order of `legal` is no rule, so a change to it must not count.
        moves = sorted(some_moves(rules, state, seat, rng), key=msgspec.json.encode)
        yield len(moves)
        answer = rules.decide(state, seat, rng.choice(moves), rng)
        assert not isinstance(answer, Refusal)
        events, state = answer, advance(rules, state, answer)


def change_since(rules: AnyRuleset, now: Fingerprint, log: Log) -> str | None:
    """How the rules differ from those that this table has had, if they can be seen to."""
    then = _last_fingerprint(log)
    if then and then.play and now.play and then.play != now.play:
        return "sample games come out differently"
    if then != now and (version := first_difference(rules, log)) is not None:
        return f"entry {version} of the log would now be different"
    return None


def _last_fingerprint(log: Log) -> Fingerprint | None:
    """A table of release 0.1.0 has none."""
    for record in reversed(log.records):
        cause = record.facts[0]
        if cause.type in ("TableDealt", "PositionDealt", "RulesetUpgraded"):
            found: Fingerprint | None = from_plain(
                cause.data.get("fingerprint"), Fingerprint | None
            )
            return found
    return None
