"""Publishes random messages into random topologies on a real broker, and compares with `route`."""

import json
import random
from collections import defaultdict

import pika
import pytest

from declared import bind, definitions, exchange, policy, queue
from product import SANITIZED, diagram, names, run

TOPOLOGIES = 1 if SANITIZED else 8  # Each message starts the program, which a sanitizer makes ten times slower.
MESSAGES = 250
WORDS = ["a", "b", "MAN", ""]
HEADERS = ["h", "i", "x-j"]
VALUES = [1, 2, "1", "one", True, "true", ""]
MODES = [None, "all", "any", "all-with-x", "any-with-x"]
QUEUES = [f"q{i}" for i in range(10)]


def random_key(rng, words, longest):
    return ".".join(rng.choices(words, k=rng.randint(0, longest)))


def random_headers(rng):
    return {name: rng.choice(VALUES) for name in rng.sample(HEADERS, rng.randint(0, 3))}


def random_topology(rng):
    types = ["topic", "topic", "topic", "direct", "direct", "headers", "headers", "fanout"]
    exchanges = {f"x{i}": kind for i, kind in enumerate(types)}
    parts = [queue(name) for name in QUEUES]
    for name, kind in exchanges.items():
        alternate = {"alternate-exchange": rng.choice([*exchanges, "absent", ""])} if rng.random() < 0.4 else {}
        parts.append(exchange(name, kind, alternate))
    parts.append(policy("strays", f"^x[{rng.randrange(8)}{rng.randrange(8)}]", {"alternate-exchange": "x0"}))
    exchanges["amq.topic"] = "topic"
    for name, kind in exchanges.items():
        for _ in range(2 if kind == "fanout" else 6):
            key = random_key(rng, WORDS + ["*", "#"] * 2, 4 if kind == "topic" else 2)
            mode = rng.choice(MODES)
            arguments = random_headers(rng) | ({"x-match": mode} if mode else {}) if kind == "headers" else {}
            if rng.random() < 0.25:
                parts.append(bind(name, rng.choice(list(exchanges)), key, arguments, to="exchange"))
            else:
                parts.append(bind(name, rng.choice(QUEUES), key, arguments))
    return list(exchanges), parts


def random_message(rng, exchanges):
    target = rng.choice(exchanges * 2 + [""])

    def key():
        return rng.choice(QUEUES + ["nobody"]) if target == "" else random_key(rng, WORDS * 3 + ["*", "#"], 4)

    return target, key(), random_headers(rng) | ({"CC": [key()]} if rng.random() < 0.1 else {})


def deliveries(channel, messages):
    """The queues that got each message."""
    channel.confirm_delivery()
    for number, (target, key, headers) in enumerate(messages):
        channel.basic_publish(target, key, str(number), pika.BasicProperties(headers=headers))
    queues = defaultdict(list)
    for name in QUEUES:
        while body := channel.basic_get(name, auto_ack=True)[2]:
            queues[int(body)].append(name)
    return queues


@pytest.mark.parametrize("seed", range(TOPOLOGIES))
def test_route_agrees_with_the_broker(broker, vhost, channel, live, tmp_path, seed):
    rng = random.Random(seed)
    exchanges, parts = random_topology(rng)
    declared = definitions(*parts, vhost=vhost)
    broker.api("POST", "definitions", declared)
    files = [tmp_path / "snapshot.json", tmp_path / "definitions.json"]
    run(*live, "--no-wait", f"--save-topology={files[0]}")
    files[1].write_text(json.dumps(declared))

    messages = [random_message(rng, exchanges) for _ in range(MESSAGES)]
    truth = deliveries(channel, messages)
    assert 0 < len(truth) < MESSAGES
    for number, (target, key, headers) in enumerate(messages):
        options = [f"--header={name}={json.dumps(value)}" for name, value in headers.items()]
        read = f"--read-topology={files[number % 2]}"
        drawn = diagram("route", target, key, *options, read, status=0 if number in truth else 1)
        assert names(drawn, "queue") == truth.get(number, []), (target, key, headers)
