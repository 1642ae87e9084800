"""inventory hears of orders through kombu, and calls warehouse through oslo.messaging."""

import os
from contextlib import suppress
from typing import Any

import kombu
import oslo_messaging

from lab.estate.warehouse import transport

warehouse = oslo_messaging.RPCClient(transport(), oslo_messaging.Target(topic="stock"), timeout=1)


def on_order(message: Any) -> None:
    # A call is lost while warehouse has yet to start.
    with suppress(oslo_messaging.MessagingTimeout):
        warehouse.call({}, "reserve")
        print("ready")


if __name__ == "__main__":
    with kombu.Connection(os.environ["AMQP_URL"]) as connection:
        with connection.Consumer(kombu.Queue("inventory.orders", no_declare=True), on_message=on_order, no_ack=True):
            while True:
                connection.drain_events()
