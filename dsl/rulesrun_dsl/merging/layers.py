"""Gather the files and variant blocks that make up one game, in the order in which they apply."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from attrs import Factory, define, frozen

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.diagnostics import Diagnostic, RulesError, did_you_mean, mistake, wrong_setting
from rulesrun_dsl.english import listed
from rulesrun_dsl.files import SUFFIX, TABLE_SUFFIXES, Bundle, Finder, is_rules_file, is_table
from rulesrun_dsl.files.decoding import guess_warning
from rulesrun_dsl.merging.tables import tables_in
from rulesrun_dsl.merging.translations import Translations
from rulesrun_dsl.parsing import parse_file
from rulesrun_dsl.source import NOWHERE, Source, Span


@frozen(eq=False)
class Layer:
    """A library, the game, or a variant. A variant may change what the layers that it is `built_on` changed."""

    kind: str
    title: str
    body: s.Body
    span: Span
    built_on: frozenset[Layer] = frozenset()
    doc: str = ""


@define
class Stack:
    finder: Finder
    translations: Translations = Factory(Translations)
    layers: list[Layer] = Factory(list)
    files: dict[str, s.File] = Factory(dict)
    untranslated: dict[str, s.File] = Factory(dict)
    # By the span of the text that names each.
    tables: dict[Span, Source] = Factory(dict)
    variants: dict[str, s.Variant] = Factory(dict)
    bundle: Bundle = Factory(Bundle)
    problems: list[Diagnostic] = Factory(list)
    # Of how the files were read, which every command passes on.
    warnings: list[Diagnostic] = Factory(list)
    _added: dict[object, Layer | None] = Factory(dict)

    @property
    def game(self) -> Layer:
        return next(layer for layer in self.layers if layer.kind == "game")

    def open(self, reference: str, beside: Source | None = None, span: Span = NOWHERE) -> tuple[s.File, s.Header]:
        if beside and is_table(reference):
            hint = f'a table is named by what it lists: `piece Card(...) from "{reference}"`'
            raise mistake(f"only a `{SUFFIX}` file can be brought in", span, hint)
        source = self._kept(reference, beside, span)
        if source.name not in self.files:
            self.untranslated[source.name], problems = _parsed(source.name, source.text)
            self.files[source.name] = self.translations.applied(self.untranslated[source.name])
            self.problems += problems
            for table in tables_in(self.files[source.name].body):
                self._open_table(table)
        file = self.files[source.name]
        if not file.body or not isinstance(file.body[0], s.Header):
            if isinstance(file.body[0], s.Broken) if file.body else self.problems:
                raise RulesError([])
            first = file.body[0].span if file.body else Span(file.source, 0, 1)
            raise mistake("a rules file starts by saying what it is", first, 'write `game "Its name"` first')
        return file, file.body[0]

    def _open_table(self, named: s.Text) -> None:
        if not is_table(named.value):
            title = f"a table is a {listed(f'`{each}`' for each in TABLE_SUFFIXES)} file"
            raise mistake(title, named.span, "save it as one of those")
        self.tables[named.span] = self._kept(named.value, named.span.source, named.span)

    def _kept(self, reference: str, beside: Source | None, span: Span) -> Source:
        """Find a file, and keep its text in the bundle."""
        source = self.finder.find(reference, beside, span)
        self.bundle.links.setdefault(beside.name if beside else "", {})[reference] = source.name
        if source.name not in self.bundle.texts:
            self.bundle.texts[source.name] = source.text
            if sum(len(text.encode(errors="replace")) for text in self.bundle.texts.values()) > limits.TEXT_BYTES:
                raise mistake(f"the rules files together pass the limit of {limits.TEXT_BYTES:,} bytes", span)
            if len(self.bundle.texts) > limits.FILES:
                raise mistake(f"a game is made of at most {limits.FILES} files, the limit", span)
            if source.guessed_encoding:
                self.warnings.append(guess_warning(source, source.guessed_encoding))
        return source

    def add_file(self, file: s.File, header: s.Header) -> Layer:
        if known := self._known(file.source.name, header.span):
            return known
        built_on: frozenset[Layer] = frozenset()
        if header.base is not None:
            base_file, base = self._open_named(header.base, file.source)
            if base.kind == "library":
                raise mistake("a variant is of a game or of another variant, not of a library", header.base.span)
            # With a game already in place, the variant applies to it: it may be an edited copy of the base.
            if base.kind == "variant" or not any(layer.kind == "game" for layer in self.layers):
                parent = self.add_file(base_file, base)
                built_on = parent.built_on | {parent}
        for node in file.body:
            if isinstance(node, s.Variant):
                if node.name.text in self.variants:
                    self.problems.append(Diagnostic(f"there are two variants called `{node.name.text}`", node.span))
                self.variants[node.name.text] = node
        body = tuple(node for node in file.body[1:] if not isinstance(node, s.Variant | s.Example))
        return self._push(
            file.source.name, Layer(header.kind, header.title.value, body, header.span, built_on, header.doc)
        )

    def add_variant(self, name: str, span: Span = NOWHERE) -> Layer:
        if name not in self.variants:
            hint = did_you_mean(name, self.variants)
            if span is not NOWHERE:
                raise mistake(f"there is no variant called `{name}`", span, hint)
            known = f"Its variants are {listed(self.variants, 'and', 50)}." if self.variants else "It has no variants."
            raise wrong_setting(f"{self.game.title} has no variant called `{name}`", hint, known)
        variant = self.variants[name]
        if known_layer := self._known(("variant", name), variant.span):
            return known_layer
        own_file = self._added.get(variant.span.source.name)
        built_on = frozenset([own_file] if own_file else [])
        if variant.base:
            parent = self.add_variant(variant.base.text, variant.base.span)
            built_on |= {parent}
        built_on = built_on.union(*(layer.built_on for layer in built_on))
        return self._push(("variant", name), Layer("variant", name, variant.body, variant.span, built_on, variant.doc))

    def _known(self, key: object, span: Span) -> Layer | None:
        if key in self._added and self._added[key] is None:
            raise mistake("this is built on itself, through `of` or `use`", span)
        if sum(layer is None for layer in self._added.values()) > limits.NESTING:
            raise mistake(f"variants are built on each other more than {limits.NESTING} deep, the limit", span)
        return self._added.setdefault(key, None)

    def _push(self, key: object, layer: Layer) -> Layer:
        for node in layer.body:
            if isinstance(node, s.Use):
                file, header = self._open_named(node.reference, layer.span.source)
                if header.kind != "library":
                    raise mistake(f"`use` brings in a library, and this is a {header.kind}", node.reference.span)
                self.add_file(file, header)
        self.layers.append(layer)
        self._added[key] = layer
        return layer

    def _open_named(self, reference: s.Name | s.Text, beside: Source) -> tuple[s.File, s.Header]:
        return self.open(reference.text if isinstance(reference, s.Name) else reference.value, beside, reference.span)


def gather(finder: Finder, reference: str, variants: Sequence[str]) -> Stack:
    stack, translations = _gathered(Stack(finder), reference, variants), Translations()
    for layer in stack.layers:
        translations.add(layer.body)
    if not translations:
        return stack
    # Only now is it known which translations are in play, and they are for every file.
    stack = _gathered(Stack(finder, translations), reference, variants)
    stack.problems += translations.problems
    return stack


def _gathered(stack: Stack, reference: str, variants: Sequence[str]) -> Stack:
    try:
        file, header = stack.open(reference)
        if header.kind == "library":
            raise mistake("this is a library, and cannot be played", header.span, "bring it into a game with `use`")
        stack.add_file(file, header)
        for variant in variants:
            if is_rules_file(variant):
                file, header = stack.open(variant)
                if header.kind != "variant":
                    raise mistake(f"this is a {header.kind}, and was given as a variant", header.span)
                stack.add_file(file, header)
            else:
                stack.add_variant(variant)
    except RulesError as error:
        if stack.problems:
            raise RulesError([*stack.problems, *error.diagnostics]) from None
        raise
    return stack


@lru_cache(maxsize=16)
def _parsed(name: str, text: str) -> tuple[s.File, list[Diagnostic]]:
    """Each example of a file loads it again, with settings of its own."""
    return parse_file(Source(name, text))
