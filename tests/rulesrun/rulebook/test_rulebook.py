import json
import re
import textwrap
from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import rulesrun
from rulesrun.loading import shipped_games
from rulesrun.rulebook import document as d
from rulesrun.rulebook.book import rulebook
from rulesrun.rulebook.instructions import INSTRUCTIONS
from rulesrun.rulebook.lacking import lacking
from rulesrun.rulebook.pages import as_html, as_markdown
from rulesrun_dsl import syntax as s
from rulesrun_dsl.english import plural
from tests.language.cases import FOLDER, cases_in

EVERYTHING = Path(__file__).with_name("everything.rules")
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.words, self.ids, self.links = [], "", [], []
        self.feed(html.rpartition("<body>")[2])

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.ids += [value for name, value in attributes if name == "id"]
        self.links += [value for name, value in attributes if name == "href"]

    def handle_data(self, data):
        self.words += data


@cache
def book(game, *variants, **options):
    return rulebook(rulesrun.load(game, options=options, variants=variants))


def words_of(blocks):
    return Page(as_html(blocks)).words


def section(markdown, title):
    return re.search(rf"^#+ {title}\b.*?(?=^#|\Z)", markdown, re.MULTILINE | re.DOTALL)[0]


def test_a_setting_is_written_in_and_marked(cli):
    done = cli("rulebook", "finca", "--set", "cart_load=8", "--players", "3")
    assert done.returncode == 0
    assert "**Cart load** is 8, not 6." in section(done.stdout, "What is different")
    assert "the load is 8 **(changed from 6)**" in section(done.stdout, "Deliver")
    assert "the load is 10." in section(done.stdout, "Large cart")
    assert "**3 players**" in done.stdout and "### Carts (6)" in done.stdout
    assert "is at least 5" in section(done.stdout, "In brief")


def test_a_web_page_under_a_variant(cli, tmp_path):
    (tmp_path / "finca.html").write_text("old")
    done = cli("rulebook", "finca", "--variant", "no_action_tiles", "--variant", "wild_majority", "-o", "finca.html")
    assert (done.returncode, done.stdout) == (0, "")
    html = (tmp_path / "finca.html").read_text(encoding="utf-8")
    assert html.startswith("<!DOCTYPE html>") and "<title>Finca</title>" in html
    assert "<strong>Weight</strong>. <mark>(changed by the variant “wild majority”)</mark>" in html
    assert "Removes the action “gust”." in html and "action-gust" not in html and "action-walk" in html


def test_json(cli):
    data = json.loads(cli("rulebook", "tictactoe", "--json").stdout)
    assert data["players"] == 2 and data["blocks"][0] == {"kind": "heading", "level": 1, "text": "Tic-tac-toe"}
    choice = {"text": "Choose any cell.", "items": []}
    assert any(block["kind"] == "list" and block["items"][0] == choice for block in data["blocks"])
    assert {block["kind"] for block in data["blocks"]} == {"heading", "paragraph", "list", "table"}


@pytest.mark.parametrize(("output", "status", "why"), [("a.rules", 2, "not written over"), ("no/a.md", 1, "cannot")])
def test_where_a_rulebook_cannot_go(cli, tmp_path, output, status, why):
    (tmp_path / "a.rules").write_text("mine")
    done = cli("rulebook", "tictactoe", "-o", output)
    assert done.returncode == status and why in done.stderr and (tmp_path / "a.rules").read_text() == "mine"


