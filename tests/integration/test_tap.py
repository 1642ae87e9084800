"""`tap` against a real RabbitMQ."""

import json
import os
import re
import resource
import signal
import socket
import stat
import threading
import time

import pika
import pytest

from lab.processes import wait_until
from lab.rabbitmq import path
from product import diagram, edges, error, flow, names, run
from proxy import serve
from tapping import Tap, rows, stored

TRAFFIC = "SELECT application, exchange, routing_key, queues, size FROM traffic ORDER BY id"


@pytest.fixture
def store(tmp_path):
    return tmp_path / "tap.db"


@pytest.fixture
def shop(channel):
    channel.exchange_declare("events", "topic")
    for queue, key in [("receipts", "*.sale.*"), ("audit", "till.#")]:
        channel.queue_declare(queue, durable=True)
        channel.queue_bind(queue, "events", key)
    channel.confirm_delivery()
    return channel


@pytest.fixture
def tapping(broker, vhost, store, live):
    return lambda *more, **options: Tap(store, *live, "--enable-tracing", *more, **options)


def is_traced(broker, vhost):
    return broker.api("GET", path("vhosts", vhost))["tracing"]


def trace(broker, vhost):
    broker.api("PUT", path("vhosts", vhost), {"tracing": True})


def test_records_summarises_and_draws_the_publishers(broker, vhost, shop, tapping, store, live):
    with tapping() as tap, broker.connect(vhost, "till-7d9f8b6c54-x2k9p") as connection:
        till = connection.channel()
        till.confirm_delivery()
        for key in ["till.sale.paid", "till.sale.paid", "tll.typo"]:
            till.basic_publish("events", key, b"private body", pika.BasicProperties(headers={"card": "private"}))
        shop.basic_publish("", "audit", b"", pika.BasicProperties(app_id="cron"))
        shop.basic_publish("", "nowhere", b"")
        tap.stop()

    assert sorted(rows(store, TRAFFIC)) == [
        ("cron", "", "audit", '["audit"]', 0),
        ("default-consumer-tag", "", "nowhere", "[]", 0),
        ("till", "events", "till.sale.paid", '["audit","receipts"]', 12),
        ("till", "events", "till.sale.paid", '["audit","receipts"]', 12),
        ("till", "events", "tll.typo", "[]", 12),
    ]
    assert all(abs(each / 1000 - time.time()) < 120 for (each,) in rows(store, "SELECT time FROM messages"))
    assert rows(store, "SELECT dropped FROM runs WHERE ended >= started") == [(0,)]
    assert b"private" not in store.read_bytes() and b"guest:guest" not in store.read_bytes()
    assert stat.S_IMODE(store.stat().st_mode) == 0o600
    assert sorted(each.name for each in store.parent.iterdir()) == ["tap.db", "tap.log"]

    delivered, lost = tap.summary.split("2 messages reached no queue")
    assert "5 messages from 3 publishers" in delivered
    assert re.search(r"2 +till +events +till\.sale\.paid\n", delivered)
    assert re.search(r"1 +till +events +tll\.typo\n", lost)

    assert ("till", "events", "till.sale.paid") in edges(flow(*live, "--no-wait", f"--with={store}"), "publishes")
    assert ("cron", "audit", "") in edges(flow(*live, "--no-wait", f"--with={store}"), "publishes")
    shop.queue_bind("receipts", "events", "#")
    assert "till" in names(diagram(*live, "--no-wait", f"--with={store}", "--view=apps"), "application")


def test_check_reports_the_keys_that_reached_no_queue(shop, tapping, store, live):
    with tapping():
        shop.basic_publish("events", "tll.typo", b"")
        shop.basic_publish("events", "till.sale.paid", b"")
    assert "tll.typo" not in run("check", *live, "--no-wait", status=None).stdout
    report = run("check", *live, "--no-wait", f"--with={store}", "--strict", status=1).stdout
    assert "unroutable-key" in report and "tll.typo" in report and "till.sale.paid" not in report


