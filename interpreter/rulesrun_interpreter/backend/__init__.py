"""The Python back end: the intermediate form becomes `ast` nodes, and then functions. No text from a rules file is code."""

from rulesrun_interpreter.backend.build import Build

__all__ = ["Build"]
