"""Any game as a `pyspiel.Game`."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from rulesrun.extras import needs_extra

with needs_extra("rl", "the OpenSpiel adapter"):
    import numpy as np
    import pyspiel  # type: ignore[import-not-found]

from rulesrun.adapters.information import InformationStates
from rulesrun.adapters.length import Unbounded
from rulesrun.adapters.observations import MOST_NUMBERS, SeatObserver, named_parts
from rulesrun.adapters.positions import Numbering, Position, numbering_of, packed
from rulesrun.adapters.recall import observation_text, view_text
from rulesrun.adapters.returns import Kind, Returns
from rulesrun_dsl.diagnostics import wrong_setting
from rulesrun_dsl.limits import MAX_MOVES, PLAYERS
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import IllegalMove

__all__ = ["SpielGame", "SpielState", "wrap"]

# Signed 32-bit numbers hold OpenSpiel's bounds, and it adds the one on chance to the one on decisions.
_MOST_STEPS = 2**30 - 1
_PARAMETERS = {"rules": "", "returns": "", "max_moves": MAX_MOVES, "bounds": ""}
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


def wrap(
    game: Game, *, returns: Kind | None = None, max_moves: int = MAX_MOVES, bounds: tuple[float, float] | None = None
) -> SpielGame:
    """`returns` is "scores" or "win_loss"; by default the scores, if the rules declare them zero-sum.

    A game that has not ended after `max_moves` is cut off. `bounds` are the least and the most that it can return.
    """
    paying = Returns.of(game, returns, max_moves)
    try:
        low, high = map(float, paying.bounds(game.program) if bounds is None else bounds)
    except (TypeError, ValueError):
        low = high = math.nan
    if not -math.inf < low < high < math.inf:
        raise wrong_setting(f"`bounds` must be two numbers, the lower first, not {bounds!r}")
    return SpielGame({"rules": packed(game), "returns": paying.kind, "max_moves": max_moves, "bounds": f"{low}:{high}"})


def _game_type(
    title: str,
    players: range,
    has_chance: bool = True,
    is_secret: bool = True,
    is_zero_sum: bool = False,
    has_tensor: bool = False,
) -> Any:
    kind = pyspiel.GameType
    return kind(
        short_name="rulesrun",
        long_name=title,
        dynamics=kind.Dynamics.SEQUENTIAL,
        chance_mode=kind.ChanceMode.EXPLICIT_STOCHASTIC if has_chance else kind.ChanceMode.DETERMINISTIC,
        information=kind.Information.IMPERFECT_INFORMATION if is_secret else kind.Information.PERFECT_INFORMATION,
        utility=kind.Utility.ZERO_SUM if is_zero_sum else kind.Utility.GENERAL_SUM,
        reward_model=kind.RewardModel.TERMINAL,
        max_num_players=players[-1],
        min_num_players=players[0],
        provides_information_state_string=True,
        provides_information_state_tensor=has_tensor,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_PARAMETERS,
        default_loadable=False,
    )


def _recall(numbering: Numbering, max_moves: int) -> InformationStates | str:
    """The information-state tensors, or why there are none. A cut-off other than the default is a bound too."""
    advice = "Give `wrap` a small `max_moves`, or use `observation_tensor` or `information_state_string`"
    bound = numbering.most_moves
    if isinstance(bound, Unbounded) and max_moves == MAX_MOVES:
        return f"it needs a bound on the game's length, and {bound}. {advice}"
    moves = max_moves if isinstance(bound, Unbounded) else min(bound, max_moves)
    states = InformationStates(numbering, moves)
    if states.size > MOST_NUMBERS:
        return f"{moves:,} moves need {states.size:,} numbers, and the limit is {MOST_NUMBERS:,}. {advice}"
    return states


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """Made by `wrap`. Its parameters carry the rules, so that it can be serialised and loaded in another process."""

    def __init__(self, params: dict[str, Any]) -> None:
        if not params.get("rules"):
            raise wrong_setting("a rulesrun game is made by `rulesrun.adapters.openspiel.wrap(game)`")
        self.numbering = numbering_of(params["rules"])
        self.game, self.actions = self.numbering.game, self.numbering.actions
        self.paying = Returns.of(self.game, params["returns"], params["max_moves"])
        low, high = map(float, params["bounds"].split(":"))
        outcomes, players = self.numbering.outcomes.count, self.game.players
        self.recall = _recall(self.numbering, self.paying.max_moves)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(self.actions),
            max_chance_outcomes=outcomes,
            num_players=players,
            min_utility=low,
            max_utility=high,
            utility_sum=0.0 if self.paying.is_zero_sum else None,
            max_game_length=min(self.paying.max_moves * self.actions.longest, _MOST_STEPS),
        )
        is_secret = self.game.has_secrets
        kind = _game_type(
            self.game.title,
            range(players, players + 1),
            outcomes > 0,
            is_secret,
            self.paying.is_zero_sum,
            isinstance(self.recall, InformationStates),
        )
        super().__init__(kind, info, params)

    def new_initial_state(self) -> SpielState:
        return SpielState(self, self.numbering.start)

    def max_chance_nodes_in_history(self) -> int:
        return _MOST_STEPS if self.numbering.outcomes.count else 0

    def make_py_observer(self, iig_obs_type: Any = None, params: dict[str, Any] | None = None) -> _Observer:
        # Asked for its default observer, OpenSpiel passes the parameters alone.
        if isinstance(iig_obs_type, dict):
            iig_obs_type, params = None, iig_obs_type
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if params or not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            raise ValueError("an observation is of one seat's public and private information, and has no parameters")
        return _Observer(self, kind.perfect_recall)

    def __reduce__(self) -> tuple[Any, ...]:
        return SpielGame, (self.get_parameters(),)


class SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpielGame, position: Position) -> None:
        super().__init__(game)
        self.position = position
        self._max_moves = game.paying.max_moves

    @property
    def game_state(self) -> State | None:
        """A copy of the true state at the latest decision, or None during the setup."""
        return self.position.state.copy() if self.position.state else None

    def current_player(self) -> int:
        state = self.position.state
        if state is None or self.position.draw:
            return _CHANCE
        return _TERMINAL if state.to_move is None or state.decisions >= self._max_moves else state.to_move

    def is_terminal(self) -> bool:
        return self.current_player() == _TERMINAL

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(self.position.onward)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(number, chance) for number, (_, chance) in (self.position.draw or {}).items()]

    def _apply_action(self, action: int) -> None:
        if self.is_terminal():
            raise IllegalMove("the game is over")
        self.position = self.position.after(operator.index(action))

    def _action_to_string(self, player: int, action: int) -> str:
        numbering, draw = self.position.numbering, self.position.draw or {}
        if player == _CHANCE and action in draw:
            return draw[action][0]
        names = numbering.outcomes.names if player == _CHANCE else numbering.actions.names
        return names[action] if 0 <= action < len(names) else f"({action})"

    def returns(self) -> list[float]:
        game, state = self.get_game(), self.position.state
        if state is None or not self.is_terminal():
            return [0.0] * self.position.numbering.game.players
        paid: list[float] = game.paying.paid(state)
        if not game.min_utility() <= min(paid) <= max(paid) <= game.max_utility():
            stated = f"{game.min_utility():g} to {game.max_utility():g}"
            raise wrong_setting(f"the returns {paid} are outside the bounds {stated}: give `wrap` wider `bounds`")
        return paid

    def resample_from_infostate(self, player_id: int, probability_sampler: Callable[[], float]) -> SpielState:
        """A state with the same information state for this player. Its `history()` is empty, to keep secrets."""
        return SpielState(self.get_game(), self.position.sample(player_id, int(probability_sampler() * 2**53)))

    def __str__(self) -> str:
        position = self.position
        lines = [view_text(position.state, None) if position.state else "setup", *_begun(position)]
        return "\n".join(lines + [f"drawn: {', '.join(position.decided)}"] * bool(position.decided))


class _Observer:
    def __init__(self, game: SpielGame, recalls: bool) -> None:
        observations, self._recalls, self._recall = game.numbering.observations, recalls, game.recall
        self._title = game.game.title
        self._seats = [SeatObserver(observations, seat) for seat in range(0 if recalls else game.game.players)]
        layout = game.recall if recalls else observations
        self.tensor = None if isinstance(layout, str) else np.zeros(layout.size, np.float32)
        self.dict = {} if isinstance(layout, str) or self.tensor is None else named_parts(self.tensor, layout.shapes)

    def set_from(self, state: SpielState, player: int) -> None:
        position = state.position
        if self.tensor is None:
            raise wrong_setting(f"{self._title} has no information-state tensor: {self._recall}")
        if not 0 <= player < position.numbering.game.players:
            raise ValueError(f"there is no seat {player}: they are 0 to {position.numbering.game.players - 1}")
        if self._recalls and isinstance(self._recall, InformationStates):
            self._recall.write(self.tensor, position, player)
        else:
            self.tensor[:] = self._seats[player].observe(position.state, position.begun)

    def string_from(self, state: SpielState, player: int) -> str:
        position, lines = state.position, [f"p{player + 1}"]
        if past := position.past:
            lines.append(past.recalled_by(player).rstrip() if self._recalls else observation_text(past.state, player))
            lines += _begun(position) if past.state.to_move == player else []
        return "\n".join(lines)


def _begun(position: Position) -> list[str]:
    names = position.numbering.actions.names
    return [f"begun: {' '.join(names[step] for step in position.begun)}"] if position.begun else []


pyspiel.register_game(_game_type("A rulesrun game", range(1, PLAYERS + 1)), SpielGame)
