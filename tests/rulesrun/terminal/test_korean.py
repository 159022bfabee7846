import json
import re
from itertools import islice

import pytest

from rulesrun.rulebook import pages
from rulesrun.rulebook.book import rulebook
from rulesrun_dsl.analysis.untranslated import untranslated_names, untranslated_texts
from rulesrun_dsl.wording import speaking
from tests.rulesrun.terminal.tables import at_each_prompt, match_of, run, screen, shipped

SEED_GAMES = [("finca", 3, "korean"), ("frankszoo", 5, "korean")]
COMMANDS = ["도움말", "목록", "점수", "보기", "기록", "규칙", "왜", "무르기", "아니요", "도음말", ":없는명령"]


def english_in(text):
    """Not a player's symbol, which is a capital letter; nor what is typed into a shell."""
    return re.findall("[A-Za-z]*[a-z][A-Za-z]*", re.sub("`rulesrun [a-z]+`|rulesrun (resume|replay) .*", "", text))


def by_name(case):
    return "-".join(map(str, case))


@pytest.mark.parametrize("name", ["finca", "frankszoo"])
def test_nothing_in_a_seed_game_lacks_a_translation(name):
    checked = shipped(name, None, "korean").checked
    assert untranslated_texts(checked.stack) + untranslated_names(checked.stack, checked.display) == []
    assert checked.warnings == ()


@pytest.mark.slow
@pytest.mark.parametrize("case", [*SEED_GAMES, ("finca", 2, "both_wilds", "korean", "next_order_at_once")], ids=by_name)
def test_no_screen_of_a_whole_game_has_english_on_it(case):
    match = match_of(shipped(*case))
    screens = [screen(match) for _ in islice(at_each_prompt(match), 0, None, 5)]
    assert match.state.over
    assert english_in("\n".join(line for each in [*screens, screen(match)] for line in each)) == []


@pytest.mark.slow
@pytest.mark.parametrize("case", SEED_GAMES, ids=by_name)
def test_no_command_help_or_refusal_has_english_in_it(case):
    match = match_of(shipped(*case))
    with speaking(match.language):
        labels = match.look.words.labels
    names = {label for (category, _), label in labels.items() if category not in ("word", "counter")}
    actions = [label for (category, _), label in labels.items() if category == "action"]
    typed = [*COMMANDS, *(f"도움말 {name}" for name in sorted(names))]
    typed += [f"왜 {action} {rest}" for action in actions for rest in ("", "99", "없는것", "조커", "1 2 3")]
    seats = ",".join(["human", *["random"] * (case[1] - 1)])
    played = run(case[0], "--variant", "korean", "--seats", seats, "--seed", 1, typed=typed)
    assert "지금까지의 항목별 점수" in played.out and "혹시 `도움말`인가요?" in played.out
    assert english_in(played.out + played.err) == []


@pytest.mark.slow
@pytest.mark.parametrize("case", SEED_GAMES, ids=by_name)
def test_the_rulebook_has_english_only_where_it_quotes_the_rules_file(case):
    game = shipped(*case)
    with speaking(game.checked.display.language):
        book = pages.as_markdown(rulebook(game))
    quoted = "|".join(["```.*?```", *(f"`{name}`" for name in game.program.options)])
    assert book.count("**예: ") >= 3
    assert "게임 준비" in book and english_in(re.sub(quoted, "", book, flags=re.DOTALL)) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "typed", "meant"),
    [
        (0, "농부 놓기 3", "place 3"),
        (0, "놓기 3", "place 3"),
        (10, "농부 이동 1", "walk 1"),
        (10, "걷기 1", "walk 1"),
        (10, "두번이동 1", "double_move 1"),
        (10, "더블 1", "double_move 1"),
    ],
)
def test_labels_of_several_words_and_aliases_are_typed(before, typed, meant):
    match = match_of(shipped("finca", None, "korean"), *["place 1"] * before)
    assert str(match.state.parse(typed, match.look.words)) == meant


def test_a_count_is_typed_after_its_piece(rules):
    game = rules("""
        game "Pets"
        players 1
        components:
            piece Card: 3 each of lion, fox
            pen: bag of Card
        setup:
            move all Card to pen
        flow:
            as p1: choose keep
        actions:
            keep(cards in parts(pen)): move cards from pen to box
        display:
            lion: label "사자"
            fox: label "여우"
        """)
    match = match_of(game)
    for typed in ("keep 사자 2장 여우", "keep 사자2 여우", "keep 여우 1마리 사자2장", "keep 2 사자 여우"):
        assert str(match.state.parse(typed, match.look.words)) == "keep lion lion fox"


def test_the_language_is_the_readers_own_choice(tmp_path):
    save = tmp_path / "game.yaml"
    played = run("tictactoe", "--language", "ko", "--seats", "human,random", "--save", save, typed=["put z9", "나가기"])
    assert "안 됩니다: `z9`는 Cell이 아닙니다" in played.out
    assert played.out.endswith(f"rulesrun resume {save} --language ko\n")
    assert "Your move" in run("resume", save).out
    assert "당신 차례" in run("resume", save, "--language", "한국어").out
    assert "아직 끝나지 않은 게임입니다" in run("replay", save, "--language", "ko").out
    run("rulebook", "tictactoe", "--language", "ko", "--output", tmp_path / "book.md")
    assert "## 게임 진행" in (tmp_path / "book.md").read_text(encoding="utf-8")
    refused = run("tictactoe", "--language", "xx")
    assert refused.status == 2 and "Choose en (English) or ko (Korean)" in refused.err


def test_what_translate_prints_can_be_pasted_and_filled_in(tmp_path):
    game, variant = "pig", tmp_path / "korean.rules"
    lines = run("translate", game).out
    wanted = json.loads(run("translate", game, "--json").out)
    assert "roll" in wanted["names"] and len(lines.splitlines()) == 1 + len(wanted["names"]) + len(wanted["texts"])
    values = [" ".join(re.findall("{.*?}", line)) for line in lines.splitlines()]
    filled = "\n".join(
        line.replace('""', f'"가 {each}"') for line, each in zip(lines.splitlines(), values, strict=True)
    )
    variant.write_text(f'variant "가" of {game}\n{filled}', encoding="utf-8")
    left = run("translate", game, "--variant", variant)
    assert (left.status, left.out, left.err) == (0, "", "Nothing is left to translate.\n")


def test_the_rules_own_verbs_agree_with_you(rules):
    game = rules("""
        game "Veto"
        players 1
        flow:
            take turns: choose veto, untie
        actions:
            veto
            untie
        display:
            veto: told "vetoes the bill"
            untie: told "unties the knot"
        """)
    assert "You veto the bill." in screen(match_of(game, "veto"))
    assert "You untie the knot." in screen(match_of(game, "untie"))
