"""A scene's table as HTML and SVG, with no script and no inline style. The served table and the rulebook share it."""
