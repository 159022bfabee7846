"""From games to findings: running sums, intervals and tests."""
