"""A web server on loopback that stands for every vendor, and can misbehave."""

import base64
import shutil
import socket
import ssl
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import cast
from urllib.parse import unquote

from rigs.process import Argument

PAGE = b"<!DOCTYPE html><html><body>Please sign in.</body></html>"


class Mirror(ThreadingHTTPServer):
    """Serves https://HOST/PATH as `url`/HOST/PATH, from files below `root`.

    `faults` maps the end of a path to what its next requests get, in turn: a status, "cut", "stall", "page", "whole"
    (no range), "redirect URL", or a barrier to wait at. `requests` has the path and first byte of each GET.
    """

    def __init__(self, root: Path, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.root = root
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.address}"
        self.faults: dict[str, list[int | str | threading.Barrier]] = defaultdict(list)
        self.requests: list[tuple[str, int]] = []
        self.passwords: set[str] = set()  # Each USER:PASSWORD that a GET has had.
        self.stalled, self.closing = threading.Event(), threading.Event()
        # Bound and not listening, so that it refuses every connection and no other program can take it.
        self._closed = socket.socket()
        self._closed.bind(("127.0.0.1", 0))
        self.closed_url = f"http://127.0.0.1:{self._closed.getsockname()[1]}"

    @property
    def guard(self) -> dict[str, Argument | None]:
        """An environment in which a request for any other host goes no further than loopback."""
        values = {"http_proxy": self.closed_url, "https_proxy": self.closed_url, "no_proxy": "127.0.0.1"}
        return {**values, **{name.upper(): value for name, value in values.items()}}

    def path_of(self, url: str) -> Path:
        return self.root / (unquote(url.partition("://")[2]) + ("index.html" if url.endswith("/") else ""))

    def put(self, url: str, data: bytes) -> None:
        self.path_of(url).parent.mkdir(parents=True, exist_ok=True)
        self.path_of(url).write_bytes(data)

    def downloads(self, *suffixes: str) -> list[str]:
        return [path.rpartition("/")[2] for path, _ in self.requests if path.endswith(suffixes)]

    def bazel_options(self, directory: Path) -> list[str]:
        """With these, Bazel's downloader asks this server for everything, and may ask no other."""
        rules = directory / "downloader.cfg"
        rules.write_text(f"rewrite (.*) {self.url}/$1\nallow 127.0.0.1\nblock *\n")
        return ["--norepository_disable_download", f"--experimental_downloader_config={rules}"]

    def server_close(self) -> None:
        self.closing.set()
        self._closed.close()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass

    def _answer(self, status: int, size: int, **headers: str) -> None:
        self.send_response(status)
        for name, value in {"Content_Length": str(size), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()

    def _file(self) -> Path:
        """A proxy is asked for a whole address."""
        return cast("Mirror", self.server).path_of(self.path if "://" in self.path else f"https:/{self.path}")

    def do_HEAD(self) -> None:
        file = self._file()
        self._answer(*((200, file.stat().st_size) if file.is_file() else (404, 0)))

    def do_GET(self) -> None:
        mirror, path = cast("Mirror", self.server), unquote(self.path)
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").partition("-")[0])
        mirror.requests.append((path, start))
        if credentials := self.headers.get("Authorization"):
            mirror.passwords.add(base64.b64decode(credentials.removeprefix("Basic ")).decode())
        fault = next((queue.pop(0) for end, queue in mirror.faults.items() if queue and path.endswith(end)), None)
        if isinstance(fault, threading.Barrier):
            fault.wait()
        with suppress(ConnectionError):
            if isinstance(fault, int) or not self._file().is_file():
                self._answer(fault if isinstance(fault, int) else 404, 0)
            elif fault == "page":
                self._answer(200, len(PAGE))
                self.wfile.write(PAGE)
            elif isinstance(fault, str) and fault.startswith("redirect "):
                self._answer(302, 0, Location=fault.removeprefix("redirect "))
            else:
                self._send_file(mirror, 0 if fault == "whole" else start, fault)

    def _send_file(self, mirror: Mirror, start: int, fault: object) -> None:
        size = self._file().stat().st_size
        if start and start >= size:
            self._answer(416, 0, Content_Range=f"bytes */{size}")
            return
        headers = {"Content_Range": f"bytes {start}-{size - 1}/{size}"} if start else {}
        self._answer(206 if start else 200, size - start, **headers)
        with self._file().open("rb") as file:
            file.seek(start)
            if fault not in ("cut", "stall"):
                shutil.copyfileobj(file, self.wfile, 1 << 20)
                return
            self.wfile.write(file.read(max(0, size // 2 - start)))
        if fault == "stall":
            mirror.stalled.set()
            mirror.closing.wait()


@contextmanager
def serve(root: Path, tls: ssl.SSLContext | None = None) -> Iterator[Mirror]:
    with Mirror(root, tls) as mirror:
        threading.Thread(target=mirror.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield mirror
        finally:
            mirror.shutdown()
