"""Behind a proxy that ends TLS, Jolokia 2 refuses a secure Origin. Debian has Jolokia 1, so this one is a mock."""

import json
import ssl
import threading

import pytest
from product import flow, names
from proxy import Handler, Server

from lab.processes import self_signed

BEAN = "org.apache.activemq:type=Broker,brokerName=lab,destinationType=Queue,destinationName=jobs"


class Jolokia(Handler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        if self.headers["Origin"].startswith(self.server.allowed):
            self.reply(200, json.dumps({"status": 200, "value": {BEAN: {"Name": "jobs"}}}).encode())
        else:
            self.reply(self.server.refusal, json.dumps({"status": 403, "error": "Origin is not allowed"}).encode())


@pytest.mark.parametrize("allowed, refusal", [("http:", 200), ("http:", 403), ("https:", 200)])
def test_either_origin_will_do(allowed, refusal, tmp_path):
    certificate, key = self_signed(tmp_path)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with Server(("127.0.0.1", 0), Jolokia) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.allowed, server.refusal = allowed, refusal
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            drawn = flow(f"--activemq-url=https://localhost:{server.server_port}", f"--cacert={certificate}")
        finally:
            server.shutdown()
    assert names(drawn) == ["jobs"]
