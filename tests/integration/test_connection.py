"""Reaching a broker, and failing to."""

import base64
import gzip
import hmac
import json
import subprocess
import time
from collections import Counter

import pytest
from product import error, flow, names, run
from proxy import serve

from lab.processes import free_ports
from lab.rabbitmq import Broker

PASSWORD = "p#@^(,x"


def test_a_refused_connection_says_so_without_the_password():
    (port,) = free_ports(1)
    message = error(f"--url=http://me:hunter2@127.0.0.1:{port}")
    assert f"127.0.0.1:{port}" in message and "refused" in message and "hunter2" not in message


def test_the_wrong_door(broker):
    assert "refused the login" in error(f"--url={broker.url_as('guest', 'hunter2')}")
    assert "AMQP port" in error(f"--url=http://127.0.0.1:{broker.amqp_port}")
    assert "http://127.0.0.1:15672" in error(f"--url={broker.amqp_url}")
    assert "not RabbitMQ's management API" in error(f"--url={broker.url}/nowhere")
    assert "HTTPS" in error(f"--url={broker.url.replace('http:', 'https:')}")
    assert 'did you mean "/"' in error(f"--url={broker.url}", "--vhost=//")
    broker.add_user("untagged", "pw")
    assert "monitoring tag" in error(f"--url={broker.url_as('untagged', 'pw')}")


@pytest.mark.parametrize("body", [b"<html>Welcome</html>", b'{"status": "ok"}', b""])
def test_a_page_that_is_not_the_api(body):
    with serve(lambda request: request.reply(200, body)) as server:
        assert "not RabbitMQ's management API" in error(f"--url={server.url}")


@pytest.mark.parametrize("given", ["/api/mq", "/api/mq/", "/api/mq/api", "/api/mq/api/queues/%2F"])
def test_a_gateways_prefix_may_start_with_api(given):
    with serve(lambda request: request.reply(404)) as server:
        assert f"{server.url}/api/mq/api/ is not" in error(f"--url={server.url}{given}")


def test_an_awkward_password_works_and_is_never_echoed(broker):
    broker.add_user("awkward", PASSWORD, "administrator")
    login = {"RABBITMQ_API_USER": "awkward", "RABBITMQ_API_PASSWORD": PASSWORD}
    run(f"--url={broker.url_as('awkward', PASSWORD)}", "--no-wait")
    run(f"--url={broker.address}", "--no-wait", env=login)
    run(f"--url={broker.url}", "--no-wait", env=login | {"RABBITMQ_API_PASSWORD": "the URL comes first"})
    malformed = broker.address.replace("://", f"://awkward:{PASSWORD}@")
    assert "percent-encode" in error(f"--url={malformed}")
    for mistake in ("--url=", "--ulr=", "-x", "", "--read-topology=", "--insecure=", "--with="):
        message = error(f"--url={broker.address}", mistake + malformed)
        assert "p#" not in message and "^(" not in message


def test_retries_get_past_a_few_faults(broker):
    attempts = Counter()

    def flaky(request):
        attempts[request.path] += 1
        if attempts[request.path] == 2:
            request.reply(503)
        elif attempts[request.path] > 2:
            request.forward(broker)

    with serve(flaky) as proxy:
        run(f"--url={proxy.url}", "--no-wait")
    assert set(attempts.values()) == {3}


@pytest.mark.parametrize("resource", ["bindings", "consumers", "parameters"])
@pytest.mark.parametrize("fault", ["cut", "cut quietly", "500", "slow"])
def test_a_failed_reply_leaves_the_old_files(broker, tmp_path, resource, fault):
    def answer(request):
        if request.resource != resource:
            request.forward(broker)
        elif fault == "slow":
            time.sleep(3)
        else:
            request.reply(500 if fault == "500" else 200, b'[{"sour', length=99 if fault == "cut" else None)

    for name in ("s.json", "out.dot"):
        (tmp_path / name).write_text("old")
    with serve(answer) as proxy:
        outputs = [f"--save-topology={tmp_path}/s.json", f"--output={tmp_path}/out.dot"]
        message = error(f"--url={proxy.url}", f"--timeout={1 if fault == 'slow' else 60}", *outputs)
    assert {"cut": "cut short", "cut quietly": "not valid JSON", "500": "HTTP 500", "slow": "--timeout"}[
        fault
    ] in message
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old", "old"]


