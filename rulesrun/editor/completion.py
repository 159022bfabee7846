"""What may be typed next, judged from the words before the cursor, since the line itself is seldom whole."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from attrs import frozen
from lark import Token

from rulesrun.editor.study import Study
from rulesrun.editor.symbols import EXAMPLE_NAMES, OWN_FIELDS
from rulesrun.loading import shipped_games
from rulesrun_dsl.checker.builtins import BUILTINS
from rulesrun_dsl.checker.expressions.names import SPECIAL_NAMES
from rulesrun_dsl.files import LIBRARY, SUFFIX
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.pairs import part_names
from rulesrun_dsl.model.display import COLOURS, PROPERTIES
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.parsing.lexer import end_of, is_word, start_of, tokens_of
from rulesrun_dsl.parsing.outline import CLOSERS, OPENERS, Line

_TOP = (
    "options:|components:|terms:|setup:|flow:|actions:|triggers:|scoring:|display:|translations:|"
    "use|players|variant|example|replace"
)
_STATEMENTS = (
    "let|if|elif|else:|for|repeat while|repeat until|repeat|phase|take turns|take turns once|as|"
    "choose|ask|return|variable|together:|require|spend|move|"
    "move all|move up to|deal|deal all|deal up to|shuffle|roll|set|swap|rotate|show|show no|"
    "point out|say|award|do effect of|"
    "end|cancel|skip|give turn to|give extra turn to|reverse turns|eliminate|reinstate|each"
)
_EVENTS = "at start of|at end of|before|after|when|at once"
_LINE_STARTS = {
    "options": "replace|remove",
    "components": "piece|board|kind|each|effects nest|replace|remove",
    "terms": "step|replace|remove",
    "actions": "replace|remove",
    "triggers": "replace|remove",
    "scoring": "awarded|highest wins|lowest wins|won by|teams by|zero sum|measure|estimate|replace|remove",
    "example": "players|seed|with variant|with|chance|given|given at first decision:|expect",
    "variant": _TOP.partition("|use")[0] + "|use|players|replace",
}
_AFTER_COLON = {
    "components": "bag of|pile of|row of|slot of|list of|ring of|grid of|hex of|hexagon of|corners of|edges of|joins|"
    "grid around|hex around|shape of|number|yes or no",
    "triggers": _EVENTS,
}
_IN_VALUES = (
    "and|or|not|in|within|reduced by|of|if|else|for|where|while|by most|by least|with most|with least|can|each|"
    "yes|no|none"
)
_IN_STATEMENTS = "from|to|to bottom of|until|because|starting with|at least|times|won by"
_SIGHTS = "hidden|seen by owner|seen by others|top shown|count hidden"
_STORES = ("zone", "variable")


@frozen
class Offer:
    label: str
    category: str
    detail: str = ""
    doc: str = ""


def offers(study: Study, offset: int) -> list[Offer]:
    """The likeliest first."""
    text = study.source.text
    row = tokens_of(text[text.rfind("\n", 0, offset) + 1 : offset])
    if any(token.type == "COMMENT" for token in row):
        return []
    quote = next((token for token in row if token.type == "STRAY" and token in '"“'), None)
    if quote is not None and not re.search(r"\{[^}]*$", "".join(row)):
        return []
    found = {(each.label, each.category): each for each in reversed(list(_Cursor(study, offset, row).offers()))}
    return list(reversed(found.values()))


def _keywords(words: str) -> list[Offer]:
    return [Offer(word, "keyword") for word in words.split("|") if word]


class _Cursor:
    """`above` are the lines that the cursor is inside, and `before` the tokens of its own, but the word in hand."""

    def __init__(self, study: Study, offset: int, row: Sequence[Token]) -> None:
        self.study, self.offset = study, offset
        self.above: list[Line] = []
        self.earlier: list[Line] = []
        self.line: Sequence[Token] = ()
        indent = len(row[0].expandtabs(4)) if row and row[0].type == "SPACE" else 0
        is_on_a_line = any(token.type != "SPACE" for token in row)
        lines = study.lines
        while started := [line for line in lines if start_of(line.tokens[0]) < offset]:
            last = started[-1]
            is_open = sum((each in OPENERS) - (each in CLOSERS) for each in last.tokens) > 0 and indent > last.indent
            row_start = offset - sum(map(len, row))
            if offset < end_of(last.tokens[-1]) or (is_on_a_line and row_start < end_of(last.tokens[-1])) or is_open:
                self.earlier += started[:-1]
                self.line = last.tokens
                break
            if not is_on_a_line and indent <= last.indent:
                self.earlier += started
                break
            self.earlier += started[:-1]
            self.above.append(last)
            lines = last.children
        self.before = [token for token in self.line if end_of(token) < offset + (not is_word(token))]

    def declared(self, *categories: str, owner: Iterable[str] | None = None) -> Iterator[Offer]:
        for category in categories:
            for each in self.study.declarations:
                if each.category == category and (owner is None or each.owner in owner):
                    yield Offer(each.name, category, each.line.text.removesuffix(":"), each.doc)

    def offers(self) -> Iterable[Offer]:
        words = [str(token) for token in self.before]
        heads = [str(line.tokens[line.tokens[0] == "replace" and len(line.tokens) > 1]) for line in self.above]
        in_variant = heads[:1] == ["variant"]
        section, *nested = heads[in_variant:] or ["variant" if in_variant else ""]
        if re.search(r"(?<!\.)\.\w*$", self.study.source.text[max(0, self.offset - 100) : self.offset]):
            return self._fields()
        if section in ("", "variant"):
            return self._at_the_top(words, section)
        if section == "translations":
            return [] if words or nested else [*self._in_display(words), *self.declared("term", "step", "option")]
        if section == "display" and (shown := self._in_display(words)):
            return shown
        if section == "example" and words[:1] == ["expect"]:
            return [*(Offer(name, "special", doc=doc) for name, doc in EXAMPLE_NAMES.items()), *self._values()]
        if special := self._after_keyword(words, section):
            return special
        if not words and nested[-1:] == ["ask"]:
            # An option's name is the author's own.
            return []
        is_statement = section in ("setup", "flow") or (bool(nested) and self._holds_statements(section, nested))
        if not words and section == "components" and nested[2:] == ["while"]:
            return [*_keywords(_EVENTS + "|actions"), *self.declared("term")]
        if not words or (is_statement and words[-1] == ":"):
            if is_statement:
                is_under_a_face = section == "components" and len(nested) == 2
                return [
                    *_keywords(_STATEMENTS + "|while in" * is_under_a_face),
                    *self.declared("step"),
                    *self.declared("variable", owner=[""]),
                    *self._locals(),
                ]
            if not nested or section == "components":
                return [*_keywords(_LINE_STARTS.get(section, "")), *self._players(section == "example")]
        if section == "example" and ":" in words and words[0] != "given":
            return self.declared("action") if words[-1] in (":", ",") else self._things()
        if words[1:] == [":"] and section in _AFTER_COLON and not is_statement:
            return [*_keywords(_AFTER_COLON[section]), *(self._types() if section == "components" else ())]
        if section == "components" and len(words) > 2 and words[2] in ("bag", "pile", "row", "slot"):
            return self._types() if words[-1] in ("of", "or") else _keywords(_SIGHTS)
        return [*self._values(), *_keywords(_IN_STATEMENTS if is_statement else "when|because|otherwise")]

    def _in_display(self, words: list[str]) -> list[Offer]:
        if ":" not in words:
            return [*self.declared("type", *_STORES, "action", "phase", "scoring line"), *self._things()]
        if words[-1] in (":", ",") and words.count("[") == words.count("]"):
            return [Offer(name, "keyword") for names in PROPERTIES.values() for name in names]
        return [Offer(name, "value") for name in COLOURS] if words[-1] == "colour" else []

    def _holds_statements(self, section: str, nested: list[str]) -> bool:
        if section == "components":
            return nested[0] == "piece" and len(nested) > 1
        return nested[0] == "step" if section == "terms" else section in ("actions", "triggers")

    def _at_the_top(self, words: list[str], section: str) -> Iterable[Offer]:
        folder = self.study.path.parent
        if words == ["use"]:
            paths = [*folder.glob("*" + SUFFIX), *LIBRARY.glob("*" + SUFFIX)]
            return [Offer(path.stem, "file") for path in paths if path != self.study.path and path.stem.isidentifier()]
        if words[:1] == ["variant"] and words[-1] == "of":
            is_file = self.before[1].type == "STRING"
            return [Offer(name, "file") for name in shipped_games()] if is_file else self.declared("variant")
        if words[:1] == ["actions"] and len(words) > 1:
            return self.declared("step") if "before" in words else _keywords("at any time|and before")
        if words and words != ["replace"]:
            return []
        return _keywords(_LINE_STARTS[section] if section else _TOP if self.earlier else "game|variant|library")

    def _after_keyword(self, words: list[str], section: str) -> list[Offer]:
        last, ending = words[-1] if words else "", " ".join(words[-3:])
        statement = words[max((at + 1 for at, word in enumerate(words) if word == ":"), default=0) :]
        if last == "can" or (statement[:1] == ["choose"] and last in ("choose", ",")):
            return [*self.declared("group", "action")]
        if statement == ["end"] or ending in ("at start of", "at end of"):
            return [*_keywords("turn|game"), *self.declared("phase")]
        if ending == "of turn in" or words == ["given"] or ending in ("replace phase", "remove phase"):
            return [*self.declared("phase"), *self._players(words == ["given"])]
        if section in ("triggers", "components") and {"before", "after"} & {*statement[:1], *statement[2:3]}:
            return [*self.declared("action", "step")]
        if statement[:1] == ["award"] and last == "for":
            return [*self.declared("scoring line")]
        if section == "example" and words[:1] == ["with"] and len(words) <= 2:
            return [*self.declared("variant")] if words[1:] else [*_keywords("variant"), *self.declared("option")]
        if last == "each" and section == "components" and len(words) == 1:
            return self._types()
        if last == "each" and section != "components":
            return list(self.declared(*_STORES, owner={each.owner for each in self.study.declarations} - {""}))
        if words in (["replace"], ["remove"]):
            kinds = {"options": ["option"], "terms": ["term", "step"], "actions": ["action"], "triggers": ["trigger"]}
            kinds |= {"scoring": ["scoring line"], "components": ["type", *_STORES, "face"]}
            return [*self.declared(*kinds.get(section, [])), *_keywords("phase" * (section == "flow"))]
        return []

    def _types(self) -> list[Offer]:
        return [*self.declared("type"), Offer("Player", "type")]

    def _players(self, wanted: bool = True) -> list[Offer]:
        index = self.study.alone.index
        return [Offer(name, "player") for name in index.players.names] if index and wanted else []

    def _things(self) -> list[Offer]:
        index = self.study.alone.index
        things = index.things.items() if index else ()
        made = [
            Offer(name, found[0].category, t.describe(found[0].value.type))
            for name, found in things
            if name.isidentifier()
        ]
        return [*self.declared("face", "place"), *(each for each in made if each.category != "value"), *self._players()]

    def _values(self) -> Iterator[Offer]:
        yield from self._locals()
        yield from (Offer(name, "special", doc=doc) for name, doc in SPECIAL_NAMES.items())
        yield from self.declared("option", "term", *_STORES, owner=[""])
        yield from (*self._types(), *self._things())
        index = self.study.alone.index
        yield from (Offer(name, "term") for name in (index.makers if index else ()))
        yield from (Offer(name, "built-in", ", ".join(each.forms), each.doc) for name, each in BUILTINS.items())
        yield from _keywords(_IN_VALUES)

    def _bindings(self) -> Iterator[tuple[Token, Sequence[Token]]]:
        """Each local in reach, the nearest first, with the tokens that follow its name."""
        lets = [line.tokens for line in self.earlier if line.tokens[0] in ("let", "variable")]
        for tokens in (self.line, *reversed(lets), *(line.tokens for line in reversed(self.above))):
            depth, takes_parameters = 0, True
            is_declaration = any(line.tokens is tokens for line in self.above[1:3]) or tokens is self.line
            for at, token in enumerate(tokens[1:], 1):
                previous, rest = tokens[at - 1], tokens[at + 1 :]
                depth += (token in OPENERS) - (token in CLOSERS)
                takes_parameters = takes_parameters and token not in ("=", ":")
                following = rest[0] if rest else ""
                is_bound = previous in ("let", "for", "out") or following in ("enters", "leaves")
                is_bound |= previous in ("variable", "secret") and following in ("=", ":")
                is_bound &= not (token == "secret" and bool(rest) and is_word(rest[0]))
                is_bound |= following == "in" and previous in ("(", "[", ",", "secret")
                is_bound |= previous == "of" and tokens[at - 2] == "short"
                is_bound |= (
                    is_declaration
                    and takes_parameters
                    and depth == 1
                    and previous in ("(", ",")
                    and following in (",", ")")
                )
                if is_bound and is_word(token) and not start_of(token) <= self.offset <= end_of(token):
                    yield token, rest

    def _locals(self) -> list[Offer]:
        return [Offer(str(name), "local") for name, _ in self._bindings()]

    def _fields(self) -> Iterable[Offer]:
        text, index = self.study.source.text[max(0, self.offset - 200) : self.offset], self.study.alone.index
        owner = re.search(r"(\w*)\.\w*$", text)
        name = owner[1] if owner else ""
        if name == "score":
            return self.declared("scoring line")
        if any(each.name == name and each.category == "type" for each in self.study.declarations):
            return self.declared("face", "place", owner=[name])
        if t.parts_of(pair := self._type_of(name)) and pair:
            return [Offer(part, "attribute") for part in part_names(pair)]
        types = self._types_of(name)
        fields: Iterable[str] = OWN_FIELDS
        if index and types:
            domains = (index.players if each == "Player" else index.types.get(each) for each in types)
            fields = [field for each in domains if isinstance(each, Domain) for field in each.own_fields]
        owners = types or {each.owner for each in self.study.declarations} - {""}
        own = [Offer(field, "attribute", doc=OWN_FIELDS.get(field, "")) for field in fields]
        return [*self.declared(*_STORES, "attribute", owner=owners), *own]

    def _type_of(self, name: str) -> t.Type | None:
        """As the checker found it, where it got that far."""
        index, study = self.study.alone.index, self.study
        references = [each for each in study.references if each.name == name and each.type]
        if binding := next((each for each in self._bindings() if each[0] == name), None):
            start = start_of(binding[0])
            references = [each for each in references if study.holds(each.span) and each.span.start == start]
        type = index.stores[name].type if index and name in index.stores and not binding else None
        return t.definite(found) if (found := type or (references[0].type if references else None)) else None

    def _types_of(self, name: str) -> list[str]:
        """The names of the types that a word may have, or none if that is not known."""
        index = self.study.alone.index
        if name in ("me", "next_player", "next_to_play", "owner") or (index and name in index.players.names):
            return ["Player"]
        _, rest = next((each for each in self._bindings() if each[0] == name), (None, ()))
        if len(rest) > 1 and rest[0] == "in" and any(offer.label == rest[1] for offer in self._types()):
            return [str(rest[1])]
        match self._type_of(name):
            case t.Named(domain):
                return [domain.name]
            case t.Piece(types):
                return [each.name for each in types]
        return []
