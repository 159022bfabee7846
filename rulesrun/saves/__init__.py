"""Saved games: the rules, the seed and the moves, as YAML that a person can read."""

from rulesrun.saves.folder import latest_unfinished, save_fault, saves_folder
from rulesrun.saves.reading import read_save
from rulesrun.saves.save import Save, SaveError
from rulesrun.saves.writing import write_save

__all__ = ["Save", "SaveError", "latest_unfinished", "read_save", "save_fault", "saves_folder", "write_save"]
