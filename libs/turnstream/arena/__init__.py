"""Any game as a PettingZoo environment. See docs/bots.md."""

from importlib.util import find_spec

if find_spec("pettingzoo") is None:
    raise ModuleNotFoundError("turnstream.arena needs an extra: pip install '.[arena]'")

from turnstream.arena.environment import GameEnv, env

__all__ = ["GameEnv", "env"]
