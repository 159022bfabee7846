"""Build well-typed expressions and statements, for the checker and for the interpreter's own code."""
