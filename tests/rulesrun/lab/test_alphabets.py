"""Korean names in the CSV and the plot."""

import codecs
from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager


@pytest.fixture
def study(lab):
    Path("study.yaml").write_text("game: race.rules\ngames: 2\narms:\n  경주: {set: {rounds: 1}}", encoding="utf-8")


def write_font(path, name, letters):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((0, 700))
    pen.lineTo((700, 0))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "wedge"], pen.glyph())
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(letter): "wedge" for letter in letters})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (800, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": name, "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    font.save(path)


def test_a_csv_has_the_mark_that_excel_needs_only_when_asked(lab, study):
    lab("experiment study.yaml --csv plain.csv")
    lab("experiment study.yaml --csv marked.csv --excel")
    plain = Path("plain.csv").read_bytes()
    assert plain.startswith(b"arm,") and "경주".encode() in plain
    assert Path("marked.csv").read_bytes() == codecs.BOM_UTF8 + plain
    assert "give `--csv FILE` too" in lab("experiment study.yaml --excel", status=2).err


@pytest.mark.parametrize("font", ["Noto Sans CJK JP", "Never Heard Of"])
def test_a_plot_finds_a_font_by_its_letters_though_it_was_installed_later(lab, study, font, tmp_path, monkeypatch):
    own = [each for each in font_manager.fontManager.ttflist if "mpl-data" in each.fname]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", own)
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [str(path) for path in tmp_path.glob("*.ttf")])
    assert "No font here has all" in lab("experiment study.yaml --plot without.png").err
    write_font(tmp_path / "new.ttf", font, "경주")
    (tmp_path / "damaged.ttf").write_bytes(b"no font")
    assert "No font" not in lab("experiment study.yaml --plot with.png").err
    assert Path("with.png").read_bytes() != Path("without.png").read_bytes()
