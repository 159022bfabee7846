"""Moves, values and messages in words, and typed words as moves."""
