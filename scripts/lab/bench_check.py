"""`check --stats` beside the floor: the list of queues with their figures, which it cannot do without."""

from typing import Any

from lab.bench_discovery import CONNECTIONS, CURL, grow
from lab.processes import wait_until
from lab.rabbitmq import Broker
from lab.timing import BINARY, median_seconds

ROUNDS = 11
MOST_TIMES_THE_FLOOR = 2
FIGURES = "enable_queue_totals=true&columns=vhost,name,messages,messages_unacknowledged,consumers,message_stats"
HEADING = (
    "| Queues | With a backlog | The whole list | Our columns | Ours | Times the whole list |\n" + "|--:" * 6 + "|"
)


def fill(broker: Broker, channel: Any, count: int) -> None:
    """Leaves a message in so many of the queues that have no consumer."""
    rows = broker.api("GET", "queues?columns=name,consumers,messages")
    unread = sorted(row["name"] for row in rows if row.get("consumers") == 0)
    for name in unread[:count]:
        channel.basic_publish("", name, b"message")

    def counted() -> bool:
        return sum(row.get("messages", 0) > 0 for row in broker.api("GET", "queues?columns=messages") if row) >= count

    wait_until(counted, "the queues' figures")


def main(queues: int) -> bool:
    print(HEADING)
    ratios = []
    with Broker(plugins=["rabbitmq_management"]) as broker:
        channels = [broker.connect(name=f"host{number}").channel() for number in range(CONNECTIONS)]
        grow(broker, channels, 0, queues)
        wait_until(lambda: all(broker.api("GET", "queues?columns=consumers")), "the queues' statistics")
        lists = [[*CURL, f"{broker.url}/api/queues{query}"] for query in ("", f"?{FIGURES}")]
        for backlogs in (queues // 100, queues // 4):
            fill(broker, channels[0], backlogs)
            seconds = median_seconds([*lists, [BINARY, "check", "--stats", f"--url={broker.url}"]], ROUNDS)
            ratios.append(seconds[-1] / seconds[0])
            times = " | ".join(f"{each * 1000:,.0f} ms" for each in seconds)
            print(f"| {queues:,} | {backlogs:,} | {times} | {ratios[-1]:.2f} |", flush=True)
    return max(ratios) <= MOST_TIMES_THE_FLOOR
