"""The Litestar app, and its OpenAPI document."""

from collections.abc import Iterable
from functools import cache
from typing import Any, get_args, get_type_hints

import msgspec
from litestar import Litestar, Request, Response, Router, get
from litestar.datastructures import State
from litestar.di import Provide
from litestar.exceptions import NotFoundException
from litestar.openapi import OpenAPIConfig

from turnstream.contracts import frames
from turnstream.contracts.api import ProblemDocument
from turnstream.engine.audit import Verdict
from turnstream.gateway import pages, problems, web_app
from turnstream.gateway.caller import identify, passed_on
from turnstream.gateway.context import Gateway
from turnstream.gateway.edge import API
from turnstream.gateway.routes import ROUTES
from turnstream.gateway.routes.host import VERSION

_ERRORS = {
    "400": "Malformed",
    "401": "No valid token",
    "403": "Not allowed",
    "404": "Not found",
    "409": "Out of turn, stale, or not possible at this point",
    "413": "Too large",
    "422": "An illegal move, option or text",
    "429": "Past a limit",
    "503": "Unavailable. The outcome of a write is unknown: retry with the same key",
}


def _structs_in(annotations: Iterable[Any]) -> set[type[msgspec.Struct]]:
    """The structs that these annotations name, and those in their fields, at any depth."""
    found: set[type[msgspec.Struct]] = set()
    pending = list(annotations)
    while pending:
        one = pending.pop()
        if not (isinstance(one, type) and issubclass(one, msgspec.Struct)):
            pending += get_args(one)
        elif one not in found:
            found.add(one)
            pending += (field.type for field in msgspec.structs.fields(one))
    return found


def _schemas() -> dict[str, Any]:
    """The schemas of all that the server sends, and of the WebSocket's frames.

    Litestar knows nothing of frames or errors. It also calls every field with a default optional,
    which is true of a request but not of an answer.
    """
    hints = [get_type_hints(handler.fn) for handler in ROUTES]
    received = _structs_in([frames.ClientFrame, *(one.get("data") for one in hints)])
    sent = _structs_in(
        [frames.ServerFrame, ProblemDocument, Verdict, *(one["return"] for one in hints)]
    )
    (client_frame, server_frame, verdict, *_), schemas = msgspec.json.schema_components(
        [frames.ClientFrame, frames.ServerFrame, Verdict, *sent],
        ref_template="#/components/schemas/{name}",
    )
    for struct in sent - received:
        if not struct.__struct_config__.omit_defaults:
            schema = schemas[struct.__name__]
            schema["required"] = list(schema["properties"])
    # The struct has a plain dict here, because the contracts may not import the engine.
    schemas["Inspection"]["properties"]["verdict"] = verdict
    return {**schemas, "ClientFrame": client_frame, "ServerFrame": server_frame}


@cache
def _openapi(app: Litestar, root: str = "") -> bytes:
    document = app.openapi_schema.to_schema()
    document["servers"] = [{"url": root or "/"}]
    schemas = document["components"]["schemas"] | _schemas()
    document["components"]["schemas"] = dict(sorted(schemas.items()))
    document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{}, {"token": []}]
    content = {problems.MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/ProblemDocument"}}}
    for path in document["paths"].values():
        for operation in path.values():
            for status, description in _ERRORS.items():
                operation["responses"][status] = {"description": description, "content": content}
    return msgspec.json.encode(document)


@get("/openapi.json", include_in_schema=False)
async def openapi(request: Request[Any, Any, Any]) -> Response[Any]:
    return passed_on(_openapi(request.app, request.app.state.gateway.shell.root))


def openapi_document() -> bytes:
    """What `/openapi.json` answers, without a server or Redis."""
    return _openapi(_app(State()))


def create_app(gateway: Gateway) -> Litestar:
    return _app(State({"gateway": gateway}))


def _app(state: State) -> Litestar:
    api = Router(API, route_handlers=[*ROUTES, openapi], dependencies={"caller": Provide(identify)})
    return Litestar(
        [api, *pages.ROUTES, *web_app.ROUTES],
        state=state,
        exception_handlers={NotFoundException: pages.unknown_address, Exception: problems.handle},
        openapi_config=OpenAPIConfig(
            "Turnstream", VERSION, path=f"{API}/schema", render_plugins=[]
        ),
        logging_config=None,
    )
