"""Text to syntax tree: lexer, outline (indentation), lines (LALR), build (nodes), blocks (the whole file)."""

from rulesrun_dsl.parsing.blocks import parse_file
from rulesrun_dsl.parsing.build import parse_expression

__all__ = ["parse_expression", "parse_file"]
