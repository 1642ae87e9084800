"""Makes a server on loopback seem far away.

    python3 -m lab.distance PORT SERVER_PORT
"""

import asyncio
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from lab.processes import Server, free_ports

ROUND_TRIP_SECONDS = 0.020


async def carry(source: asyncio.StreamReader, sink: asyncio.StreamWriter, not_before: float) -> None:
    """Each piece is late by half a round trip, however many are under way."""
    loop = asyncio.get_running_loop()
    due = not_before
    with suppress(ConnectionError):
        while piece := await source.read(1 << 16):
            # Timers that are due at one instant may fire in any order.
            due = max(due + 1e-6, max(time.monotonic(), not_before) + ROUND_TRIP_SECONDS / 2)
            loop.call_at(due, sink.write, piece)
    loop.call_at(max(due, time.monotonic()) + ROUND_TRIP_SECONDS / 2, sink.close)


async def relay(port: int, server_port: int) -> None:
    async def accept(from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        # TCP's own handshake takes a round trip, which loopback has already made.
        connected = time.monotonic() + ROUND_TRIP_SECONDS
        from_server, to_server = await asyncio.open_connection("127.0.0.1", server_port)
        await asyncio.gather(carry(from_client, to_server, connected), carry(from_server, to_client, connected))

    server = await asyncio.start_server(accept, "127.0.0.1", port)
    print("listening", flush=True)
    await server.serve_forever()


class Distance(Server):
    """A process of its own, so that the benchmark's threads do not hold it up."""

    def __init__(self, server_port: int) -> None:
        super().__init__("distance")
        (self.port,) = free_ports(1)
        self._server_port = server_port

    def _start(self) -> None:
        command = [sys.executable, "-m", "lab.distance", str(self.port), str(self._server_port)]
        self._spawn(command, os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])})
        self._await_output("listening")


if __name__ == "__main__":
    asyncio.run(relay(*map(int, sys.argv[1:])))
