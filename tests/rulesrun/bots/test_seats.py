import pickle

import pytest

import rulesrun
from rulesrun.bots import BEST, BotError, decide, is_from_file, make_bot, parse_seats

FIRST = "class First:\n    def choose(self, decision):\n        return decision.moves[0]\n"


@pytest.fixture(scope="module")
def game():
    return rulesrun.load("tictactoe")


@pytest.fixture
def bot_file(tmp_path):
    def write(text, name="Mine"):
        (tmp_path / "my bot.py").write_text(text, encoding="utf-8")
        return f"{tmp_path / 'my bot.py'}:{name}"

    return write


def choosing(body):
    return f"class Mine:\n    def choose(self, decision):\n        {body}\n"


def test_seats_are_trimmed_and_in_any_case():
    assert parse_seats(f"Human, RANDOM,greedy ,{BEST},mcts:7") == ["human", "random", "greedy", "mcts", "mcts:7"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "leaves a seat empty"),
        ("random,,random", "leaves a seat empty"),
        ("gredy", "did you mean `greedy`?"),
        ("greedy:3", "takes no number"),
        *((f"mcts:{budget}", "whole number of simulations") for budget in ("", "0", "-1", "1.5", "²", "9" * 5000)),
        ("mine.py", "as in `mine.py:MyBot`"),
        ("nowhere.py:Bot", "there is no file `nowhere.py`"),
        ("nul\0.py:Bot", "there is no file"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_wrong_seat_is_named(text, reason):
    with pytest.raises(rulesrun.SettingError) as caught:
        parse_seats(text)
    assert reason in str(caught.value)


def test_a_human_is_no_bot():
    with pytest.raises(rulesrun.SettingError, match="every seat needs a bot"):
        make_bot("human")


def test_only_plain_mcts_looks_at_the_clock():
    assert make_bot("mcts") == make_bot("mcts:200") == make_bot("mcts:200", seconds=1)
    assert make_bot("mcts", seconds=1).seconds == 1


def test_a_seat_carries_its_file(game, tmp_path):
    (tmp_path / "first.py").write_text(FIRST)
    [spec] = parse_seats("first.py:First", folder=tmp_path)
    (tmp_path / "first.py").unlink()
    assert spec == "first.py:First" and is_from_file(spec)
    assert str(decide(make_bot(pickle.loads(pickle.dumps(spec))), game.start(1), 1)) == "put a1"


def test_an_edited_file_is_read_again(game, bot_file):
    for cell in ("b2", "c3"):
        assert str(decide(make_bot(bot_file(choosing(f"return 'PUT {cell}'"))), game.start(1), 1)) == f"put {cell}"


def test_a_bot_may_be_a_dataclass_and_import_its_neighbours(game, bot_file, tmp_path):
    (tmp_path / "favourite_cell.py").write_text("CELL = 'b2'")
    text = "from __future__ import annotations\nimport dataclasses, favourite_cell\n@dataclasses.dataclass\n"
    text += choosing("return f'put {self.cell}'") + "    cell: str = favourite_cell.CELL\n"
    assert str(decide(make_bot(bot_file(text)), game.start(1), 1)) == "put b2"


def test_what_a_bot_prints_stays_out_of_the_results(game, bot_file, capsys):
    decide(make_bot(bot_file(choosing("print('hmm'); return decision.moves[0]"))), game.start(1), 1)
    assert tuple(capsys.readouterr()) == ("", "hmm\n")


def test_a_missing_class_is_named(bot_file):
    with pytest.raises(rulesrun.SettingError, match="did you mean `First`"):
        parse_seats(bot_file(FIRST, "Frist"))


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("x = 1\nclass Mine(:\n", 2, "could not be loaded (SyntaxError"),
        ("x = 1\nimport no_such_module\n", 2, "could not be loaded (ModuleNotFoundError"),
        (choosing("pass") + "    def __init__(self, depth): ...\n", 4, "could not be made with no arguments"),
        (choosing("return 1 / 0"), 3, "went wrong (ZeroDivisionError: division by zero)"),
        (choosing("return helper()") + "def helper():\n    return {}['x']\n", 5, "KeyError"),
        (choosing("raise SystemExit"), 3, "went wrong (SystemExit)"),
        (choosing("return self.choose(decision)"), 3, "RecursionError"),
        (choosing("decision.sample().apply('put z9')"), 3, "IllegalMove"),
        (choosing("raise ValueError('\\x1b[2J')"), 3, "ValueError: \ufffd[2J"),
        ("class Mine:\n    def choose(self): ...\n", 2, "TypeError"),
        (choosing("decision.moves[0]"), 2, "answered with None"),
        (choosing("return 3"), 2, "a value of type int"),
        (choosing("return 'put b2'"), 2, "chose `put b2`, which is not legal"),
        (choosing("decision.moves.append('put b2'); return decision.moves[-1]"), 2, "not legal"),
    ],
    ids=lambda value: ascii(str(value)[-24:]),
)
def test_a_fault_in_a_bot_has_its_file_and_line(game, bot_file, text, line, reason):
    state = game.start(1)
    state.apply("put b2")
    before = state.snapshot()
    with pytest.raises(BotError) as caught:
        decide(make_bot(bot_file(text)), state, 1)
    assert reason in str(caught.value) and f"my bot.py:{line}:" in str(caught.value)
    assert state.snapshot() == before


def test_a_class_needs_choose(bot_file):
    with pytest.raises(BotError, match="has no method `choose"):
        parse_seats(bot_file("class Mine: ..."))
