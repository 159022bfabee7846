"""How long a move takes to reach every page of a served table, while a bot thinks. It needs the `web` extra.

python benchmarks/serve.py [--moves 30]
"""

import argparse
import asyncio
import html
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode, urlsplit

GAME, SEATS, ONLOOKERS, LIMIT_MS = "frankszoo", 7, 50, 250
# A real bot thinks only in its own turn. This one never stops, so that every move meets it at work.
BUSY_BOT = """
import threading

class Busy:
    is_thinking = False

    def choose(self, decision):
        if not self.is_thinking:
            self.is_thinking = True
            threading.Thread(target=self.think, args=(decision.sample(),), daemon=True).start()
        return decision.moves[0]

    def think(self, state):
        while True:
            state.playout(0)
"""


async def connect(link: str, query: dict[str, str], order: dict[str, str] | None = None):
    parts, body = urlsplit(link), json.dumps(order) if order else ""
    reader, writer = await asyncio.open_connection(parts.hostname, parts.port, limit=2**24)
    head = f"{'POST' if order else 'GET'} {parts.path}?{urlencode(query)} HTTP/1.0\r\nHost: {parts.netloc}\r\n"
    writer.write(f"{head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
    return reader, writer


async def fetch(link: str, query: dict[str, str], order: dict[str, str] | None = None) -> str:
    reader, writer = await connect(link, query, order)
    answer = await reader.read()
    writer.close()
    return answer.decode()


def data(view: str, name: str) -> str:
    return html.unescape(re.search(f'data-{name}="([^"]*)"', view)[1])


async def next_view(reader: asyncio.StreamReader, decisions: int) -> str:
    while True:
        event = (await reader.readuntil(b"\n\n")).decode()
        if f'data-decisions="{decisions}"' in event:
            return event


async def a_move(link: str, view: str) -> str:
    turn = data(view, "turn")
    while not (ready := re.search(r'data-do="move" data-value="([^"]*)"', view)):
        click = re.findall(r'<button class="lit" data-step="([^"]*)"', view)[-1]
        view = await fetch(link, {"part": "view", "turn": turn, "steps": data(view, "steps"), "click": click})
    return html.unescape(ready[1])


async def measure(links: dict, moves: int) -> list[float]:
    """The host's page stands in for the bot's seat. Nothing is timed until the bot has begun."""
    seats, waits, decisions, is_thinking = list(links["seats"].values()), [], 0, False
    pages = [*seats, links["host"], *[links["watch"]] * ONLOOKERS]
    streams = [await connect(link, {"part": "events"}) for link in pages]
    views = await asyncio.gather(*(next_view(reader, 0) for reader, _ in streams))
    while len(waits) < moves:
        decisions += 1
        asked = [(link, view) for link, view in zip(seats, views, strict=False) if data(view, "turn")]
        orders = [
            (link, {"do": "move", "value": await a_move(link, view), "turn": data(view, "turn")})
            for link, view in asked
        ]
        start = time.perf_counter()
        sent = [asyncio.create_task(fetch(link, {}, order)) for link, order in orders]
        views = await asyncio.gather(*(next_view(reader, decisions) for reader, _ in streams))
        if sent and is_thinking:
            waits.append(1000 * (time.perf_counter() - start))
        await asyncio.gather(*sent)
        is_thinking = is_thinking or not sent
    return waits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=30)
    moves = parser.parse_args().moves
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "busy.py").write_text(BUSY_BOT, encoding="utf-8")
        seats = ",".join(["busy.py:Busy", *["human"] * (SEATS - 1)])
        options = ["--seats", seats, "--seed", "1", "--think", "0.5", "--port", "0", "--save", "game.yaml", "--json"]
        command = [sys.executable, "-m", "rulesrun", "serve", GAME, *options]
        home = os.environ | {"XDG_DATA_HOME": folder}
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, cwd=folder, env=home
        ) as server:
            try:
                waits = asyncio.run(measure(json.loads(server.stdout.readline()), moves))
            finally:
                server.terminate()
    print(f"{GAME}, {SEATS} seats and {ONLOOKERS} onlookers, {moves} moves, each to the last page to get it:")
    print(f"median {statistics.median(waits):.0f} ms, slowest {max(waits):.0f} ms")
    sys.exit(max(waits) > LIMIT_MS)


if __name__ == "__main__":
    main()
