"""A program as a `Ruleset`. Nothing that it answers is passed on unchecked."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, cast

from msgspec import Raw, Struct
from msgspec.json import Decoder

from turnstream.contracts.entries import HIDDEN
from turnstream.contracts.results import Standing
from turnstream.contracts.tables import BotLevel
from turnstream.contracts.views import Blank
from turnstream.engine.programs.ahead import (
    OF_EVENTS,
    Call,
    EventAnswers,
    State,
    seats_of,
    state_of,
    wanted,
)
from turnstream.engine.programs.answers import Refused, wrong_standings
from turnstream.engine.programs.calls import Answer, Asked, Caller, encode
from turnstream.engine.programs.fields import unloggable
from turnstream.engine.programs.manifest import RESERVED_TAGS, Manifest
from turnstream.engine.rng import QuickRng, Rng
from turnstream.engine.ruleset import AnyRuleset, Refusal, Seat, Unfolding
from turnstream.engine.shapes import to_plain

_EACH = Decoder(list[Raw])


class Program(AnyRuleset):
    """The functions that every program has. Each game is a subclass, with some of `Extras`'s."""

    untrusted = True

    def __init__(
        self, manifest: Manifest, files: Path, caller: Caller, decoders: dict[str, Decoder[Any]]
    ) -> None:
        self._manifest, self._files = manifest, files
        self._caller, self._decoders = caller, decoders
        self._functions = frozenset(manifest.functions)
        self._of_events = EventAnswers()

    @property
    def folder(self) -> Path:
        return self._files

    def forget(self) -> None:
        """Ends the process, with all that it has seen. The next call starts another."""
        self._caller.child.close()

    def initial(self, seats: int, options: Any) -> Any:
        return self._state("initial", seats, seats, options)

    def legal(self, state: Any, seat: Seat) -> Sequence[Any]:
        return cast("Sequence[Any]", self._of_state(state, "legal", seat))

    def to_move(self, state: Any, seats: int) -> tuple[Seat, ...]:
        if type(state) is State:
            state.seats = seats
        return tuple(super().to_move(state, seats))

    def decide(self, state: Any, seat: Seat, move: Any, rng: Rng) -> Sequence[Any] | Refusal:
        if type(rng) is not QuickRng and (problem := unloggable(to_plain(move))):
            return Refusal("move", f"the move {problem}")
        outcome = self._play("decide", (state, seat, move), seats_of(state), rng)
        if type(state) is State and type(rng) is not QuickRng:
            state.known.clear()  # A table keeps its last states for undo.
        return cast("Sequence[Any] | Refusal", outcome)

    def evolve(self, state: Any, event: Any) -> Any:
        return self._state("evolve", seats_of(state), state, event)

    def result(self, state: Any) -> Sequence[Standing] | None:
        if (ranked := self._of_state(state, "result")) is None:
            return None
        for mistake in wrong_standings(ranked, seats_of(state) or len(ranked), self.cooperative):
            raise self._caller.failure("result", mistake)
        return sorted((one.standing() for one in ranked), key=lambda one: one.rank)

    def check_cards(self, cards: Any) -> Iterator[str]:
        for one in self._call("check_cards", cards):
            if isinstance(one, str):
                yield one
            elif (index := max(one.card or 0, one.other or 0)) >= len(cards):
                raise self._caller.failure("check_cards", f"there is no card {index}")
            elif problem := unloggable(one.values):
                raise self._caller.failure("check_cards", f"`values` {problem}")
            else:
                yield one.fault()

    def _read(self, call: str, text: bytes | Raw) -> Any:
        return self._caller.read(call, text, self._decoders[call])

    def _call(self, call: str, *args: Any, rng: Rng | None = None) -> Any:
        return self._read(call, self._caller.ask(Asked(call, args), rng).value)

    def _state(self, call: str, seats: int, *args: Any, rng: Rng | None = None) -> Any:
        if (plain := self._call(call, *args, rng=rng)) is None:
            raise self._caller.failure(call, "it gives no state")
        if rng and type(rng) is not QuickRng and (problem := unloggable(plain)):
            raise self._caller.failure(call, f"the state {problem}")  # A new table's log holds it.
        return state_of(plain, seats)

    def _by_seat(self, call: str, state: Any, rng: Rng | None = None) -> Sequence[float] | None:
        numbers: Sequence[float] | None = self._call(call, state, rng=rng)
        if numbers is not None and seats_of(state) not in (0, len(numbers)):
            raise self._caller.failure(call, "it must give a number for each seat")
        return numbers

    def _of_state(self, state: Any, *call: Any) -> Any:
        known = state.known if type(state) is State else {}
        if call not in known:
            known[call] = self._call(call[0], state, *call[1:])
        elif type(known[call]) is Raw:
            known[call] = self._read(call[0], known[call])
        return known[call]

    def _of_event(self, event: bytes, *call: Any) -> bytes:
        if (text := self._of_events.get((event, call))) is None:
            text = bytes(self._caller.ask(Asked(call[0], (Raw(event), *call[1:]))).value)
            self._of_events.keep(event, call, text)
        return text

    def _play(self, call: str, args: tuple[Any, ...], seats: int, rng: Rng) -> Any:
        """The events of `setup` or `decide`, or a refusal."""
        imagined = type(rng) is QuickRng
        then = wanted(self._functions, seats, imagined)
        asked = Asked(call, args, then)
        answer = self._caller.ask(asked, rng)
        events = self._read(call, answer.value)
        if type(events) is Refused:
            if asked.drawn:
                # A refusal uses up no draw, so the program would know the next move's.
                raise self._caller.failure(call, "it refuses a move after drawing: check first")
            return Refusal(events.rule, events.reason)
        for event in () if imagined else events:
            if problem := unloggable(plain := to_plain(event)):
                raise self._caller.failure(call, f"the event {plain['type']} {problem}")
        if answer.state is None:
            return events
        unfolding = Unfolding(state_of(answer.state, seats), self.evolve)
        unfolding += events
        if answer.then:
            self._keep(call, then, answer, unfolding)
        return unfolding

    def _keep(
        self, call: str, then: Sequence[Call], answer: Answer, events: Unfolding[Any, Any]
    ) -> None:
        if len(answer.then) != len(then):
            raise self._caller.failure(call, f"`then` needs {len(then)} answers, one for each call")
        known = events.state.known if type(events.state) is State else {}
        encoded = None
        for asked, text in zip(then, answer.then, strict=True):
            if asked[0] not in OF_EVENTS:
                known[asked] = text
                continue
            each = self._caller.read(asked[0], text, _EACH)
            if len(each) != len(events):
                raise self._caller.failure(asked[0], "in `then`, it needs an answer for each event")
            encoded = encoded or list(map(encode, events))
            for event, one in zip(encoded, each, strict=True):
                self._of_events.keep(event, asked, bytes(one))


