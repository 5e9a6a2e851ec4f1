"""The web client works under a path, so none of its links may begin at the site's root."""

import re

from tests.web.test_texts import WEB


def test_every_link_goes_through_local():
    at_the_root = re.compile(r"""\b(?:href|src)=(?:\$\{)?["`]/|(?:fetch|url|register)\(["`]?/""")
    files = [path for kind in ("*.js", "*.css") for path in WEB.rglob(kind)]
    assert at_the_root.search('<a href="/me">')
    assert [path.name for path in files if at_the_root.search(path.read_text("utf-8"))] == []
