"""Write a document as Markdown, as one HTML page, or as plain data."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from rulesrun.rulebook import document as d
from rulesrun_dsl import wording

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_Styles = dict[str, Callable[[str, str], str]]


def _styled(line: str, escape: Callable[[str], str], styles: _Styles) -> str:
    """Each style is given what it holds, and a link's anchor. The style of code does its own escaping."""
    opened, parts = [""], [""]
    for position, part in enumerate(d.STYLE.split(line)):
        if position % 2 == 0:
            parts[-1] += part if opened[-1] == d.CODE else escape(part)
        elif part != d.END:
            opened.append(part)
            parts.append("")
        else:
            style, inside = opened.pop(), parts.pop()
            parts[-1] += styles[style[0]](inside, style[1:-1])
    return parts[0]


def escape_markdown(words: str) -> str:
    """Also keeps a renderer from making a link of an address."""
    return re.sub(r"[\\`*_\[\]<>|~&#$@]|:(?=//)|(?<=www)\.", lambda match: "\\" + match[0], words)


def _markdown_code(words: str, _: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
    padding = " " * (len(fence) > 1)
    return fence + padding + words + padding + fence


_MARKDOWN: _Styles = {
    d.CODE: _markdown_code,
    d.STRONG: lambda words, _: f"**{words}**",
    d.DEFINED: lambda words, _: f"*{words}*",
    d.MARK: lambda words, _: f"**({words})**",
    d.LINK: lambda words, _: words,
    d.PICTURE: lambda rows, _: rows.replace(d.NEXT_ROW, " <br>"),
}


def markdown_line(line: str) -> str:
    written = _styled(line.strip(), escape_markdown, _MARKDOWN)
    return re.sub(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+=])", r"\1\\\2", written)


def _markdown_items(items: Sequence[d.Item], numbered: bool, indent: str = "") -> Iterator[str]:
    for number, item in enumerate(items, 1):
        bullet = f"{number}. " if numbered else "- "
        yield indent + bullet + markdown_line(item.line)
        yield from _markdown_items(item.children, False, indent + " " * len(bullet))


def _markdown_row(cells: Sequence[str]) -> str:
    # A bar ends a cell even inside code, where it has not been escaped yet.
    written = (re.sub(r"(\\.)|\|", lambda match: match[1] or "\\|", markdown_line(cell)) for cell in cells)
    return f"| {' | '.join(written)} |"


def _markdown_block(block: d.Block) -> str:
    match block:
        case d.Heading():
            return f"{'#' * block.level} {markdown_line(block.line)}"
        case d.Paragraph():
            return markdown_line(block.line)
        case d.Items():
            return "\n".join(_markdown_items(block.items, block.numbered))
        case d.Table():
            rule = "|" + " --- |" * len(block.header)
            return "\n".join([_markdown_row(block.header), rule, *map(_markdown_row, block.rows)])
        case d.Quote():
            lines = _quoted(block)
            fence = "`" * max(3, 1 + max(map(len, re.findall("`+", lines)), default=0))
            return f"{fence}text\n{lines}\n{fence}"
        case d.Picture():
            return markdown_line(_summary(block))
        case d.Panel():
            return "\n\n".join(filter(None, map(_markdown_block, block.blocks)))


def _quoted(block: d.Quote) -> str:
    return "\n".join(f"{number:>4}  {line}" for _, number, line in block.lines)


def _summary(block: d.Picture) -> str:
    return f"{d.strong(block.caption)} {block.summary}" if block.summary else ""


def as_markdown(blocks: Sequence[d.Block]) -> str:
    parts: list[str] = []
    for before, block in pairwise([d.Paragraph(""), *d.unpacked(blocks)]):
        # Two lists in a row would be read as one.
        if isinstance(before, d.Items) and isinstance(block, d.Items) and before.numbered == block.numbered:
            parts.append("<!-- -->")
        parts.append(_markdown_block(block))
    return "\n\n".join(filter(None, parts)) + "\n"


