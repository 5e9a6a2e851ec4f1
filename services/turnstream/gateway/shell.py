"""The one HTML page of the web client, and its security policy, made for this host's settings."""

import base64
import hashlib
import html
import json
import re
from pathlib import Path
from urllib.parse import urljoin

from turnstream.gateway.files import ANY_HOST
from turnstream.runtime.settings import ServerSettings

WEB = Path(__file__).with_name("web")

_TITLE = "<title>Turnstream</title>"
_IMPORT = re.compile(r'^(?:import|export) [^;"]* from "([^"]+)";', re.MULTILINE)


def _modules(*entries: str) -> list[str]:
    """These modules of the web client, and all that they import."""
    found = list(entries)
    for module in found:
        for imported in _IMPORT.findall((WEB / module).read_text("utf-8")):
            name = urljoin(f"/static/{module}", imported).removeprefix("/static/")
            if name not in found:
                found.append(name)
    return found


class Shell:
    def __init__(self, settings: ServerSettings) -> None:
        self.root = root = settings.root_path
        head, self._scripts = f"<title>{html.escape(settings.host_name)}</title>", "'self'"
        if root:
            # Boards import `/static/kit.js`, wherever the host lives.
            imports = json.dumps({"imports": {"/static/": f"{root}/static/"}})
            digest = base64.b64encode(hashlib.sha256(imports.encode()).digest()).decode()
            head += f'<script type="importmap">{imports}</script>'
            self._scripts += f" 'sha256-{digest}'"
        page = (WEB / "index.html").read_text("utf-8").replace('="/', f'="{root}/')
        page = page.replace(_TITLE, head)
        self.page = self._preloading(page, _modules("main.js"))
        self.table_page = self._preloading(page, _modules("main.js", "table/page.js", "kit.js"))
        self.frame = page.replace("/static/main.js", "/static/framed/inside.js").encode()
        """The page for a stranger's board: the same styles, with another script."""

    def _preloading(self, page: str, modules: list[str]) -> bytes:
        """A browser would otherwise need a round trip for each level of imports."""
        hints = (f'<link rel="modulepreload" href="{self.root}/static/{one}" />' for one in modules)
        return page.replace("</head>", f"{''.join(hints)}</head>").encode()

    @property
    def policy(self) -> str:
        return (
            f"default-src 'none'; script-src {self._scripts}; style-src 'self'; "
            "img-src 'self' data:; font-src 'self'; connect-src 'self'; manifest-src 'self'; "
            "worker-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
            # A second policy narrows the first, so that a board cannot steer its frame elsewhere.
            f"frame-src 'self', frame-src {ANY_HOST}{self.root}/boards/"
        )

    def frame_policy(self, assets: str) -> str:
        """Two policies, which both apply: one allows only this host, the other only these paths."""
        paths = f"{ANY_HOST}{self.root}/static/ {ANY_HOST}{self.root}{assets}"
        import_map = self._scripts.removeprefix("'self'")
        return (
            f"sandbox allow-scripts allow-forms; default-src 'none'; script-src {self._scripts}; "
            "style-src 'self'; img-src 'self' data:; font-src 'self'; worker-src 'none'; "
            "base-uri 'none'; form-action 'none'; frame-ancestors 'self'; "
            # With markup from a string, a board could make an inner frame and get WebRTC back.
            "require-trusted-types-for 'script'; trusted-types 'none', "
            f"default-src {paths} data:{import_map}"
        )
