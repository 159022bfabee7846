"""A game's rules as a page that a playtester can play from: `book` makes a document, and `pages` writes it out."""
