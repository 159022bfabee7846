"""Where the table listens, and the links that lead to it."""

from __future__ import annotations

import errno
import io
import ipaddress
import re
import socket
from contextlib import suppress
from typing import Any

import ifaddr
import segno

from rulesrun.web.keys import Keys
from rulesrun_dsl.diagnostics import SettingError, wrong_setting

LOOPBACK, USUAL_PORT = "127.0.0.1", 8765
_URL = re.compile(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?(/[\w.~/-]*)?", re.ASCII | re.IGNORECASE)
# Those of containers and virtual machines, which no phone can reach.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "vethernet")


def checked_url(url: str) -> str:
    if not _URL.fullmatch(url):
        raise wrong_setting(f"`--url {url}` is not an address", "Give one such as https://games.example.org")
    return url.rstrip("/")


def listen(address: str, port: int | None, rather: int = 0) -> socket.socket:
    """With no port, the usual one if it is free. With that or with 0, any other, but `rather` the one that is given."""
    if port == 0 and rather:
        with suppress(SettingError):
            return listen(address, rather)
    try:
        found = socket.getaddrinfo(address, USUAL_PORT if port is None else port, type=socket.SOCK_STREAM)
        family, _, _, _, place = min(found, key=lambda each: each[0] != socket.AF_INET)
        is_dual = address == "::" and socket.has_dualstack_ipv6()
        return socket.create_server(place, family=family, backlog=512, dualstack_ipv6=is_dual)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE and port is None:
            return listen(address, 0)
        if code in (errno.EADDRINUSE, errno.EACCES):
            why = "in use" if code == errno.EADDRINUSE else "not open to you"
            advice = "If this table is being served already, use that one. `--port 0` picks a free port."
            raise wrong_setting(f"port {port} is {why}", advice) from None
        advice = "`--host 0.0.0.0` listens on all of them. For the name of a tunnel or a proxy, use `--url`."
        raise wrong_setting(f"`{address}` is not an address of this computer", advice) from None


def own_base(address: str, listener: socket.socket) -> str:
    """What a link starts with, unless it goes through a proxy."""
    bound, port = listener.getsockname()[:2]
    name = _address_on_the_network() if ipaddress.ip_address(bound).is_unspecified else address
    return f"http://{f'[{name}]' if ':' in name else name}:{port}"


def is_on_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def _address_on_the_network() -> str:
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), not each.ip.startswith("192.168."), each.ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str) and not each.ip.startswith(("127.", "169.254."))
    ]
    return min(found)[-1] if found else LOOPBACK


def links(base: str, keys: Keys, humans: list[int]) -> dict[str, Any]:
    seats = {f"p{seat + 1}": f"{base}/t/{keys.seats[seat]}" for seat in humans}
    return {"seats": seats, "watch": f"{base}/t/{keys.watch}", "host": f"{base}/t/{keys.host}"}


def qr_code(link: str) -> str:
    drawn = io.StringIO()
    segno.make_qr(link, error="l").terminal(drawn, border=2, compact=True)
    return drawn.getvalue()
