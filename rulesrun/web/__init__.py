"""`rulesrun serve`: one game as a table in the browser. docs/playing/browser.md tells how it is used."""
