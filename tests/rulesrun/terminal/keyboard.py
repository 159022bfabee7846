"""The real program in a pseudo-terminal, and what a person would see of it."""

import os
import sys

import pexpect
import pyte

PROMPT = "type a move"


class Terminal:
    def __init__(self, *arguments, size=(80, 24), env=None):
        self.screen = pyte.HistoryScreen(*size, history=10_000)
        self.stream, self.received = pyte.Stream(self.screen), ""
        environment = {
            name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "COLUMNS", "LINES")
        }
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "rulesrun", *map(str, arguments)],
            dimensions=size[::-1],
            encoding="utf-8",
            env=environment | {"TERM": "xterm-256color", "PYTHONUTF8": "1"} | (env or {}),
        )
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    @property
    def scrollback(self):
        return "\n".join("".join(line[at].data for at in sorted(line)) for line in self.screen.history.top)

    def wait_for_more(self):
        data = self.child.read_nonblocking(1_000_000, timeout=120)
        self.received += data
        self.stream.feed(data)

    def until(self, *texts):
        """Wait for all of these to be on the screen."""
        try:
            while not all(map(self.text.__contains__, texts)):
                self.wait_for_more()
        except (pexpect.EOF, pexpect.TIMEOUT):
            raise AssertionError(f"{texts} never showed:\n{self.text}") from None
        return self.text

    def type(self, keys, *texts):
        self.child.send(keys)
        return self.until(*texts)

    def ended(self):
        """The exit status."""
        try:
            while True:
                self.wait_for_more()
        except pexpect.EOF:
            self.child.close()
        assert "Traceback" not in self.received and "went wrong" not in self.received, self.text
        return self.child.exitstatus
