"""Seeded synthetic topologies of any size, in the shapes that are hard to draw.

    PYTHONPATH=scripts python3 -m lab.shapes services 500 > topology.json
"""

import argparse
import json
import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable

Row = dict[str, Any]

DOMAINS = "order payment invoice stock cart user mail search fraud audit tax price ship report".split()
ACTIONS = "created updated deleted paid failed expired synced".split()
REGIONS = ["eu", "us", "*"]


@dataclass
class Topology:
    """What is added goes into `vhost`."""

    vhost: str = "/"
    exchanges: list[Row] = field(default_factory=list)
    queues: list[Row] = field(default_factory=list)
    bindings: list[Row] = field(default_factory=list)
    consumers: list[Row] = field(default_factory=list)
    publishers: list[Row] = field(default_factory=list)

    def _declared(self, name: str, arguments: Row) -> Row:
        return {"vhost": self.vhost, "name": name, "durable": True, "auto_delete": False, "arguments": arguments}

    def _client(self, kind: str, name: str, application: str) -> Row:
        return {"kind": kind, "vhost": self.vhost, "name": name, "application": application, "named_by": "tag"}

    def exchange(self, name: str, kind: str = "topic") -> str:
        self.exchanges.append(self._declared(name, {}) | {"type": kind})
        return name

    def queue(self, name: str, consumer: str = "", dead_letter: str = "", ttl: int = 0) -> str:
        arguments = {"x-dead-letter-exchange": dead_letter, "x-message-ttl": ttl}
        self.queues.append(self._declared(name, {key: value for key, value in arguments.items() if value}))
        if consumer:
            self.consumers.append(self._client("queue", name, consumer))
        return name

    def bind(self, source: str, destination: str, key: str = "", to: str = "queue") -> None:
        ends = {"vhost": self.vhost, "source": source, "destination": destination, "destination_type": to}
        self.bindings.append(ends | {"routing_key": key, "arguments": {}})

    def publish(self, application: str, exchange: str, key: str = "") -> None:
        self.publishers.append(self._client("exchange", exchange, application) | ({"routing_key": key} if key else {}))

    def definitions(self) -> Row:
        """What a broker can import. It has no clients."""
        vhosts = sorted({row["vhost"] for row in self.exchanges + self.queues})
        objects = {"exchanges": self.exchanges, "queues": self.queues, "bindings": self.bindings}
        return {"vhosts": [{"name": name} for name in vhosts], **objects}

    def snapshot(self) -> Row:
        clients = {"consumers": self.consumers, "publishers": self.publishers}
        return {"rabbitmq_graph_snapshot": 1, "origin": "rabbitmq", **self.definitions(), **clients}

    def save(self, file: Path) -> Path:
        file.write_text(json.dumps(self.snapshot()))
        return file


def some_key(chance: random.Random) -> str:
    return f"{chance.choice(DOMAINS)}.{chance.choice(REGIONS)}.{chance.choice(ACTIONS)}"


def numbered(index: int, suffix: str) -> str:
    return f"{DOMAINS[index % len(DOMAINS)]}{index // len(DOMAINS) or ''}{suffix}"


def add_service(out: Topology, chance: random.Random, name: str, hubs: list[str], most: int) -> None:
    """Up to `most` queues: some work queues on one hub, a few of them with a retry loop."""
    home = chance.choice(hubs)
    end = len(out.queues) + min(most, chance.choice([1, 1, 2, 3]))
    while len(out.queues) < end:
        queue = f"{name}.{chance.choice(DOMAINS)}{end - len(out.queues)}"
        retries = end - len(out.queues) > 1 and chance.random() < 0.2
        out.queue(queue, name, f"{queue}.retry" if retries else chance.choice(["", "dlx"]))
        for _ in range(chance.randint(1, 4)):
            out.bind(home if chance.random() < 0.92 else chance.choice(hubs), queue, some_key(chance))
        if retries:
            out.bind(out.exchange(f"{queue}.retry", "fanout"), out.queue(f"{queue}.wait", dead_letter=home))
    if chance.random() < 0.2:
        out.publish(name, chance.choice(hubs), some_key(chance).replace("*", "eu"))


