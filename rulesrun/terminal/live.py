"""The table in a real terminal: redrawn in place, with a prompt that completes and remembers."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from prompt_toolkit import ANSI, Application, completion, print_formatted_text
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, has_completions
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.input import create_input
from prompt_toolkit.input.typeahead import clear_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import Float, FloatContainer, HSplit, Layout, Window
from prompt_toolkit.layout.controls import BufferControl, FormattedTextControl
from prompt_toolkit.layout.menus import CompletionsMenu
from prompt_toolkit.layout.processors import AfterInput, BeforeInput, ConditionalProcessor
from prompt_toolkit.output import create_output
from prompt_toolkit.styles import Style

from rulesrun.presentation.ink import DIM, Ink, fitted, ink
from rulesrun.presentation.scene import Scene, Told
from rulesrun.terminal.paint import Painter
from rulesrun.terminal.scenes import Completer, composed, told
from rulesrun.terminal.wiping import wipe
from rulesrun_dsl.wording import tr

# An answer that is taller than this part of the window, and does not fit, takes the place of the table.
_PAGED_SHARE = 0.4
_MENU_HEIGHT = 12
_STYLE = Style.from_dict({"hint": "ansibrightblack italic", "prompt": "bold"})


class LiveScreen:
    """Runs on the terminal's second screen, which has no scrollback for a hand to linger in."""

    is_live = is_interactive = True

    def __init__(self) -> None:
        self._input, self._output, self._painter = create_input(), create_output(), Painter()
        self._scene: Scene | None = None
        self._answer: list[Ink] = []
        self._kept: list[Ink] = []
        self._formatted = lru_cache(maxsize=1)(lambda rows: ANSI(self._painter.painted(rows)))
        self._scroll = 0
        self._drawn: tuple[object, list[Ink], bool] = (None, [], False)
        self._histories: dict[object, InMemoryHistory] = {}
        # The line that each of these keys stands for at an empty prompt.
        self.shortcuts: dict[str, str] = {}

    def __enter__(self) -> LiveScreen:
        output: Any = self._output
        output.enter_alternate_screen()
        self._leave = output.quit_alternate_screen
        # Each prompt would otherwise leave the second screen, and the table would blink at every move.
        output.enter_alternate_screen, output.quit_alternate_screen = self._home, lambda: None
        output.enable_cpr = False
        return self

    def __exit__(self, *_: object) -> None:
        self._home()
        self._output.erase_down()
        self._leave()
        self._output.flush()
        if self._scene and self._scene.ending:
            self._print(composed(self._scene, [], self.width, max(self._height, 30)))
        if self._kept:
            self._print(self._kept)

    def _print(self, lines: Sequence[Ink], end: str = "\n") -> None:
        """Through prompt_toolkit, since a Windows console may show escape codes rather than obey them."""
        print_formatted_text(ANSI(self._painter.painted(lines)), end=end, output=self._output)

    def _home(self) -> None:
        self._output.cursor_goto(0, 0)

    @property
    def width(self) -> int:
        return max(10, self._output.get_size().columns)

    @property
    def _height(self) -> int:
        return max(1, self._output.get_size().rows - 1)

    def show(self, scene: Scene) -> None:
        self._scene, self._scroll = scene, 0

    def pause(self, story: Sequence[Told]) -> None:
        self._scene, self._scroll = None, 0
        lines = [*told(story[:-1], self.width), Ink(), *told(story[-1:], self.width), Ink()]
        self._answer = fitted(lines, self.width)[-self._height :]
        self.ask(tr("Press Enter to go on."))

    def answer(self, lines: Sequence[Ink], *, from_the_end: bool = False) -> None:
        self._answer, self._scroll = [*self._answer, *lines], sys.maxsize if from_the_end else 0

    def keep(self, lines: Sequence[Ink]) -> None:
        self._kept += lines

    def _page(self) -> tuple[list[Ink], bool]:
        """All the rows, and whether they are an answer alone."""
        width, height = self.width, self._height
        if self._drawn[0] != (key := (self._scene, self._answer, width, height)):
            answer = fitted(self._answer, width)
            rows = composed(self._scene, self._answer, width, height) if self._scene else answer
            is_paged = len(rows) > height and len(answer) > height * _PAGED_SHARE
            self._drawn = (key, answer if is_paged else rows, is_paged)
        return self._drawn[1:]

    def _visible(self) -> tuple[list[Ink], str]:
        """With a word on what is out of sight. An answer is read from its top, and the table from its foot."""
        rows, is_paged = self._page()
        spare = max(0, len(rows) - self._height)
        first = min(spare, max(0, self._scroll if is_paged else spare + self._scroll))
        self._scroll = first if is_paged else first - spare
        if is_paged:
            note = tr("Enter for more, Esc for the table") if first < spare else tr("Enter for the table")
            note = tr("{keys}, PgUp for what came before", keys=note) if first else note
        else:
            note = tr("PgUp and PgDn show the rest of the table") if spare else ""
        return rows[first : first + self._height], note

    def wait(self, reason: str) -> None:
        rows = [*self._visible()[0], ink(reason, DIM).clipped(self.width - 1)]
        self._home()
        self._output.erase_down()
        self._print(rows, end="")

    def wipe(self) -> None:
        self._scene, self._answer = None, []
        wipe(self._output)
        clear_typeahead(self._input)
        with self._input.raw_mode():
            while self._input.read_keys():
                pass

    def ask(self, prompt: str, hint: str = "", completer: Completer | None = None, who: object = None) -> str:
        buffer = Buffer(
            completer=_Completer(completer) if completer else None,
            history=InMemoryHistory() if who is None else self._histories.setdefault(who, InMemoryHistory()),
            # The menu opens by itself only where it would not cover the table.
            complete_while_typing=Condition(lambda: self._height - len(self._page()[0]) >= 5),
            multiline=False,
        )
        application: Application[str] = Application(
            self._layout(buffer, prompt, hint),
            _STYLE,
            key_bindings=self._keys(buffer),
            full_screen=True,
            erase_when_done=True,
            input=self._input,
            output=self._output,
        )
        application.ttimeoutlen = 0.05
        line = application.run()
        self._answer, self._scroll = [], 0
        self.wait("")
        return line

    def _layout(self, buffer: Buffer, prompt: str, hint: str) -> Layout:
        above = FormattedTextControl(lambda: self._formatted(tuple(self._visible()[0])))
        placeholder = AfterInput(lambda: " " + (self._visible()[1] or hint), "class:hint")
        processors = [
            BeforeInput(prompt, "class:prompt"),
            ConditionalProcessor(placeholder, Condition(lambda: not buffer.text)),
        ]
        entry = Window(BufferControl(buffer, input_processors=processors), height=1)
        rows = HSplit([Window(above, height=lambda: len(self._visible()[0])), entry, Window()])
        menu = Float(CompletionsMenu(_MENU_HEIGHT, scroll_offset=1), xcursor=True, ycursor=True)
        return Layout(FloatContainer(rows, [menu]), entry)

    def _keys(self, buffer: Buffer) -> KeyBindings:
        keys, is_empty = KeyBindings(), Condition(lambda: not buffer.text)

        @keys.add("enter")
        def accept(event: KeyPressEvent) -> None:
            rows, is_paged = self._page()
            if is_paged and not buffer.text and self._scroll + self._height < len(rows):
                self._scroll += self._height
            else:
                buffer.append_to_history()
                event.app.exit(result=buffer.text)

        @keys.add("pageup")
        @keys.add("pagedown")
        def scroll(event: KeyPressEvent) -> None:
            self._scroll += max(1, self._height - 1) * (-1 if event.key_sequence[0].key == "pageup" else 1)

        # Eager even with no menu to close, or Esc and the next letter would be read as one Alt key.
        keys.add("escape", eager=True)(lambda event: buffer.cancel_completion())
        is_reading = is_empty & ~has_completions & Condition(lambda: self._page()[1])
        keys.add("escape", eager=True, filter=is_reading)(_entering(""))
        keys.add("c-c")(lambda event: event.app.exit(exception=KeyboardInterrupt))
        keys.add("<sigint>")(lambda event: event.app.exit(exception=KeyboardInterrupt))
        keys.add("c-d", filter=is_empty)(lambda event: event.app.exit(exception=EOFError))
        for key, line in self.shortcuts.items():
            keys.add(key, filter=is_empty)(_entering(line))
        return keys


def _entering(line: str) -> Callable[[KeyPressEvent], None]:
    return lambda event: event.app.exit(result=line)


class _Completer(completion.Completer):
    def __init__(self, complete: Completer) -> None:
        self._complete = complete

    def get_completions(self, document: Document, event: completion.CompleteEvent) -> Iterator[completion.Completion]:
        typed = document.text_before_cursor
        for each in self._complete(typed):
            yield completion.Completion(each.line, -len(typed), each.shown, each.meaning)
