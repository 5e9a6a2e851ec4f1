"""A ruleset behind PettingZoo's agent-environment cycle."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import msgspec
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from turnstream.arena.encoding import LARGEST, encoding_for
from turnstream.contracts.results import Standing
from turnstream.contracts.tables import BotLevel
from turnstream.engine.bots.aim import Aim
from turnstream.engine.bots.playout import is_for_score_alone, next_seat, win_shares
from turnstream.engine.bots.seated import Bots
from turnstream.engine.errors import BadInput
from turnstream.engine.kinds import kind_of
from turnstream.engine.offline import secret_for
from turnstream.engine.options import check_seats, resolve_options
from turnstream.engine.registry import load_ruleset
from turnstream.engine.rng import QuickRng, Rng
from turnstream.engine.ruleset import AnyRuleset, advance, some_moves
from turnstream.engine.shapes import to_plain

Observation: TypeAlias = dict[str, NDArray[Any]]


def env(
    game: str | AnyRuleset,
    players: int | None = None,
    options: Mapping[str, Any] | None = None,
    render_mode: str | None = None,
) -> "GameEnv":
    """An environment for an installed game's id, or for a ruleset. Raises `BadInput`."""
    rules = load_ruleset(game) if isinstance(game, str) else game
    seats = rules.min_seats if players is None else players
    check_seats(rules, seats, "players")
    return GameEnv(rules, seats, resolve_options(rules, options or {}), render_mode)


class GameEnv(AECEnv[str, Observation, int | None]):  # type: ignore[misc]
    """Agent `player_N` holds seat N. The only reward is its side's share of the win, at the end."""

    def __init__(
        self, rules: AnyRuleset, seats: int, options: Any, render_mode: str | None = None
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise BadInput(f"render_mode must be 'ansi' or None, got {render_mode!r}")
        self.metadata = {
            "name": f"{rules.id}_v{rules.version}",
            "render_modes": ["ansi"],
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self.encoding = encoding_for(rules, seats, options)
        self.action_spaces = {
            agent: spaces.Discrete(self.encoding.action_count) for agent in self.possible_agents
        }
        self.observation_spaces = {agent: self._space() for agent in self.possible_agents}
        self._rules, self._seats, self._options = rules, seats, options
        self._seed, self._games = secrets.randbits(64), 0
        self._moves: dict[int, Any] = {}

    def _space(self) -> spaces.Space[Any]:
        return spaces.Dict(
            observation=spaces.Box(-LARGEST, LARGEST, (self.encoding.feature_count,), np.float32),
            action_mask=spaces.Box(0, 1, (self.encoding.action_count,), np.int8),
        )

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals the first game of `seed`, or the next game if it is None. Ignores `options`."""
        if seed is not None:
            self._seed, self._games = seed, 0
        name, self._games = f"arena-{self._seed}-{self._games}", self._games + 1
        self._chance, self._bot_rng = Rng(secret_for(name)), QuickRng(f"bots of {name}")
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        rules = self._rules
        deal = rules.setup(self._seats, self._options, self._chance)
        self._bots = Bots(rules, self._seats, self._options, deal)
        self._enter_state(advance(rules, rules.initial(self._seats, self._options), deal))

    def step(self, action: int | None) -> None:
        """Raises `ValueError` for an action that the mask rules out, and changes nothing."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
        elif action is None or int(action) not in self._moves:
            raise ValueError(f"action {action} is not legal for {agent}: see its action_mask")
        else:
            move = self._moves[int(action)]
            self._enter_state(self._bots.step(self._state, self._seat(agent), move, self._chance))

    def _enter_state(self, state: Any) -> None:
        self._state = state
        standings = self._rules.result(state)
        if standings is None:
            seat = next_seat(self._rules, state, self._seats)
            self.agent_selection = self.possible_agents[seat]
            self._offered = self._offer(seat)
            self._moves = self.encoding.actions(self._offered)
            return
        self._moves = {}
        self.rewards = dict(zip(self.agents, self._rewards(standings), strict=True))
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, True)
        self.infos = {self.agents[one.seat]: to_plain(one) for one in standings}

    def _offer(self, seat: int) -> Sequence[Any]:
        rules, state, rng = self._rules, self._state, self._bot_rng
        if rules.blanks(state, seat):  # What is proposed must not give a hidden card away.
            state = rules.sample(rules.view(state, seat), seat, self._options, rng)
        return some_moves(rules, state, seat, rng)

    def _rewards(self, standings: Sequence[Standing]) -> list[float]:
        aim, shares = Aim(kind_of(self._rules, self._seats, self._options)), win_shares(standings)
        if is_for_score_alone(standings):
            return [float(aim.kind.sign * standings[0].score)]
        return [aim.share(shares, seat) for seat in range(self._seats)]

    def observe(self, agent: str) -> Observation:
        seat = self._seat(agent)
        mask = np.zeros(self.encoding.action_count, np.int8)
        if agent == self.agent_selection:
            mask[list(self._moves)] = 1
        view = self._rules.view(self._state, seat)
        return {"observation": self.encoding.vector(view, seat), "action_mask": mask}

    def view(self, agent: str) -> Any:
        """What the agent sees, as the API's `state`."""
        return to_plain(self._rules.view(self._state, self._seat(agent)))

    def legal_moves(self) -> dict[int, dict[str, Any]]:
        """The selected agent's actions, each with its move as the API spells it."""
        return {action: to_plain(move) for action, move in self._moves.items()}

    def bot_action(self, level: BotLevel = "normal") -> int:
        """What one of our bots would do for the selected agent."""
        seat, seed = self._seat(self.agent_selection), self._bot_rng.below(2**52)
        chosen = self._bots.choose(self._state, seat, level, seed)
        if chosen not in self._moves.values():  # It has filled in a blank in a way of its own.
            self._moves = self.encoding.actions([*self._offered, chosen])
        return next(action for action, move in self._moves.items() if move == chosen)

    def render(self) -> str | None:
        """A spectator's view, as JSON."""
        if self.render_mode is None:
            return None
        return msgspec.json.format(
            msgspec.json.encode(self._rules.view(self._state, None))
        ).decode()

    def close(self) -> None:
        """There is nothing to release."""

    def _seat(self, agent: str) -> int:
        return self.possible_agents.index(agent)