def services(out: Topology, chance: random.Random, queues: int) -> None:
    """A typical estate: a few busy topic exchanges, shared dead-lettering, shards, and small fanouts."""
    end = len(out.queues) + queues
    hubs = [out.exchange(numbered(i, ".events")) for i in range(max(1, round(queues**0.5 / 5)))]
    for hub in hubs:
        out.publish(hub.replace(".events", "-api"), hub)
    out.bind(out.exchange("dlx", "fanout"), out.queue("dead-letters"))
    while left := end - len(out.queues):
        name = numbered(len(out.queues), "-svc")
        kind = chance.random()
        if kind < 0.02:
            hub, key = chance.choice(hubs), some_key(chance)
            for shard in range(min(left, 8)):
                out.bind(hub, out.queue(f"{name}.shard-{shard}", name), key)
        elif kind < 0.14:
            out.publish(name, out.exchange(f"{name}.fanout", "fanout"))
            for reader in range(min(left, chance.randint(1, 3))):
                out.bind(f"{name}.fanout", out.queue(f"{name}.q{reader}", f"{name}-reader-{'abc'[reader]}"))
        else:
            add_service(out, chance, name, hubs, left)


def estate(out: Topology, chance: random.Random, queues: int) -> None:
    """A tapped broker. Each service has two queues, sends four keys, and reads some of those before it."""
    hubs = [out.exchange(numbered(i, ".events")) for i in range(max(1, round(queues**0.5 / 5)))]
    out.bind(out.exchange("dlx", "fanout"), out.queue("dead-letters"))
    sent: list[tuple[str, str]] = []
    for index in range(queues // 2):
        name, hub = numbered(index, "-svc"), hubs[index * len(hubs) * 2 // queues]
        for inbox in ("inbox", "jobs") if sent else ():
            source, key = chance.choice(sent[-chance.choice([16, 16, 16, 200]) :])
            wanted = key if chance.random() < 0.7 else key.rsplit(".", 1)[0] + ".*"
            out.bind(source, out.queue(f"{name}.{inbox}", name, "dlx"), wanted)
        for action in chance.sample(ACTIONS, 4):
            sent.append((hub, f"{numbered(index, '')}.{action}"))
            out.publish(name, *sent[-1])


def convention(out: Topology, chance: random.Random, queues: int) -> None:
    """Keys of the form from_app.entity.action, for the apps view."""
    applications = [numbered(i, "_app") for i in range(max(2, queues // 4))]
    out.exchange("events")
    for index in range(queues):
        consumer = chance.choice(applications)
        queue = out.queue(f"{consumer}.q{index}", consumer if chance.random() < 0.95 else "")
        for _ in range(chance.randint(1, 3)):
            sender = int(len(applications) * chance.random() ** 2)
            entity = numbered(sender, chance.choice(["", "_item", "_batch"]))
            out.bind("events", queue, f"{applications[sender]}.{entity}.{chance.choice(ACTIONS)}")


def shared_consumers(out: Topology, chance: random.Random, queues: int) -> None:
    """Each application consumes from many hubs."""
    hubs = [out.exchange(numbered(i, ".events")) for i in range(max(2, queues // 25))]
    for index in range(queues):
        consumer = numbered(chance.randrange(max(2, queues // 12)), "-worker")
        out.bind(chance.choice(hubs), out.queue(f"{consumer}.q{index}", consumer), some_key(chance))


def exchange_chains(out: Topology, chance: random.Random, queues: int) -> None:
    """As MassTransit declares them: an exchange for each message type and base type, and one for each endpoint."""
    types = [out.exchange("Contracts:" + numbered(i, "Event").title(), "fanout") for i in range(queues)]
    for index, name in enumerate(types[1:], 1):
        if chance.random() < 0.3:
            out.bind(name, types[chance.randrange(index) // 4], to="exchange")
    for index in range(queues):
        endpoint = out.exchange(numbered(index, "-consumer"), "fanout")
        out.bind(endpoint, out.queue(endpoint, numbered(index // 3, "-host")))
        for name in chance.sample(types, min(queues, chance.randint(1, 3))):
            out.bind(name, endpoint, to="exchange")


def deep_chain(out: Topology, chance: random.Random, queues: int) -> None:
    """Each exchange feeds the next, and one queue."""
    before = ""
    for index in range(queues):
        stage = out.exchange(numbered(index, ".stage"))
        if before:
            out.bind(before, stage, "#", to="exchange")
        else:
            out.publish("gateway", stage)
        key = chance.choice(["#", f"*.{chance.choice(DOMAINS)}.#"])
        out.bind(stage, out.queue(numbered(index, ".inbox"), numbered(index // 4, "-worker")), key)
        before = stage


def retries(out: Topology, chance: random.Random, queues: int) -> None:
    """Half the queues work, and each has one in which its failures wait before they go round again."""
    events, retry = out.exchange("events"), out.exchange("events.retry")
    # The last queue, which the benchmark focuses on, has the same kind of key at every size.
    forms = [*chance.choices(["#.{}", "*.{}.#", "shop.{}.*"], k=queues // 2 - 1), "#.{}"]
    for index, form in enumerate(forms):
        key = form.format(numbered(index, "-job"))
        out.bind(events, out.queue(numbered(index, ".work"), numbered(index // 3, "-worker"), dead_letter=retry), key)
        out.bind(retry, out.queue(numbered(index, ".wait"), dead_letter=events, ttl=5000), key)


def dense(out: Topology, chance: random.Random, queues: int) -> None:
    """Each queue is bound to up to six exchanges."""
    exchanges = [out.exchange(numbered(i, ".events")) for i in range(max(6, queues // 5))]
    for index in range(queues):
        queue = out.queue(numbered(index, ".inbox"), numbered(index, "-worker"))
        for exchange in chance.sample(exchanges, chance.randint(3, 6)):
            out.bind(exchange, queue, some_key(chance))


def many_keys(out: Topology, chance: random.Random, keys: int) -> None:
    """Two queues; the size is the number of keys."""
    out.exchange("commands", "direct")
    pair = [out.queue("commands.fast", "worker"), out.queue("commands.slow", "worker")]
    for index in range(keys):
        out.bind("commands", chance.choice(pair), numbered(index, "." + chance.choice(ACTIONS)))


def unbound(out: Topology, chance: random.Random, queues: int) -> None:
    """Work queues fed through the default exchange, a third of them consumed."""
    for index in range(queues):
        name = "-".join(chance.sample(DOMAINS, 2)) + f".{chance.choice(ACTIONS)}.{index}"
        out.queue(name, numbered(index // 9, "-worker") if index % 3 == 0 else "")


def fanout(out: Topology, _chance: random.Random, queues: int) -> None:
    """Identical queues on one exchange."""
    out.publish("gateway", out.exchange("broadcast", "fanout"))
    for index in range(queues):
        out.bind("broadcast", out.queue(f"device-{index}", "device-agent"))


def vhosts(out: Topology, chance: random.Random, queues: int) -> None:
    """Many small vhosts, with applications that work in several."""
    while left := queues - len(out.queues):
        out.vhost = f"tenant-{len(out.queues)}"
        size = min(left, chance.choice([1, 2, 3, 5, 8, 20]))
        out.publish("gateway", out.exchange("events"))
        for index in range(size):
            consumer = numbered(index, chance.choice(["-shared", f"-{out.vhost}"]))
            out.bind("events", out.queue(numbered(index, ".inbox"), consumer), some_key(chance))


def long_names(out: Topology, chance: random.Random, queues: int) -> None:
    """Names of up to AMQP's 255 bytes, in several scripts."""
    words = ["注文処理サービス", "결제_알림", "订单已创建", "Очередь.Заказов", "WWWWMMMM", "illicit", "com.example.platform"]

    def name(index: int) -> str:
        text = chance.choice([".", ""]).join(chance.choices(words, k=chance.choice([1, 2, 3, 12])))
        return text.encode()[:240].decode(errors="ignore") + f".{index}"

    exchanges = [out.exchange(name(i)) for i in range(max(1, queues // 15))]
    for index in range(queues):
        out.bind(chance.choice(exchanges), out.queue(name(index), name(index)), name(index))


SHAPES: dict[str, Callable[[Topology, random.Random, int], None]] = {
    shape.__name__: shape
    for shape in (
        services,
        estate,
        convention,
        shared_consumers,
        exchange_chains,
        deep_chain,
        retries,
        dense,
        many_keys,
        unbound,
        fanout,
        vhosts,
        long_names,
    )
}


def generate(shape: str, queues: int, seed: int = 1) -> Topology:
    topology = Topology()
    SHAPES[shape](topology, random.Random(seed), queues)
    return topology


def main() -> None:
    parser = argparse.ArgumentParser(description="Print a synthetic topology as a snapshot")
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("queues", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--definitions", action="store_true", help="print RabbitMQ definitions instead")
    options = parser.parse_args()
    topology = generate(options.shape, options.queues, options.seed)
    print(json.dumps(topology.definitions() if options.definitions else topology.snapshot()))


if __name__ == "__main__":
    main()
