"""The search behind `mcts`: how it judges a position, and what it costs."""
