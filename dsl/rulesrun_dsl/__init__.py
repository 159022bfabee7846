"""The rules language: from the text of a `.rules` file to a checked program."""
