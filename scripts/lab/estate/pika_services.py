"""pricing answers the storefront's calls, and payments charges for orders. Both use pika."""

import os
import sys
from typing import Any

import pika


def pricing(channel: Any, method: Any, properties: Any, body: bytes) -> None:
    channel.basic_publish("", properties.reply_to, b"42")


def payments(channel: Any, method: Any, properties: Any, body: bytes) -> None:
    channel.basic_publish(
        "payments", "payment.succeeded" if method.routing_key == "order.placed" else "payment.failed", body
    )


if __name__ == "__main__":
    queue, handle = {"pricing": ("pricing.requests", pricing), "payments": ("payments.orders", payments)}[sys.argv[1]]
    channel = pika.BlockingConnection(pika.URLParameters(os.environ["AMQP_URL"])).channel()
    channel.basic_consume(queue, handle, auto_ack=True)
    print("ready")
    channel.start_consuming()
