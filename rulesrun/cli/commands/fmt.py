"""`rulesrun fmt`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from rulesrun.cli.common import FAULT, JsonOption, complain, print_json, say, warn
from rulesrun.editor.rewrite import differences, reformatted, rules_files
from rulesrun.files import replace_bytes
from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import Diagnostic, RulesError, mistake, render, wrong_setting
from rulesrun_dsl.english import counted
from rulesrun_dsl.files import read_guessing
from rulesrun_dsl.files.decoding import guess_warning
from rulesrun_dsl.source import Source

_PATHS_HELP = "Rules files, or folders of them. `-` formats standard input to standard output."


def command(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help=_PATHS_HELP)],
    check: Annotated[bool, typer.Option("--check", help="Change nothing, and fail if a file would change.")] = False,
    diff: Annotated[bool, typer.Option("--diff", help="As --check, and show what would change.")] = False,
    json: JsonOption = False,
) -> None:
    """Give rules files the one standard layout. Comments and meaning are kept."""
    if "-" in paths:
        if len(paths) > 1 or check or diff or json:
            raise wrong_setting("`-` formats standard input, and goes with no other path or option")
        sys.stdout.buffer.write(reformatted("<input>", _standard_input()).encode())
        return
    dry = check or diff
    changed: list[str] = []
    unchanged: list[str] = []
    failures: list[tuple[Diagnostic, ...]] = []
    for path in rules_files(paths):
        try:
            change = _format(path, dry)
        except RulesError as error:
            failures.append(error.diagnostics)
            complain("\n\n".join(map(render, error.diagnostics)) + "\n")
            continue
        (changed if change else unchanged).append(str(path))
        if change and not json:
            say(change if diff else f"{'would format' if dry else 'formatted'} {path}")
    if json:
        errors = [each.as_json() for failure in failures for each in failure]
        print_json({"changed": changed, "unchanged": unchanged, "errors": errors})
    else:
        counts = {"to format" if dry else "formatted": changed, "already in order": unchanged}
        counts_said = [f"{counted(len(files), 'file')} {state}" for state, files in counts.items() if files]
        if failures:
            counts_said.append(f"{counted(len(failures), 'file')} left untouched because of errors")
        say(", ".join(counts_said) + "." if counts_said else "There are no .rules files there.")
    if failures or (dry and changed):
        raise typer.Exit(FAULT)


def _format(path: Path, dry: bool) -> str:
    """What differs, or nothing for a file that is in order."""
    read = read_guessing(path)
    before, after = read.text, reformatted(str(path), read.text)
    if read.guess:
        warn([guess_warning(Source(str(path), before), read.guess)])
    # A guess may be wrong, and then only the same encoding gives the same letters back.
    data = after.encode(read.guess or "utf-8")
    try:
        if path.read_bytes() == data:
            return ""
        if not dry:
            replace_bytes(path, data)
    except OSError as error:
        raise mistake(f"cannot write `{path}`: {error.strerror}") from None
    return differences(str(path), before, after)


def _standard_input() -> str:
    data = sys.stdin.buffer.read(limits.TEXT_BYTES + 1)
    if len(data) > limits.TEXT_BYTES:
        raise mistake(f"the input is larger than the limit of {limits.TEXT_BYTES:,} bytes")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise mistake("the input is not in UTF-8") from None
