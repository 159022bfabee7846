import re
import sqlite3
import unicodedata
from contextlib import closing
from pathlib import Path

import pytest

from rulesrun.lab.design.experiments import read_experiment
from rulesrun.lab.run.playing import Player
from tests.rulesrun.lab.games import BOT, RACE
from tests.rulesrun.lab.test_simulate import rows

STUDY = """\
# A comment.
title: "Café 경주"
game: race.rules
players: [2, 3]
games: 1200
rotate: yes
bots:
    - random
    - mcts:5, random
arms:
    no:
        set: {head_start: 2, unused: yes}
    긴 경주:
        set:
            rounds: 5
        variants: [no_digging]
"""
SMALL = "game: race.rules\ngames: 12\nseats: random\nsweep:\n  head_start: [0, 3]\n"


def written(text, name="study.yaml"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return Path(name)


def outline(study):
    return study.title, [
        (arm.name, arm.games, arm.bots, arm.method.rotate, arm.game.options, arm.game.recipe.variants)
        for arm in study.arms
    ]


def names(text):
    return [arm.name for arm in read_experiment(written(f"game: race.rules\n{text}")).arms]


@pytest.fixture
def played(monkeypatch):
    """The numbers of the games that are really played."""
    numbers, play = [], Player.play
    monkeypatch.setattr(Player, "play", lambda self, number: numbers.append(number) or play(self, number))
    return numbers


def test_arms_are_played_at_each_count_by_each_table_that_fits(lab):
    study = read_experiment(written(STUDY))
    assert [group[0].bots for group in study.groups] == [["random"] * 2, ["mcts:5", "random"], ["random"] * 3]
    assert {tuple(arm.name for arm in group) for group in study.groups} == {("as is", "no", "긴 경주")}
    assert study.arms[1].game.options == {"rounds": 3, "head_start": 2, "unused": True, "trap": 0}
    assert (study.games, study.arms[2].game.recipe.variants) == (9 * 1200, ("no_digging",))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ["as is"]),
        ("sweep: {rounds: 2 to 4}", ["rounds=3", "rounds=2", "rounds=4"]),
        ("sweep:\n  rounds: 10 to 20 by 10", ["as is", "rounds=10", "rounds=20"]),
        ("sweep:\n  rounds: 4, 5\n  unused: [on]", ["as is", "rounds=4 unused=on", "rounds=5 unused=on"]),
        ("arms:\n  a: {set: {trap: 9}}\n  plain:", ["plain", "a"]),
        ("arms: {a: {set: {trap: 9}}}\nsweep: {rounds: [1, 2]}\nbaseline: a rounds=2", ["a rounds=2", "a rounds=1"]),
    ],
)
def test_the_baseline_is_the_game_as_it_stands_unless_another_is_named(lab, text, expected):
    assert names(text) == expected


