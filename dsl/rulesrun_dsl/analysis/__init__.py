"""What is asked of a whole checked program: its cycles, its secrets, and what it never uses."""
