"""Playing and replaying in a terminal. `drawing` turns what a seat knows into lines; the rest talks with people."""
