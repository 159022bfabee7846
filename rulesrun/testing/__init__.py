"""`rulesrun check` and `rulesrun test`: mistakes, examples, and the checks that every game inherits."""
