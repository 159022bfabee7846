"""Sentences for players, in their own language. docs/writing/translating.md tells how to write a message."""

from rulesrun_dsl.wording.languages import ENGLISH, Language, current, language_named, languages, speaking
from rulesrun_dsl.wording.messages import (
    counted,
    listed,
    listed_parts,
    marked,
    marked_in,
    tr,
    tr_parts,
    tr_template,
    trc,
    trc_parts,
    trn,
    trn_parts,
)
from rulesrun_dsl.wording.particles import with_particles
from rulesrun_dsl.wording.placeholders import Several, filled, filled_parts

__all__ = [
    "ENGLISH",
    "Language",
    "Several",
    "counted",
    "current",
    "filled",
    "filled_parts",
    "language_named",
    "languages",
    "listed",
    "listed_parts",
    "marked",
    "marked_in",
    "speaking",
    "tr",
    "tr_parts",
    "tr_template",
    "trc",
    "trc_parts",
    "trn",
    "trn_parts",
    "with_particles",
]
