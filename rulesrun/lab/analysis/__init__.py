"""From games to evidence: running sums, intervals and tests."""
