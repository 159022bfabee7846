"""From a lowered game to the word-level form."""
