"""A real `rulesrun serve`, and a visitor with no browser."""

import html
import http.client
import json
import multiprocessing
import os
import re
import sys
import time
from contextlib import closing
from urllib.parse import urlencode, urlsplit

from rulesrun.cli import main

PATIENCE = 60


# Starting Python anew would take longer than most of these tests do.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["rulesrun.cli.commands.serve", "rulesrun.web.serving", __name__])


def _run_command(arguments, folder, environment, output):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(output.fileno(), 1)
    os.dup2(os.open("serve.log", os.O_WRONLY | os.O_APPEND | os.O_CREAT), 2)
    sys.stdout, sys.stderr = (os.fdopen(each, "w", buffering=1, encoding="utf-8", closefd=False) for each in (1, 2))
    main(arguments)


class Served:
    def __init__(self, folder, *arguments):
        self.log, (printed, output) = folder / "serve.log", _FORKS.Pipe(duplex=False)
        command = ["serve", *map(str, arguments), "--json"]
        self.process = _FORKS.Process(
            target=_run_command, args=(command, folder, dict(os.environ), output), daemon=True
        )
        with printed, output:
            self.process.start()
            output.close()
            with open(printed.fileno(), "rb", closefd=False) as lines:
                line = lines.readline()
        assert line.startswith(b'{"seats"'), self.log.read_text()
        self.links = json.loads(line)
        self.seats = [Link(each) for each in self.links["seats"].values()]
        self.watch, self.host = Link(self.links["watch"]), Link(self.links["host"])

    def kill(self):
        self.process.kill()
        self.process.join()
        assert "Traceback" not in self.log.read_text() and "itself went wrong" not in self.log.read_text()


class Link:
    def __init__(self, url):
        self.url, self.parts = url, urlsplit(url)

    def connection(self):
        return http.client.HTTPConnection(self.parts.hostname, self.parts.port, timeout=PATIENCE)

    def request(self, method="GET", query=None, body=None, headers=None, path=None):
        connection = self.connection()
        connection.request(method, f"{path or self.parts.path}?{urlencode(query or {})}", body, headers or {})
        response = connection.getresponse()
        response.text = response.read().decode(errors="replace")
        connection.close()
        return response

    def get(self, part="view", **query):
        return self.request(query={"part": part, **query}).text

    def order(self, do, value="", view=None, headers=None):
        """As the page that shows `view` would send it."""
        view = view or self.get()
        body = json.dumps({"do": do, "value": value, "era": data(view, "era"), "turn": data(view, "turn")})
        return self.request("POST", body=body, headers={"Content-Type": "application/json", **(headers or {})})

    def play(self, move):
        response = self.order("move", move, self.wait_for(r'data-turn="\d'))
        assert response.status == 200, response.text
        return response.text

    def click(self, *clicks):
        view = self.get()
        for click in clicks:
            view = self.get(turn=data(view, "turn"), steps=data(view, "steps"), click=click)
        return view

    def wait_for(self, pattern):
        deadline = time.monotonic() + PATIENCE
        while not re.search(pattern, view := self.get()):
            assert time.monotonic() < deadline, view
            time.sleep(0.03)
        return view

    def events(self):
        """Each event of one stream, as its bytes."""
        connection = self.connection()
        connection.request("GET", f"{self.parts.path}?part=events")
        with closing(connection), connection.getresponse() as response:
            event = b""
            for line in response:
                event += line
                if line == b"\n":
                    if not event.startswith(b":"):
                        yield event
                    event = b""


def data(view, name):
    return html.unescape(re.search(f'data-{name}="([^"]*)"', view)[1])


def values(view, do):
    return [html.unescape(each) for each in re.findall(f'data-do="{do}" data-value="([^"]*)"', view)]
