"""Clear a terminal, with its scrollback."""

from __future__ import annotations

from prompt_toolkit.output import Output
from prompt_toolkit.output.vt100 import Vt100_Output

_ERASE_SCROLLBACK = "\x1b[3J"


def wipe(output: Output) -> None:
    """An old Windows console takes no escape codes, and there erasing the screen erases all of its buffer."""
    output.erase_screen()
    output.cursor_goto(0, 0)
    # The outputs for newer Windows consoles wrap a VT100 one.
    if isinstance(getattr(output, "vt100_output", output), Vt100_Output):
        output.write_raw(_ERASE_SCROLLBACK)
    output.flush()
