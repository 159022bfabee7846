"""Bring the catalogues in line with the code, and list the messages that still want a translation.

python scripts/messages.py        every language
python scripts/messages.py de     one language, which is begun if it is new
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message, pofile

ROOT = Path(__file__).parents[1]
PACKAGES = ("dsl", "interpreter", "rulesrun")
CATALOGUES = ROOT / "dsl/rulesrun_dsl/wording/catalogues"
SINGULAR = ("tr", "tr_parts", "tr_ink", "tr_template", "marked")
PLURAL, IN_CONTEXT = ("trn", "trn_parts", "trn_ink"), ("marked_in", "trc", "trc_parts", "trc_ink")


def calls() -> Iterator[tuple[Path, str, ast.Call]]:
    """Read from the syntax tree, since before Python 3.12 Babel's own extractor cannot see into an f-string."""
    for path in sorted(path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        nodes = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
        for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            if name in (*SINGULAR, *PLURAL, *IN_CONTEXT) and node.args:
                yield path.relative_to(ROOT), name, node


def literals(name: str, call: ast.Call) -> list[str]:
    """The call's context and messages; nothing if it translates what was marked elsewhere."""
    arguments = call.args[: 1 if name in SINGULAR else 2]
    texts = [each.value for each in arguments if isinstance(each, ast.Constant) and isinstance(each.value, str)]
    return texts if len(texts) == len(arguments) else []


def messages_in_code() -> Catalog:
    found = Catalog()
    for path, name, call in calls():
        if texts := literals(name, call):
            context = texts.pop(0) if name in IN_CONTEXT else None
            found.add(tuple(texts) if name in PLURAL else texts[0], context=context, locations=[(path.as_posix(), 0)])
    return found


def read(code: str) -> Catalog:
    path = CATALOGUES / f"{code}.po"
    if not path.exists():
        return Catalog(locale=code, project="rulesrun", header_comment="# The messages of rulesrun.", fuzzy=False)
    with path.open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def write(code: str, catalogue: Catalog) -> None:
    for message in catalogue:
        # Babel guesses at these, and our placeholders are neither kind.
        message.flags -= {"python-format", "python-brace-format"}
    with (CATALOGUES / f"{code}.po").open("wb") as file:
        pofile.write_po(file, catalogue, width=120, ignore_obsolete=True, include_lineno=False)


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text or ""] if isinstance(text, str | None) else list(text)


def untranslated(catalogue: Catalog) -> list[Message]:
    return [message for message in catalogue if message.id and (message.fuzzy or not all(forms(message.string)))]


def main(codes: list[str]) -> int:
    wanted, missing = messages_in_code(), 0
    for code in codes or sorted(path.stem for path in CATALOGUES.glob("*.po")):
        catalogue = read(code)
        catalogue.update(wanted, no_fuzzy_matching=True, update_creation_date=False)
        write(code, catalogue)
        left = untranslated(catalogue)
        for message in left:
            print(f"{message.locations[0][0]}: {forms(message.id)[0]}")
        print(f"{CATALOGUES.relative_to(ROOT) / code}.po: {len(left)} of {len(catalogue)} messages to translate")
        missing += len(left)
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
