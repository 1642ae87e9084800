"""Clients that say nothing of themselves."""

import shutil

import pytest
from product import FIXTURES, edges, flow, names, node, run
from tapping import Tap, rows

from lab.examples import subscribe


@pytest.fixture
def reader(broker, vhost):
    """Connects a nameless client that reads the queues; "" is one of its own, bound to `exchange`."""
    connections = []  # Kept, so that they stay open.

    def connect(*queues, user="guest", exchange=None, tag=None):
        if user != "guest":
            broker.add_user(user, user, vhosts=[vhost])
        connections.append(broker.connect(vhost, user=user, password=user))
        channel = connections[-1].channel()
        channel.confirm_delivery()
        for wanted in queues:
            channel.queue = channel.queue_declare(wanted, durable=bool(wanted), exclusive=not wanted).method.queue
            if exchange:
                channel.queue_bind(channel.queue, exchange, "k")
            subscribe(channel, channel.queue, tag)
        return channel

    return connect


def pairs(drawn, kind):
    return [edge[:2] for edge in edges(drawn, kind)]


def test_an_account_names_only_one_program(broker, vhost, live, reader, tmp_path):
    for _ in range(2):
        reader("invoices", "refunds", user="billing")
    reader("mail", user="shared")
    leaving = reader("parcels", user="shared")
    broker.wait_for_consumers(vhost, 6)
    assert pairs(flow(*live, f"--save-topology={tmp_path}/s.json"), "consumes") == [
        ("invoices", "billing"),
        ("mail", "reader of mail"),
        ("parcels", "reader of parcels"),
        ("refunds", "billing"),
    ]
    leaving.connection.close()
    broker.wait_for_consumers(vhost, 5)
    report = run("diff", tmp_path / "s.json", *live, "--no-wait", status=1).stdout
    assert "reader of parcels stopped consuming" in report and "mail" not in report


def test_a_tap_joins_what_a_connection_sends_to_what_it_reads(broker, vhost, live, reader, tmp_path):
    store, notes = tmp_path / "tap.db", tmp_path / "notes.yaml"
    callers = [reader("a", ""), reader("b", "")]
    server, subscriber, tagged = reader("rpc"), reader("", exchange="amq.fanout"), reader("jobs", tag="worker")
    silent = reader()
    broker.wait_for_consumers(vhost, 7)
    with Tap(store, *live, "--enable-tracing"):
        server.basic_publish("", callers[1].queue, b"")
        for key, channel in enumerate([*callers, subscriber, tagged, silent]):
            channel.basic_publish("amq.topic", f"k{key}", b"")
    assert edges(flow(*live, f"--with={store}"), "publishes") == [
        ("default-consumer-tag", "amq.topic", "k4"),
        ("reader of a", "amq.topic", "k0"),
        ("reader of b", "amq.topic", "k1"),
        ("reader of rpc", "amq.gen-* (reader of b)", ""),
        ("subscriber of amq.fanout", "amq.topic", "k2"),
        ("worker", "amq.topic", "k3"),
    ]

    notes.write_text(
        """
        applications:
          - {name: crew, match: {consumer_tag: ^worker$}}
          - {name: first, owner: web, match: {queue: ^a$, vhost: ^test-}}
          - {name: nobody, match: {product: ^Bunny$}}
        nodes: [{name: second, kind: application}]
        flows: [b -> second]
        """
    )
    drawn = flow(*live, f"--with={store}", f"--with={notes}")
    assert {("first", "amq.topic"), ("second", "amq.topic"), ("crew", "amq.topic")} <= set(pairs(drawn, "publishes"))
    assert ("amq.gen-* (second)", "second") in pairs(drawn, "consumes") and node(drawn, "first")["owner"] == "web"
    assert not {"reader of a", "reader of b", "worker", "nobody"} & set(names(drawn))

    notes.write_text(r"applications: [{name: all, match: {product: ^Pika, peer_host: ^127\.0\.0\.1$}}]")
    assert names(flow(*live, f"--with={store}", f"--with={notes}"), "application") == ["all"]


def test_a_tap_migrates_a_store_of_version_1_and_keeps_no_secret(broker, vhost, live, tmp_path):
    store = tmp_path / "tap.db"
    shutil.copy(FIXTURES / "tap-v1.sqlite", store)
    before = edges(flow(f"--read-topology={store}"))
    with broker.connect(vhost, name="amqp://app:hunter2@host") as connection, Tap(store, *live, "--enable-tracing"):
        channel = connection.channel()
        channel.confirm_delivery()
        channel.basic_publish("amq.topic", "new", b"")
    assert rows(store, "PRAGMA user_version") == [(2,)] and b"hunter2" not in store.read_bytes()
    assert ("amqp://[secret]@host",) in rows(store, "SELECT connection_name FROM publishers")
    after = edges(flow(f"--read-topology={store}"))
    assert after == sorted([*before, ("default-consumer-tag", "amq.topic", "new")])


def test_a_store_of_version_2_opens_for_ever():
    published = pairs(flow(f"--read-topology={FIXTURES}/tap-v2.sqlite"), "publishes")
    assert {("clickstream", "clicks-1"), ("reader of fraud.orders", "orders")} <= set(published)
