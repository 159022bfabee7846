"""Any game as a PettingZoo AEC environment."""

from __future__ import annotations

import operator
from random import Random
from typing import Any

from rulesrun.extras import needs_extra

with needs_extra("rl", "the PettingZoo adapter"):
    import numpy as np
    from gymnasium import spaces
    from gymnasium.utils import EzPickle
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper  # type: ignore[import-untyped]

from rulesrun.adapters.actions import Actions, Steps
from rulesrun.adapters.observations import Observations, SeatObserver
from rulesrun.adapters.returns import Kind, Returns
from rulesrun.presentation.ink import GLUE
from rulesrun.presentation.look import Look
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.staging import scene_of
from rulesrun.terminal.drawing.table import table
from rulesrun_dsl.diagnostics import wrong_setting
from rulesrun_dsl.limits import MAX_MOVES
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.knowledge.sight import PUBLIC
from rulesrun_interpreter.play.state import State

__all__ = ["Environment", "env"]

Observation = dict[str, Any]
_RENDER_MODES = ["ansi", "human"]
_RENDER_WIDTH, _RENDER_HEIGHT = 100, 1_000


def env(
    game: Game, *, returns: Kind | None = None, max_moves: int = MAX_MOVES, render_mode: str | None = None
) -> AECEnv[str, Observation, int | None]:
    """`returns` is "scores" or "win_loss"; by default the scores, if the rules declare them zero-sum.

    A game that has not ended after `max_moves` is truncated.
    """
    return _InOrder(Environment(game, returns=returns, max_moves=max_moves, render_mode=render_mode))


def _forwarded(name: str) -> property:
    """Before a reset there is no such attribute, and the wrapper's `__getattr__` then says so."""
    return property(operator.attrgetter(f"env.{name}"), lambda wrapper, value: setattr(wrapper.env, name, value))


class _InOrder(OrderEnforcingWrapper):  # type: ignore[misc]
    """PettingZoo's wrapper, with direct ways to what every step reads: its own go by a failed look-up."""

    agents, agent_selection = _forwarded("agents"), _forwarded("agent_selection")

    def last(self, observe: bool = True) -> Any:
        return self.env.last(observe) if self._has_reset else super().last(observe)

    def __str__(self) -> str:
        return str(self.env)


class Environment(AECEnv[str, Observation, int | None], EzPickle):  # type: ignore[misc]
    """Seat 0 is the agent `player_0`. `game_state` is the true state, and so is not for an agent's eyes."""

    game_state: State

    def __init__(
        self, game: Game, *, returns: Kind | None = None, max_moves: int = MAX_MOVES, render_mode: str | None = None
    ) -> None:
        if render_mode not in (None, *_RENDER_MODES):
            raise wrong_setting(f'`render_mode` must be "ansi" or "human", not {render_mode!r}')
        EzPickle.__init__(self, game, returns=returns, max_moves=max_moves, render_mode=render_mode)
        self.game, self.render_mode = game, render_mode
        self.metadata = {"name": game.title, "render_modes": _RENDER_MODES, "is_parallelizable": False}
        self._returns = Returns.of(game, returns, max_moves)
        self.actions = Actions(game)
        self.observations = Observations(game, self.actions)
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.action_spaces = {agent: spaces.Discrete(len(self.actions)) for agent in self.possible_agents}
        self._observers = [SeatObserver(self.observations, seat) for seat in range(game.players)]
        self._look = Look(game, self.possible_agents)
        low, high = self.observations.bounds()
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(low, high, dtype=np.float32),
                action_mask=spaces.Box(0, 1, (len(self.actions),), np.int8),
            )
            for agent in self.possible_agents
        }
        self._seeds = Random()
        self._begun: Steps = ()

    def observation_space(self, agent: str) -> spaces.Space[Observation]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal the game of `game.start(seed)`. Later resets with no seed follow from the last one given."""
        if seed is not None:
            self._seeds = Random(operator.index(seed))
        self.game_state = self.game.start(self._seeds.getrandbits(64) if seed is None else seed)
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._arrive(())

    def step(self, action: int | None) -> None:
        """An action outside the mask raises IllegalMove, and changes nothing."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{agent} is still in the game, and needs an action")
        number = operator.index(action)
        if number not in self._onward:
            raise self.actions.refusal(number)
        if (move := self._onward[number]) is not None:
            self.game_state.apply(move)
        self._cumulative_rewards[agent] = 0.0
        self._arrive((*self._begun, number) if move is None else ())
        if self.render_mode == "human" and move is not None:
            self.render()

    def _arrive(self, begun: Steps) -> None:
        state = self.game_state
        is_cut_off = self._returns.is_cut_off(state)
        # A game that is cut off keeps its mask, which a learner needs to value the last position.
        self._begun, self._onward = begun, self.actions.onward(state, begun)
        self.terminations = dict.fromkeys(self.agents, state.over)
        self.truncations = dict.fromkeys(self.agents, is_cut_off)
        if state.over or is_cut_off:
            self.rewards = dict(zip(self.agents, self._returns.paid(state), strict=True))
            self._accumulate_rewards()
        else:
            self.rewards = dict.fromkeys(self.agents, 0.0)
        if state.to_move is not None:
            self.agent_selection = self.possible_agents[state.to_move]

    def observe(self, agent: str) -> Observation:
        seat = self.possible_agents.index(agent)
        numbers = self._observers[seat].observe(self.game_state, self._begun)
        mask = np.zeros(len(self.actions.names), np.int8)
        if seat == self.game_state.to_move:
            # A view of its memory takes single numbers several times faster than the array does.
            entries = mask.data
            for number in self._onward:
                entries[number] = 1
        return {"observation": numbers, "action_mask": mask}

    def render(self) -> str | None:
        """The table as `rulesrun play` draws it, with only what everybody can see."""
        lines = table(
            scene_of(Sight(self.game_state, self._look, PUBLIC, self.game_state.decisions), tight=True),
            _RENDER_WIDTH,
            _RENDER_HEIGHT,
        )
        text = "\n".join(line.text.replace(GLUE, " ").rstrip() for line in lines)
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
