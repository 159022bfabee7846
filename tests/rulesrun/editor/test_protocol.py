"""What the protocol asks of a server, message by message."""

import json
import subprocess
import sys
import threading

import pytest

GAME = 'game "Wait"\nplayers 2\nflow:\n    repeat 2 times:\n        as p1: choose wait\nactions:\n    wait\n'
CANCELLED = -32800

# The server, with an outline that says which text it was worked out of, and does not end until a file exists.
HELD_UP = """
import os, sys, time
from rulesrun.editor.server import language_server
from rulesrun.editor.session import Session

def outline(session, uri, real=Session.outline):
    print(session._buffers[session.paths[uri]].splitlines()[-1], file=sys.stderr, flush=True)
    while not os.path.exists(sys.argv[1]):
        time.sleep(0.01)
    return real(session, uri)

Session.outline = outline
sys.exit(language_server().serve())
"""


class Wire:
    def __init__(self, *arguments):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self.process = subprocess.Popen([sys.executable, *arguments], **pipes)
        self.watchdog = threading.Timer(40, self.process.kill)
        self.watchdog.start()
        self.heard = []

    def send(self, method, params=None, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def hear(self, **wanted):
        """The first message with these keys that has not been taken yet."""
        while not (found := [each for each in self.heard if wanted.items() <= each.items()]):
            length = int(self.process.stdout.readline().split(b":")[1])
            while self.process.stdout.readline().strip():
                pass
            self.heard.append(json.loads(self.process.stdout.read(length)))
        self.heard.remove(found[0])
        return found[0]

    def start(self, **capabilities):
        self.send("initialize", {"capabilities": capabilities}, id="start")
        self.hear(id="start")
        self.send("initialized", {})

    def open(self, uri, text):
        item = {"uri": uri, "languageId": "rules", "version": 1, "text": text}
        self.send("textDocument/didOpen", {"textDocument": item})

    def change(self, uri, version, text):
        document = {"uri": uri, "version": version}
        self.send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

    def ask_outline(self, uri, id):
        self.send("textDocument/documentSymbol", {"textDocument": {"uri": uri}}, id=id)

    def diagnostics(self):
        return self.hear(method="textDocument/publishDiagnostics")["params"]

    def finish(self):
        """What the server wrote to its standard error."""
        self.send("shutdown", id="end")
        self.hear(id="end")
        self.send("exit")
        assert self.process.wait() == 0
        return self.process.stderr.read().decode()


@pytest.fixture
def serve():
    wires = []

    def started(*arguments):
        wires.append(Wire(*(arguments or ("-m", "rulesrun", "lsp"))))
        return wires[-1]

    yield started
    for wire in wires:
        wire.watchdog.cancel()
        wire.process.kill()
        wire.process.communicate()


@pytest.fixture
def busy(serve, tmp_path):
    """A server that is at work on request 0, its file, and a function that lets it go on."""
    wire, uri = serve("-c", HELD_UP, str(tmp_path / "go")), (tmp_path / "wait.rules").as_uri()
    wire.start()
    wire.open(uri, GAME + "# first")
    wire.diagnostics()
    wire.ask_outline(uri, 0)
    assert wire.process.stderr.readline().strip() == b"# first"
    return wire, uri, (tmp_path / "go").touch


def test_a_cancelled_request_is_answered_at_once_and_never_worked_on(busy):
    wire, uri, go_on = busy
    for id in (1, 2):
        wire.ask_outline(uri, id)
    for id in (0, 1):
        wire.send("$/cancelRequest", {"id": id})
        assert wire.hear(id=id)["error"]["code"] == CANCELLED
    go_on()
    assert wire.hear(id=2)["result"]
    assert wire.finish().splitlines() == ["# first"]


def test_only_the_last_of_many_edits_is_worked_on(busy):
    wire, uri, go_on = busy
    for version in range(2, 12):
        wire.change(uri, version, f"{GAME}# edit {version}")
        wire.ask_outline(uri, version)
    assert [wire.hear(id=id)["error"]["code"] for id in (0, *range(2, 11))] == [CANCELLED] * 10
    go_on()
    assert wire.hear(id=11)["result"] and wire.diagnostics()["version"] == 11
    assert wire.finish().splitlines() == ["# edit 11"]


def test_a_request_that_is_still_wanted_is_answered_from_the_text_it_was_asked_of(busy):
    wire, uri, go_on = busy
    wire.ask_outline(uri, 1)
    wire.change(uri, 2, GAME.replace("wait", "rest"))
    # A file that is not open needs no work, so this answer shows that the edit has been read.
    wire.ask_outline("file:///closed.rules", 2)
    wire.hear(id=2)
    go_on()
    assert [each["name"] for each in wire.hear(id=1)["result"][-1]["children"]] == ["wait"]


def test_diagnostics_have_the_version_of_a_percent_encoded_file(serve, tmp_path):
    wire, uri = serve(), (tmp_path / "나의 게임.rules").as_uri()
    wire.start()
    wire.open(uri, GAME)
    assert wire.diagnostics()["version"] == 1
    wire.change(uri, 7, GAME + "\n")
    published = wire.diagnostics()
    assert (published["uri"], published["version"]) == (uri, 7)
    assert wire.finish() == ""
    assert wire.heard == [], "an editor that cannot watch files is not asked to"


def test_a_library_that_changes_on_disk_is_watched(serve, tmp_path):
    wire, library = serve(), tmp_path / "extra.rules"
    library.write_text('library "Extra"\nterms:\n    laps = 2\n')
    wire.start(workspace={"didChangeWatchedFiles": {"dynamicRegistration": True}})
    [watching] = wire.hear(method="client/registerCapability")["params"]["registrations"]
    assert watching["method"] == "workspace/didChangeWatchedFiles"
    endings = ["rules", "csv", "tsv", "xlsx", "CSV", "TSV", "XLSX"]
    assert watching["registerOptions"] == {"watchers": [{"globPattern": f"**/*.{each}"} for each in endings]}
    text = GAME.replace("flow:", 'use "extra.rules"\nflow:').replace("2 times", "laps times")
    wire.open((tmp_path / "wait.rules").as_uri(), text)
    assert "`laps`" not in str(wire.diagnostics())
    library.write_text('library "Extra"\nterms:\n    rounds = 2\n')
    wire.send("workspace/didChangeWatchedFiles", {"changes": [{"uri": library.as_uri(), "type": 2}]})
    assert "`laps`" in str(wire.diagnostics())
    library.write_text('library "Extra"\nterms:\n    laps = 3\n')
    wire.send("textDocument/didSave", {"textDocument": {"uri": library.as_uri()}})
    assert "`laps`" not in str(wire.diagnostics())
    assert wire.finish() == "" and wire.heard == []


def test_exit_without_shutdown_is_a_failure(serve):
    wire = serve()
    wire.start()
    wire.send("exit")
    assert wire.process.wait() == 1 and wire.process.stderr.read() == b""


def test_a_request_before_the_start_or_after_the_end_is_refused(serve):
    wire = serve()
    wire.ask_outline("file:///wait.rules", 1)
    assert wire.hear(id=1)["error"]["code"] == -32002
    wire.start()
    wire.send("shutdown", id=2)
    wire.ask_outline("file:///wait.rules", 3)
    assert wire.hear(id=3)["error"]["code"] == -32600
