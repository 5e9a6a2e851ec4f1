"""The host and its games."""

from importlib.metadata import version as package_version
from typing import Any
from urllib.parse import urlsplit

import msgspec
import structlog
from litestar import Request, Response, get
from litestar.params import FromPath, FromQuery
from msgspec.structs import asdict

from turnstream.contracts.api import About, HostDocument, RulesetDocument, Rulesets
from turnstream.contracts.errors import Rejected
from turnstream.engine.cards.template import Template, write_workbook
from turnstream.engine.errors import BadInput
from turnstream.eventlog import catalog
from turnstream.gateway import about
from turnstream.gateway.caller import OPEN, Caller
from turnstream.gateway.files import file_response

log = structlog.get_logger()

VERSION = package_version("turnstream")


@get("/host", summary="This host's settings and public keys", opt=OPEN)
async def host(caller: Caller) -> HostDocument:
    settings = caller.gateway.settings
    return HostDocument(
        version=VERSION,
        public_keys=await catalog.public_keys(caller.gateway.redis),
        public_url=settings.public_url,
        invite_only=settings.needs_invitation,
        mail=bool(settings.smtp_url),
        webhooks=bool(settings.webhook_hosts),
        abandon_after_days=settings.abandon_after / 86400,
        name=settings.host_name,
        members_only=settings.members_only,
        about=settings.about is not None,
        provider=settings.oidc_issuer
        and (settings.oidc_name or urlsplit(settings.oidc_issuer).hostname),
    )


@get("/host/about", summary="This host's own text", opt=OPEN)
async def own_text(caller: Caller) -> About:
    path = caller.gateway.settings.about
    if path is None:
        raise Rejected(404, "not_found", "this host has no text of its own")
    try:
        return About(about.as_html(path))
    except BadInput as error:
        log.error("the host's own text cannot be shown", error=str(error))
        raise Rejected(404, "not_found", "the host's text cannot be read") from None


@get("/rulesets", summary="The games", opt=OPEN)
async def rulesets(caller: Caller) -> Rulesets:
    infos = await caller.gateway.rulesets()
    running = caller.gateway.dispatcher.roster.workers
    return Rulesets(
        [RulesetDocument(**asdict(one), available=one.service in running) for one in infos.values()]
    )


@get("/rulesets/{ruleset:str}/{version:int}", summary="One version of a game", opt=OPEN)
async def ruleset_version(
    caller: Caller, ruleset: FromPath[str], version: FromPath[int]
) -> RulesetDocument:
    for info in await catalog.rulesets(caller.gateway.redis):
        if (info.id, info.version) == (ruleset, version):
            available = await caller.gateway.dispatcher.is_running(info.service)
            return RulesetDocument(**asdict(info), available=available)
    raise Rejected(404, "unknown_ruleset", "this host does not have that version of the game")


@get("/rulesets/{ruleset:str}/{version:int}/assets/{path:path}", include_in_schema=False, opt=OPEN)
async def asset(
    request: Request[Any, Any, Any],
    caller: Caller,
    ruleset: FromPath[str],
    version: FromPath[int],
    path: FromPath[str],
) -> Response[bytes]:
    content = await catalog.asset(caller.gateway.redis, f"{ruleset}@{version}", path.lstrip("/"))
    if content is None:
        raise Rejected(404, "not_found", "that game has no such file")
    return file_response(request, path, content)


@get("/rulesets/{ruleset:str}/{version:int}/cards.xlsx", include_in_schema=False, opt=OPEN)
async def workbook(
    request: Request[Any, Any, Any],
    caller: Caller,
    ruleset: FromPath[str],
    version: FromPath[int],
    language: FromQuery[str] = "en",
) -> Response[bytes]:
    content = await catalog.asset(caller.gateway.redis, f"{ruleset}@{version}", "workbook.json")
    if content is None:
        raise Rejected(404, "not_found", "that game has no card set")
    template = msgspec.json.decode(content, type=Template)
    return file_response(request, "cards.xlsx", write_workbook(template, language))


ROUTES = [host, own_text, rulesets, ruleset_version, asset, workbook]