@pytest.mark.parametrize("name", shipped_games())
def test_a_shipped_game_is_told_in_full_and_in_words(name):
    game = rulesrun.load(name)
    blocks = rulebook(game)
    page = Page(as_html(blocks))
    assert len(set(page.ids)) == len(page.ids) and {link.removeprefix("#") for link in page.links} <= set(page.ids)
    rules = game.checked.rules
    assert {f"action-{action}" for action in rules.actions} <= set(page.ids)
    for node in (*rules.actions.values(), *rules.triggers.values()):
        assert d.unstyled(d.prose(node.doc)) in page.words
    assert [str(each.span) for each in lacking(game) if each.is_quoted] == []
    prose = re.sub("(?s)```.*?```|`[^`]*`", "", as_markdown(blocks))
    assert not re.findall(r".*(?:[a-z]\\?_[a-z]|==|>=|\bme\.|\bNone\b|[\x00-\x09]|\(changed|\(\(|remainder).*", prose)
    headings = [block.anchor for block in d.unpacked(blocks) if isinstance(block, d.Heading) and block.level == 2]
    assert (headings[0], headings[-1]) == ("brief", "aid")
    words = [block for block in d.unpacked(blocks) if not isinstance(block, d.Picture)]
    assert (
        Page(MARKDOWN.render(as_markdown(words))).words.split()
        == Page(re.sub("<nav>.*", "", as_html(words)).replace("<t", " <t")).words.split()
    )


@pytest.mark.slow
def test_a_rulebook_opens_with_the_aim_a_turn_and_every_ending():
    brief = section(as_markdown(book("levees")), "In brief")
    assert brief.index("The aim") < brief.index("**Walk**: Go to a neighbouring town.") < brief.index("the game ends")
    ways = brief.partition("How the game ends")[2].strip("*.\n").splitlines()
    assert [way.split("**")[1] for way in ways] == ["Flood", "Deluge", "Relief"]
    brief = section(as_markdown(book("tictactoe")), "In brief")
    assert "completes a line of three" in brief and "the player about to move cannot choose **put**" in brief


@pytest.mark.slow
def test_a_step_is_stated_once_and_a_term_where_it_is_first_used():
    markdown = as_markdown(book("finca"))
    assert markdown.count("Move a farmer of yours from the start sail to the end sail.") == 1
    assert "**Land**. (See “Walk”.)" in section(markdown, "Gust")
    assert "exactly one more of the same animal" in section(as_markdown(book("frankszoo")), "Play")


@pytest.mark.slow
def test_what_is_not_plain_is_left_to_the_prose_and_quoted_in_the_appendix():
    markdown = as_markdown(book("finca"))
    line = re.search(r"passes from sail 6 to 7, or from sail 12 to 1\. §(\d+)", section(markdown, "Walk"))[1]
    quoted = f"{line}      let lines_crossed = ((start.number - 1) % 6 + steps) / 6"
    assert quoted in section(markdown, "Appendix") and "step stride(start):" in section(markdown, "Appendix")


@pytest.mark.slow
def test_prose_is_followed_by_the_options_that_its_rule_reads():
    words = words_of(book("frankszoo", points_per_won_lion=3))
    assert "enough of them. (Points per won lion: 3 (changed from 1); fewest lions that score: 2.)" in words


def test_check_lists_what_lacks_text(cli, tmp_path):
    (tmp_path / "a.rules").write_text(textwrap.dedent(CONDITIONS.format("(a + b) % 2 == 0")).lstrip())
    lines = cli("check", "a.rules", "--undocumented").stdout.splitlines()
    assert lines[1:] == [
        "a.rules:1: the game has no `##` text",
        "a.rules:5: the variable `a` has no `##` text",
        "a.rules:6: the variable `b` has no `##` text",
        "a.rules:12: the action `go` has no `##` text",
        "a.rules:12: this line has no `##` text, so the rulebook can only quote it",
        "a.rules: 5 places without `##` text, and 1 that the rulebook quotes",
    ]
    data = json.loads(cli("check", "a.rules", "--undocumented", "--json").stdout)
    assert data["passed"] and data["undocumented"][-1] == {
        "file": "a.rules",
        "line": 12,
        "what": "this line",
        "quoted": True,
    }