def test_bodies_are_opt_in_and_a_second_run_appends(shop, tapping, store):
    with tapping():
        shop.basic_publish("events", "till.first", b"one")
    store.chmod(0o644)
    body = bytes(range(256)) * 2000
    with tapping("--bodies") as tap:
        headers = {"n": 5, "list": [True, None, "é"], "raw": b"\xff"}
        shop.basic_publish("events", "till.second", body, pika.BasicProperties(headers=headers, type="sale"))
    first, second = rows(store, "SELECT run, headers, body FROM traffic ORDER BY id")
    assert first == (1, None, None)
    assert (second[0], second[2]) == (2, body)
    assert json.loads(second[1]) == {"type": "sale", "headers": {"n": 5, "list": [True, None, "é"], "raw": "\ufffd"}}
    assert "1 message from" in tap.summary and "till.first" not in tap.summary
    assert stat.S_IMODE(store.stat().st_mode) == 0o600


def test_changes_no_routing_and_leaves_nothing_behind(broker, vhost, shop, tapping, live):
    before = run(*live, "--no-wait").stdout
    with tapping():
        with pytest.raises(pika.exceptions.UnroutableError):
            shop.basic_publish("events", "nobody.listens", b"", mandatory=True)
        queues = broker.api("GET", path("queues", vhost) + "?disable_stats=true")
        own = [queue for queue in queues if queue["name"] not in ("audit", "receipts")]
        assert own and all(queue["exclusive"] and queue["arguments"]["x-max-length-bytes"] for queue in own)
        bindings = broker.api("GET", path("bindings", vhost))
        assert {each["source"] for each in bindings if each["destination"].startswith("rabbitmq-graph")} == {
            "",
            "amq.rabbitmq.trace",
        }
        assert run(*live, "--no-wait").stdout == before
    wait_until(
        lambda: len(broker.api("GET", path("queues", vhost) + "?disable_stats=true")) == 2, "the tap's queues to go"
    )


def test_stops_when_tracing_is_off(broker, vhost, live, store):
    for source in (live, [f"--amqp-url={broker.amqp_url}/{vhost}"]):
        message = error("tap", f"--store={store}", *source)
        assert "--enable-tracing" in message and f"trace_on -p {vhost}" in message
        assert not store.exists()


def test_tracing_keeps_the_vhost_as_it_was_and_creates_none(broker, vhost, live, store):
    broker.api("PUT", path("vhosts", vhost), {"description": "Ünï", "tags": "a,b", "default_queue_type": "quorum"})
    before = broker.api("GET", path("vhosts", vhost) + "?disable_stats=true")
    assert "0 messages" in run("tap", f"--store={store}", *live, "--enable-tracing", "--for=0.2s").stdout
    assert broker.api("GET", path("vhosts", vhost) + "?disable_stats=true") == before
    assert (before["description"], before["tags"], before["tracing"]) == ("Ünï", ["a", "b"], False)

    assert '"tpyo"' in error("tap", f"--store={store}", f"--url={broker.url}", "--vhost=tpyo", "--enable-tracing")
    assert "tpyo" not in [each["name"] for each in broker.api("GET", "vhosts")]


def test_tracing_that_was_on_stays_on(broker, vhost, tapping):
    trace(broker, vhost)
    with tapping():
        pass
    assert is_traced(broker, vhost)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT], ids=str)