FORMS = {
    "a byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: text.replace("    ", "\t").replace("games: ", "games:\t"),
    "two spaces": lambda text: text.replace("    ", "  "),
    "trailing spaces": lambda text: text.replace("\n", " \t \n"),
    "no final newline": str.rstrip,
    "blank and comment lines": lambda text: text.replace("\n", "\n\n   # so\n\t\n\t\t\t\t# so\n"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "trailing commas": lambda text: text.replace("]", ",]").replace("}", ",}").replace("5, random", "5, random,"),
    "curly quotes": lambda text: text.replace('"C', "“C").replace('주"', "주”").replace("race.rules", "‘race.rules’"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "full-width spaces": lambda text: text.replace(" ", "\u3000"),
    "full-width punctuation": lambda text: text.translate(str.maketrans(":,[]{}#0123", "：，［］｛｝＃０１２３")),
    "full-width colons with no space": lambda text: text.replace(": ", "："),
    "thousands": lambda text: text.replace("1200", "1,200"),
    "capitals": lambda text: text.replace("games:", "Games:").replace("yes", "Yes").replace("random", "Random"),
    "other words for yes": lambda text: text.replace("rotate: yes", "rotate: on").replace("yes", "TRUE"),
    "document marks": lambda text: f"---\n{text}...\n",
    "pasted with its fence": lambda text: f"```yaml\n{text}```\n",
    "bare lists": lambda text: text.replace("[2, 3]", "2 to 3").replace("[no_digging]", "no_digging"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_means_the_same_however_it_was_saved(lab, form):
    shorter = STUDY.replace("    - random\n", "    - random\n" if "list" in form else "").replace(
        "players: [2, 3]", "players: [2, 3]" if "list" in form else "players: [2]"
    )
    assert outline(read_experiment(written(FORMS[form](shorter)))) == outline(read_experiment(written(shorter)))


@pytest.mark.parametrize(("title", "encoding"), [("경주", "cp949"), ("Café", "cp1252")])
def test_an_old_encoding_is_told_to_be_saved_again(lab, title, encoding):
    written(f"game: race.rules\ntitle: {title}\n".encode(encoding))
    told = lab("experiment study.yaml", status=1).err
    assert "study.yaml:2" in told and "save it again as UTF-8" in told


@pytest.mark.parametrize("name", ["PIG", "ｐｉｇ"])
def test_a_shipped_game_is_known_in_any_letters(lab, name):
    study = read_experiment(written(f"title:\ngame: {name}"))
    assert (study.title, study.arms[0].game.title) == ("study", "Pig")


def test_the_experiment_in_the_manual_loads(lab):
    page = (Path(__file__).parents[3] / "docs/studying/lab.md").read_text(encoding="utf-8")
    text = page.partition("```yaml\n")[2].partition("```")[0]
    study = read_experiment(written(text.replace("[2, 3]", "2")))
    assert [len(group) for group in study.groups] == [6, 6] and study.arms[0].name == "plain cart_load=6"


def test_files_are_found_beside_the_experiment(lab):
    written(RACE, "내 연구/my race.rules")
    written('variant "Long" of "my race.rules"\noptions:\n    replace rounds = 4\n', "내 연구/long.rules")
    written(BOT, "내 연구/mine.py")
    text = (
        "game: my race.rules\ngames: 2\nseats: mine.py:Runner\narms:\n  long: {variants: long.rules}\n  b: {game: long}"
    )
    done = lab("experiment", written(text, "내 연구/a b.yaml"), "--json")
    assert [(arm["decisions"]["mean"], arm["measures"]["taken.dig"]["mean"]) for arm in done.data["arms"]] == [
        (6, 0),
        (8, 0),
        (8, 0),
    ]
    assert "runs the Python in" in done.err and Path("내 연구/a b.kept").is_file()


@pytest.mark.parametrize(
    ("text", "line", "told"),
    [
        ("gmaes: 10", 2, "did you mean `games`?"),
        ("arms:\n  a:\n    variant: no_digging", 4, "did you mean `variants`?"),
        ("arms:\n  a:\n    rounds: 4", 4, "an arm has no key called `rounds`"),
        ("arms:\n  a:\n    set:\n      trap: 1\n      runds: 4\n      unused: no", 6, "did you mean `rounds`?"),
        ("sweep:\n  rounds:\n    - 2\n    - 0", 5, "from 1 to 5000"),
        ("variants:\n  - no_digging\n  - no_diging", 4, "no_diging"),
        ("players:\n  - 2\n  - 9", 4, "2 to 4"),
        ("arms:\n  a:\n    game: lost.rules", 4, "no such file"),
        ("seats: random, gredy", 2, "did you mean `greedy`?"),
        ("seats: human", 2, "every seat needs a bot"),
        ("players: 3\nseats: random, random", 3, "2 bots are named for 3 players"),
        ("players: [2, 3]\nseats: random, random", 2, "no bots are named for 3 players"),
        ("seats: random\nbots: [random]", 3, "not both"),
        ("games: 1.000", 2, "not a whole number"),
        ("games: 0", 2, "1 or more"),
        ("games:\nseed: 1", 2, "needs a value"),
        ("games: [1, 2]", 2, "one value"),
        ("games:10\nseed: 1", 2, "put a space after the colon"),
        ("games: 1\ngames: 2", 3, "given twice"),
        ("arms:\n    a:\n\tvariants:", 4, "indented with a tab, and others with spaces"),
        ("rotate: perhaps", 2, "yes or no"),
        ("arms: [a, b]", 2, "`name: value`"),
        ("measures:\n  - wins\n  - margins", 4, "did you mean `margin`?"),
        ("ratios:\n  share: golds / coin", 3, "did you mean `coins`?"),
        ("ratios:\n  share: golds", 3, "one of the rules' measures over another"),
        ("baseline: other", 2, "no arm called `other`"),
        ("arms:\n  a:\n    set: {trap: 1}\nsweep: {trap: [2, 3]}", 4, "`a` sets `trap`, and the sweep would override"),
        ("sweep:\n  trap: 1,000", 3, "write `1000`"),
        ("sweep:\n  trap: [500, 2,050]", 3, "write `2050`"),
        ("sweep:\n  trap: 1,000 to 1,002", 3, "`1,000` has a comma"),
        ("sweep:\n  trap:\n    - 1,000,000", 4, "write `1000000`"),
        ("set: {trap: 1,500}", 2, "write `1500`"),
        ("arms:\n  a:\n    set:\n      trap: 1,500", 5, "write `1500`"),
        ("sweep: {rounds: []}", 2, "no values"),
        ("sweep: {rounds: 1 to 100, trap: 1 to 100}", 2, "10,000 arms"),
        ("sweep: {rounds: 1 to 99999999999}", 2, "a range must have"),
        ("games: &n 5\nseed: *n", 3, "an experiment has no YAML aliases"),
        ("games: !!python/object/apply:print [1]", 2, "an experiment has no YAML tags"),
    ],
)
def test_a_mistake_names_its_line(lab, text, line, told):
    written(f"game: race.rules\n{text}\n")
    done = lab("experiment study.yaml", status=1)
    assert f"study.yaml:{line}:" in done.err and told in done.err
    assert not done.out and not Path("study.kept").exists()


@pytest.mark.parametrize(
    ("values", "warnings"), [("1,500", 1), ("[100,200,300]", 1), ("1, 500", 0), ("[1,2,30]", 0), ("5,1000", 0)]
)
def test_values_that_look_like_one_number_are_played_as_a_list_with_a_warning(lab, values, warnings):
    written(f"game: race.rules\ngames: 1\nsweep:\n  head_start: {values}")
    done = lab("experiment study.yaml --json")
    assert [arm["settings"]["head_start"] for arm in done.data["arms"][1:]] == re.findall(r"\d+", values)
    assert done.err.count("warning: the commas make") == warnings


def test_a_sweep_may_vary_what_is_set_for_all_arms(lab):
    assert names("set: {rounds: 5}\nsweep: {rounds: [4, 5]}") == ["rounds=5", "rounds=4"]


def test_all_wrong_keys_are_told_at_once_and_a_file_must_name_its_game(lab):
    written("gaem: race.rules\nplayer: 2\n")
    assert lab("experiment study.yaml", status=1).err.count("error:") == 2
    written("")
    assert "names no game" in lab("experiment study.yaml", status=1).err
    assert "no such file" in lab("experiment lost.yaml", status=1).err


def test_an_experiment_agrees_with_compare(lab):
    written(SMALL)
    found = lab("experiment study.yaml --json").data["arms"][1]["comparison"]["measures"]
    assert found == lab("compare race.rules --set head_start=3 --games 12 --seats random --json").data["measures"]


def test_tables_may_play_different_numbers_of_games_and_ratios_are_of_totals(lab):
    written("game: race.rules\nbots: {random: 30, greedy: 4}\nratios: {gold a coin: golds / coins}\nmeasures: [ratio]")
    first, second = lab("experiment study.yaml --json --csv games.csv").data["arms"]
    assert (first["games"], second["games"], len(rows("games.csv"))) == (30, 4, 34)
    found = {name: measure["mean"] for name, measure in first["measures"].items()}
    assert found["ratio.gold a coin"] == pytest.approx(found["measure.golds"] / found["measure.coins"])
    assert "gold a coin" in lab("experiment study.yaml").out


def test_an_interrupted_run_goes_on_where_it_stopped(lab, played, monkeypatch):
    written(SMALL)
    whole = lab("experiment study.yaml --json --keep other.kept --csv whole.csv").data
    played.clear()
    play = Player.play

    def interrupted(self, number):
        if len(played) == 15:
            raise KeyboardInterrupt
        return play(self, number)

    with monkeypatch.context() as patched:
        patched.setattr(Player, "play", interrupted)
        part = lab("experiment study.yaml --json", status=130)
    assert part.data["interrupted"] and 0 < part.data["games"] <= 15 and "Run it again" in part.err
    played.clear()
    rest = lab("experiment study.yaml --json --csv rest.csv")
    assert rest.data == whole and Path("rest.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert len(played) <= 24 - part.data["games"] and f"{24 - len(played)} of the 24 games are kept" in rest.err


def test_only_what_is_new_or_changed_is_played_again(lab, played):
    def plays(text, more=""):
        written(text)
        played.clear()
        lab(f"experiment study.yaml {more}")
        return len(played)

    assert plays(SMALL) == 24
    assert plays(SMALL + "title: Renamed\nmeasures: wins") == plays(SMALL, "--games 5") == 0
    assert plays(SMALL, "--games 15") == 6
    assert plays(SMALL.replace("[0, 3]", "[0, 3, 4]")) == 12
    assert plays(SMALL, "--seed 2") == plays(SMALL, "--fresh") == plays(SMALL + "max_moves: 99") == 24
    written(RACE.replace("9 * count", "8 * count"), "race.rules")
    assert plays(SMALL) == 24
    for edit in ("", "# edited\n"):
        written(BOT + edit, "mine.py")
        assert plays(SMALL.replace("random", "mine.py:Runner")) == 24


def test_a_file_that_is_not_of_kept_games_is_left_alone(lab):
    written(SMALL)
    with closing(sqlite3.connect("theirs.db")) as database:
        database.execute("create table games (name)")
    for name in ("race.rules", "theirs.db"):
        before = Path(name).read_bytes()
        assert "cannot keep the finished games" in lab(f"experiment study.yaml --fresh --keep {name}", status=1).err
        assert Path(name).read_bytes() == before
