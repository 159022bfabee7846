"""From what one seat knows, and the game's components, to lines of styled text. Nothing here prints."""
