"""A throw-away ActiveMQ Classic on free loopback ports, from Debian's packages, and a STOMP client for it."""

import base64
import json
import socket
import urllib.request
from pathlib import Path
from typing import Any, Mapping, Optional, Sequence

from lab.processes import Server, free_ports
from lab.rabbitmq import DIRECT

PASSWORD = "lab-s3cret"
JOLOKIA_POLICY = "/usr/share/doc/activemq/examples/conf/jolokia-access.xml"
JARS = {
    "activemq-": "broker client jaas spring stomp kahadb-store openwire-legacy protobuf",
    "geronimo-": "jms_1.1_spec j2ee-management-1.1-spec jta-1.2-spec",
    "spring3-": "core beans context aop expression",
    "jackson-": "core databind annotations",
    "jetty9-": "server servlet security http io util util-ajax",
    "": "hawtbuf xbean-spring commons-logging slf4j-api slf4j-simple jolokia-core json-simple servlet-api",
}
CLASS_PATH = ":".join(f"/usr/share/java/{family}{name}.jar" for family in JARS for name in JARS[family].split())
CONFIGURATION = """<beans xmlns="http://www.springframework.org/schema/beans"
  xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="
    http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
    http://activemq.apache.org/schema/core http://activemq.apache.org/schema/core/activemq-core.xsd">
  <broker xmlns="http://activemq.apache.org/schema/core" brokerName="{name}" persistent="false" useJmx="true">
    {rules}
    <managementContext><managementContext createConnector="false"/></managementContext>
    <transportConnectors>
      <transportConnector name="openwire" uri="tcp://127.0.0.1:{openwire}"/>
      <transportConnector name="stomp" uri="stomp://127.0.0.1:{stomp}"/>
      {secure}
    </transportConnectors>
  </broker>
</beans>
"""


class Stomp:
    """Enough of STOMP 1.0 to send and subscribe. Each call returns once the broker has acted on it."""

    def __init__(self, port: int, client_id: str = "") -> None:
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self._buffer = b""
        self._request("CONNECT", {"client-id": client_id} if client_id else {}, b"", "CONNECTED")

    def send(self, destination: str, body: bytes = b"text", headers: Optional[Mapping[str, str]] = None) -> None:
        self._request("SEND", {"destination": destination, "content-length": str(len(body)), **(headers or {})}, body)

    def subscribe(self, destination: str, headers: Optional[Mapping[str, str]] = None) -> None:
        self._request("SUBSCRIBE", {"destination": destination, "id": destination, "ack": "client", **(headers or {})})

    def close(self) -> None:
        if self._socket.fileno() >= 0:
            self._request("DISCONNECT", {})
            self._socket.close()

    def _request(self, command: str, headers: Mapping[str, str], body: bytes = b"", answer: str = "RECEIPT") -> None:
        lines = [command, *(f"{name}:{value}" for name, value in headers.items()), "receipt:done"]
        self._socket.sendall("\n".join(lines).encode() + b"\n\n" + body + b"\0")
        while True:
            while b"\0" not in self._buffer:
                received = self._socket.recv(65536)
                if not received:
                    raise ConnectionError("ActiveMQ closed the connection")
                self._buffer += received
            frame, self._buffer = self._buffer.split(b"\0", 1)
            if frame.lstrip().startswith(b"ERROR"):
                raise RuntimeError(frame[:500].decode())
            if frame.lstrip().startswith(answer.encode()):
                return


class ActiveMq(Server):
    """`rules` maps each broker's name to XML for its `broker` element, in which `{NAME}`
    is the address of that broker. All run in one JVM behind one Jolokia. The first has a JMS client, `storefront`,
    with a producer for the queue `orders`, and with a PKCS #12 `keystore` it also speaks STOMP over TLS."""

    def __init__(self, rules: Mapping[str, str], keystore: Optional[Path] = None, heap_mib: int = 256) -> None:
        super().__init__("ActiveMQ")
        http_port, self.tls_port, *ports = free_ports(2 + 2 * len(rules))
        self._stomp_ports = dict(zip(rules, ports[0::2]))
        openwire_ports = dict(zip(rules, ports[1::2]))
        self.address = f"http://127.0.0.1:{http_port}"
        self.url = self.address.replace("://", f"://admin:{PASSWORD}@")
        addresses = {name: f"tcp://127.0.0.1:{port}" for name, port in openwire_ports.items()}
        secure = f'<transportConnector name="tls" uri="stomp+ssl://127.0.0.1:{self.tls_port}"/>' if keystore else ""
        for name in rules:
            self.file(name).write_text(
                CONFIGURATION.format(
                    name=name,
                    rules=rules[name].format(**addresses),
                    openwire=openwire_ports[name],
                    stomp=self._stomp_ports[name],
                    secure=secure,
                )
            )
            secure = ""
        tls = [f"-Djavax.net.ssl.keyStore={keystore}", f"-Djavax.net.ssl.keyStorePassword={PASSWORD}"]
        self._command: Sequence[str] = [
            *("java", f"-Xmx{heap_mib}m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", CLASS_PATH),
            *(tls if keystore else []),
            *(str(Path(__file__).with_name("ActiveMqLab.java")), str(http_port), PASSWORD, JOLOKIA_POLICY),
            *(str(self.file(name)) for name in rules),
        ]

    def _start(self) -> None:
        self._spawn(self._command)
        self._await_output("The lab is up", failed='Exception in thread "main"')

    def file(self, broker: str) -> Path:
        return self._folder / f"{broker}.xml"

    def stomp_url(self, broker: str) -> str:
        return f"stomp://127.0.0.1:{self._stomp_ports[broker]}"

    def connect(self, broker: str, client_id: str = "") -> Stomp:
        return Stomp(self._stomp_ports[broker], client_id)

    def enqueued(self, broker: str) -> dict[tuple[str, str], int]:
        """How many messages have arrived at each ("queue" or "topic", name)."""
        mbean = f"org.apache.activemq:type=Broker,brokerName={broker},destinationType=*,destinationName=*"
        request = urllib.request.Request(
            f"{self.address}/api/jolokia/",
            data=json.dumps({"type": "read", "mbean": mbean, "attribute": ["Name", "EnqueueCount"]}).encode(),
            headers={
                "Authorization": "Basic " + base64.b64encode(f"admin:{PASSWORD}".encode()).decode(),
                "Content-Type": "application/json",
                "Origin": self.address,
            },
        )
        with DIRECT.open(request, timeout=60) as reply:
            beans: dict[str, Any] = json.load(reply)["value"]
        return {
            ("queue" if "Queue,type=" in name else "topic", bean["Name"]): bean["EnqueueCount"]
            for name, bean in beans.items()
            if not bean["Name"].startswith("ActiveMQ.Advisory.")
        }
