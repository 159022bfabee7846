"""`rulesrun lsp`."""

from __future__ import annotations

import sys
from importlib.util import find_spec
from typing import Annotated

import typer

from rulesrun.cli.common import complain
from rulesrun_dsl.diagnostics import wrong_setting


def command(
    stdio: Annotated[
        bool, typer.Option("--stdio", help="Accepted because editors pass it; it is the only way.")
    ] = True,
) -> None:
    """Serve an editor: errors as you type, hover, definitions, completion, outline, colours and formatting."""
    if find_spec("pygls") is None:
        raise wrong_setting(
            "the language server needs the `editor` extra", "Install it: pip install 'rulesrun[editor]'"
        )
    from rulesrun.editor.server import language_server

    if sys.stdin.isatty():
        complain("This is for an editor to start: see docs/editors.md. Press Ctrl-D to stop.")
    language_server().start_io()
