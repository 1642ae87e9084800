"""`tap` against a cluster of two nodes, one of which also speaks TLS."""

import itertools

import pytest

from lab.processes import free_ports, self_signed
from lab.rabbitmq import Broker, path
from product import error, run
from proxy import serve
from tapping import Tap, rows

pytestmark = pytest.mark.rabbitmq
MANAGEMENT = ["rabbitmq_management"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    certificate, key = self_signed(tmp_path_factory.mktemp("tls"))
    (port,) = free_ports(1)
    config = f"""
        listeners.ssl.1 = 127.0.0.1:{port}
        ssl_options.cacertfile = {certificate}
        ssl_options.certfile = {certificate}
        ssl_options.keyfile = {key}
        ssl_options.verify = verify_none
    """
    with Broker(config, MANAGEMENT) as first, Broker(plugins=MANAGEMENT, join=first) as second:
        first.tls_url, first.certificate = f"amqps://guest:guest@localhost:{port}", certificate
        yield first, second


def publish_through_each(cluster):
    for node in cluster:
        with node.connect() as connection:
            channel = connection.channel()
            channel.confirm_delivery()
            channel.basic_publish("amq.topic", node.node, b"")


def test_says_which_nodes_were_not_seen(cluster, tmp_path):
    first, second = cluster
    arguments = (f"--url={first.url}", f"--amqp-url={second.amqp_url}", "--enable-tracing")
    with Tap(tmp_path / "one.db", *arguments) as tap:
        publish_through_each(cluster)
    assert rows(tap.store, "SELECT routing_key FROM messages") == [(first.node,)]
    assert f"Not seen: whatever was published through {second.node}." in tap.summary

    second.api("PUT", path("vhosts", "/"), {"tracing": True})
    with Tap(tmp_path / "both.db", *arguments) as tap:
        publish_through_each(cluster)
    assert "2 messages" in tap.summary and "Not seen" not in tap.summary


def test_switches_nothing_through_a_load_balancer(cluster, tmp_path):
    first, second = cluster
    first.add_vhost("balanced")
    turns = itertools.cycle(cluster)
    with serve(lambda request: request.forward(next(turns))) as balancer:
        tap = ("tap", f"--store={tmp_path}/tap.db", f"--url={balancer.url}", "--vhost=balanced", "--enable-tracing")
        for node in cluster:
            message = error(*tap)
            assert "load balancer" in message and first.node in message and second.node in message
            assert not node.api("GET", path("vhosts", "balanced"))["tracing"]
            node.api("PUT", path("vhosts", "balanced"), {"tracing": True})
        assert "Not seen" not in run(*tap, "--for=0.1s").stdout
    assert all(node.api("GET", path("vhosts", "balanced"))["tracing"] for node in cluster)


def test_tls_verifies_the_broker(cluster, tmp_path):
    first, _ = cluster
    tap = ("tap", f"--store={tmp_path}/tap.db", f"--url={first.url}", "--enable-tracing", "--for=0.1s")
    assert "--cacert" in error(*tap, f"--amqp-url={first.tls_url}")
    by_address = first.tls_url.replace("localhost", "127.0.0.1")
    assert "hostname" in error(*tap, f"--amqp-url={by_address}", f"--cacert={first.certificate}")
    assert "Recorded" in run(*tap, f"--amqp-url={first.tls_url}", f"--cacert={first.certificate}").stdout
    assert "Recorded" in run(*tap, f"--amqp-url={by_address}", "--insecure").stdout


def test_refuses_to_trace_one_broker_and_read_another(cluster, broker, tmp_path):
    first, _ = cluster
    arguments = (f"--url={first.url}", f"--amqp-url={broker.amqp_url}", "--enable-tracing")
    assert "not the same broker" in error("tap", f"--store={tmp_path}/tap.db", *arguments)
    assert not first.api("GET", path("vhosts", "/"))["tracing"]