def test_credentials_follow_a_redirect_within_the_origin_only(broker):
    def moved(request):
        if request.path.startswith("/old"):
            request.reply(301, Location=request.path.removeprefix("/old"))
        else:
            request.forward(broker)

    with serve(moved) as proxy:
        run(f"--url={proxy.url}/old", "--no-wait")
        with serve(lambda request: request.reply(302, Location=proxy.url + request.path)) as other:
            proxy.requests.clear()
            assert "another origin" in error(f"--url={other.url}")
        assert proxy.requests == []


def test_a_reply_past_the_limit_is_refused():
    bomb = gzip.compress(b"[" + b" " * (513 << 20), 1)

    def answer(request):
        request.reply(200, bomb, Content_Encoding="gzip") if request.resource == "bindings" else time.sleep(30)

    with serve(answer) as server:
        assert "limit of 512 MiB" in error(f"--url={server.url}")


def certificate(folder, name, *options):
    files = ["-keyout", f"{name}.key", "-out", f"{name}.pem"]
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={name}", *files, *options]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def token(key):
    def part(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    claims = {"sub": "ci", "aud": ["lab"], "exp": int(time.time()) + 3600}
    claims["scope"] = ["lab.tag:administrator", "lab.read:*/*"]
    text = b".".join(part(json.dumps(each).encode()) for each in ({"alg": "HS256", "typ": "JWT", "kid": "k"}, claims))
    return (text + b"." + part(hmac.digest(key, text, "sha256"))).decode()


@pytest.mark.rabbitmq
def test_tls_tokens_and_a_path_prefix(tmp_path):
    signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
    certificate(tmp_path, "ca")
    certificate(tmp_path, "server", *signed, "-addext", "subjectAltName=IP:127.0.0.1")
    certificate(tmp_path, "client", *signed)
    (port,), key = free_ports(1), b"k" * 33
    config = f"""
        management.ssl.ip = 127.0.0.1
        management.ssl.port = {port}
        management.ssl.cacertfile = {tmp_path}/ca.pem
        management.ssl.certfile = {tmp_path}/server.pem
        management.ssl.keyfile = {tmp_path}/server.key
        management.ssl.verify = verify_peer
        management.ssl.fail_if_no_peer_cert = true
        auth_backends.1 = internal
        auth_backends.2 = rabbit_auth_backend_oauth2
    """
    signing_key = f'#{{<<"kty">> => <<"oct">>, <<"k">> => <<"{base64.urlsafe_b64encode(key).decode()}">>}}'
    advanced = f"""[{{rabbitmq_auth_backend_oauth2, [{{resource_server_id, <<"lab">>}},
        {{key_config, [{{signing_keys, #{{<<"k">> => {{map, {signing_key}}}}}}}]}}]}}]."""
    plugins = ["rabbitmq_management", "rabbitmq_auth_backend_oauth2"]
    with Broker(config, plugins, prefix="/rabbit", advanced=advanced) as broker:
        broker.api("PUT", "queues/%2F/seen", {"durable": True})
        url, trust = f"--url=https://127.0.0.1:{port}/rabbit", f"--cacert={tmp_path}/ca.pem"
        client = [f"--cert={tmp_path}/client.pem", f"--key={tmp_path}/client.key"]
        assert "--cacert" in error(url, *client)
        assert "--cert" in error(url, trust)
        assert "--cacert" in error(url.replace("127.0.0.1", "localhost"), trust, *client)
        assert names(flow(url, trust, *client)) == names(flow(url, "--insecure", *client)) == ["seen"]

        for ending in ("", "/", "/api", "/api/", "/#/queues/%2F/seen", "/index.html#/", "/api/overview"):
            assert names(flow(f"--url={broker.address}{ending}")) == ["seen"]
        assert "path prefix" in error(f"--url=http://127.0.0.1:{broker.http_port}")

        assert names(flow(f"--url={broker.address}", env={"RABBITMQ_API_TOKEN": token(key)})) == ["seen"]
        forged = token(b"x" * 33)
        message = error(f"--url={broker.address}", env={"RABBITMQ_API_TOKEN": forged})
        assert "RABBITMQ_API_TOKEN" in message and forged[-20:] not in message
