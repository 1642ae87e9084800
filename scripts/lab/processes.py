"""Starting and stopping servers on loopback."""

import itertools
import random
import shutil
import socket
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Callable, Mapping, Optional, Self, Sequence

# Below the ports that the system gives to outgoing connections, one of which could be taken before a server binds it.
SERVER_PORTS = range(16_000, 32_000)
NEXT_PORTS = itertools.islice(itertools.cycle(SERVER_PORTS), random.SystemRandom().randrange(len(SERVER_PORTS)), None)


def is_free(port: int) -> bool:
    with socket.socket() as probe:
        try:
            probe.bind(("127.0.0.1", port))
        except OSError:
            return False
    return True


def free_ports(count: int) -> list[int]:
    return list(itertools.islice(filter(is_free, NEXT_PORTS), count))


def wait_until(condition: Callable[[], object], what: str, seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.1)


def self_signed(folder: Path, host: str = "localhost") -> tuple[Path, Path]:
    """A certificate for that host, and its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={host} -addext subjectAltName=DNS:{host}"
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return certificate, key


class Server(ABC):
    """Runs for the length of a `with` block, in a folder of its own."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._folder = Path(tempfile.mkdtemp(prefix=f"{name.lower()}-lab-"))
        self._log = self._folder / "output.log"
        self._processes: list["subprocess.Popen[bytes]"] = []

    def __enter__(self) -> Self:
        try:
            self._start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        while self._processes:
            process = self._processes.pop()
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
        shutil.rmtree(self._folder, ignore_errors=True)

    @abstractmethod
    def _start(self) -> None:
        """Returns when the server answers."""

    def _spawn(self, command: Sequence[str], environment: Optional[Mapping[str, str]] = None) -> None:
        with self._log.open("ab") as output:
            self._processes.append(
                subprocess.Popen(
                    command, cwd=self._folder, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
                )
            )

    def _await_output(self, ready: str, failed: Optional[str] = None) -> None:
        """`failed` is for a server that prints its failure and does not end."""

        def started() -> bool:
            text = self._log.read_text(errors="replace")
            if self._processes[-1].poll() is not None or (failed and failed in text):
                raise RuntimeError(f"{self._name} did not start:\n{text[:10_000]}")
            return ready in text

        wait_until(started, f"{self._name} to start", 300)
