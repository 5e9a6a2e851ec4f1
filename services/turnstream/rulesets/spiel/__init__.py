"""OpenSpiel's games, as `spiel-NAME`. Nothing imports OpenSpiel until one of them is loaded."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pkgutil import resolve_name

from turnstream.engine import AnyRuleset
from turnstream.engine.errors import BadInput
from turnstream.rulesets.spiel.catalog import GAMES


@cache
def load(game: str) -> AnyRuleset:
    entry = GAMES[game]
    rules: AnyRuleset = resolve_name(f"{__name__}.{entry.adapter}")(entry)
    return rules


class _Family:
    load = staticmethod(load)

    def ids(self) -> Sequence[str]:
        if find_spec("pyspiel") is None:
            raise BadInput(
                "the games spiel-* need OpenSpiel: pip install 'turnstream[openspiel]',"
                " or in a checkout .venv/bin/pip install -c constraints.txt -e '.[openspiel]'"
            )
        return sorted(GAMES)


FAMILY = _Family()
