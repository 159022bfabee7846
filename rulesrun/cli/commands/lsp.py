"""`rulesrun lsp`."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from rulesrun.cli.common import complain
from rulesrun.extras import needs_extra


def command(
    stdio: Annotated[
        bool, typer.Option("--stdio", help="Accepted because editors pass it; it is the only way.")
    ] = True,
) -> None:
    """Serve an editor: errors as you type, hover, definitions, completion, outline, colours and formatting."""
    with needs_extra("editor", "the language server"):
        from rulesrun.editor.server import language_server

    if sys.stdin.isatty():
        complain("This is for an editor to start: see docs/writing/editors.md. Press Ctrl-D to stop.")
    raise typer.Exit(language_server().serve())
