"""Refusals, as services send them and as the API shows them."""

from msgspec import Struct


class Problem(Struct, frozen=True, omit_defaults=True, tag=True):
    status: int
    code: str
    detail: str
    rule: str | None = None


class Rejected(Exception):
    """A request that changed nothing, or with status 503 one whose outcome is unknown."""

    def __init__(self, status: int, code: str, detail: str, rule: str | None = None) -> None:
        super().__init__(status, code, detail, rule)
        self.problem = Problem(status, code, detail, rule)

    def __str__(self) -> str:
        return self.problem.detail

    @classmethod
    def of(cls, problem: Problem) -> "Rejected":
        return cls(problem.status, problem.code, problem.detail, problem.rule)

    @classmethod
    def unless_refused(cls, answer: int | Problem) -> int:
        """Returns a seat or a version, and raises a refusal."""
        if isinstance(answer, Problem):
            raise cls.of(answer)
        return answer
