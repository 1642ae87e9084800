"""How `tap` gets into a real RabbitMQ: vhosts, permissions and failures to connect."""

import re
import socket

from lab.rabbitmq import path
from product import error, flow
from tapping import Tap, is_traced, rows, trace


def test_several_vhosts_or_all(broker, vhost, shop, store, live):
    other, closed = vhost + " b", vhost + " c"
    broker.add_vhost(other)
    broker.add_vhost(closed)
    broker.add_user("tapper", "t", "administrator", [vhost, other])
    trace(broker, other)
    url = f"--url={broker.url_as('tapper', 't')}"
    for chosen in ([f"--vhost={vhost}", f"--vhost={other}"], ["--all-vhosts"]):
        with Tap(store, url, *chosen, "--enable-tracing") as tap, broker.connect(other, "second") as connection:
            shop.basic_publish("", "audit", b"")
            channel = connection.channel()
            channel.confirm_delivery()
            channel.basic_publish("", "audit", b"")
            tap.stop()
        assert re.search(rf"VHOST.*\n +1 +{vhost} .*no queue.* 1 +{other} +second", tap.summary, re.S)
        assert [is_traced(broker, each) for each in (vhost, other, closed)] == [False, True, False]
    assert f'Not seen: the vhost "{closed}"' in tap.summary
    assert sorted(rows(store, "SELECT vhost, queues FROM traffic")) == [(vhost, '["audit"]')] * 2 + [(other, "[]")] * 2
    assert {each["vhost"] for each in flow(f"--read-topology={store}")["nodes"] if "vhost" in each} == {vhost, other}

    assert "refused" in error(
        "tap", f"--store={store}", url, f"--vhost={vhost}", f"--vhost={closed}", "--enable-tracing"
    )
    assert not is_traced(broker, vhost)
    for each in (other, closed):
        broker.api("DELETE", path("vhosts", each))


def test_needs_only_amqp_and_few_permissions(broker, vhost, shop, store):
    trace(broker, vhost)
    with Tap(store, env={"RABBITMQ_URI": f"{broker.amqp_url}/{vhost}"}) as tap:
        shop.basic_publish("events", "till.x", b"")
    assert "1 message from" in tap.summary and "without --url" in tap.notices

    own = r"^rabbitmq-graph\.tap\."
    broker.add_user("watcher", "w@tch/er")
    permissions = {"configure": own, "write": own, "read": own + r"|^amq\.rabbitmq\.trace$"}
    broker.api("PUT", path("permissions", vhost, "watcher"), permissions)
    url = f"amqp://watcher:w%40tch%2Fer@127.0.0.1:{broker.amqp_port}/{vhost}"
    with Tap(store, f"--amqp-url={url}") as tap:
        shop.basic_publish("events", "till.y", b"")
    assert "till.y" in tap.summary and "cannot tell whether the broker dropped" in tap.notices
    assert rows(store, "SELECT dropped FROM runs ORDER BY id") == [(0,), (None,)]


def test_only_an_administrator_can_enable_tracing(broker, vhost, store):
    broker.add_user("viewer", "s3cret", "monitoring", [vhost])
    url = broker.url_as("viewer", "s3cret")
    message = error("tap", f"--store={store}", f"--url={url}", f"--vhost={vhost}", "--enable-tracing")
    assert "administrator" in message and "s3cret" not in message
    assert not store.exists()


def test_connection_failures_name_the_cause_and_no_password(broker, vhost, store):
    def failure(url, *more):
        message = error("tap", f"--store={store}", f"--amqp-url={url}", *more)
        assert "s3cret" not in message and not store.exists()
        return message

    assert "ACCESS_REFUSED" in failure(f"amqp://guest:s3cret@127.0.0.1:{broker.amqp_port}/{vhost}")
    assert "not found" in failure(f"{broker.amqp_url}/tpyo")
    assert "AMQP 0-9-1" in failure(f"amqp://guest:s3cret@127.0.0.1:{broker.http_port}", "--timeout=2")
    assert "percent-encode" in failure(f"amqp://guest:s3cret/x@127.0.0.1:{broker.amqp_port}")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "cannot connect" in failure(f"amqp://guest:s3cret@127.0.0.1:{closed.getsockname()[1]}")
