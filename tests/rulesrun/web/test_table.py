"""The life of a served game, through its links."""

import json
import os
import re
import resource
import signal
import socket
import stat
from pathlib import Path

from rulesrun.saves import read_save
from tests.rulesrun.web.served import data, values

TWO = ("--seats", "human,human")
THREE = ("--seats", "human,human,human")


def moves(folder, name="game.yaml"):
    return list(read_save(folder / name).moves)


def test_links_are_private_and_the_game_is_saved_before_any_move(serve, tmp_path):
    table = serve("tictactoe", "--seats", "random,human", "--think", "30")
    links = [*table.links["seats"].values(), table.links["watch"], table.links["host"]]
    keys = {re.fullmatch(r"http://127\.0\.0\.1:\d+/t/([0-9a-f]{32})", link)[1] for link in links}
    assert list(table.links) == ["seats", "watch", "host"] and list(table.links["seats"]) == ["p2"] and len(keys) == 3
    assert stat.S_IMODE((tmp_path / "game.yaml.keys").stat().st_mode) == 0o600
    bots_key = json.loads((tmp_path / "game.yaml.keys").read_text())["seats"][0]
    assert table.watch.request(path=f"/t/{bots_key}").status == 404
    assert 'data-turn=""' in table.watch.get("page")
    promised = json.loads((Path(__file__).parents[2] / "promises/public.json").read_text(encoding="utf-8"))["routes"]
    assert set(promised["links"]) <= set(table.links)
    assert [part for part in promised["parts"] if table.watch.request(query={"part": part}).status >= 300] == []
    for link, orders in ((table.seats[0], promised["seat"]), (table.host, promised["host"])):
        assert [order for order in orders if link.order(order, "never").status in (400, 403)] == []
    os.kill(table.process.pid, signal.SIGINT)
    table.process.join(30)
    assert table.process.exitcode == 0 and "rulesrun serve" in table.log.read_text()
    written = (tmp_path / "game.yaml").read_text() + table.log.read_text()
    assert not any(secret in written for secret in [*keys, f":{table.watch.parts.port}"])


def test_nobody_plays_twice_or_out_of_turn_and_a_kill_loses_nothing(serve, tmp_path, cli):
    table = serve("tictactoe", *TWO)
    ann, bo = table.seats
    first = ann.get()
    assert [link.order("move", "put a1", first).status for link in (bo, table.watch, table.host)] == [409, 403, 403]
    assert ann.order("move", "put z9", first).status == 422
    assert [ann.order("move", "put a1", first).status for _ in range(2)] == [200, 409]
    bo.play("put b2")
    assert ann.order("move", "put a2", first).status == 409
    assert "in use" in cli("serve", "game.yaml").stderr
    before_the_kill = ann.get()
    table.kill()
    assert moves(tmp_path) == ["put a1", "put b2"]
    assert serve("game.yaml").links == table.links
    assert ann.order("move", "put a2", before_the_kill).status == 409
    ann.play("put a2")
    assert json.loads(cli("resume", "game.yaml", "--json", input="put c3\n").stdout)["decisions"] == 4


def test_choices_together_come_in_any_order_and_outlive_a_kill(serve, tmp_path, sealed_rules):
    table = serve(sealed_rules, *THREE)
    ann, bo, cy = table.seats
    views = [link.get() for link in table.seats]
    assert [cy.order("move", "bid 3", views[2]).status for _ in range(2)] == [200, 409]
    assert "You have chosen: bid 3" in cy.get() and "Waiting for Player 1 and Player 2" in table.watch.get()
    assert ann.order("move", "bid 1", views[0]).status == 200
    table.kill()
    serve("game.yaml")
    ann.order("undo")
    for link in (bo, cy):
        link.order("agree", values(link.get(), "agree")[0])
    assert moves(tmp_path) == [] and "You have chosen: bid 3" in cy.get()
    bo.play("bid 2")
    ann.play("bid 0")
    assert moves(tmp_path) == ["bid 0", "bid 2", "bid 3"] and read_save(tmp_path / "game.yaml").sealed == ()


def test_a_bot_chooses_together_with_a_human_and_not_after(serve, tmp_path, sealed_rules):
    table = serve(sealed_rules, "--seats", "human,random")
    table.watch.wait_for(r"Waiting for Player 1\.")
    [(_, bots_choice)] = read_save(tmp_path / "game.yaml").sealed
    table.seats[0].play("bid 1")
    assert moves(tmp_path) == ["bid 1", bots_choice]


def test_an_undo_needs_everyone_and_is_marked_after_a_draw(serve, tmp_path, sealed_rules):
    table = serve(sealed_rules, *THREE)
    ann, bo, cy = table.seats
    for link in table.seats:
        link.play("bid 0")
    asked = ann.get()
    ann.play("draw")
    ann.order("undo")
    [number] = values(bo.get(), "agree")
    assert "the save will be marked" in bo.get() and table.host.order("agree", number).status == 403
    assert [link.order("agree", number).status for link in (ann, bo, bo)] == [200] * 3 and len(moves(tmp_path)) == 4
    cy.order("refuse", number)
    assert "did not agree" in ann.get()
    ann.order("undo")
    assert bo.order("agree", number).status == 409
    for link in (bo, cy):
        link.order("agree", values(link.get(), "agree")[0])
    assert len(moves(tmp_path)) == 3 and "undo past a reveal" in read_save(tmp_path / "game.yaml").marks[0]
    assert ann.order("move", "draw", asked).status == 409


