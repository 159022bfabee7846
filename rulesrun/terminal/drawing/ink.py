"""The styled text of a scene."""

from rulesrun.presentation.ink import BOLD, DIM, GLUE, Ink, fitted, in_a_list, ink, joined, paragraphs

__all__ = ["BOLD", "DIM", "GLUE", "Ink", "fitted", "in_a_list", "ink", "joined", "paragraphs"]
