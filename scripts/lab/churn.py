"""What clients do to a broker that is in use, each on a thread of its own for the length of a `with` block."""

import itertools
import threading
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Callable, Iterator

from lab.rabbitmq import Broker


@contextmanager
def repeating(step: Callable[[], None], per_second: float) -> Iterator[Callable[[], float]]:
    """Yields a function that gives the rate reached so far. A step that fails raises at the end of the block."""
    stop, start, steps = threading.Event(), time.monotonic(), 0

    def repeat() -> None:
        nonlocal steps
        while not stop.wait(start + steps / per_second - time.monotonic()):
            step()
            steps += 1

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(repeat)
        try:
            yield lambda: steps / (time.monotonic() - start)
        finally:
            stop.set()
        running.result()


@contextmanager
def queue_churner(broker: Broker, vhost: str, per_second: float, alive: int) -> Iterator[Callable[[], float]]:
    """Declares, binds and deletes server-named queues, each with a key of its own."""
    with broker.connect(vhost, name="churn") as connection:
        channel, numbers = connection.channel(), itertools.count()
        queues: deque[str] = deque()

        def step() -> None:
            queues.append(channel.queue_declare("", exclusive=True).method.queue)
            channel.queue_bind(queues[-1], "amq.topic", f"session.{next(numbers)}")
            if len(queues) > alive:
                channel.queue_delete(queues.popleft())

        with repeating(step, per_second) as rate:
            yield rate


@contextmanager
def exclusive_queues(broker: Broker, vhost: str, clients: int = 10) -> Iterator[Callable[[], float]]:
    """100 a second. RabbitMQ 4 writes each change to disk before it answers, so one client cannot make so many."""
    with ExitStack() as stack:
        rates = [stack.enter_context(queue_churner(broker, vhost, 100 / clients, each % 2)) for each in range(clients)]
        yield lambda: sum(rate() for rate in rates)


@contextmanager
def short_connections(broker: Broker, vhost: str = "/") -> Iterator[Callable[[], float]]:
    """Five connections a second that last 200 ms each, as PHP's and cron's do."""
    connections = [broker.connect(vhost)]

    def step() -> None:
        connections.append(broker.connect(vhost))
        connections.pop(0).close()

    with repeating(step, 5) as rate:
        yield rate
    connections[0].close()
