"""Play a study's games: here, in worker processes or on a cluster, keeping those that are done."""
