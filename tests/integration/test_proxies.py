"""The proxy variables. The name `broker.invalid` is only ever handed to the test's own proxy."""

import socket

import pytest
from product import error
from proxy import serve

FAR = "--url=http://app:s3cret@broker.invalid:15672"


@pytest.mark.parametrize("variable", ["http_proxy", "all_proxy"])
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "127.1"])
def test_this_machine_is_never_reached_through_a_proxy(variable, host):
    with serve(lambda request: request.reply(403)) as proxy, serve(lambda request: request.reply(401)) as server:
        message = error(f"--url=http://{host}:{server.server_port}", env={variable: proxy.url})
    assert server.requests and not proxy.requests and "proxy" not in message


@pytest.mark.parametrize("status", [200, 403, 404, 407, 500])
def test_an_answer_of_the_proxy_is_not_blamed_on_the_account(status):
    with serve(lambda request: request.reply(status, b"<html>Blocked</html>")) as proxy:
        message = error(FAR, env={"http_proxy": proxy.url.replace("://", "://me:s3cret@")})
    assert proxy.requests[0][0].startswith("http://broker.invalid:15672/api/")
    assert f"the proxy {proxy.url} (from http_proxy)" in message
    assert "tags" not in message and "s3cret" not in message


def test_a_proxy_that_refuses_a_tunnel_or_is_not_there():
    with serve(None) as proxy:
        message = error(FAR.replace("http", "https"), env={"HTTPS_PROXY": proxy.url})
    assert f"the proxy {proxy.url} (from HTTPS_PROXY)" in message and "no_proxy" in message
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        assert f"the proxy http://{address}" in error(FAR, env={"http_proxy": address})
        for malformed in (f"http://me:s3cret/x@{address}", f"gopher://me:s3cret@{address}"):
            message = error(FAR, env={"http_proxy": malformed})
            assert "http_proxy" in message and "s3cret" not in message
