"""The checked program: all that the language's front hands to the interpreter."""
