"""`lua-embed serve`: serves the site on loopback, rebuilds it on a change, and reloads the page."""

from __future__ import annotations

import argparse
import hashlib
import html
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.watch import changes
from lua_embed.site.commands import load_config
from lua_embed.site.config import Settings, find_config, is_within
from lua_embed.site.inputs import project_files
from lua_embed.site.problems import problem

_EVENTS = "/.lua-embed/events"
_RELOADER = (
    '<script>new EventSource("%s").onmessage = event => '
    '{ if (event.data !== "%s") location.reload(); };</script>'
)
_OVERLAY = (
    "position:fixed;inset:0;z-index:99999;margin:0;padding:2em;overflow:auto;"
    "background:#201a1a;color:#fdd"
)
_ECHO_SECONDS = 1.5
_FLAGS = ("verbose", "debug", "force")
_VALUES = ("config", "site_dir", "build_dir", "site_url", "dump_index_json", "jobs", "error_format")
_LIMITS = ("time_limit", "memory_limit", "depth_limit")


class _Builder:
    """Builds in a fresh process each time, because a process with threads must not fork."""

    def __init__(self, options: argparse.Namespace, scratch: str) -> None:
        self._options, self._list = options, os.path.join(scratch, "inputs")
        self._config = os.path.normpath(find_config(options.config))
        self._inputs: set[str] = set()
        self._contents: dict[str, bytes] = {}
        self._finished = 0.0
        self.settings, self.failure, self.version = Settings(), "", ""
        self.rebuilt = threading.Condition()
        with suppress(DiagnosticError):
            self.settings = load_config(options).settings

    def _command(self) -> list[str]:
        given = vars(self._options)
        flags = [f"--{name}" for name in _FLAGS if given[name]]
        flags += ["--no-caching"] * (given["caching"] is False)
        flags += [
            f"--{n.replace('_', '-')}={given[n]}" for n in _VALUES + _LIMITS if given[n] is not None
        ]
        flags += [f"--profile={profile}" for profile in given["profile"]]
        return [sys.executable, "-m", "lua_embed", "build", f"--list-inputs={self._list}", *flags]

    def build(self) -> None:
        done = subprocess.run(
            self._command(), stderr=subprocess.PIPE, encoding="utf-8", errors="replace"
        )
        sys.stderr.write(done.stderr)
        print("The build failed." if done.returncode else "Built.", flush=True)
        with suppress(DiagnosticError):
            self.settings = load_config(self._options).settings
        with suppress(OSError), open(self._list, encoding="utf-8") as file:
            self._inputs |= {os.path.normpath(path) for path in json.load(file)}
        with self.rebuilt:
            self.failure = done.stderr if done.returncode else ""
            self._finished = time.monotonic()
            self.version = os.urandom(4).hex()
            self.rebuilt.notify_all()

    def needs_build(self, changed: set[str]) -> bool:
        """Not for what the last build itself wrote, or it would never rest."""
        fresh = [path for path in changed if self._has_new_content(path)]
        if time.monotonic() - self._finished > _ECHO_SECONDS:
            return bool(changed)
        site_dir = os.path.normpath(self.settings.site_dir)
        return any(
            [
                path in self._inputs
                or path == self._config
                or path.endswith(".lua")
                or is_within(path, site_dir)
                for path in fresh
            ]
        )

    def _has_new_content(self, path: str) -> bool:
        try:
            with open(path, "rb") as file:
                content = hashlib.file_digest(file, "sha1").digest()
        except OSError:
            content = b""
        previous, self._contents[path] = self._contents.get(path), content
        return content != previous

    def watched(self) -> Iterator[str]:
        """The project's files, but for the output and hidden folders; and inputs from elsewhere."""
        settings = self.settings
        yield self._config
        yield from [path for path in self._inputs if os.path.isabs(path) or path.startswith(".")]
        for top in {os.curdir, settings.site_dir, *settings.plugin_dirs}:
            hidden = top != os.curdir
            yield from project_files(top, [settings.build_dir, settings.cache_dir], hidden=hidden)


class _Handler(SimpleHTTPRequestHandler):
    builder: _Builder

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def parse_request(self) -> bool:
        """Refuse other host names, so that no web page can read the site by rebinding DNS."""
        self.directory = os.path.abspath(self.builder.settings.build_dir)
        if not super().parse_request():
            return False
        host = urlsplit("//" + self.headers.get("Host", "localhost")).hostname or ""
        if host not in ("localhost", "127.0.0.1") and not host.endswith(".localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
            return False
        return True

    def do_GET(self) -> None:
        with suppress(ConnectionError):
            if self.path == _EVENTS:
                self._send_events()
            elif not self._send_page():
                super().do_GET()

    def _send_page(self) -> bool:
        builder, path, status = self.builder, self.translate_path(self.path), HTTPStatus.OK
        if os.path.isdir(path):
            if not urlsplit(self.path).path.endswith("/"):
                return False
            path = os.path.join(path, builder.settings.index_file)
        if os.path.isfile(path) and not path.endswith((".html", ".htm")):
            return False
        version, failure = builder.version, builder.failure
        try:
            with open(path, "rb") as file:
                body = file.read()
        except (OSError, ValueError):
            body, status = (
                b"<!DOCTYPE html><title>Not found</title><h1>Not found</h1>",
                HTTPStatus.NOT_FOUND,
            )
        if failure:
            body += f'<pre style="{_OVERLAY}">{html.escape(failure)}</pre>'.encode()
        body += (_RELOADER % (_EVENTS, version)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
        return True

    def _send_events(self) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        while True:
            sent = self.builder.version
            self.wfile.write(f"data: {sent}\n\n".encode())
            with self.builder.rebuilt:
                if self.builder.version == sent:
                    self.builder.rebuilt.wait(15)


def serve(options: argparse.Namespace) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as scratch:
        builder = _Builder(options, scratch)
        try:
            server = ThreadingHTTPServer(
                ("127.0.0.1", options.port), type("Handler", (_Handler,), {"builder": builder})
            )
        except (OSError, OverflowError) as error:
            raise problem(
                "cannot-serve",
                f"cannot use port {options.port}: {error}",
                help="choose another with --port",
            ) from None
        with server:
            for number, changed in enumerate(changes(builder.watched)):
                if number == 0 or builder.needs_build(changed):
                    builder.build()
                if number == 0:
                    threading.Thread(target=server.serve_forever, daemon=True).start()
                    print(
                        f"Serving http://127.0.0.1:{server.server_port}/ (Ctrl-C stops)", flush=True
                    )
