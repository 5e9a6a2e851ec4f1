"""The host's own page of text, from the file that `--about` names."""

from functools import lru_cache
from pathlib import Path

from turnstream.contracts import limits
from turnstream.engine.cards.sheet import decode
from turnstream.engine.errors import BadInput


def as_html(path: Path) -> str:
    """Reads the file anew, so that an edit shows at once. Raises `BadInput`."""
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(limits.ABOUT_BYTES + 1)
    except OSError as error:
        raise BadInput(f"--about: cannot read {path}: {error.strerror}") from None
    if len(content) > limits.ABOUT_BYTES:
        raise BadInput(f"--about: {path} may have {limits.ABOUT_BYTES} bytes at most")
    if (page := _render(content)) is None:
        raise BadInput(f"--about: {path} is not text; save it as Markdown or as plain text")
    return page


@lru_cache(maxsize=1)
def _render(content: bytes) -> str | None:
    from markdown_it import MarkdownIt

    text = decode(content).removeprefix("\ufeff")
    if "\0" in text or text.startswith("%PDF"):
        return None
    # With this preset, HTML in the file stays text.
    return str(MarkdownIt("js-default").render(text))
