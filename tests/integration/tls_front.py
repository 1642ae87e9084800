"""Ends TLS in front of a port of this machine, as a load balancer does."""

import select
import socket
import socketserver
import ssl
import threading
from contextlib import contextmanager, suppress


@contextmanager
def tls_front(port, certificate, key):
    """Yields the port that it listens on."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)

    def relay(connection, *_):
        with suppress(OSError), context.wrap_socket(connection, server_side=True) as client:
            with socket.create_connection(("127.0.0.1", port)) as server:
                while True:
                    ready = select.select([client, server], [], [])[0][0]
                    if not (data := ready.recv(65536)):
                        return
                    (server if ready is client else client).sendall(data)

    class Front(socketserver.ThreadingTCPServer):
        daemon_threads = True
        request_queue_size = 64

    with Front(("127.0.0.1", 0), relay) as front:
        threading.Thread(target=front.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield front.server_address[1]
        finally:
            front.shutdown()
