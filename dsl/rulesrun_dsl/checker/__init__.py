"""Names and types: merged declarations become a checked program. `game.check` is the way in."""
