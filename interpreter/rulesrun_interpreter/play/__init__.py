"""A game in progress: its states, playouts, samples and scores."""
