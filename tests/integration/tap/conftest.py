"""What the tests of `tap` share."""

import pytest

from tapping import Tap


@pytest.fixture
def store(tmp_path):
    return tmp_path / "tap.db"


@pytest.fixture
def shop(channel):
    channel.exchange_declare("events", "topic")
    for queue, key in [("receipts", "*.sale.*"), ("audit", "till.#")]:
        channel.queue_declare(queue, durable=True)
        channel.queue_bind(queue, "events", key)
    channel.confirm_delivery()
    return channel


@pytest.fixture
def tapping(broker, vhost, store, live):
    return lambda *more, **options: Tap(store, *live, "--enable-tracing", *more, **options)
