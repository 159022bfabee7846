"""The search behind `mcts`, and whole games between bots, as Python calls them. The work is done in `native`."""
