"""What `tap` records of a real RabbitMQ."""

import json
import os
import re
import stat
import threading
import time

import pika
import pytest

from lab.processes import wait_until
from lab.rabbitmq import path
from product import diagram, edges, error, flow, names, run
from proxy import serve
from tapping import Tap, rows, trace

TRAFFIC = "SELECT application, exchange, routing_key, queues, size FROM traffic ORDER BY id"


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


def test_the_last_publisher_is_named_although_the_api_has_been_slow(broker, vhost, store):
    trace(broker, vhost)
    has_been_slow = threading.Event()

    def answer(request):
        status, body = request.ask(broker)
        if request.resource == "consumers" and not has_been_slow.is_set():
            # The tap would let the broker rest for 15 s after this, which is longer than it waits at the end.
            time.sleep(1.5)
            has_been_slow.set()
        request.reply(status, body)

    with serve(answer) as api, Tap(store, f"--url={api.url}", f"--vhost={vhost}") as tap:
        wait_until(has_been_slow.is_set, "the slow answer")
        with broker.connect(vhost, "latecomer") as connection:
            channel = connection.channel()
            channel.confirm_delivery()
            channel.basic_publish("amq.topic", "late", b"")
            tap.stop()
    assert rows(store, "SELECT application FROM traffic") == [("latecomer",)]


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


def test_closed_standard_descriptors_do_not_reach_the_store(store, live):
    run("tap", f"--store={store}", *live, "--enable-tracing", "--for=0.1s", preexec_fn=lambda: os.closerange(0, 3))
    assert rows(store, "SELECT count(ended) FROM runs") == [(1,)]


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


def test_one_tap_to_a_store(tapping, store, live):
    with tapping():
        assert "another tap" in error("tap", f"--store={store}", *live, "--enable-tracing")
