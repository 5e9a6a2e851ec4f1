"""Every relative link in the README and the manual leads to a file, and to a heading in it."""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    """The page without its blocks of code."""
    return re.sub(r"^ *```.*?^ *```", "", page.read_text("utf-8"), flags=re.S | re.M)


def anchors(page):
    """The anchors that GitHub gives to the page's headings. It numbers those that repeat."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.M):
        anchor = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def resolves(page, link):
    address = urlsplit(link)
    target = page.parent / unquote(address.path) if address.path else page
    if not address.fragment:
        return target.exists()
    return target.is_file() and unquote(address.fragment) in anchors(target)


def broken_links(page):
    links = re.findall(r"\]\(([^)\s]+)", re.sub(r"`[^`]*`", "", prose(page)))
    return [link for link in links if not urlsplit(link).scheme and not resolves(page, link)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_relative_link_resolves(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A `title`, here\n## Twice\n## Twice\n```sh\n# comment [a](in-code.md)\n```\n"
        "[a](#a-title-here) [b](page.md#twice-1) [c](https://example.org/x) `[d](quoted.md)`\n"
        "[e](gone.md) ![f](gone.png) [g](#comment) [h](page.md#twice-2)\n"
    )
    assert broken_links(page) == ["gone.md", "gone.png", "#comment", "page.md#twice-2"]
