"""Passes over the intermediate form, one to a file. None changes how a game plays: only how much work that takes."""
