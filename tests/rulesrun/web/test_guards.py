"""What a table refuses, and what it keeps inert."""

import json
import re
import subprocess
import sys
from itertools import takewhile
from types import SimpleNamespace

import pytest

from rulesrun.saves import SaveError
from rulesrun.web import addresses, guards
from rulesrun.web.keys import Keys, keys_path, read_keys, write_keys

JSON = {"Content-Type": "application/json"}
PICTURED = """
game "Pictured"
players 2
components:
    piece Card: 1 each of fine, outside, linked, false
    shown: row of Card
setup:
    move [fine, outside, linked, false] from box to shown
flow:
    take turns once: choose rest, wave
actions:
    rest
    wave
display:
    fine: image "art/fine.svg", colour "#12ab34"
    outside: image "../outside.svg"
    linked: image "linked.svg"
    false: image "false.png"
"""


def test_requests_that_are_not_the_pages_own_are_refused(serve):
    table = serve("tictactoe", "--seats", "human,human", "--url", "https://games.example.org/")
    assert table.links["watch"].startswith("https://games.example.org/t/")
    port = json.loads((table.log.parent / "game.yaml.keys").read_text())["port"]
    ann = table.seats[0]
    ann.parts = ann.parts._replace(netloc=f"127.0.0.1:{port}")

    hosts = ["games.example.org", f"localhost:{port}", "other.example.org", "localhost.example.org", "a@localhost", ""]
    assert [ann.request(headers={"Host": host}).status for host in hosts] == [200, 200, 421, 421, 421, 421]
    assert '<html lang="ko">' in ann.request(headers={"Accept-Language": "fr,ko-KR;q=0.9,en;q=0.8"}).text
    origins = ["https://other.example.org", "null", "http://127.0.0.1:1", "https://games.example.org"]
    assert [ann.order("move", "put a1", headers={"Origin": each}).status for each in origins] == [403, 403, 403, 200]

    bodies = [b"", b"[]", b'{"do": 1}', b"[" * 8000, b"\xff", b'{"do": "note", "value": "\\ud800"}', b" " * 9000]
    assert [ann.request("POST", body=each, headers=JSON).status for each in bodies] == [*[400] * 5, 200, 413]
    assert ann.request("POST", body=b'{"do": "undo"}', headers={"Content-Type": "text/plain"}).status == 400
    assert ann.request(headers={"Cookie": "a" * 20_000}).status in (400, 431)
    paths = ["/", "/t/", "/static/../app.py", "/static/%2e%2e%2fapp.py", "/t/" + "0" * 32, "/t/%ff%00"]
    for response in [*(ann.request(path=path) for path in paths), ann.request(query={"part": "keys"})]:
        assert response.status == 404 and response.getheader("Content-Security-Policy") == guards.POLICY
    assert "unsafe" not in guards.POLICY + ann.request(query={"part": "rules"}).getheader("Content-Security-Policy")

    guesses = [ann.request(path="/t/" + "1" * 32).status for _ in range(40)]
    assert guesses[0] == 404 and 429 in guesses and ann.request().status == 200
    streams = [ann.events() for _ in range(guards.MOST_PAGES_OF_A_LINK)]
    assert all(next(each).startswith(b"data: ") for each in streams)
    assert [ann.request(query={"part": part}).status for part in ("events", "vacancy")] == [429, 429]
    streams.pop().close()
    assert any(ann.request(query={"part": "vacancy"}).status == 204 for _ in range(200))


def test_an_allowance_is_spent_and_earned_by_each_caller_alone(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(guards.time, "monotonic", lambda: now[0])
    allowance = guards.Allowance(2, 0.5)
    assert [allowance.grants(caller) for caller in "aaab"] == [True, True, False, True]
    now[0] = 2.0
    assert [allowance.grants(caller) for caller in "aa"] == [True, False]


def test_only_images_that_lie_beside_the_rules_are_served(serve, tmp_path):
    folder, picture = tmp_path / "rules", '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'
    (folder / "art").mkdir(parents=True)
    (folder / "pictured.rules").write_text(PICTURED)
    for path in (folder / "art/fine.svg", folder / "unnamed.svg", tmp_path / "outside.svg", folder / "false.png"):
        path.write_text(picture)
    (folder / "linked.svg").symlink_to(tmp_path / "outside.svg")
    table = serve("rules/pictured.rules")
    names = ["art/fine.svg", "../outside.svg", "linked.svg", "false.png", "unnamed.svg", "pictured.rules"]
    responses = [table.watch.request(query={"part": "image", "name": name}) for name in names]
    assert [each.status for each in responses] == [200, *[404] * 5]
    assert "sandbox" in responses[0].getheader("Content-Security-Policy")
    assert table.watch.get().count("<img") == 1 and "linked.svg" in table.log.read_text()
    assert table.watch.get("colours") == ".c-12ab34 { --c: #12ab34; }\n"


def test_keys_that_others_could_read_or_that_are_damaged_are_not_used(tmp_path):
    save, keys = tmp_path / "game.yaml", Keys.fresh(2)
    write_keys(keys, save)
    assert read_keys(save) == keys
    whole = keys_path(save).read_text()
    for text in ("", "[]", whole[:-9], whole.replace(keys.host, "abc"), whole.replace('"port": 0', '"port": "0"')):
        keys_path(save).write_text(text)
        with pytest.raises(SaveError, match="damaged"):
            read_keys(save)
    keys_path(save).chmod(0o644)
    with pytest.raises(SaveError, match="not private"):
        read_keys(save)


@pytest.mark.parametrize(("arguments", "codes"), [([], 0), (["--url", "https://games.example.org"], 2)])
def test_each_seat_gets_a_qr_code_where_a_phone_can_reach_it(tmp_path, arguments, codes):
    command = [sys.executable, "-m", "rulesrun", "serve", "tictactoe", "--seats", "human,human", "--port", "0"]
    with subprocess.Popen([*command, *arguments], stdout=subprocess.PIPE, encoding="utf-8", cwd=tmp_path) as process:
        printed = "".join(takewhile(lambda line: "The host" not in line, process.stdout))
        process.kill()
    links = re.findall(r"http\S+", printed)
    assert len(links) == 3 and sum(addresses.qr_code(link).strip() in printed for link in links) == codes


@pytest.mark.parametrize(
    ("address", "base"),
    [("0.0.0.0", "http://10.0.0.7:80"), ("::", "http://10.0.0.7:80"), ("::1", "http://[::1]:80")],
)
def test_a_table_open_to_the_network_links_to_its_address_there(monkeypatch, address, base):
    owned = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.0.9", "wlan0": "10.0.0.7"}
    adapters = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in owned.items()]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)
    assert addresses.own_base(address, SimpleNamespace(getsockname=lambda: (address, 80))) == base
