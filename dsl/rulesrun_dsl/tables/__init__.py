"""Tables from a spreadsheet: text to cells, and what a cell may say."""
