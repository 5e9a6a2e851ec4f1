"""Marks for the tests that run a stranger's program."""

import shutil

import pytest

from tests.support.quick import IS_QUICK
from turnstream.cli.embedded.bubblewrap import provide_bubblewrap
from turnstream.engine.sandbox.launch import NoSandbox, working_bubblewrap


def _why_not():
    if IS_QUICK:
        return "needs a sandbox"
    provide_bubblewrap()
    try:
        working_bubblewrap()
    except NoSandbox as error:
        return str(error)
    return ""


_REASON = _why_not()
needs_sandbox = pytest.mark.skipif(bool(_REASON), reason=_REASON)
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js on PATH")
