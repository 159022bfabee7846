import pytest

from rulesrun import RulesError

GAME = """
game "Shown"
players 2 to 3
components:
    piece Gem(worth: number): 4 of ruby(2)
    pot = 0
    each Player: hand: bag of Gem, seen by owner
setup:
    deal 1 from box to each hand
flow:
    take turns until pot > 2: choose ruby, wait
actions:
    ruby(n in 1..2):
        pot += n
    wait
variant hasty:
    actions:
        replace wait(long in [yes, no]):
            pot += 1
        replace ruby:
            pot += 1
display:
"""


def shown(rules, *lines, **settings):
    return rules(GAME + "".join(f"    {line}\n" for line in lines), **settings)


def test_a_bare_name_means_all_that_have_it_and_a_later_line_wins(rules):
    game = shown(rules, 'ruby: label "a", color red', 'action ruby: label "b"', 'p3: colour "#ff8800"', "pot: hide")
    display = game.checked.display
    labels = [display.get(category, "ruby", "label").phrases[0].parts for category in ("thing", "action")]
    assert labels == [("a",), ("b",)] and display.get("thing", "ruby", "colour") == "red"
    assert display.get("thing", "p3", "colour") == "#ff8800" and display.get("zone", "pot", "hide") is True


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('pot: lable "x"', "did you mean `label`"),
        ("ruby: colour gren", "did you mean `green`"),
        ("pot: label x", "takes text in quotes"),
        ("hand: as heap", "count, list, top, columns or explained"),
        ("pot: extra 3", "stands alone"),
        ("Player: breaks 0", "number of places"),
        ("game: order pot", "list of names"),
        ('ruby: label "{pot}"', "cannot depend on the position"),
        ('note luck: text "{random(1..6)}"', "cannot depend on chance"),
    ],
)
def test_mistakes(rules, line, message):
    with pytest.raises(RulesError, match=message) as raised:
        shown(rules, line)
    assert raised.value.diagnostics[0].span.line == GAME.count("\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('pott: label "x"', "nothing is called `pott`"),
        ('zome pot: label "x"', "`zome` is not a kind of thing"),
        ("game: order [pott]", "called `pott`"),
        ('note spy: text "{(me + 1).hand}"', "what they cannot see"),
        ('hand: text "{player.hand}"', "what they cannot see"),
        ('Gem: label "{wroth}"', "`wroth`"),
    ],
)
def test_a_line_that_the_rules_cannot_serve_is_left_out_with_a_warning(rules, line, message):
    game = shown(rules, line)
    assert any(message in each.title for each in game.warnings) and not game.checked.display.looks


def test_a_player_may_be_shown_their_own_secrets(rules):
    assert shown(rules, 'note mine: text "{me.hand}"').checked.display.get("note", "mine", "text")


def test_a_variant_need_not_mend_the_display(rules):
    game = shown(rules, 'action ruby: told "adds {n}"', variants=["hasty"])
    assert not [each for each in game.warnings if "`n`" in each.title] and not game.checked.display.looks


def test_a_game_need_not_mend_the_display_of_a_library(rules, tmp_path):
    library = 'library "Moods"\ncomponents:\n    kind Mood: glad, sad\ndisplay:\n    sad: colour blue\n'
    (tmp_path / "moods.rules").write_text(library)
    game = rules(GAME.replace("components:", "use moods\ncomponents:\n    replace kind Mood: glad") + "    pot: hide\n")
    assert not [each for each in game.warnings if "`sad`" in each.title]
