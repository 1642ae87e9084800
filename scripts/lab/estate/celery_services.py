"""invoicing hears of payments through kombu, and has the Celery worker mailer send each invoice."""

import os
import sys
from typing import Any

import celery
import kombu

app = celery.Celery(broker=os.environ["AMQP_URL"], backend="rpc://")


def mail() -> str:
    return "sent"


send_invoice = app.task(mail)


def on_payment(message: Any) -> None:
    send_invoice.delay().get()
    print("ready")


def invoicing() -> None:
    queue = kombu.Queue("invoicing.payments", no_declare=True)
    with kombu.Connection(os.environ["AMQP_URL"]) as connection:
        with connection.Consumer(queue, on_message=on_payment, no_ack=True):
            while True:
                connection.drain_events()


def mailer() -> None:
    # invoicing is ready only once this has answered. One process is easier to end than a pool of them.
    print("ready")
    app.worker_main(["worker", "--pool=solo"])


if __name__ == "__main__":
    {"invoicing": invoicing, "mailer": mailer}[sys.argv[1]]()
