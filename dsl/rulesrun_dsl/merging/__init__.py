"""Libraries, the game and its variants become one set of declarations."""
