"""A report as one HTML page, which holds its own plots, loads nothing and runs nothing."""

from __future__ import annotations

import html
import io
import re
import warnings
from importlib.resources import files
from typing import Any

from rulesrun.lab.report.plots import STYLE
from rulesrun.lab.report.sections import Report, Section
from rulesrun_dsl.source import printable

_WIDTH = 7.6


def page_of(report: Report) -> str:
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
            f"<title>{_text(report.title)}</title>",
            f"<style>\n{files(__package__).joinpath('page.css').read_text(encoding='utf-8')}</style>\n</head>\n<body>",
            f"<h1>{_text(report.title)}</h1>\n<ul>",
            *(f"<li>{_prose(line)}</li>" for line in report.verdict),
            "</ul>",
            *map(_section, report.sections),
            f"<p>{_prose(report.footing)}</p>\n</body>\n</html>\n",
        ]
    )


def _text(words: str) -> str:
    return html.escape(printable(words))


def _prose(words: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", _text(words))


def _section(section: Section) -> str:
    rows = []
    for at, row in enumerate(section.rows):
        tag = "td" if at else "th"
        opens = [f'<{tag} class="figure">' if side == ">" else f"<{tag}>" for side in section.layout]
        rows.append("".join(f"{start}{_text(cell.strip())}</{tag}>" for start, cell in zip(opens, row, strict=False)))
    table = "<div><table>\n" + "\n".join(f"<tr>{row}</tr>" for row in rows) + "\n</table></div>"
    parts = [
        f"<h2>{_text(section.title)}</h2>",
        _picture(section),
        table,
        section.note and f"<p>{_prose(section.note)}</p>",
    ]
    return "\n".join(["<section>", *filter(None, parts), "</section>"])


def _picture(section: Section) -> str:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    if not section.draw:
        return ""
    drawn = io.StringIO()
    style: Any = STYLE | {"svg.hashsalt": section.title}
    with rc_context(style), warnings.catch_warnings():
        # The letters stay text, so one that no font here has is for the reader's browser to find.
        warnings.simplefilter("ignore")
        section.draw(figure := Figure(figsize=(_WIDTH, section.height), layout="constrained"))
        figure.savefig(drawn, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    svg = drawn.getvalue().partition("<svg")[2]
    # Inside a page, a picture needs no namespaces, and the names of its groups would clash with another's.
    return f'<svg role="img" aria-label="{_text(section.title)}"' + re.sub(
        r' xmlns(:xlink)?="[^"]*"|(?<=<g) id="[^"]*"', "", svg
    )
