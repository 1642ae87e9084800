"""The brokers behind examples/, built on a real RabbitMQ."""

import uuid
from typing import Any

from lab.rabbitmq import Broker

# Exchange, the service part of the queue's name, and the consumer.
HACKLAB_ROUTES = (
    ("door.entry", "notification", "doormsg_to_notification"),
    ("door.entry", "twitter", "hacklab_door_tweeter"),
    ("eight", "signs", "eight_feeder"),
    ("notification.general", "doorbot", "doorbot (HacklabMQ)"),
    ("notification.general", "ledsign", "gennotification_sign_feeder"),
    ("notification.graphic", "ledsign", "ledsign_ostrich_feeder"),
    ("notification.text", "ledsign", "ledsign_feeder"),
    ("statistics.bandwidth", "statssign", "statssignd"),
    ("statistics.occupancy", "graph", "occupancygraph"),
    ("statistics.power", "graph", "powergraph"),
    ("statistics.power", "statssign", "statssignd"),
)

# Queue, its consumer, and its keys.
SHOP_QUEUES = (
    ("receipts", "mailer", ("till.sale.completed", "till.refund.issued")),
    ("dispatch_notices", "mailer", ("warehouse.parcel.sent",)),
    ("stock_moves", "warehouse", ("till.sale.completed", "storefront.order.placed")),
    ("payments", "billing", ("storefront.order.placed",)),
    ("bookkeeping", "ledger", ("billing.invoice.paid", "till.refund.issued")),
    ("availability", "storefront", ("warehouse.stock.changed",)),
)


def subscribe(channel: Any, queue: str, tag: str) -> None:
    channel.basic_consume(queue, lambda *_: None, consumer_tag=tag)


def build_hacklab(broker: Broker, vhost: str) -> Any:
    """Returns the connection that holds the consumers."""
    connection = broker.connect(vhost)
    for exchange, service, consumer in HACKLAB_ROUTES:
        queue = f"{exchange}.{service}"
        channel = connection.channel()
        channel.exchange_declare(exchange, "fanout", durable=True)
        channel.queue_declare(queue, durable=True)
        channel.queue_bind(queue, exchange, "")
        subscribe(channel, queue, consumer)
    broker.wait_for_consumers(vhost, len(HACKLAB_ROUTES))
    return connection


def build_shop(broker: Broker, vhost: str) -> Any:
    """Returns the connection that holds the consumers, two replicas of each."""
    connection = broker.connect(vhost)
    channel = connection.channel()
    channel.exchange_declare("events", "topic", durable=True)
    channel.queue_declare("parked", durable=True)
    parking = {"x-dead-letter-exchange": "", "x-dead-letter-routing-key": "parked"}
    for queue, consumer, keys in SHOP_QUEUES:
        channel.queue_declare(queue, durable=True, arguments=parking if queue == "payments" else None)
        for key in keys:
            channel.queue_bind(queue, "events", key)
        for _ in range(2):
            subscribe(channel, queue, f"{consumer}-{uuid.uuid4()}")
    broker.wait_for_consumers(vhost, 2 * len(SHOP_QUEUES))
    return connection
