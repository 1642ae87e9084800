"""A shop whose services run on real client libraries, each with its default settings. It needs RabbitMQ 4."""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Iterator, NamedTuple

from lab.processes import free_ports, wait_until
from lab.rabbitmq import QUICK_STATISTICS, Broker
from lab.shapes import Topology

FOLDER = Path(__file__).parent
PLUGINS = ("rabbitmq_management", "rabbitmq_mqtt", "rabbitmq_stream", "rabbitmq_stream_management")
INTERPRETERS = {".py": sys.executable, ".rb": "ruby", ".mjs": "node"}
PASSWORD = "estate"


class Service(NamedTuple):
    name: str
    account: str
    program: str  # Takes the service's name as its argument.
    replicas: int = 1


# Four of them share the account "app", as happens when nobody is made to ask for a new one.
SERVICES = (
    Service("storefront", "storefront", "node_services.mjs"),
    Service("pricing", "app", "pika_services.py"),
    Service("payments", "payments", "pika_services.py", replicas=2),
    Service("fraud", "app", "node_services.mjs"),
    Service("shipping", "app", "shipping.rb"),
    Service("inventory", "inventory", "inventory.py"),
    Service("warehouse", "warehouse", "warehouse.py"),
    Service("invoicing", "invoicing", "celery_services.py"),
    Service("mailer", "mailer", "celery_services.py"),
    Service("scanners", "scanners", "node_services.mjs"),
    Service("dock-displays", "app", "node_services.mjs"),
    Service("clickstream", "clickstream", "node_services.mjs"),
    Service("analytics", "analytics", "node_services.mjs"),
)

# A queue, and the exchange and key of each binding. The libraries declare the rest themselves.
QUEUES: dict[str, list[tuple[str, str]]] = {
    "pricing.requests": [],
    "payments.orders": [("orders", "order.placed"), ("orders", "order.flagged")],
    "payments.parked": [("payments.dead", "#")],
    "fraud.orders": [("orders", "order.placed")],
    "inventory.orders": [("orders", "order.placed")],
    "invoicing.payments": [("payments", "payment.succeeded")],
    "shipping.payments": [("payments", "payment.succeeded")],
    "shipping.scans": [("amq.topic", "parcel.scanned")],
    "storefront.updates": [("payments", "payment.failed"), ("shipping", "shipment.*")],
}


def add_super_stream(shop: Topology, name: str) -> None:
    """As `rabbitmq-streams add_super_stream` declares it."""
    shop.exchange(name, "direct")
    shop.exchanges[-1]["arguments"]["x-super-stream"] = True
    for partition in range(3):
        shop.bind(name, shop.queue(f"{name}-{partition}"), str(partition))
        shop.queues[-1]["arguments"]["x-queue-type"] = "stream"
        shop.bindings[-1]["arguments"]["x-stream-partition-order"] = partition


def definitions() -> dict[str, object]:
    shop = Topology()
    for exchange in ("orders", "payments", "payments.dead", "shipping"):
        shop.exchange(exchange)
    for queue, bindings in QUEUES.items():
        shop.queue(queue)
        for exchange, key in bindings:
            shop.bind(exchange, queue, key)
    add_super_stream(shop, "clicks")
    parking = {"dead-letter-exchange": "payments.dead"}
    policy = {"vhost": "/", "name": "park", "pattern": r"^payments\.orders$", "apply-to": "queues"}
    return shop.definitions() | {"policies": [policy | {"definition": parking}]}


class Estate(Broker):
    def __init__(self) -> None:
        self._mqtt_port, self._stream_port = free_ports(2)
        listeners = f"""
            mqtt.listeners.tcp.1 = 127.0.0.1:{self._mqtt_port}
            stream.listeners.tcp.1 = 127.0.0.1:{self._stream_port}
            stream.advertised_host = 127.0.0.1
        """
        super().__init__(QUICK_STATISTICS + listeners, PLUGINS)

    def _start(self) -> None:
        super()._start()
        self.api("POST", "definitions", definitions())
        for account in {service.account for service in SERVICES}:
            self.add_user(account, PASSWORD, vhosts=["/"])

    @contextmanager
    def services(self) -> Iterator[None]:
        """Starts every service anew. Inside the block they are all at work, and the broker lists them."""
        with ExitStack() as stack:
            started = [stack.enter_context(self._process(each)) for each in SERVICES for _ in range(each.replicas)]
            for process, log in started:
                wait_until(lambda: is_ready(process, log), f"{process.args!r} to start", 120)
            yield
        wait_until(lambda: not self.api("GET", "connections?disable_stats=true"), "the services to disconnect")

    @contextmanager
    def _process(self, service: Service) -> Iterator[tuple["subprocess.Popen[bytes]", Path]]:
        program = FOLDER / service.program
        login = f"{service.account}:{PASSWORD}@127.0.0.1"
        addresses = {
            "AMQP_URL": f"amqp://{login}:{self.amqp_port}",
            "MQTT_URL": f"mqtt://{login}:{self._mqtt_port}",
            "STREAM_URL": f"rabbitmq-stream://{login}:{self._stream_port}",
        }
        with tempfile.NamedTemporaryFile() as log, subprocess.Popen(
            [INTERPRETERS[program.suffix], str(program), service.name],
            env=os.environ | addresses | {"PYTHONUNBUFFERED": "1", "PYTHONPATH": str(FOLDER.parents[1])},
            stdout=log,
            stderr=log,
        ) as process:
            try:
                yield process, Path(log.name)
            finally:
                process.kill()


def is_ready(process: "subprocess.Popen[bytes]", log: Path) -> bool:
    """Each service prints "ready" once its part of the shop has worked."""
    if process.poll() is not None:
        raise RuntimeError(f"{process.args!r} ended:\n{log.read_text()}")
    return "ready" in log.read_text().split()
