"""Visit the built site in a Chromium that can reach no other host."""

import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

SITE = Path(__file__).parents[2] / "build" / "site"
NO_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
]


class Handler(SimpleHTTPRequestHandler):
    def log_request(self, code="-", size="-"):
        self.server.requests.append((self.command, self.path, int(code)))

    def log_error(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """Plain files with no special header, and not at the root, as on GitHub Pages."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=SITE.parent))
        self.url = f"http://127.0.0.1:{self.server_port}/{SITE.name}/"
        self.requests = []

    def handle_error(self, *_):
        """A page that closes breaks off its downloads."""


@contextmanager
def served_site():
    assert (SITE / "try" / "index.html").exists(), "run `make site` first"
    with Server() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def chromium():
    programs = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, programs)), None)
    assert program, "put Chromium on PATH, or name it in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=NO_NETWORK)
