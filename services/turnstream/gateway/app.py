"""The Litestar app, and its OpenAPI document."""

from functools import cache
from typing import Any

import msgspec
from litestar import Litestar, Request, Response, Router, get
from litestar.datastructures import State
from litestar.di import Provide
from litestar.openapi import OpenAPIConfig

from turnstream.contracts.api import ProblemDocument
from turnstream.gateway import pages, problems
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


@cache
def _openapi(app: Litestar) -> bytes:
    document = app.openapi_schema.to_schema()
    (_,), schemas = msgspec.json.schema_components([ProblemDocument])
    document["components"]["schemas"].update(schemas)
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
    return passed_on(_openapi(request.app))


def create_app(gateway: Gateway) -> Litestar:
    api = Router(API, route_handlers=[*ROUTES, openapi], dependencies={"caller": Provide(identify)})
    return Litestar(
        [api, *pages.ROUTES],
        state=State({"gateway": gateway}),
        exception_handlers={Exception: problems.handle},
        openapi_config=OpenAPIConfig(
            "Turnstream", VERSION, path=f"{API}/schema", render_plugins=[]
        ),
        logging_config=None,
    )
