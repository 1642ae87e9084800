"""Times whole processes."""

import os
import statistics
import subprocess
import time
from typing import NamedTuple, Sequence

BINARY = os.environ.get("RABBITMQ_GRAPH_BINARY", "build/rabbitmq-graph")


class Cost(NamedTuple):
    seconds: float
    mib: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.0f} ms, {self.mib:,.0f} MiB"


def timed(command: Sequence[str]) -> tuple[float, str]:
    """The seconds, and stderr. Raises CalledProcessError unless the command does its job, with or without a finding."""
    start = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    seconds = time.perf_counter() - start
    if done.returncode not in (0, 1):
        done.check_returncode()
    return seconds, done.stderr


def seconds_of(command: Sequence[str]) -> float:
    return timed(command)[0]


def seconds_and_peak_mib(command: Sequence[str]) -> tuple[float, float]:
    """Through GNU time, since a child of this Python would start with its memory."""
    seconds, messages = timed(["/usr/bin/time", "-f", "%M", *command])
    return seconds, int(messages.split()[-1]) / 1024


def median_seconds(commands: Sequence[Sequence[str]], rounds: int) -> list[float]:
    """The commands take turns, so that a slow moment of the machine falls on all of them."""
    times = [[seconds_of(command) for command in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times)]
