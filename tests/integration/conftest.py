import itertools
import os
from pathlib import Path

import pytest

from lab.rabbitmq import QUICK_STATISTICS, Broker, path

VHOST_NUMBERS = itertools.count(1)
# Erlang's schedulers wait for each other, so where tests outnumber cores a broker with two answers a tenth as fast.
Broker.erlang_flags += " +S 1:1 +SDcpu 1:1"


def pytest_collection_modifyitems(items):
    for item in items:
        if "broker" in item.fixturenames:
            item.add_marker("rabbitmq")
        if item.path.name.startswith("test_html"):
            item.add_marker("page")


@pytest.fixture(scope="session")
def broker():
    """One RabbitMQ for the whole run. It reports consumers quickly; a test that needs the usual lag starts its own."""
    with Broker(QUICK_STATISTICS) as running:
        yield running


@pytest.fixture
def vhost(broker):
    """An empty vhost, deleted afterwards with all its connections."""
    name = f"test-{next(VHOST_NUMBERS)}"
    broker.add_vhost(name)
    yield name
    broker.api("DELETE", path("vhosts", name))


@pytest.fixture
def channel(broker, vhost):
    connection = broker.connect(vhost)
    yield connection.channel()
    if connection.is_open:
        connection.close()


@pytest.fixture
def live(broker, vhost):
    """The arguments that discover the test's vhost."""
    return [f"--url={broker.url}", f"--vhost={vhost}"]


@pytest.fixture(scope="session")
def samples():
    """Other people's files, which are not in the repository."""
    folder = os.environ.get("RABBITMQ_GRAPH_SAMPLES")
    if not folder or not Path(folder).is_dir():
        pytest.skip("RABBITMQ_GRAPH_SAMPLES names no folder")
    return Path(folder)
