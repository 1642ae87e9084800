"""Runs `tap` in the background and reads its store."""

import os
import signal
import sqlite3
import subprocess
from contextlib import closing, contextmanager

from lab.processes import wait_until
from lab.rabbitmq import path
from product import BINARY, environment


class Tap:
    """Entering returns once it records. After `stop`, `summary` and `notices` hold its output."""

    def __init__(self, store, *arguments, env=None, **options):
        self.store = store
        self._log = store.with_suffix(".log")
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [BINARY, "tap", f"--store={store}", *map(str, arguments)],
                env=environment(env),
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
                **options,
            )

    @property
    def notices(self):
        return self._log.read_text()

    def __enter__(self):
        wait_until(lambda: self.process.poll() is not None or "recording" in self.notices, "the tap to start")
        assert "recording" in self.notices, self.notices
        return self

    def __exit__(self, failure, *_):
        if self.process.returncode is None and not failure:
            self.stop()
        self.process.kill()
        self.process.wait()

    def stop(self, how=signal.SIGINT, status=0):
        """With `how=None` it only waits for the end."""
        if how:
            self.process.send_signal(how)
        self.summary, _ = self.process.communicate(timeout=120)
        assert self.process.returncode == status, self.notices

    @contextmanager
    def suspended(self, how=signal.SIGSTOP):
        self.process.send_signal(how)
        wait_until(lambda: os.waitid(os.P_PID, self.process.pid, os.WSTOPPED | os.WNOHANG), "the tap to be suspended")
        yield
        self.process.send_signal(signal.SIGCONT)

    def wait_for(self, count):
        wait_until(lambda: stored(self.store) >= count, f"{count} messages in the store")

    def wait_for_name(self, application):
        found = "SELECT 1 FROM publishers WHERE application = ?"
        wait_until(lambda: rows(self.store, found, application), f"the name {application}")


def rows(store, query, *parameters):
    with closing(sqlite3.connect(f"file:{store}?mode=ro", uri=True)) as database:
        return database.execute(query, parameters).fetchall()


def stored(store):
    return rows(store, "SELECT count(*) FROM messages")[0][0]


def is_traced(broker, vhost):
    return broker.api("GET", path("vhosts", vhost))["tracing"]


def trace(broker, vhost):
    broker.api("PUT", path("vhosts", vhost), {"tracing": True})
