"""`rulesrun serve`: one game as a table in the browser. docs/serving.md tells how it is used."""
