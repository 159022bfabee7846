"""The Python back end: `ast` nodes, and then functions. No text from a rules file is ever code."""

from rulesrun_interpreter.backend.python.build import Build

__all__ = ["Build"]
