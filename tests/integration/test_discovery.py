"""A live broker in, a diagram out."""

import json
import os
import pty
import random
import uuid

import pytest
from product import EXAMPLES, diagram, edges, flow, names, node, run
from proxy import serve

from lab.examples import HACKLAB_ROUTES, build_hacklab, build_shop, subscribe
from lab.rabbitmq import path


def test_hacklab_has_all_eleven_routes(broker, vhost, live):
    with build_hacklab(broker, vhost):
        done = run(*live)
        drawn = diagram(*live)
        with_notes = diagram(*live, f"--with={EXAMPLES}/hacklab/notes.yaml")
    assert "flow view" in done.stderr and "--view=apps" in done.stderr and done.stderr.count("\n") == 1
    for exchange, service, consumer in HACKLAB_ROUTES:
        queue = f'"queue:{vhost}:{exchange}.{service}"'
        assert f'"exchange:{vhost}:{exchange}"->{queue}' in done.stdout
        assert f'{queue}->"application:{consumer}"' in done.stdout
    assert (len(names(drawn, "exchange")), len(drawn["edges"])) == (8, 22)
    assert (len(with_notes["nodes"]), len(with_notes["edges"])) == (48, 48)


def test_the_gems_own_example_live_and_from_a_snapshot(broker, vhost, channel, live, tmp_path):
    channel.exchange_declare("events", "topic")
    channel.queue_declare("new_claims", durable=True)
    channel.queue_bind("new_claims", "events", "claim_service_v2.claim.submitted")
    subscribe(channel, "new_claims", f"integration_test-{uuid.uuid4()}")
    broker.wait_for_consumers(vhost, 1)
    line = '"claim_service_v2"->"claim"->"integration_test" [label="submitted"]'
    assert line in run(*live, f"--save-topology={tmp_path}/s.json").stdout
    assert line in run(f"--read-topology={tmp_path}/s.json").stdout
    assert line in run(f"-u{broker.url}", f"--vhost={vhost}").stdout
    assert line in run(f"--vhost={vhost}", env={"RABBITMQ_API_URI": broker.url}).stdout


def test_a_snapshot_draws_the_same_bytes(broker, vhost, live, tmp_path):
    snapshot = tmp_path / "s.json"
    with build_shop(broker, vhost):
        for view in ("apps", "flow", "auto"):
            for format in ("dot", "json", "markdown", "svg"):
                options = [f"--view={view}", f"--format={format}"]
                drawn_live = run(*live, *options, f"--save-topology={snapshot}").stdout
                assert run(f"--read-topology={snapshot}", *options).stdout == drawn_live
    run(f"--read-topology={snapshot}", f"--save-topology={tmp_path}/again.json")
    assert (tmp_path / "again.json").read_text() == snapshot.read_text()
    rows = [line.strip(" ,") for line in snapshot.read_text().splitlines() if line.startswith("    ")]
    assert len([json.loads(row) for row in rows]) > 20


def test_the_requests_are_few_gzipped_and_their_order_does_not_matter(broker, vhost, live):
    shuffler = random.Random(3)
    with build_shop(broker, vhost), serve(lambda request: request.forward(broker, shuffler.shuffle)) as proxy:
        for view in ("--view=apps", "--view=flow"):
            assert run(f"--url={proxy.url}", f"--vhost={vhost}", view).stdout == run(*live, view).stdout
    asked = {address for address, _ in proxy.requests}
    assert len(asked) <= 16 and not any("page" in address or "receipts" in address for address in asked)
    assert f"/api/bindings/{vhost}?sort=" in asked
    assert all("gzip" in headers["Accept-Encoding"] for _, headers in proxy.requests)


def test_progress_shows_on_a_terminal_only(live):
    reading, terminal = pty.openpty()
    run(*live, stderr=terminal, env={"TERM": "xterm"})
    assert b"Discovering" in os.read(reading, 65536)
    assert "Discovering" not in run(*live).stderr


def test_applications_are_named_by_tag_connection_and_account(broker, vhost, live):
    broker.add_user("billing-svc", "pw", vhosts=[vhost])
    clients = {
        "by_tag": (broker.connect(vhost, name="ignored"), "mailer-7d9f8b6c54-x2k9p"),
        "by_connection": (broker.connect(vhost, name="shipping#2"), None),
        "by_account": (broker.connect(vhost, user="billing-svc", password="pw"), None),
        "nameless_1": (broker.connect(vhost), None),
        "nameless_2": (broker.connect(vhost), None),
    }
    for queue, (connection, tag) in clients.items():
        channel = connection.channel()
        channel.queue_declare(queue, durable=True)
        subscribe(channel, queue, tag)
    broker.wait_for_consumers(vhost, len(clients))
    drawn = flow(*live)
    assert edges(drawn, "consumes") == [
        ("by_account", "billing-svc", ""),
        ("by_connection", "shipping", ""),
        ("by_tag", "mailer", ""),
        ("nameless_1", "reader of nameless_1", ""),
        ("nameless_2", "reader of nameless_2", ""),
    ]
    assert node(drawn, "billing-svc")["guessed"] and "guessed" not in node(drawn, "shipping")
    assert node(drawn, "reader of nameless_1")["guessed"]


