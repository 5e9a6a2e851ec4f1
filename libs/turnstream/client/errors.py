"""A refusal by the server."""

from typing import Any

import httpx


class ApiError(Exception):
    def __init__(self, problem: dict[str, Any]) -> None:
        super().__init__(problem)
        self.status: int = problem["status"]
        self.code: str = problem["code"]
        self.detail: str = problem["detail"]
        self.rule: str | None = problem.get("rule")
        self.faults: list[dict[str, Any]] = problem.get("faults", [])

    def __str__(self) -> str:
        return f"{self.detail} ({self.status} {self.code})"

    @property
    def passing(self) -> bool:
        """Whether the same request may succeed a little later."""
        return self.status in (502, 503, 504) or self.code == "rate_limited"

    @classmethod
    def of_response(cls, response: httpx.Response) -> "ApiError":
        if response.headers.get("content-type", "").startswith("application/problem+json"):
            return cls(response.json())
        # This answer came from a proxy, or from a server that is not Turnstream.
        detail = f"{response.url} answered {response.reason_phrase}"
        return cls({"status": response.status_code, "code": "unexpected_answer", "detail": detail})
