"""OpenSpiel's information-set MCTS plays Frank's Zoo against three random players. It needs the `rl` extra."""

import argparse

import rulesrun
from rulesrun.adapters.openspiel import wrap

# isort: split
import numpy as np
from open_spiel.python.algorithms import ismcts, mcts

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--simulations", type=int, default=30, help="for each decision (default: %(default)s)")
parser.add_argument("--target", type=int, default=1, help="points to end the game; 1 is a hand, and 19 the full game")
parser.add_argument("--seed", type=int, default=1)
arguments = parser.parse_args()

random = np.random.RandomState(arguments.seed)
game = wrap(rulesrun.load("frankszoo", options={"target": arguments.target}))
rollouts = mcts.RandomRolloutEvaluator(n_rollouts=1, random_state=random)
bot = ismcts.ISMCTSBot(game, rollouts, uct_c=2, max_simulations=arguments.simulations, random_state=random)
# Left alone, the bot would resample with a generator that takes no seed.
bot.set_resampler(lambda state, player: state.resample_from_infostate(player, random.uniform))

state = game.new_initial_state()
while not state.is_terminal():
    if state.is_chance_node():
        outcomes, chances = zip(*state.chance_outcomes(), strict=True)
        state.apply_action(random.choice(outcomes, p=chances))
    elif state.current_player() == 0:
        state.apply_action(bot.step(state))
    else:
        state.apply_action(random.choice(state.legal_actions()))

print("\n".join(state.game_state.log(0)))
print(f"IS-MCTS was p1. Scores: {state.game_state.scores}. Returns: {state.returns()}.")
