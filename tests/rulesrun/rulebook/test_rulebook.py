import json
import re
from functools import cache
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import rulesrun
from rulesrun.loading import shipped_games
from rulesrun.rulebook import document as d
from rulesrun.rulebook.book import rulebook
from rulesrun.rulebook.instructions import INSTRUCTIONS
from rulesrun.rulebook.pages import as_html, as_markdown
from rulesrun.rulebook.voice import CLAUSES, VALUES
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins import BUILTINS
from rulesrun_dsl.english import plural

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
    assert "at most 8 **(changed from 6)** fruit" in section(done.stdout, "Deliver")
    assert "at most 10 fruit" in section(done.stdout, "Large cart")
    assert "**3 players**" in done.stdout and "### Carts (6)" in done.stdout
    assert "is at least 5" in section(done.stdout, "The end")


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
    choice = {"text": "Cell: any cell that is empty.", "items": []}
    assert {"kind": "list", "numbered": False, "items": [choice]} in data["blocks"]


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
    assert {f"action-{action}" for action in game.program.actions} <= set(page.ids)
    program = game.program
    for doc in filter(None, [*(each.doc for each in program.actions.values()), *program.trigger_docs.values()]):
        assert d.unstyled(d.prose(doc)) in page.words
    outside_code = re.sub("`[^`]*`", "", as_markdown(blocks))
    assert not re.findall(
        r".*(?:[a-z]\\?_[a-z]|==|>=|\bme\.|\bitems?\b|\bNone\b|[\x00-\x09]|\(changed).*", outside_code
    )
    assert (
        Page(MARKDOWN.render(as_markdown(blocks))).words.split()
        == Page(re.sub("<nav>.*", "", as_html(blocks)).replace("<t", " <t")).words.split()
    )


