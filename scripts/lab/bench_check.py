"""`check --stats` beside the floor: the list of queues with their figures, which it cannot do without."""

from typing import Any

from lab.bench_discovery import CONNECTIONS, CURL, grow
from lab.processes import wait_until
from lab.rabbitmq import Broker
from lab.timing import BINARY, median_seconds

ROUNDS = 7
MOST_TIMES_THE_FLOOR = 2
SAMPLES = "lengths_age=60&lengths_incr=5&msg_rates_age=60&msg_rates_incr=5"
SAMPLED_COLUMNS = "vhost,name,messages_details,messages_unacknowledged_details,message_stats"
HEADING = (
    "| Queues | With a backlog | The list that it needs | Floor | Ours | Times the floor |\n|--:|--:|---|--:|--:|--:|"
)


def fill(broker: Broker, channel: Any, count: int) -> None:
    """Leaves a message in so many of the queues that have no consumer."""
    rows = broker.api("GET", "queues?columns=name,consumers,messages")
    unread = sorted(row["name"] for row in rows if row.get("consumers") == 0)
    for name in unread[:count]:
        channel.basic_publish("", name, b"message")

    def counted() -> bool:
        depths = [row.get("messages", 0) for row in broker.api("GET", "queues?columns=messages") if row]
        return len(depths) - depths.count(0) >= count

    wait_until(counted, "the queues' figures")


def main(queues: int) -> bool:
    print(HEADING)
    ratios = []
    with Broker(plugins=["rabbitmq_management"]) as broker:
        channels = [broker.connect(name=f"host{number}").channel() for number in range(CONNECTIONS)]
        grow(broker, channels, 0, queues)
        wait_until(lambda: all(broker.api("GET", "queues?columns=consumers")), "the queues' statistics")
        # For a few backlogs, each is asked for its own samples. For many, it takes a list of everyone's.
        jobs = [
            (queues // 100, "with figures", ""),
            (queues // 4, "with samples", f"?{SAMPLES}&columns={SAMPLED_COLUMNS}"),
        ]
        for backlogs, name, query in jobs:
            fill(broker, channels[0], backlogs)
            commands = [[*CURL, f"{broker.url}/api/queues{query}"], [BINARY, "check", "--stats", f"--url={broker.url}"]]
            floor, ours = median_seconds(commands, ROUNDS)
            ratios.append(ours / floor)
            times = f"{floor * 1000:,.0f} ms | {ours * 1000:,.0f} ms"
            print(f"| {queues:,} | {backlogs:,} | {name} | {times} | {ratios[-1]:.2f} |", flush=True)
    return max(ratios) <= MOST_TIMES_THE_FLOOR
