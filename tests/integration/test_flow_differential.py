"""Sends, shovels and rejects messages on a real broker, and compares where they end up with the model."""

import random
import time

import pytest
from declared import bind, dead_letter, definitions, exchange, queue, shovel
from product import diagram, flow, names, run
from tapping import Tap

from lab.processes import wait_until

WORDS = ["a", "b", "c"]
EXCHANGES = {"x0": "topic", "x1": "topic", "x2": "direct", "x3": "fanout"}
QUEUES = [f"q{number}" for number in range(6)]
# Shovels lead only to these, and nothing leads back, so no message goes round for ever.
LATER_EXCHANGES = {"y0": "topic", "y1": "direct"}
LATER_QUEUES = ["a", "b", "a.b", "r0"]


def random_key(rng, words=WORDS):
    return ".".join(rng.choices(words, k=rng.randint(1, 2)))


def random_parts(rng, vhost):
    parts = [queue("moved")]
    for exchanges, queues in [(EXCHANGES, QUEUES), (LATER_EXCHANGES, LATER_QUEUES)]:
        for name, kind in exchanges.items():
            parts.append(
                exchange(name, kind, {"alternate-exchange": rng.choice(list(exchanges))} if rng.random() < 0.4 else {})
            )
            for _ in range(1 if kind == "fanout" else 4):
                key = random_key(rng, WORDS + ["*", "#"] * (kind == "topic"))
                to_exchange = rng.random() < 0.2
                parts.append(
                    bind(
                        name,
                        rng.choice(list(exchanges if to_exchange else queues)),
                        key,
                        to="exchange" if to_exchange else "queue",
                    )
                )
    for name in QUEUES:
        parts.append(queue(name, dead_letter(rng.choice([*LATER_EXCHANGES, ""]), rng.choice([None, random_key(rng)]))))
    parts += [queue(name) for name in LATER_QUEUES] + [
        bind("x0", "moved", rng.choice(WORDS) + ".#"),
        bind("x3", "moved"),
    ]
    ends = {"src-uri": f"amqp:///{vhost}", "dest-uri": f"amqp:///{vhost}"}
    target = rng.choice(
        [{"dest-queue": "r0"}, {"dest-exchange": "y0"}, {"dest-exchange": "y1", "dest-exchange-key": "a"}]
    )
    parts.append(shovel("from-queue", ends | {"src-queue": "moved"} | target))
    parts.append(
        shovel("from-exchange", ends | {"src-exchange": "x1", "src-exchange-key": "*.b", "dest-exchange": "y0"})
    )
    return parts


class Readers:
    """An application for each queue, which keeps what it gets until it is told to reject it."""

    def __init__(self, broker, vhost):
        self.connection = broker.connect(vhost)
        self.channel = self.connection.channel()
        self.got = []
        for name in QUEUES + LATER_QUEUES:
            self.channel.basic_consume(name, self._keep, consumer_tag=f"reader-{name}")

    def _keep(self, _channel, delivery, _properties, body):
        self.got.append((body.decode(), delivery.consumer_tag.removeprefix("reader-"), delivery.delivery_tag))

    def take(self, expected):
        """Waits for as many as the model says, and a little longer for any that it does not."""

        def arrived():
            self.connection.process_data_events(0.02)
            return len({each[:2] for each in self.got}) >= expected

        wait_until(arrived, f"{expected} messages")
        end = time.monotonic() + 0.3
        while time.monotonic() < end:
            self.connection.process_data_events(0.05)
        taken, self.got = self.got, []
        return taken


@pytest.mark.parametrize("seed", range(3))
def test_the_map_route_and_dead_letters_agree_with_the_broker(broker, vhost, live, tmp_path, seed):
    rng = random.Random(seed)
    broker.api("POST", "definitions", definitions(*random_parts(rng, vhost), vhost=vhost))
    readers = Readers(broker, vhost)
    broker.wait_for_consumers(vhost, len(QUEUES + LATER_QUEUES) + 2)
    sent = sorted({(f"sender{rng.choice('xyz')}", rng.choice(list(EXCHANGES)), random_key(rng)) for _ in range(40)})
    with Tap(tmp_path / "tap.db", *live, f"--amqp-url={broker.amqp_url}", "--enable-tracing") as tap:
        connections = {name: broker.connect(vhost, name) for name in {message[0] for message in sent}}
        for name, target, key in sent:
            channel = connections[name].channel()
            channel.confirm_delivery()
            channel.basic_publish(target, key, f"{name} {target} {key}")
        for name in connections:
            tap.wait_for_name(name)
        tap.wait_for(len(sent))
    snapshot = f"--read-topology={tmp_path}/snapshot.json"
    run(*live, f"--with={tmp_path}/tap.db", f"--save-topology={tmp_path}/snapshot.json")

    routed = {
        (" ".join(message), name)
        for message in sent
        for name in names(diagram("route", *message[1:], snapshot, status=None), "queue")
        if name != "moved"
    }
    got = readers.take(len(routed))
    assert {each[:2] for each in got} == routed and routed

    seen = {
        (e["from"], e["label"], e["to"])
        for e in diagram(snapshot, "--view=services")["edges"]
        if e["evidence"] == "seen"
    }
    assert seen == {
        (f"application:{body.split()[0]}", body.split()[2], f"application:reader-{name}") for body, name, _ in got
    }

    # A dead letter is a message to the exchange, and with the key, that the picture gives for the queue.
    routes = {e["from"].split(":")[2]: e for e in flow(snapshot)["edges"] if e["kind"] == "dead-letter"}
    expected = set()
    for body, name, tag in got:
        if name not in routes:
            continue
        readers.channel.basic_reject(tag, requeue=False)
        kind, _, target = routes[name]["to"].split(":")
        message = ("", target) if kind == "queue" else (target, routes[name]["label"] or body.split()[2])
        reached = set(names(diagram("route", *message, snapshot, status=None), "queue")) & set(LATER_QUEUES)
        assert reached <= set(names(flow(snapshot, f"--focus=queue:{name}", "--direction=down")))
        expected |= {(body, each) for each in reached}
    assert expected and {each[:2] for each in readers.take(len(expected))} == expected