# Each kind of node in the merged rules, with words that the rulebook of everything.rules has for one of them.
SAID = {
    s.Players: "The game takes 3 to 4",
    s.Option: "stake2Chips for each player.",
    s.Piece: "Cards (24)",
    s.Attribute: "Each can be turned to show its pips (1 to 6).",
    s.Face: "Whirl\nUndo the order of play.",
    s.NamedArgument: "whirl12 × chipnone",
    s.EveryFace: "2 for each colour and rank (1 to 6): red1, red2 and so on to blue6.",
    s.Ask: "That player is asked “Will you back this?”, and chooses:",
    s.AskForPieces: "You are asked “What do you give up?”, and pick, in secret,",
    s.AtLeast: "at least 1 from your purse (or all, if there are too few). Call these the gift.",
    s.OwnVariable: "Keep track of the number of ayes, starting with 0.",
    s.Return: "“backers” ends here: its result is the number of ayes.",
    s.EffectDepth: "up to 2 deep",
    s.Board: "In order: red and blue.",
    s.Shape: "A grid, 3 wide and 3 high.",
    s.Place: "york3leeds and hullThe capital.",
    s.Zone: "Each player’s laid chips at each lanechips, in no ordereverybody",
    s.Sight: "player 1’s: player 1 and player 2; player 2’s: player 2 and player 3",
    s.Variable: "Round number0 to 990",
    s.NamedType: "rank (1 to 6)",
    s.TruthType: "Its high: whether its rank is more than 4.",
    s.OptionalType: "frost1–blue",
    s.ListType: "Seen playersa list of playersempty",
    s.BagType: "NameCopiesPriceRival",
    s.ShapeType: "ridge■□ ■■",
    s.Picture: "placements of the shape ■■ □■ on the cells (which may be turned)",
    s.Term: "The player is rich if the player has at least 2 chips in their purse",
    s.Step: "Move 1 chip from your purse to the bank.",
    s.Action: "type cast SPELL [EXTRA], for example cast ",
    s.Parameter: "Extra: 1 or 2. Choose this only if the spell is the whirl spell; otherwise there is none. Keep it se",
    s.Trigger: "At the end of the turn, follow the rule Tally.",
    s.Boundary: "At the end of your turn in the main phase:",
    s.Around: "Just before you carry out “pay” or take the “wait” action:",
    s.Watched: "Remove that player from the seen players.",
    s.PieceCrosses: "When a chip has come into a player’s purse:",
    s.Empties: "When the last piece has left the deck:",
    s.RunsShort: "Before taking more from the deck than is there:",
    s.ScoreLine: "Wealth. You score the number of chips in your purse.",
    s.Ranking: "the team with the lowest score wins. A tie goes to the team with the fewest cards in their hand.",
    s.Teams: "the remainder of the player’s seat number divided by 2. A team adds up its scores",
    s.ZeroSum: "The scores add up to 0",
    s.Name: "Shuffle the deck.",
    s.Number: "Add 1 to the round number.",
    s.Literal: "Mark yourself as ready.",
    s.Message: "Announce “‹the player› builds on ‹the cell›.”",
    s.Binary: "(the base divided by 2, rounded down) plus",
    s.Not: "You are not out of the game.",
    s.Minus: "minus the base",
    s.Conditional: "if you are player 1, otherwise",
    s.Field: "the lowest seat number",
    s.Index: "the card at position 1 in your hand",
    s.Call: "Let the number of points be the worth of the card",
    s.Pair: "the pair (a1, north)",
    s.Walk: "that can be reached from a1, itself included, by steps to any cell next to the last cell reached",
    s.ListOf: "Move the whirl spell and the frost spell from the box to the end of the scrolls.",
    s.Can: "that player can take the wait action",
    s.Each: "Move all the chips in every player’s purse to the bank.",
    s.Key: "the highest score for wealth",
    s.ForClause: "that you have at that lane, for each lane",
    s.FilterClause: "the only player who is not out of the game",
    s.OrderClause: "For each player, ordered by the highest",
    s.Query: "every cell in a straight line from the cell going north is empty",
    s.Case: "If the card’s colour is blue:",
    s.Cases: "The worth of the card is:",
    s.Let: "Let the base be the card’s rank times 2.",
    s.Assign: "Clear the seen players.",
    s.RunStep: "Pay.\nFirst, once you have paid, follow the rule Toll.",
    s.If: "Otherwise, if that player is not out of the game, add that player to the end of the seen players.",
    s.ForEach: "For each player, ordered",
    s.Repeat: "Repeat as long as the round number is less than 2 (check before each time):",
    s.RepeatTimes: "Do this twice:",
    s.Phase: "Opening phase.",
    s.Turns: "Take one turn each in seat order, starting with player 2.",
    s.As: "That player does this, as “you”:",
    s.Choose: "Take one action: wait, cast, build, fiddle, canvass or quit.",
    s.Together: "At the same time and in secret, player 1 and player 2 each decide on the wait action.",
    s.Require: "Conditions:\n\nThe cell is empty, and the number of laid chips that you have is less than",
    s.Destination: "to the bottom of the discards",
    s.Spend: "You have 1 chip in your purse.",
    s.MovePieces: "Move 1 chip from your purse to your laid chips at the lane, or as many as there are.",
    s.MoveMatching: "Move all the gems in the game to the vault.",
    s.MoveZones: "Move all of the discards to the top of the deck.",
    s.Deal: "Deal 2 cards from the top of the deck to the end of each player’s hand, starting with a random player.",
    s.DealAll: "Deal all the dice at random from the box to the tray.",
    s.Shuffle: "Shuffle the deck.",
    s.Roll: "Roll the dice in the tray.",
    s.SetState: "Turn the dice in the tray so that “pips” is 6.",
    s.Swap: "Swap what is in your hand with what is in the hand of the player after you.",
    s.Rotate: "Pass each player’s hand 1 seat back, all at once.",
    s.Show: "Look at the cards in the deck.",
    s.PointOut: "Point out, for all to see, every card in your hand that is high.",
    s.ShowNone: "Tell everyone that there is no card in your hand that is high",
    s.Say: "Announce “Stakes are 2.”",
    s.Award: "You score the number of points if you are player 1, otherwise 1 (under luck).",
    s.DoEffect: "Carry out the effect of the spell.",
    s.End: "The main phase ends at once.",
    s.Cancel: "Cancel what was about to happen",
    s.TurnOrder: "The next player misses a turn.",
    s.GiveTurn: "The player before you takes the next turn.",
    s.ReverseTurns: "Reverse the order of turns.",
}
SAID_IN_THE_VARIANT = {
    s.WonBy: "the winners are the players who are rich (changed).",
    s.Variant: "The variant “plutocracy”. Nobody wins but the rich.",
    s.Replace: "Opening phase. (changed by the variant “plutocracy”)",
    s.Remove: "Removes the gem “opal”.",
    s.SeveralFaces: "ruby2",
    s.Awarded: "Luck. The points that you scored under this name in play.",
    s.Header: "Everything\n",
}
# These only hold other nodes together, or never reach a game that loads.
SCAFFOLDING = {s.Declaration, s.Section, s.EachBlock, s.Use, s.Else, s.Broken, s.Text}
# By the time of the rulebook, these have become ordinary faces, places and joins.
SCAFFOLDING |= {s.Table, s.JoinsTable, s.TableRow, s.Effect}
# These are for bots, the laboratory and the screen, and change nothing in how a game is played.
NO_RULE = {s.Measure, s.Estimate, s.Display, s.Property}