def test_each_signal_ends_the_run_in_order(broker, vhost, shop, tapping, store, how):
    with tapping(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as tap:
        assert is_traced(broker, vhost)
        shop.basic_publish("events", "till.x", b"")
        tap.process.send_signal(how)
        tap.stop(how)
    assert "1 message from" in tap.summary
    assert not is_traced(broker, vhost)
    assert rows(store, "SELECT * FROM tracing") == []


def test_kill_9_in_mid_write_loses_nothing_committed_and_the_next_run_turns_tracing_off(
    broker, vhost, shop, tapping, store, live
):
    done = threading.Event()

    def flood():
        with broker.connect(vhost, "flood") as connection:
            channel = connection.channel()
            while not done.is_set():
                channel.basic_publish("events", "lost.key", b"x" * 20_000)

    publisher = threading.Thread(target=flood)
    with tapping("--bodies") as tap:
        publisher.start()
        try:
            tap.wait_for(1000)
            committed = stored(store)
            tap.stop(signal.SIGKILL, status=-signal.SIGKILL)
        finally:
            done.set()
            publisher.join()
    assert {stat.S_IMODE(each.stat().st_mode) for each in store.parent.glob("tap.db*")} == {0o600}
    assert [edge[1:] for edge in edges(flow(f"--read-topology={store}"), "publishes")] == [("events", "lost.key")]
    assert rows(store, "PRAGMA integrity_check") == [("ok",)]
    assert stored(store) >= committed
    assert is_traced(broker, vhost)

    run("tap", f"--store={store}", *live, "--for=0.1s")
    assert not is_traced(broker, vhost)
    assert rows(store, "SELECT ended IS NULL FROM runs ORDER BY id") == [(1,), (0,)]


def test_a_lost_connection_is_an_error_that_keeps_the_messages_and_restores_tracing(
    broker, vhost, shop, tapping, store
):
    def own_connections():
        listed = broker.api("GET", path("vhosts", vhost, "connections"))
        return [each["name"] for each in listed if each.get("user_provided_name") == "rabbitmq-graph tap"]

    with tapping() as tap:
        shop.basic_publish("events", "till.x", b"")
        tap.wait_for(1)
        wait_until(own_connections, "the tap's connection")
        broker.api("DELETE", path("connections", *own_connections()))
        tap.stop(None, status=2)
    assert "CONNECTION_FORCED" in tap.notices
    assert stored(store) == 1
    assert not is_traced(broker, vhost)


def test_a_full_disk_is_an_error_that_restores_tracing(broker, vhost, shop, tapping, store):
    with tapping("--bodies", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000,) * 2)) as tap:
        shop.basic_publish("events", "till.x", b"x" * 1_000_000)
        tap.stop(None, status=2)
    assert str(store) in tap.notices.splitlines()[-1]
    assert rows(store, "PRAGMA integrity_check") == [("ok",)]
    assert not is_traced(broker, vhost)


def count_consumers(broker, vhost):
    """The API will not do: it lists a consumer late, and a short-lived one never."""
    return len(broker.control("list_consumers", "-p", vhost, "--no-table-headers", "consumer_tag").split())


def test_a_stalled_tap_stays_bounded_and_says_that_traces_were_dropped(broker, vhost, shop, tapping, store):
    shop.exchange_declare("dead", "fanout")
    shop.queue_declare("dead", durable=True)
    shop.queue_bind("dead", "dead")
    broker.api("PUT", path("policies", vhost, "all"), {"pattern": "", "definition": {"dead-letter-exchange": "dead"}})
    with tapping() as tap:
        with tap.suspended():
            for number in range(900):
                shop.basic_publish("events", f"lost.{number}", b"x" * 100_000)
    assert "dropped" in tap.summary
    assert 300 < stored(store) < 900
    assert rows(store, "SELECT routing_key FROM messages ORDER BY id DESC LIMIT 1") == [("lost.899",)]
    assert rows(store, "SELECT dropped FROM runs") == [(1,)]
    assert shop.queue_declare("dead", passive=True).method.message_count == 0
    assert [edge[2] for edge in edges(flow(f"--read-topology={store}"), "publishes")] == ["lost.*"]


def test_a_suspended_tap_is_sent_a_few_messages_whatever_came_before(broker, vhost, shop, tapping, store):
    with tapping() as tap:
        with tap.suspended():
            for _ in range(200):
                shop.basic_publish("events", "lost.small", b"")
        tap.wait_for(200)
        wait_until(lambda: count_consumers(broker, vhost) == 1, "the flood to end")
        with tap.suspended():
            for _ in range(12):
                shop.basic_publish("events", "lost.large", b"x" * 8_000_000)
    # All that the broker kept arrives: at most four messages in transit, and four in the queue.
    assert 200 + 4 < stored(store) <= 200 + 8 and "dropped" in tap.summary


def test_a_message_larger_than_the_queue_is_recorded(broker, shop, tapping, store):
    if not broker.api("GET", "overview")["rabbitmq_version"].startswith("3."):
        pytest.skip("RabbitMQ 4 takes 16 MiB at most")
    with tapping():
        shop.basic_publish("events", "lost.large", b"x" * 40_000_000)
    assert rows(store, "SELECT size FROM messages") == [(40_000_000,)]