def test_a_mistake_in_the_rules_is_shown_without_its_secrets_and_a_reload_mends_it(serve, tmp_path, sealed_rules):
    table, rules = serve(sealed_rules, *TWO, "--seed", "987654321"), tmp_path / sealed_rules
    ann, bo = table.seats
    ann.play("bid 3")
    bo.play("bid 1")
    assert ann.order("move", "stumble").status == 422 and len(moves(tmp_path)) == 2
    seats, hosts = (re.search(r"(?s)<pre>(.*)</pre>", link.get())[1] for link in (bo, table.host))
    assert seats == "sealed.rules:18" and "from played" in hosts and "987654321" not in hosts
    assert "rulesrun replay" in table.log.read_text()

    text = rules.read_text()
    rules.write_text(text.replace("from played", "from plaid"))
    table.host.wait_for("did you mean")
    rules.write_text(text.replace("move first(me.hand) from played to me.hand", "award 9 to me for bids"))
    table.host.wait_for("Reload the game")
    assert "Reload" not in ann.get() and ann.order("reload").status == 403
    table.host.order("reload")
    assert "mistake" not in ann.play("stumble") and moves(tmp_path) == ["bid 3", "bid 1", "stumble"]

    rules.write_text(rules.read_text().replace("0..3", "2..3"))
    table.host.wait_for("Reload the game")
    assert "only 1 of the 3 moves" in table.host.order("reload").text
    table.host.order("reload", "1")
    [newer] = tmp_path.glob("sealed-*.yaml")
    assert moves(tmp_path, newer.name) == ["bid 3"] and len(moves(tmp_path)) == 3


def test_a_saved_card_table_offers_a_reload(serve, tmp_path, sealed_rules):
    rules, cards = tmp_path / sealed_rules, tmp_path / "cards.csv"
    rules.write_text(re.sub(r": 1 of each named .*", ' from "cards.csv"', rules.read_text()))
    cards.write_text("name,copies,value\nace,9,1\n")
    table = serve(sealed_rules, *TWO)
    cards.write_text("name,copies,value\nking,9,1\n")
    table.host.wait_for("Reload the game")
    table.host.order("reload")
    assert "king" in table.seats[0].get()


def test_a_full_disk_refuses_the_move_and_the_game_goes_on_when_there_is_room(serve, tmp_path):
    table = serve("tictactoe", *TWO)
    ann, bo = table.seats
    ann.play("put a1")
    _, most = resource.prlimit(table.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(table.process.pid, resource.RLIMIT_FSIZE, (1000, most))
    assert bo.order("move", "put b2").status == 507
    assert "cannot be saved" in ann.get() and data(ann.get(), "decisions") == "1" and moves(tmp_path) == ["put a1"]
    resource.prlimit(table.process.pid, resource.RLIMIT_FSIZE, (most, most))
    assert "cannot be saved" not in bo.play("put b2") and moves(tmp_path) == ["put a1", "put b2"]


def test_notes_reach_the_replay_and_another_game_keeps_the_links(serve, tmp_path, cli):
    table = serve("tictactoe", *TWO, "--names", "Ann,Bo")
    ann, bo = table.seats
    ann.play("put a1")
    assert [bo.order("note", "Too\nstrong \x1b[2J").status for _ in range(2)] == [200, 200]
    assert [bo.order("note", text).status for text in (" ", "x" * 501)] == [422, 422]
    assert table.watch.order("note", "Hello").status == 403 and ann.order("again").status == 409
    for link, move in zip([bo, ann] * 2, ["put b1", "put a2", "put b2", "put a3"], strict=True):
        link.play(move)
    replay = cli("replay", "game.yaml").stdout
    assert replay.count("Too strong") == 1 and "\x1b[2J" not in replay
    assert replay.index("a1") < replay.index("Note by Bo: Too strong") < replay.index("b1")
    ann.order("again")
    bo.order("agree", values(bo.get(), "agree")[0])
    ann.play("put c3")
    table.kill()
    assert serve("game.yaml").links == table.links and data(bo.get(), "decisions") == "1" and len(moves(tmp_path)) == 5


def test_a_bot_answers_and_a_hint_points_out_its_move(serve, tmp_path):
    [ann] = serve("tictactoe", "--seats", "human,greedy", "--think", "0.2").seats
    ann.play("put b2")
    hint = ann.order("hint", view=ann.wait_for(r'data-turn="\d')).text
    [move] = values(hint, "move")
    assert "Hint: " in hint and len(moves(tmp_path)) == 2 and move not in moves(tmp_path)


def test_a_mistake_in_the_final_scoring_keeps_the_game_open(serve, tmp_path, sealed_rules):
    rules = tmp_path / sealed_rules
    rules.write_text(rules.read_text().replace("    highest", "    share = 6 / (2 - count(me.hand))\n    highest"))
    ann, bo = serve(sealed_rules, *TWO).seats
    for link, move in ((ann, "bid 0"), (bo, "bid 0"), (ann, "draw")):
        link.play(move)
    assert bo.order("move", "rest").status == 422 and "mistake in the rules" in ann.get()
    assert "Final scores" in bo.play("draw")


def test_a_player_who_asks_not_to_be_stopped_is_passed_for(serve):
    table = serve("levees", *TWO, "--seed", "1")
    assert "carry on" in table.seats[0].get() + table.seats[1].get()
    for link in table.seats:
        link.order("stop", "never")
    assert 'data-step="do:carry_on"' not in table.seats[0].wait_for('data-step="do:walk"')


def test_a_table_that_cannot_open_leaves_no_save(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("serve", "tictactoe", "--save", "game.yaml", "--port", taken.getsockname()[1])
    assert done.returncode == 2 and "in use" in done.stderr and not (tmp_path / "game.yaml").exists()