# Each kind of statement and event, with words that the rulebook of everything.rules has for one of them.
SAID = {
    s.Ask: "That player chooses one of these answers to “Will you back this?”",
    s.AskForPieces: "You pick the gift: at least 1 of the chips in your purse.",
    s.OwnVariable: "Keep track of the number of ayes, starting with 0.",
    s.Return: "The step ends, and its result is the number of ayes.",
    s.Let: "The number of points is the worth of the card at position 1 in your hand.",
    s.Assign: "Clear the seen players.",
    s.RunStep: "Pay, where the amount is the tariff.",
    s.If: "Otherwise, if the player is not out of the game: add the player to the end of the seen players.",
    s.ForEach: "For each other player:",
    s.Repeat: "As long as the round number is less than 2:",
    s.RepeatTimes: "Do this 2 times:",
    s.Phase: "Play the opening phase.",
    s.Turns: "Take one turn each in seat order, starting with player 2.",
    s.As: "The player does this, as “you”:",
    s.Choose: "Take one action: wait, cast, build, fiddle, canvass, quit or thaw.",
    s.Together: "At the same time and in secret, player 1 and player 2 each decide on an action: wait.",
    s.Require: "Only if the cell is empty.",
    s.Spend: "Spend as many chips as the amount from your purse (to the bank).",
    s.MovePieces: "Move 1 chip from your purse to your laid chips at the lane. If there are too few, take what",
    s.MoveMatching: "Move all the gems to the vault.",
    s.MoveZones: "Move the discards to the top of the deck.",
    s.Deal: "Deal 2 cards from the top of the deck to the end of each player's hand. Go round one at a time",
    s.DealAll: "Deal all the dice at random from the box to the tray.",
    s.Shuffle: "Shuffle the deck.",
    s.Roll: "Roll all the dice in the tray.",
    s.SetState: "Turn all the dice in the tray so that “pips” is 6.",
    s.Swap: "Swap what is in your hand with what is in the hand of the player after you.",
    s.Rotate: "Pass each player's hand one place back.",
    s.Show: "Look at all the cards in the deck.",
    s.PointOut: "Point out, for all to see, every card in your hand that is high.",
    s.ShowNone: "Tell everybody that there is no card in your hand that is high",
    s.Award: "You score the number of points if you are player 1, and otherwise 1, under luck.",
    s.DoEffect: "Carry out the effect of the spell.",
    s.End: "the main phase ends at once.",
    s.Cancel: "cancel what was about to happen",
    s.TurnOrder: "The next player misses a turn.",
    s.GiveTurn: "The player before you takes the next turn.",
    s.ReverseTurns: "Reverse the order of turns.",
    s.Boundary: "At the end of your turn in the main phase:",
    s.Around: "Just before pay or wait:",
    s.PieceCrosses: "When a chip has come into a player's purse:",
    s.Empties: "When the last piece has left the deck:",
    s.RunsShort: "Before taking more from the deck than is there:",
    s.ComesTrue: "Each time it comes true of a player that there is no chip in that player's purse, at once:",
    s.Lasting: "While it lies in the scrolls, once for each copy: Add 1 to the tariff. After wait:",
    s.TermChange: "The tariff is 1. It is changed by frost.",
    s.Window: "everybody in turn may choose boast, or carry on. They may also do so before pay.",
    s.Step: "It may use itself, up to 3 deep.",
    s.Action: "It needs a frost in the scrolls.",
    s.Parameter: "Choose the extra: 1 or 2. Skip this unless the spell is the whirl. Keep your choice secret.",
    s.Attribute: "Each can be turned to show its pips (1 to 6).",
    s.EffectDepth: "up to 2 deep",
    s.Board: "A grid, 3 wide and 3 high.",
    s.Place: "york3leeds and hullThe capital.",
    s.Zone: "Each player's laid chips at each lanechips, in no ordereverybody",
    s.Sight: "that of player 1: player 1 and player 2; that of player 2: player 2 and player 3",
    s.Variable: "The round number: 0 to 99; at first 0.",
    s.ShapeType: "ridge■□ ■■",
    s.Term: "The player is rich if there are at least 2 chips in the player's purse",
    s.ScoreLine: "Wealth. You score 1 for each chip in your purse.",
    s.Ranking: "The team with the lowest score wins. A tie goes to the team with the fewest cards in their hand.",
    s.Teams: "A team adds up its scores",
    s.ZeroSum: "The scores add up to 0",
}


