"""Refusals, as services send them and as the API shows them."""

from typing import Any

from msgspec import Struct


class CardProblem(Struct, frozen=True, omit_defaults=True):
    """One thing that is wrong with a card set. docs/card-sets.md lists the codes."""

    code: str
    detail: str
    row: int | None = None
    column: str | None = None
    other_row: int | None = None
    values: dict[str, Any] = {}


class Problem(Struct, frozen=True, omit_defaults=True, tag=True):
    status: int
    code: str
    detail: str
    rule: str | None = None
    faults: tuple[CardProblem, ...] = ()


class Rejected(Exception):
    """A request that changed nothing, or with status 503 one whose outcome is unknown."""

    def __init__(
        self,
        status: int,
        code: str,
        detail: str,
        rule: str | None = None,
        faults: tuple[CardProblem, ...] = (),
    ) -> None:
        super().__init__(status, code, detail, rule)
        self.problem = Problem(status, code, detail, rule, faults)

    def __str__(self) -> str:
        return self.problem.detail

    @classmethod
    def of(cls, problem: Problem) -> "Rejected":
        return cls(problem.status, problem.code, problem.detail, problem.rule, problem.faults)

    @classmethod
    def unless_refused(cls, answer: int | Problem) -> int:
        """Returns a seat or a version, and raises a refusal."""
        if isinstance(answer, Problem):
            raise cls.of(answer)
        return answer
