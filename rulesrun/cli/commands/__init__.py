"""One module for each command, named as it is typed, with a function `command`."""
