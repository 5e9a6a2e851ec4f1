"""Errors as RFC 9457 problem documents."""

from http import HTTPStatus
from typing import Any

import msgspec
import structlog
from litestar import Request, Response
from litestar.exceptions import HTTPException

from turnstream.contracts.api import ProblemDocument
from turnstream.contracts.errors import Problem, Rejected
from turnstream.runtime import metrics, outages
from turnstream.store.connection import OUTAGE

log = structlog.get_logger()

MEDIA_TYPE = "application/problem+json"
_CODES = {400: "malformed", 404: "not_found", 405: "method_not_allowed", 413: "too_large"}
_HEADERS = {
    401: {"www-authenticate": "Bearer"},
    429: {"retry-after": "1"},
    503: {"retry-after": "1"},
}


def render(problem: Problem) -> tuple[bytes, dict[str, str]]:
    """The body and the headers."""
    problem = outages.with_cause(problem)
    metrics.REFUSALS.labels(problem.code).inc()
    title = HTTPStatus(problem.status).phrase
    document = ProblemDocument(
        "about:blank",
        title,
        problem.status,
        problem.code,
        problem.detail,
        problem.rule,
        problem.faults,
    )
    return msgspec.json.encode(document), _HEADERS.get(problem.status, {})


def _problem_of(error: Exception) -> Problem:
    if isinstance(error, Rejected):
        return error.problem
    if isinstance(error, OUTAGE):
        return outages.problem_of(error)
    if isinstance(error, HTTPException) and error.status_code < 500:
        causes = error.extra if isinstance(error.extra, list) else []
        detail = "; ".join(f"{cause.get('key', 'body')}: {cause['message']}" for cause in causes)
        return Problem(
            error.status_code, _CODES.get(error.status_code, "refused"), detail or error.detail
        )
    log.error("a request failed", exc_info=error)
    return Problem(500, "internal_error", "the server has failed; the host's log has the cause")


def handle(_request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    problem = _problem_of(error)
    body, headers = render(problem)
    headers = {**headers, **(getattr(error, "headers", None) or {})}
    return Response(body, status_code=problem.status, media_type=MEDIA_TYPE, headers=headers)