@pytest.mark.parametrize("how", [None, signal.SIGINT], ids=["running", "ending"])
@pytest.mark.parametrize("with_api", [True, False])
def test_tracing_that_someone_turns_off_fails_the_run(broker, vhost, shop, store, live, with_api, how):
    trace(broker, vhost)
    with Tap(store, *(live if with_api else [f"--amqp-url={broker.amqp_url}/{vhost}"])) as tap:
        shop.basic_publish("events", "till.x", b"")
        broker.api("PUT", path("vhosts", vhost), {"tracing": False})
        tap.stop(how, status=2)
    assert "turned tracing off" in tap.notices.splitlines()[-1] and not tap.summary
    assert stored(store) == 1 and rows(store, "SELECT ended, dropped FROM runs") == [(None, None)]


def test_the_api_is_not_asked_about_each_queue(broker, vhost, shop, store):
    trace(broker, vhost)
    with serve(lambda request: request.forward(broker)) as api:
        with Tap(store, f"--url={api.url}", f"--vhost={vhost}") as tap, tap.suspended():
            # A running tap also asks at intervals, so the count would depend on how long this takes.
            shop.queue_declare("new", durable=True)
            shop.basic_publish("", "absent", b"", pika.BasicProperties(headers={"CC": ["new"]}))
            for number in range(300):
                shop.basic_publish("", f"absent-{number}", b"")
    assert "300 messages reached no queue" in tap.summary and len(api.requests) < 150
    assert rows(store, "SELECT queues FROM messages WHERE routing_key = 'absent'") == [('["new"]',)]


def test_a_signal_stops_a_tap_whose_listings_hang(broker, vhost, shop, store):
    trace(broker, vhost)
    released = threading.Event()

    def answer(request):
        if request.resource in ("queues", "connections") and "columns=" in request.path:
            released.wait()
        request.forward(broker)

    with serve(answer) as api, Tap(store, f"--url={api.url}", f"--vhost={vhost}", "--timeout=600") as tap:
        try:
            shop.basic_publish("", "absent", b"")
            tap.wait_for(1)
            wait_until(lambda: tap.process.send_signal(signal.SIGINT) or "may look" in tap.notices, "the end")
            tap.stop(None)
        finally:
            released.set()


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


def test_closed_standard_descriptors_do_not_reach_the_store(store, live):
    run("tap", f"--store={store}", *live, "--enable-tracing", "--for=0.1s", preexec_fn=lambda: os.closerange(0, 3))
    assert rows(store, "SELECT count(ended) FROM runs") == [(1,)]


def test_a_trace_larger_than_a_frame(shop, tapping, store):
    for number in range(550):
        shop.queue_declare(f"{number:0250}", exclusive=True)
        shop.queue_bind(f"{number:0250}", "amq.fanout")
    with tapping():
        shop.basic_publish("amq.fanout", "", b"")
    assert rows(store, "SELECT json_array_length(queues) FROM messages") == [(550,)]


def test_replies_are_not_unroutable(broker, vhost, shop, tapping, store, live):
    with tapping() as tap, broker.connect(vhost) as client:
        caller = client.channel()
        caller.confirm_delivery()
        caller.basic_consume("amq.rabbitmq.reply-to", lambda *_: None, auto_ack=True)
        for address in ("amq.rabbitmq.reply-to", caller.queue_declare("", exclusive=True).method.queue):
            caller.basic_publish("", "audit", b"?", pika.BasicProperties(reply_to=address))
            shop.basic_publish("", shop.basic_get("audit", auto_ack=True)[1].reply_to, b"!")
    assert "4 messages" in tap.summary and "no queue" not in tap.summary
    assert {edge[1] for edge in edges(flow(*live, "--no-wait", f"--with={store}"), "publishes")} == {"audit"}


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


def test_one_tap_to_a_store(tapping, store, live):
    with tapping():
        assert "another tap" in error("tap", f"--store={store}", *live, "--enable-tracing")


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
