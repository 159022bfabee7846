"""When this fails, `python scripts/messages.py` brings the catalogues in line and lists what is left to translate."""

import re
from functools import cache

import pytest

from rulesrun_dsl.wording import ENGLISH, languages
from rulesrun_dsl.wording.placeholders import PLACEHOLDER
from scripts import messages

CODES = [language.code for language in languages() if language != ENGLISH]
catalogue = cache(messages.read)
calls = cache(lambda: list(messages.calls()))


def names_in(*texts):
    return {found[1] for text in texts for found in PLACEHOLDER.finditer(text)}


@pytest.mark.parametrize("code", CODES)
def test_a_translation_has_the_placeholders_of_its_message(code):
    def is_wrong(message, text):
        forms = [found[2] for found in PLACEHOLDER.finditer(text)]
        is_inflected = any(form not in (None, ",") for form in forms)
        has_a_stray_brace = re.search("[{}]", PLACEHOLDER.sub("", text))
        return names_in(text) != names_in(*messages.forms(message.id)) or is_inflected or has_a_stray_brace

    texts = [(each, text) for each in catalogue(code) if each.id for text in messages.forms(each.string) if text]
    assert len(texts) > 500
    assert [text for message, text in texts if is_wrong(message, text)] == []


def test_korean_fixes_no_particle_after_a_value():
    fixed = re.compile(r"\}[`”]?(이|가|을|를|은|는|와|과|로|으로)(?![(가-힣])")
    assert [text for each in catalogue("ko") for text in messages.forms(each.string) if fixed.search(text)] == []


@pytest.mark.slow
def test_every_call_has_a_whole_message_and_the_values_for_it():
    wrong = []
    for path, name, call in calls():
        is_glued = type(call.args[0]).__name__ in ("JoinedStr", "BinOp")
        given = {each.arg for each in call.keywords} | ({"count"} if name in messages.PLURAL else set())
        is_filled = name not in ("marked", "marked_in", "tr_template") and None not in given
        if is_glued or (is_filled and names_in(*messages.literals(name, call)) - given):
            wrong.append(f"{path}:{call.lineno}")
    assert wrong == []
