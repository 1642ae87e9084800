"""Discovery of a live broker, beside the floor: the one request that any tool must make."""

import json
import random
import shlex
import uuid
from typing import Any, Sequence

from lab.activemq import ActiveMq
from lab.rabbitmq import Broker
from lab.shapes import DOMAINS, Topology, some_key
from lab.timing import BINARY, median_seconds, peak_mib

CURL = ["curl", "--silent", "--fail", "--noproxy", "*", "--compressed"]
CONNECTIONS = 20
ROUNDS = 21


def grow(broker: Broker, channels: Sequence[Any], start: int, end: int) -> None:
    """Adds queues with 2.5 bindings each, and a consumer on every other one."""
    chance, more = random.Random(end), Topology()
    exchanges = [more.exchange(f"{domain}.events") for domain in DOMAINS]
    for number in range(start, end):
        queue = more.queue(f"service{number // 5}.{chance.choice(DOMAINS)}{number}")
        for exchange in chance.sample(exchanges, 2 + number % 2):
            more.bind(exchange, queue, some_key(chance))
    broker.api("POST", "definitions", more.definitions())
    for number, row in enumerate(more.queues[::2]):
        tag = f"{row['name'].partition('.')[0]}-{uuid.uuid4()}"
        channels[number % len(channels)].basic_consume(row["name"], lambda *_: None, consumer_tag=tag)
    broker.wait_for_consumers("/", end // 2)


def report(source: str, queues: int, floor: list[str], ours: list[str], peers: Sequence[list[str]] = ()) -> None:
    floor_seconds, seconds = median_seconds([floor, ours], ROUNDS)
    others = "".join(f", {peer[0]} {median_seconds([peer], 3)[0] / floor_seconds:.1f}" for peer in peers)
    print(
        f"| {source} | {queues:,} | {floor_seconds * 1000:.0f} ms | {seconds * 1000:.0f} ms"
        f" | {seconds / floor_seconds:.2f}{others} | {peak_mib(ours):.0f} MiB |",
        flush=True,
    )


def main(sizes: Sequence[int], peers: Sequence[str]) -> None:
    print("| Source | Queues | Floor | Ours | Times the floor | Peak memory |\n|---|--:|--:|--:|--:|--:|")
    with Broker(plugins=["rabbitmq_management"]) as broker:
        channels = [broker.connect(name=f"host{number}").channel() for number in range(CONNECTIONS)]
        source = "RabbitMQ " + broker.api("GET", "overview")["rabbitmq_version"]
        others = [shlex.split(peer.replace("{url}", broker.url)) for peer in peers]
        for start, end in zip([0, *sizes], sizes):
            grow(broker, channels, start, end)
            report(source, end, [*CURL, f"{broker.url}/api/bindings"], [BINARY, f"--url={broker.url}"], others)


def activemq_main(sizes: Sequence[int]) -> None:
    """The floor asks every MBean for its name alone."""
    request = {"type": "read", "mbean": "org.apache.activemq:type=Broker,*", "attribute": ["Name"]}
    for size in sizes:
        queues = "".join(f'<queue physicalName="queue.{number}"/>' for number in range(size))
        with ActiveMq({"lab": f"<destinations>{queues}</destinations>"}) as broker:
            body = json.dumps(request | {"config": {"ignoreErrors": True}})
            floor = [*CURL, "-H", f"Origin: {broker.address}", "--json", body, f"{broker.url}/api/jolokia/"]
            report("ActiveMQ", size, floor, [BINARY, f"--activemq-url={broker.url}"])
