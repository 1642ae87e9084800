"""Discovery of a live broker, beside the floor: the one request that any tool must make."""

import json
import random
import shlex
import uuid
from pathlib import Path
from typing import Any, Sequence

from lab.activemq import ActiveMq
from lab.rabbitmq import Broker
from lab.shapes import DOMAINS, Topology, some_key
from lab.timing import BINARY, median_seconds, seconds_and_peak_mib

CURL = ["curl", "--silent", "--fail", "--noproxy", "*", "--compressed"]
CONNECTIONS = 20
ROUNDS = 21
QUEUES_IN_ONE_IMPORT = 5_000  # The API takes no more than 10 MB.
QUEUE_COLUMNS = "vhost,name,type,durable,auto_delete,exclusive,arguments,policy,state,node"
LARGE_LISTS = (
    "bindings?",
    f"queues?disable_stats=true&columns={QUEUE_COLUMNS}&",
    "consumers?columns=queue,consumer_tag,channel_details&",
)
HEADING = "| Source | Queues | Floor | Our requests | Ours | Times the floor | Peak memory |\n|---" + "|--:" * 6 + "|"


def large_requests(api: str, lists: Sequence[str] = LARGE_LISTS) -> list[str]:
    """curl asking for the same lists as we do, which shows what the broker's own work on them costs."""
    return [*CURL, "--parallel", "--parallel-immediate", *(f"{api}/{each}sort=" for each in lists)]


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


def report(source: str, queues: int, commands: Sequence[list[str]], peers: Sequence[list[str]] = ()) -> None:
    """`commands` are the floor, curl making our large requests, and ours."""
    floor, requests, ours = median_seconds(commands, ROUNDS if queues < 10_000 else ROUNDS // 3)
    times = " | ".join(f"{seconds * 1000:,.0f} ms" for seconds in (floor, requests, ours))
    print(f"| {source} | {queues:,} | {times} | {ours / floor:.2f} | {seconds_and_peak_mib(commands[-1])[1]:.0f} MiB |")
    for peer in peers:
        seconds, mib = sorted(seconds_and_peak_mib(peer) for _ in range(3))[1]
        name = Path(peer[0]).name
        print(f"| {name} | {queues:,} | | | {seconds * 1000:,.0f} ms | {seconds / floor:.1f} | {mib:.0f} MiB |")


def main(sizes: Sequence[int], peers: Sequence[str]) -> None:
    print(HEADING)
    with Broker(plugins=["rabbitmq_management"]) as broker:
        channels = [broker.connect(name=f"host{number}").channel() for number in range(CONNECTIONS)]
        source = "RabbitMQ " + broker.api("GET", "overview")["rabbitmq_version"]
        api = f"{broker.url}/api"
        others = [shlex.split(peer.replace("{url}", broker.url)) for peer in peers]
        for start, end in zip([0, *sizes], sizes):
            for first in range(start, end, QUEUES_IN_ONE_IMPORT):
                grow(broker, channels, first, min(end, first + QUEUES_IN_ONE_IMPORT))
            commands = [[*CURL, f"{api}/bindings"], large_requests(api), [BINARY, f"--url={broker.url}"]]
            report(source, end, commands, others)


def activemq_main(sizes: Sequence[int]) -> None:
    """The floor asks every MBean for its name alone."""
    print(HEADING)
    attributes = "Name ClientId UserName DestinationName DestinationTopic Selector SubscriptionName Network".split()
    request = {"type": "read", "mbean": "org.apache.activemq:type=Broker,*", "config": {"ignoreErrors": True}}
    for size in sizes:
        queues = "".join(f'<queue physicalName="queue.{number}"/>' for number in range(size))
        with ActiveMq({"lab": f"<destinations>{queues}</destinations>"}, heap_mib=256 + size // 10) as broker:
            post = [*CURL, "-H", f"Origin: {broker.address}", f"{broker.url}/api/jolokia/", "--json"]
            reads = [[*post, json.dumps(request | {"attribute": wanted})] for wanted in (attributes[:1], attributes)]
            report("ActiveMQ", size, [*reads, [BINARY, f"--activemq-url={broker.url}"]])