_HTML: _Styles = {
    d.CODE: lambda words, _: f"<code>{html.escape(words)}</code>",
    d.STRONG: lambda words, _: f"<strong>{words}</strong>",
    d.DEFINED: lambda words, _: f"<em>{words}</em>",
    d.MARK: lambda words, _: f"<mark>({words})</mark>",
    d.LINK: lambda words, anchor: f'<a href="#{html.escape(anchor)}">{words}</a>',
    d.PICTURE: lambda rows, _: f"<samp>{rows.replace(d.NEXT_ROW, ' <br>')}</samp>",
}


def _element(tag: str, line: str, anchor: str = "", more: str = "") -> str:
    name = f' id="{html.escape(anchor)}"' if anchor else ""
    return f"<{tag}{name}>{_styled(line, html.escape, _HTML)}{more}</{tag}>"


def _html_items(items: Sequence[d.Item], tag: str = "ul") -> str:
    inside = "\n".join(_element("li", item.line, item.anchor, _html_items(item.children)) for item in items)
    return inside and f"<{tag}>\n{inside}\n</{tag}>"


def _html_block(block: d.Block) -> str:
    match block:
        case d.Heading():
            return _element(f"h{block.level}", block.line, block.anchor)
        case d.Paragraph():
            return _element("p", block.line)
        case d.Items():
            return _html_items(block.items, "ol" if block.numbered else "ul")
        case d.Table():
            header = "".join(_element("th", cell) for cell in block.header)
            rows = "\n".join(f"<tr>{''.join(_element('td', cell) for cell in row)}</tr>" for row in block.rows)
            return f"<table>\n<thead><tr>{header}</tr></thead>\n<tbody>\n{rows}\n</tbody>\n</table>"
        case d.Quote():
            lines = (
                f'<span id="{anchor}"><i>{number}</i> {html.escape(line)}</span>'
                for anchor, number, line in block.lines
            )
            return "<pre>" + "\n".join(lines) + "</pre>"
        case d.Picture():
            caption = _element("figcaption", block.caption) if block.caption else ""
            return f'<figure>{caption}<div class="pictured">{block.html}</div></figure>'
        case d.Panel():
            return "\n".join([f'<section class="{block.kind}">', *map(_html_block, block.blocks), "</section>"])


def as_html(blocks: Sequence[d.Block], styles: str = "") -> str:
    title, *sections = (block for block in d.unpacked(blocks) if isinstance(block, d.Heading) and block.level <= 2)
    contents = _element("nav", " ".join(d.link(each.anchor, each.line) for each in sections))
    return page(title.line, styles, [_html_block(blocks[0]), contents, *map(_html_block, blocks[1:])])


def page(title: str, styles: str, body: Sequence[str]) -> str:
    """A page that loads nothing and runs nothing."""
    return "\n".join(
        [
            f'<!DOCTYPE html>\n<html lang="{wording.current().code}">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            _element("title", d.unstyled(title)),
            f"<style>\n{styles}</style>",
            "</head>\n<body>",
            *body,
            "</body>\n</html>\n",
        ]
    )


def _item_data(item: d.Item) -> dict[str, Any]:
    return {"text": d.unstyled(item.line), "items": [_item_data(child) for child in item.children]}


def as_data(blocks: Sequence[d.Block]) -> list[dict[str, Any]]:
    """Of four kinds: a quotation, or what a picture shows, is a paragraph."""
    return [data for block in d.unpacked(blocks) if (data := _block_data(block))]


def _block_data(block: d.Block) -> dict[str, Any] | None:
    match block:
        case d.Quote():
            return {"kind": "paragraph", "text": _quoted(block)}
        case d.Picture() if block.summary:
            return {"kind": "paragraph", "text": d.unstyled(_summary(block))}
        case d.Heading():
            return {"kind": "heading", "level": block.level, "text": d.unstyled(block.line)}
        case d.Paragraph():
            return {"kind": "paragraph", "text": d.unstyled(block.line)}
        case d.Items():
            return {"kind": "list", "numbered": block.numbered, "items": [_item_data(item) for item in block.items]}
        case d.Table():
            header, *rows = ([d.unstyled(cell) for cell in row] for row in (block.header, *block.rows))
            return {"kind": "table", "header": header, "rows": rows}
    return None
