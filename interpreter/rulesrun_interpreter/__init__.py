"""The interpreter: from a checked program to a running game. It prints nothing and opens no file."""
