"""Evidence for people and programs: tables, sentences, plots, CSV and JSON."""
