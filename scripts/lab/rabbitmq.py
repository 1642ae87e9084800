"""A throw-away RabbitMQ on free loopback ports.

RABBITMQ_GRAPH_SERVER names the prefix of another installation, such as a conda environment.
"""

import base64
import json
import os
import subprocess
import urllib.request
from typing import Any, Optional, Sequence
from urllib.parse import quote

import pika

from lab.processes import Server, free_ports, wait_until

PLUGINS = (
    "rabbitmq_management",
    "rabbitmq_shovel",
    "rabbitmq_shovel_management",
    "rabbitmq_federation",
    "rabbitmq_federation_management",
    "rabbitmq_consistent_hash_exchange",
    "rabbitmq_random_exchange",
)
ERLANG_FLAGS = (
    "-start_epmd false -setcookie lab -kernel inet_dist_use_interface {127,0,0,1}"
    " +sbwt none +sbwtdcpu none +sbwtdio none"
)
# Lists a new consumer within a second, not five.
QUICK_STATISTICS = """
collect_statistics_interval = 500
management.sample_retention_policies.global.minute = 1
management.sample_retention_policies.basic.minute = 1
management.sample_retention_policies.detailed.10 = 1
"""
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def path(*names: str) -> str:
    return "/".join(quote(name, safe="") for name in names)


class Broker(Server):
    """`config` adds to rabbitmq.conf, `advanced` is advanced.config; `join` clusters."""

    erlang_flags = ERLANG_FLAGS

    def __init__(
        self,
        config: str = "",
        plugins: Sequence[str] = PLUGINS,
        prefix: str = "",
        join: Optional["Broker"] = None,
        advanced: str = "[].",
    ) -> None:
        super().__init__("RabbitMQ")
        self.amqp_port, self.http_port, self._distribution_port, epmd_port = free_ports(4)
        self._epmd_port: int = join._epmd_port if join else epmd_port
        self._join = join
        self.node = f"lab{self.amqp_port}@localhost"
        self.address = f"http://127.0.0.1:{self.http_port}{prefix}"
        self.url = self.url_as("guest", "guest")
        self.amqp_url = f"amqp://guest:guest@127.0.0.1:{self.amqp_port}"
        self._config = config + (f"\nmanagement.path_prefix = {prefix}" if prefix else "")
        self._plugins = plugins
        self._advanced = advanced

    def url_as(self, user: str, password: str) -> str:
        return self.address.replace("://", f"://{path(user)}:{path(password)}@")

    def api(self, method: str, resource: str, body: object = None) -> Any:
        request = urllib.request.Request(
            f"{self.address}/api/{resource}",
            method=method,
            data=None if body is None else json.dumps(body).encode(),
            headers={
                "Authorization": "Basic " + base64.b64encode(b"guest:guest").decode(),
                "Content-Type": "application/json",
            },
        )
        with DIRECT.open(request, timeout=900) as reply:
            return json.loads(reply.read() or "null")

    def add_vhost(self, name: str) -> None:
        self.api("PUT", path("vhosts", name), {})
        self.permit("guest", name)

    def add_user(self, name: str, password: str, tags: str = "", vhosts: Sequence[str] = ()) -> None:
        self.api("PUT", path("users", name), {"password": password, "tags": tags})
        for vhost in vhosts:
            self.permit(name, vhost)

    def permit(self, user: str, vhost: str) -> None:
        self.api("PUT", path("permissions", vhost, user), {"configure": ".*", "write": ".*", "read": ".*"})

    def connect(self, vhost: str = "/", name: str = "", user: str = "guest", password: str = "guest") -> Any:
        """A pika connection without heartbeats, so that it may sit idle."""
        return pika.BlockingConnection(
            pika.ConnectionParameters(
                "127.0.0.1",
                self.amqp_port,
                vhost,
                pika.PlainCredentials(user, password),
                heartbeat=0,
                client_properties={"connection_name": name} if name else None,
            )
        )

    def control(self, *arguments: str) -> str:
        """What rabbitmqctl prints. Unlike the API's statistics, it is never out of date."""
        flags = {"RABBITMQ_CTL_ERL_ARGS": "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}"}
        command = [self._program("rabbitmqctl"), "--erlang-cookie=lab", "--quiet", *arguments]
        return subprocess.check_output(command, env=self._environment() | flags, encoding="utf-8")

    def wait_for_consumers(self, vhost: str, count: int) -> None:
        """The API lists a consumer, and its connection, some time after it subscribes."""

        def listed() -> bool:
            consumers = self.api("GET", path("consumers", vhost))
            connections = {each["name"] for each in self.api("GET", "connections?columns=name") if each}
            return len(consumers) == count and all(
                each["channel_details"] and each["channel_details"].get("connection_name") in connections
                for each in consumers
            )

        wait_until(listed, f"{count} consumers")

    def _start(self) -> None:
        folder = self._folder
        lines = [
            f"listeners.tcp.1 = 127.0.0.1:{self.amqp_port}",
            "management.tcp.ip = 127.0.0.1",
            f"management.tcp.port = {self.http_port}",
            self._config,
        ]
        if self._join:
            lines += [
                "cluster_formation.peer_discovery_backend = classic_config",
                f"cluster_formation.classic_config.nodes.1 = {self._join.node}",
                f"cluster_formation.classic_config.nodes.2 = {self.node}",
            ]
        (folder / "rabbitmq.conf").write_text("\n".join(lines) + "\n")
        (folder / "advanced.config").write_text(self._advanced + "\n")
        (folder / "plugins").write_text(f"[{','.join(self._plugins)}].\n")
        for program in [self._program("rabbitmq-server")] if self._join else ["epmd", self._program("rabbitmq-server")]:
            self._spawn([program], self._environment())
        self._await_output("completed with")

    @staticmethod
    def _program(name: str) -> str:
        prefix = os.environ.get("RABBITMQ_GRAPH_SERVER")
        return f"{prefix}/lib/rabbitmq/sbin/{name}" if prefix else f"/usr/lib/rabbitmq/bin/{name}"

    def _environment(self) -> dict[str, str]:
        folder, prefix = self._folder, os.environ.get("RABBITMQ_GRAPH_SERVER")
        return {
            "PATH": (f"{prefix}/bin:" if prefix else "") + os.environ["PATH"],
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "ERL_EPMD_ADDRESS": "127.0.0.1",
            "ERL_EPMD_PORT": str(self._epmd_port),
            "RABBITMQ_NODENAME": self.node,
            "RABBITMQ_DIST_PORT": str(self._distribution_port),
            "RABBITMQ_CONF_ENV_FILE": str(folder / "env.conf"),
            "RABBITMQ_CONFIG_FILE": str(folder / "rabbitmq.conf"),
            "RABBITMQ_ADVANCED_CONFIG_FILE": str(folder / "advanced.config"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(folder / "plugins"),
            "RABBITMQ_MNESIA_BASE": str(folder / "data"),
            "RABBITMQ_LOG_BASE": str(folder / "log"),
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": self.erlang_flags,
            # Makes the start script exec the VM, so that the process that we hold is the broker.
            "RUNNING_UNDER_SYSTEMD": "true",
        }