def test_every_kind_of_statement_is_put_in_words():
    assert {*get_args(s.statements.AnyInstruction), *INSTRUCTIONS} - set(SAID) == {s.Say}
    words = " ".join(words_of(book(EVERYTHING)).split())
    assert [kind.__name__ for kind, phrase in SAID.items() if phrase not in words] == []


@pytest.mark.slow
@pytest.mark.parametrize("file", ["lasting/rules", "lasting/windows", "triggers/timing", "actions/recursion"])
def test_every_link_of_an_odd_game_leads_somewhere(file):
    cases = [case for case in cases_in(FOLDER / f"{file}.rules") if not case.expects("error")]
    assert cases
    for case in cases[::2]:
        page = Page(as_html(rulebook(case.load(optimise=False))))
        assert len(set(page.ids)) == len(page.ids) and {link[1:] for link in page.links} <= set(page.ids), case


def test_every_kind_of_change_is_marked_where_it_applies():
    words = words_of(book(EVERYTHING, "plutocracy", **{"frost.rival": "red"}))
    by = "by the variant “plutocracy”)"
    assert f"pearl (added {by}" in words and "frost (changed by a setting)" in words
    assert f"Move a chip from the bank to player 1's purse. (added {by}" in words
    assert f"Move 3 (changed {by} chips" in words
    assert f"Pay. (changed {by}" in words and f"Beg (added {by}" in words
    assert (
        "For frost, rival is red." in words
        and "Fiddle" not in words
        and "What is different" not in words_of(book(EVERYTHING))
    )


def test_a_branch_that_an_option_rules_out_is_left_out():
    assert "Look at" in words_of(book(EVERYTHING)) and "Shuffle the discards" not in words_of(book(EVERYTHING))
    words = words_of(book(EVERYTHING, peeking=False))
    assert "Shuffle the discards. (changed with “peeking”)" in words and "Look at" not in words


CONDITIONS = """
    game "Conditions"
    players 2
    components:
        piece Coin: 9 of coin
        a = 0
        b = 0
        bank: bag of Coin
        each Player: coins: bag of Coin
    flow:
        take turns: choose go
    actions:
        go: require {}
"""


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("not (a < 1 or b >= 2)", "the a is at least 1, and the b is less than 2."),
        ("not (a == 1 and b != 2)", "the a is not 1, or the b is 2."),
        ("a > 1 and (b == 1 or b == 3)", "the a is more than 1.\nOnly if the b is 1, or the b is 3."),
        ("a + 1 <= b * 2", "the a plus 1 is at most the b times 2."),
        ("not count(bank) < 1", "there is a coin in the bank."),
        ("count(bank) <= 1", "there is at most 1 coin in the bank."),
        ("not any(count(p.coins) > 2 for p in others)", "there is no other player who has more than 2 coins."),
        ("not all(count(p.coins) == 0 for p in Player)", "there is a player who has a coin."),
        ("all(coin in p.coins for p in Player)", "every player has a coin."),
        ("count(each coins) == 2", "there are exactly 2 coins in each player's coins, all taken together."),
        ("2 <= a", "the a is at least 2."),
        ("a not in [1, 2]", "the a is not 1 or 2."),
        ("a in 1..count(Player) * 3", "the a is a number from 1 to 6."),
        # These would need brackets.
        ("a - (b - 1) <= 2", "§12 allows it."),
        ("a == 1 or (b == 1 and a == 2)", "§12 allows it."),
        ("a % 2 == 0", "§12 allows it."),
    ],
)
def test_a_condition_keeps_its_sense(rules, condition, words):
    assert f"Only if {words}" in words_of(rulebook(rules(CONDITIONS.format(condition))))


