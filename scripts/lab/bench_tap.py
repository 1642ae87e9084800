"""Whether `tap` keeps up with all that one publisher can push through a traced broker, in constant memory."""

import os
import re
import signal
import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pika import frame, spec

from lab.rabbitmq import Broker
from lab.timing import BINARY

BATCH = 1000
MAX_MEMORY_GROWTH = 1.25


@dataclass
class Result:
    published: int
    recorded: int
    seconds: float
    tap_cpu_seconds: float
    tap_peak_mib: float


def call(link: socket.socket, channel: int, method: Any) -> None:
    """Sends a method and waits for the answer."""
    link.sendall(frame.Method(channel, method).marshal())
    link.recv(65536)


def flood(port: int, count: int, size: int) -> float:
    """Returns how long the broker took. The frames are encoded once, since a Python client would be the bottleneck."""
    with socket.create_connection(("127.0.0.1", port), timeout=300) as link:
        link.sendall(frame.ProtocolHeader().marshal())
        link.recv(65536)
        call(link, 0, spec.Connection.StartOk({"connection_name": "flood"}, response="\0guest\0guest"))
        link.sendall(frame.Method(0, spec.Connection.TuneOk(1, 131072, 0)).marshal())
        call(link, 0, spec.Connection.Open())
        call(link, 1, spec.Channel.Open())
        content = frame.Header(1, size, spec.BasicProperties()).marshal() + frame.Body(1, b"x" * size).marshal()
        batch = b"".join(
            frame.Method(1, spec.Basic.Publish(exchange="amq.topic", routing_key=f"shop.item.{n % 20}")).marshal()
            + content
            for n in range(BATCH)
        )
        start = time.monotonic()
        for _ in range(count // BATCH):
            link.sendall(batch)
        call(link, 1, spec.Channel.Close(200, "", 0, 0))
        return time.monotonic() - start


def measure(broker: Broker, count: int, size: int) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder) / "tap.db"
        sources = [f"--url={broker.url}", f"--amqp-url={broker.amqp_url}"]
        command = [BINARY, "tap", f"--store={store}", *sources, "--enable-tracing"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as tap:
            try:
                assert tap.stderr is not None
                if "recording" not in (line := tap.stderr.readline()):
                    raise RuntimeError(line)
                seconds = flood(broker.amqp_port, count, size)
                # The kernel's figure at exit would include this Python's memory from before the exec.
                peak_kib = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{tap.pid}/status").read_text())[0])
            finally:
                tap.send_signal(signal.SIGINT)
            usage = os.wait4(tap.pid, 0)[2]
        with closing(sqlite3.connect(store)) as database:
            (recorded,) = database.execute("SELECT count(*) FROM messages").fetchone()
    return Result(count, recorded, seconds, usage.ru_utime + usage.ru_stime, peak_kib / 1024)


def main() -> bool:
    """Returns whether the tap recorded every message, in memory that did not grow with their number."""
    print("| Body | Published | Recorded | Per second | The tap's CPU time, per second of publishing | Peak memory |")
    print("|--:" * 6 + "|")
    results = []
    with Broker(plugins=["rabbitmq_management"]) as broker:
        with broker.connect() as connection:
            channel = connection.channel()
            channel.queue_declare("sink", durable=True, arguments={"x-max-length": 100})
            channel.queue_bind("sink", "amq.topic", "#")
        for messages, size in [(50_000, 100), (500_000, 100), (50_000, 10_000)]:
            each = measure(broker, messages, size)
            results.append(each)
            print(
                f"| {size:,} B | {each.published:,} | {each.recorded:,} | {each.published / each.seconds:,.0f}"
                f" | {each.tap_cpu_seconds / each.seconds:.2f} s | {each.tap_peak_mib:.0f} MiB |"
            )
    kept_up = all(each.recorded == each.published for each in results)
    return kept_up and results[1].tap_peak_mib <= results[0].tap_peak_mib * MAX_MEMORY_GROWTH