class Extras(Program):
    """The functions that a manifest may list. `defines` is true only of those that it does."""

    def setup(self, seats: int, options: Any, rng: Rng) -> Sequence[Any]:
        return cast("Sequence[Any]", self._play("setup", (seats, options), seats, rng))

    def view(self, state: Any, seat: Seat | None) -> Any:
        text = state.known.pop(("view", seat), None) if type(state) is State else None
        return self._call("view", state, seat) if text is None else self._read("view", text)

    def open_view(self, state: Any) -> Any:
        return self._call("open_view", state)

    def redact(self, event: Any, seat: Seat | None) -> Struct | None:
        encoded = encode(event)
        if (text := self._of_event(encoded, "redact", seat)) == encoded:
            return cast(Struct, event)
        shown = self._read("redact", text)
        if shown is None or shown.get("type") == HIDDEN:
            return None
        if not isinstance(tag := shown.get("type"), str) or tag in RESERVED_TAGS:
            raise self._caller.failure("redact", f"an event cannot be shown with the type {tag!r}")
        return cast(Struct, event if shown == to_plain(event) else shown)

    def sample(self, view: Any, seat: Seat | None, options: Any, rng: Rng) -> Any:
        return self._state("sample", 0, view, seat, options, rng=rng)

    def recall(self, view: Any, seat: Seat, options: Any, seen: Sequence[Any]) -> Any:
        return self._call("recall", view, seat, options, seen)

    def redeal(self, state: Any, rng: Rng) -> Any:
        return self._state("redeal", seats_of(state), state, rng=rng)

    def reveals(self, event: Any) -> bool:
        return bool(self._read("reveals", self._of_event(encode(event), "reveals")))

    def teams(self, seats: int, options: Any) -> Sequence[Sequence[Seat]]:
        teams: Sequence[Sequence[Seat]] = self._call("teams", seats, options)
        if teams and not (all(teams) and sorted(chain(*teams)) == list(range(seats))):
            raise self._caller.failure("teams", "each seat must be in exactly one team")
        return teams

    def blanks(self, state: Any, seat: Seat) -> Sequence[Blank]:
        blanks: Sequence[Blank] = self._of_state(state, "blanks", seat)
        for blank in blanks:
            if blank.type not in self._manifest.moves:
                raise self._caller.failure("blanks", f"there is no move {blank.type!r}")
        return blanks

    def propose(self, state: Any, seat: Seat, rng: Rng) -> Sequence[Any]:
        return cast("Sequence[Any]", self._call("propose", state, seat, rng=rng))

    def tie_break(self, state: Any, ahead: Seat, behind: Seat) -> str | None:
        return cast(str | None, self._call("tie_break", state, ahead, behind))

    def ordered_move(self, state: Any, seat: Seat, order: str) -> Any:
        return self._call("ordered_move", state, seat, order)

    def order_lapses(self, order: str, event: Any) -> bool:
        return bool(self._call("order_lapses", order, event))

    def evaluate(self, state: Any) -> Sequence[float] | None:
        return self._by_seat("evaluate", state)

    def win_chances(self, state: Any, rng: Rng) -> Sequence[float] | None:
        return self._by_seat("win_chances", state, rng)

    def playout_move(self, state: Any, seat: Seat, rng: Rng) -> Any:
        return self._call("playout_move", state, seat, rng=rng)

    def candidates(self, state: Any, seat: Seat) -> Sequence[Any]:
        return cast("Sequence[Any]", self._call("candidates", state, seat))

    def bot_move(self, state: Any, seat: Seat, level: BotLevel, rng: Rng) -> Any:
        return self._call("bot_move", state, seat, level, rng=rng)
