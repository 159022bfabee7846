"""The Python back end: `ast` nodes, and then functions. No text from a rules file is ever code."""