def test_every_kind_of_node_is_put_in_words():
    kinds = {each for each in vars(s).values() if isinstance(each, type) and issubclass(each, s.Node)} - {s.Node}
    of_examples = {kind for kind in kinds if kind.__module__.endswith(".examples")}
    assert kinds - of_examples - SCAFFOLDING - NO_RULE == {*SAID, *SAID_IN_THE_VARIANT}
    (file,) = rulesrun.load(EVERYTHING).checked.stack.files.values()
    nodes = [node for top in file.body for node in s.descendants(top)]
    assert {*SAID, *SAID_IN_THE_VARIANT, *VALUES, *CLAUSES, *INSTRUCTIONS} <= set(map(type, nodes))
    assert set(BUILTINS) <= {node.name.text for node in nodes if isinstance(node, s.Call)}
    for said, variants in ((SAID, ()), (SAID_IN_THE_VARIANT, ("plutocracy",))):
        words = " ".join(words_of(book(EVERYTHING, *variants)).split())
        assert [kind.__name__ for kind, phrase in said.items() if " ".join(phrase.split()) not in words] == []


def test_every_kind_of_change_is_marked_where_it_applies():
    words = words_of(book(EVERYTHING, "plutocracy", **{"frost.rival": "red"}))
    by = "by the variant “plutocracy”)"
    assert f"pearl (added {by}" in words and "frost (changed by a setting)" in words
    assert f"Move a chip from the bank to player 1’s purse. (added {by}" in words
    assert f"Move 3 (changed {by} chips" in words
    assert f"Pay. (changed {by}" in words and f"Beg (added {by}" in words
    assert (
        "For frost, rival is red." in words
        and "Fiddle" not in words
        and "What is different" not in words_of(book(EVERYTHING))
    )


def test_a_branch_that_an_option_rules_out_is_left_out():
    assert "Nobody may peek" not in words_of(book(EVERYTHING))
    words = words_of(book(EVERYTHING, peeking=False))
    assert "Announce “Nobody may peek.” (changed with “peeking”)" in words and "Look at" not in words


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
        ("not (a < 1 or b >= 2)", "The a is at least 1 and the b is less than 2."),
        ("not (a == 1 and b != 2)", "Either the a is not 1 or the b is 2."),
        ("a > 1 and (b == 1 or b == 3)", "The a is more than 1 and (either the b is 1 or the b is 3)."),
        ("a - (b - 1) <= (a + 1) * 2", "The a minus (the b minus 1) is at most (the a plus 1) times 2."),
        ("not count(bank) < 1", "There is a coin in the bank."),
        ("count(bank) <= 1", "There is at most 1 coin in the bank."),
        ("not any(count(p.coins) > 2 for p in others)", "There is no other player who has more than 2 coins."),
        ("not all(count(p.coins) == 0 for p in Player)", "There is a player who has a coin."),
        ("all(coin in p.coins for p in Player)", "Every player has a coin."),
        ("2 <= a and not 1 > b", "The a is at least 2 and the b is at least 1."),
        ("a not in [1, 2]", "The a is not 1 or 2."),
        ("a in 1..count(Player) * 3", "The a is from 1 to 6."),
    ],
)
def test_a_condition_keeps_its_sense(rules, condition, words):
    assert words in words_of(rulebook(rules(CONDITIONS.format(condition))))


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
        ("require count(den, wolf(me)) == 2", "There are exactly 2 wolves of yours in the den."),
        ("require all(d.pips >= x.pips for x in tray)", "the chosen die’s number of pips is at least that die’s"),
        ("dealer += 1", "Set the dealer to the player after the dealer."),
        ("dealer -= 1", "Set the dealer to the player before the dealer."),
        ("dealer = rival_of(me)", "Set the dealer to your rival."),
        ("dealer = first(p in Player where p != me with most p.number)", "and, among those, with the highest seat"),
        ("repeat while yes: end turn", "Repeat until a rule ends it:"),
        ("eliminate me", "You are out of the game."),
        ("eliminate me\n        back: reinstate Player", "You are out, until a rule says otherwise."),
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
    assert "Move a coin from the bank to your coins." in words_of(rulebook(game))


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
            say "{odd} `"
    """)
    blocks = rulebook(game)
    for html in (as_html(blocks), MARKDOWN.render(as_markdown(blocks))):
        page = Page(html)
        assert page.words.count(odd) == 5 and "a|<i>" in page.words and "곡식_수" in page.words
        assert not {"b", "i", "img", "s", "ol"} & set(page.tags) and page.tags.count("h1") == 1
        assert all(link.startswith("#") for link in page.links) and not re.search("[\x00-\x08\x1b]", html)


@given(st.lists(st.sampled_from([*"\\`*_[]<>|~&#-+=!(). 1a", "1.", "---", "    "]), min_size=1, max_size=8))
def test_markdown_shows_any_text_as_it_is(parts):
    written = d.text("".join(parts)) or "a"
    blocks = [d.Heading(2, written), d.Paragraph(written), d.Items([d.Item(written)]), d.Table([written], [[written]])]
    page = Page(MARKDOWN.render(as_markdown(blocks)))
    assert page.tags == ["h2", "p", "ul", "li", "table", "thead", "tr", "th", "tbody", "tr", "td"]
    assert [line for line in page.words.split("\n") if line] == [written] * 5
