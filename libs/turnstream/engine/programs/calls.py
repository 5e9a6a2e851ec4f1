"""One call of a program's function: the request, the draws that it asks for, and the answer."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct

from turnstream.engine.programs.child import Child, ProgramFailed
from turnstream.engine.programs.fields import SAFE_INTEGER
from turnstream.engine.programs.manifest import printable
from turnstream.engine.rng import Rng

T = TypeVar("T")

MOST_DRAWS = 10_000
LONGEST_CAUSE = 4000


class Asked(Struct, omit_defaults=True, gc=False):
    call: str
    args: Sequence[Any]
    then: Sequence[Sequence[Any]] = ()
    """The calls to come, each without its first argument: the new state, or an event."""
    drawn: Sequence[int] = ()


class Answer(Struct, forbid_unknown_fields=True, gc=False):
    value: Raw = Raw(b"null")
    state: Any = None
    then: tuple[Raw, ...] = ()
    draw: tuple[Annotated[int, Meta(ge=1, le=SAFE_INTEGER)], ...] = ()
    error: str | None = None


encode = msgspec.json.Encoder().encode
_ANSWER = msgspec.json.Decoder(Answer)


class Caller:
    """Any failure ends the process, so that it forgets the draws that no log will hold."""

    def __init__(self, game: str, child: Child) -> None:
        self._game = game
        self.child = child

    def ask(self, asked: Asked, rng: Rng | None = None) -> Answer:
        """The last answer. Afterwards `asked.drawn` holds what the program has drawn."""
        while (answer := self._exchange(asked)).draw:
            if rng is None:
                raise self.failure(asked.call, "it draws, but this function has no rng")
            if len(asked.drawn) + len(answer.draw) > MOST_DRAWS:
                raise self.failure(asked.call, f"it asks for more than {MOST_DRAWS:,} draws")
            asked.drawn = [*asked.drawn, *map(rng.below, answer.draw)]
        return answer

    def _exchange(self, asked: Asked) -> Answer:
        try:
            line = self.child.ask(encode(asked))
        except ProgramFailed as error:
            raise self.failure(asked.call, str(error)) from None
        except BaseException:
            self.child.close()  # Its answer may yet come, and would be taken for the next one.
            raise
        answer = self.read(asked.call, line, _ANSWER)
        if answer.error is not None:
            raise self.failure(asked.call, answer.error)
        return answer

    def read(self, call: str, text: bytes | Raw, decoder: msgspec.json.Decoder[T]) -> T:
        try:
            return decoder.decode(text)
        except (ValueError, RecursionError) as error:
            said = printable(bytes(text)[:100].decode(errors="replace"))
            raise self.failure(call, f"a bad answer ({error}): {said}") from None

    def failure(self, call: str, cause: str) -> ProgramFailed:
        self.child.close()
        return ProgramFailed(f"{self._game} failed in {call}: {printable(cause, LONGEST_CAUSE)}")