def test_keys_that_only_look_conventional_invent_no_application(broker, vhost, channel, live):
    channel.exchange_declare("events", "topic")
    for word in ("update", "create", "delete"):
        channel.queue_declare(word, durable=True)
        channel.queue_bind(word, "events", f"event.case.{word}")
        subscribe(channel, word, None)
    broker.wait_for_consumers(vhost, 3)
    assert "event" not in names(diagram(*live))


@pytest.mark.parametrize("details", [[], {}, {"peer_port": "undefined", "user": "undefined"}])
def test_a_consumer_without_channel_details_is_still_a_consumer(broker, vhost, channel, details):
    channel.queue_declare("jobs", durable=True)
    subscribe(channel, "jobs", "worker")
    broker.wait_for_consumers(vhost, 1)

    def blank(rows):
        for row in rows:
            row["channel_details"] = details

    with serve(lambda request: request.forward(broker, blank if request.resource == "consumers" else None)) as proxy:
        assert edges(flow(f"--url={proxy.url}", f"--vhost={vhost}")) == [("jobs", "worker", "")]


def test_restarting_and_scaling_change_no_byte(broker, vhost, live, tmp_path):
    def snapshot_with(replicas):
        connections = []
        for _ in range(replicas):
            pod = "".join(random.Random(uuid.uuid4().int).choices("bcdfghjklmnpqrstvwxz", k=5))
            for name, exchange in ((f"dashboard-7d9f8b6c54-{pod}", "amq.fanout"), ("", "amq.direct")):
                connections.append(broker.connect(vhost, name=name))
                channel = connections[-1].channel()
                for wanted in ("", f"celery@web-{pod}.celery.pidbox" if name else f"cache.{uuid.uuid4()}"):
                    queue = channel.queue_declare(wanted, exclusive=True).method.queue
                    channel.queue_bind(queue, exchange, queue)
                    subscribe(channel, queue, None)
        broker.wait_for_consumers(vhost, 4 * replicas)
        run(*live, f"--save-topology={tmp_path}/s.json")
        for connection in connections:
            connection.close()
        return (tmp_path / "s.json").read_text()

    assert snapshot_with(1) == snapshot_with(3)
    drawn = flow(f"--read-topology={tmp_path}/s.json")
    assert names(drawn, "queue") == [
        "amq.gen-* (dashboard)",
        "amq.gen-* (on amq.direct)",
        "cache.* (on amq.direct)",
        "celery@*.celery.pidbox (dashboard)",
    ]
    assert all(each["temporary"] for each in drawn["nodes"] if each["kind"] == "queue")


def test_look_alike_names_stay_apart(broker, vhost, channel):
    other = f"{vhost}/interface"
    broker.add_vhost(other)
    broker.api("PUT", path("queues", other, "ab"), {"durable": True})
    for exchange in ("Shop.Contracts:OrderCreated", "ab"):
        channel.exchange_declare(exchange, "headers")
    channel.exchange_bind("ab", "Shop.Contracts:OrderCreated")
    channel.exchange_bind("Shop.Contracts:OrderCreated", "ab")
    for queue in ("a-b", "ab"):
        channel.queue_declare(queue, durable=True)
    channel.queue_bind("ab", "ab", "", {"x-match": "all", "kind": "pdf"})
    channel.queue_bind("ab", "ab", "", {"x-match": "all", "kind": "zip"})
    channel.queue_bind("a-b", "amq.direct", "a-b")
    arguments = [f"--url={broker.url}", f"--vhost={vhost}", f"--vhost={other}", "--no-wait"]
    drawn, dot, apps = flow(*arguments), run(*arguments).stdout, diagram(*arguments, "--view=apps")
    broker.api("DELETE", path("vhosts", other))
    assert len({each["id"] for each in drawn["nodes"]}) == 6 and names(drawn).count("ab") == 3
    assert edges(drawn) == [
        ("Shop.Contracts:OrderCreated", "ab", ""),
        ("ab", "Shop.Contracts:OrderCreated", ""),
        ("ab", "ab", "kind=pdf, x-match=all"),
        ("ab", "ab", "kind=zip, x-match=all"),
        ("amq.direct", "a-b", "a-b"),
    ]
    assert dot.count("subgraph cluster_vhost") == 2
    assert sorted(route["vhost"] for route in apps["routes"] if route["queue"] == "ab") == [vhost, other]
