"""Stands between the product and a real broker, for the faults that a broker will not produce on demand."""

import json
import threading
import urllib.error
import urllib.request
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from lab.rabbitmq import DIRECT


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    @property
    def resource(self):
        return self.path.partition("/api/")[2].partition("?")[0].partition("/")[0]

    def do_GET(self):
        self.server.requests.append((self.path, dict(self.headers)))
        try:
            self.server.answer(self)
        except (BrokenPipeError, ConnectionResetError):
            pass

    def reply(self, status, body=b"", length=None, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.send_header("Content-Length", str(length or len(body)))
        self.end_headers()
        self.wfile.write(body)

    def ask(self, broker):
        headers = {"Authorization": self.headers["Authorization"]}
        try:
            with DIRECT.open(urllib.request.Request(broker.address + self.path, headers=headers)) as reply:
                return reply.status, reply.read()
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read()

    def forward(self, broker, edit=None):
        """`edit` may change a list reply in place."""
        status, body = self.ask(broker)
        if edit and body.startswith(b"["):
            rows = json.loads(body)
            edit(rows)
            body = json.dumps(rows).encode()
        self.reply(status, body)


class Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def serve(answer):
    """Yields a server on loopback, with its `url` and the `requests` that it got."""
    with Server(("127.0.0.1", 0), Handler) as server:
        server.answer, server.requests, server.url = answer, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
