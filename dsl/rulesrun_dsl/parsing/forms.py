"""How each sort of line is written, to be shown under one that cannot be read."""

from __future__ import annotations

# By the kind of line and then its first word; "" is for any other word.
_FORMS = {
    "statement": {
        "as": "as PLAYER:",
        "ask": 'ask PLAYER "question":',
        "award": "award POINTS to PLAYER for LINE",
        "choose": "choose ACTION, ACTION",
        "deal": "deal NUMBER from ZONE to ZONE",
        "do": "do effect of CARD",
        "end": "end turn`, `end PHASE` or `end game won by PLAYERS",
        "for": "for NAME in LIST:",
        "give": "give turn to PLAYER` or `give extra turn to PLAYER",
        "let": "let NAME = VALUE",
        "move": "move PIECES from ZONE to ZONE` or `move ZONE to ZONE",
        "phase": "phase NAME:",
        "point": "point out NAME in ROW where CONDITION",
        "repeat": "repeat until CONDITION:`, `repeat while CONDITION:` or `repeat 3 times:",
        "require": 'require CONDITION because "reason"',
        "rotate": "rotate each ZONE by 1",
        "say": 'say "text, with a {value}"',
        "set": "set STATE of ZONE to VALUE",
        "show": "show ZONE` or `show ZONE to PLAYERS",
        "spend": "spend PIECES from ZONE to ZONE` or `spend NUMBER from VARIABLE",
        "swap": "swap ZONE with ZONE",
        "take": "take turns from PLAYER until CONDITION:",
        "together": "together: choose ACTION",
        "variable": "variable NAME = VALUE` or `variable NAME: TYPE = VALUE",
    },
    "component_line": {
        "board": "board Cell: grid of 3 by 3`, `board Track: ring of 12` or `board Town: york, hull",
        "each": "each Player:",
        "kind": "kind Suit: clubs, hearts",
        "piece": "piece Coin: 20 of coin` or `piece Pawn(owner: Player): 4 of each",
        "": "deck: pile of Card`, `round = 1` or `dealer: Player or none",
    },
    "face_line": {"": "4 of FACE(VALUES)` or `4 each of FACE, FACE"},
    "option_line": {"": "size = 3` or, with a range, `size = 3 (1 to 9)"},
    "case_row": {"let": "let NAME = VALUE", "": "VALUE if CONDITION` or `VALUE otherwise"},
    "translation": {"": '"TEXT": "TRANSLATION"` or `NAME: "TRANSLATION"'},
    "action_line": {"": "ACTION(NAME in LIST, NAME in LIST):"},
    "lasting_line": {"": "TERM += VALUE for OWNER`, `before STEP:`, `at end of turn for OWNER:` or `actions GROUP:"},
    "trigger_line": {"": "NAME: at end of turn:`, `NAME: after ACTION:` or `NAME: when ZONE empties:"},
}


def form_of(first_word: str, start: str) -> list[str]:
    """A note on the form of such a line, if there is one to give."""
    forms = _FORMS.get(start, {})
    form = forms.get(first_word) or forms.get("")
    return [f"Such a line is written `{form}`."] if form else []
