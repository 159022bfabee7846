"""Names that people bring from other languages, and what to write here."""

_ADVICE = {
    "true True TRUE Yes YES": "write `yes`",
    "false False FALSE No NO": "write `no`",
    "None null nil NULL": "write `none`",
    "len length": "write `count`",
    "self": "write `me`",
    "players Players": "write `Player`, the list of the players",
    "break continue": "a loop ends by its condition; `end turn` and `end PHASE` leave early",
    "pass": "an action that does nothing is just its name, with no `:`",
    "end": "a block ends where its indentation does; to leave, write `end turn`",
    "print": 'write `say "{value}"`',
    "range": "write a range as `1..6`",
    "sorted sort": "write `[x in LIST by least x]`",
    "unlimited infinite endless": "every piece is counted: give more than can be used, or keep a number in a variable",
    "rand randint": "write `random(1..6)`",
}
HABITS = {word: advice for words, advice in _ADVICE.items() for word in words.split()}