RACE = """
    game "Race"
    players 2
    components:
        piece Wolf(owner: Player): 2 of each
        piece Die(changing pips: 1..6): 4 of die
        den: bag of Wolf
        tray: bag of Die
        dealer: Player = p1
    terms:
        rival_of(player) = player + 1
    flow:
        take turns: choose go
    actions:
        go(d in tray): {}
"""


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("move 2 of wolf(me) from box to den", "Move 2 wolves of yours from the box to the den."),
        ("move all wolf(p2) from den to box", "Move all the wolves of player 2 from the den to the box."),
        ("require count(den, wolf(me)) == 2", "there are exactly 2 wolves of yours in the den."),
        ("require all(d.pips >= x.pips for x in tray)", "the die's number of pips is at least that die's"),
        ("dealer += 1", "Set the dealer to the player after the dealer."),
        ("dealer -= 1", "Set the dealer to the player before the dealer."),
        ("dealer = rival_of(me)", "Set the dealer to your rival."),
        (
            "dealer = first(p in Player with most count(den, wolf(p)))",
            "first player with the most wolves of that player",
        ),
        ("repeat while yes: end turn", "Repeat until a rule ends it:"),
        ("eliminate me", "You are out of the game."),
        (
            "end game\n    scoring:\n        won by Player if count(den) > 0 else []",
            "You all win if there is a wolf in the den.",
        ),
    ],
)
def test_a_statement_reads_as_a_rulebook_would_put_it(rules, statement, words):
    assert words in words_of(rulebook(rules(RACE.format(statement))))


def test_plurals():
    nouns = ["leaf", "elf", "knife", "thief", "reef", "chief", "cliff", "hero", "silo", "city", "box"]
    assert " ".join(map(plural, nouns)) == "leaves elves knives thieves reefs chiefs cliffs heroes silos cities boxes"


def test_a_game_that_goes_wrong_in_play_has_a_rulebook(rules):
    game = rules(CONDITIONS.replace("go: require {}", "go(n in 1..2): move coin from bank to me.coins"))
    assert "Take a coin from the bank." in words_of(rulebook(game))


def test_text_from_a_rules_file_stays_text(rules):
    odd = "<b>x</b> *y* [z](http://a.b) ![i](j) a|b &amp; _u_ ~~v~~"
    game = rules(f"""
        ## # {odd} \x1b[31m \x01
        game "{odd}"
        players 1
        options:
            ## {odd} `a|<i>`
            곡식_수 = 1
        flow:
            ## 1. {odd}
            ask p1 "{odd} `":
                fine
    """)
    blocks = rulebook(game)
    for html in (as_html(blocks), MARKDOWN.render(as_markdown(blocks))):
        page = Page(html)
        assert page.words.count(odd) == 6 and "a|<i>" in page.words and "곡식_수" in page.words
        assert not {"b", "i", "img", "s", "ol"} & set(page.tags) and page.tags.count("h1") == 1
        assert all(link.startswith("#") for link in page.links) and not re.search("[\x00-\x08\x1b]", html)


@given(st.lists(st.sampled_from([*"\\`*_[]<>|~&#-+=!(). 1a", "1.", "---", "    "]), min_size=1, max_size=8))
def test_markdown_shows_any_text_as_it_is(parts):
    written = d.text("".join(parts)) or "a"
    blocks = [d.Heading(2, written), d.Paragraph(written), d.Items([d.Item(written)]), d.Table([written], [[written]])]
    page = Page(MARKDOWN.render(as_markdown(blocks)))
    assert page.tags == ["h2", "p", "ul", "li", "table", "thead", "tr", "th", "tbody", "tr", "td"]
    assert [line for line in page.words.split("\n") if line] == [written] * 5
