"""Dead letters, alternate exchanges, shovels and federation, live and from the broker's own export."""

import pytest
from product import edges, flow, names, node, run, write_json

from lab.processes import free_ports, wait_until
from lab.rabbitmq import path


@pytest.fixture
def both_ways(broker, vhost, live, tmp_path):
    """The flow view of the vhost, after checking that its definitions export draws the same routes."""

    def draw():
        drawn = flow(*live, "--no-wait")
        exported = flow(write_json(tmp_path / "d.json", broker.api("GET", "definitions")), f"--vhost={vhost}")
        assert edges(exported) == edges(drawn)
        return drawn

    return draw


def set_policy(broker, vhost, name, pattern, definition, priority=0, apply_to="all"):
    body = {"pattern": pattern, "definition": definition, "priority": priority, "apply-to": apply_to}
    broker.api("PUT", path("policies", vhost, name), body)


def test_dead_letters_follow_the_brokers_precedence(broker, vhost, channel, both_ways):
    for exchange in ("by_policy", "by_argument", "by_winner"):
        channel.exchange_declare(exchange, "fanout", durable=True)
    set_policy(broker, vhost, "low", "^q", {"dead-letter-exchange": "by_policy", "dead-letter-routing-key": "k"})
    set_policy(broker, vhost, "high", "high", {"dead-letter-exchange": "by_winner"}, priority=5)
    set_policy(broker, vhost, "silent", "quiet", {"max-length": 5}, priority=5)
    set_policy(broker, vhost, "elsewhere", ".", {"dead-letter-exchange": "never"}, priority=9, apply_to="exchanges")
    queues = {
        "q.plain": {},
        "q.argument": {"x-dead-letter-exchange": "by_argument", "x-queue-type": "quorum"},
        "q.high": {},
        "q.quiet": {},
        "q.stream": {"x-queue-type": "stream"},
        "straight": {"x-dead-letter-exchange": "", "x-dead-letter-routing-key": "q.quiet"},
        "lost": {"x-dead-letter-exchange": "gone"},
    }
    for queue, arguments in queues.items():
        channel.queue_declare(queue, durable=True, arguments=arguments)
    drawn = both_ways()
    assert edges(drawn, "dead-letter") == [
        ("lost", "gone", ""),
        ("q.argument", "by_argument", "k"),
        ("q.high", "by_winner", ""),
        ("q.plain", "by_policy", "k"),
        ("straight", "q.quiet", ""),
    ]
    assert node(drawn, "gone")["missing"]
    assert (node(drawn, "q.argument")["type"], node(drawn, "q.stream")["type"]) == ("quorum", "stream")


def test_alternate_exchanges_and_plugin_types(broker, vhost, channel, both_ways):
    set_policy(broker, vhost, "all", "^(?!catch)", {"alternate-exchange": "catch"}, apply_to="exchanges")
    channel.exchange_declare("catch", "fanout", durable=True)
    channel.exchange_declare("hash", "x-consistent-hash", durable=True)
    channel.exchange_declare("own", durable=True, arguments={"alternate-exchange": "hash"})
    channel.exchange_declare("off", durable=True, arguments={"alternate-exchange": ""})
    drawn = both_ways()
    assert edges(drawn, "alternate") == [("hash", "catch", ""), ("own", "hash", "")]
    assert node(drawn, "hash")["type"] == "x-consistent-hash"
    assert names(drawn) == ["catch", "hash", "off", "own"]


def test_shovels_keep_no_password_and_no_queue_of_their_own(broker, vhost, channel, live, both_ways, tmp_path):
    channel.exchange_declare("events", "topic", durable=True)
    for queue in ("outbox", "copies", "archive"):
        channel.queue_declare(queue, durable=True)
    here, (closed,) = f"amqp:///{vhost}", free_ports(1)
    far = f"amqp://mover:s3cret@127.0.0.1:{closed}/far?password=t0ken"
    shovels = {
        "export": {"src-uri": here, "src-queue": "outbox", "dest-uri": [far], "dest-queue": "inbox"},
        "copy": {"src-uri": here, "src-exchange": "events", "src-exchange-key": "#", "dest-queue": "copies"},
        "keep": {"src-uri": here, "src-queue": "copies", "dest-queue": "archive"},
    }
    for name, value in shovels.items():
        broker.api("PUT", path("parameters", "shovel", vhost, name), {"value": {"dest-uri": here} | value})
    broker.wait_for_consumers(vhost, 2)
    drawn = both_ways()
    assert edges(drawn) == [
        ("copies", "archive", "keep"),
        ("events", "copies", "copy (key #)"),
        ("outbox", f"127.0.0.1:{closed}/far", "export (to inbox)"),
    ]
    assert node(drawn, f"127.0.0.1:{closed}/far")["kind"] == "broker"
    assert names(drawn, "queue") == ["archive", "copies", "outbox"]
    done = run(*live, "--view=apps", f"--save-topology={tmp_path}/s.json")
    assert '"shovel copy"->"shovel keep"' in done.stdout
    assert not any(word in done.stdout + (tmp_path / "s.json").read_text() for word in ("s3cret", "t0ken", "mover"))


def test_federation_from_both_of_its_sides(broker, vhost, channel, live):
    upstream, (closed,) = f"{vhost}-up", free_ports(1)
    broker.add_vhost(upstream)
    broker.api("PUT", path("exchanges", upstream, "prices"), {"type": "topic", "durable": True})
    channel.exchange_declare("prices", "topic", durable=True)
    for name, uri in {"near": f"{broker.amqp_url}/{upstream}", "far": f"amqp://u:pw@127.0.0.1:{closed}/eu"}.items():
        broker.api("PUT", path("parameters", "federation-upstream", vhost, name), {"value": {"uri": uri}})
    set_policy(broker, vhost, "federate", "^prices$", {"federation-upstream-set": "all"})
    wait_until(lambda: broker.api("GET", path("consumers", upstream)), "the link")
    both = flow(*live, f"--vhost={upstream}", "--no-wait")
    from_above = flow(f"--url={broker.url}", f"--vhost={upstream}", "--no-wait")
    broker.api("DELETE", path("vhosts", upstream))
    assert edges(both) == [(f"127.0.0.1:{closed}/eu", "prices", "far"), ("prices", "prices", "near")]
    assert len(both["nodes"]) == 3
    (link,) = from_above["edges"]
    assert (link["kind"], link["from"]) == ("federation", f"exchange:{upstream}:prices")
    assert link["to"].startswith("broker:")
