"""Check statements: control, moving and handling pieces, awards and the order of turns."""
