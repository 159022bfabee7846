"""What is to be played and measured: arms, measures and experiment files."""
