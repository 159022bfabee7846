"""Run the `example` blocks of a rules file."""
