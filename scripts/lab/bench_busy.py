"""Discovery of a broker as it really is: in use, far away, behind TLS, and with a lesser account."""

import os
import resource
import ssl
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Sequence

from lab.bench_discovery import CONNECTIONS, CURL, LARGE_LISTS, grow, large_requests
from lab.churn import exclusive_queues, short_connections
from lab.distance import Distance
from lab.processes import free_ports, self_signed
from lab.rabbitmq import Broker
from lab.timing import BINARY, median_seconds, seconds_of

QUEUES = 5_000
RUNS_UNDER_CHURN = 200
DRAWINGS = 20
MANY_CONNECTIONS = 1_500
CONNECTION_LIST = "connections?columns=name,user,vhost,peer_host,protocol,client_properties,container_id,client_id&"
ACCOUNTS = ("administrator", "monitoring,policymaker", "management")


def populate(broker: Broker, connections: int, queues: int = QUEUES) -> list[Any]:
    """Returns the channels, which must be kept."""
    channels = [broker.connect(name=f"host{number}").channel() for number in range(connections)]
    grow(broker, channels, 0, queues)
    print("RabbitMQ", broker.api("GET", "overview")["rabbitmq_version"], f"with {queues:,} queues\n")
    return channels


def outcome_of(*arguments: str) -> tuple[int, str]:
    done = subprocess.run([BINARY, *arguments], capture_output=True, text=True)
    return done.returncode, done.stdout


def count_false_reports(broker: Broker, folder: Path) -> int:
    """Under churn, each command must say just what it says of the calm broker."""
    # Half of the queues have no consumer, so without --no-wait each check would look twice.
    url, calm, busy = f"--url={broker.url}", folder / "calm.json", folder / "busy.json"
    check = ("check", url, "--no-wait", "--format=json", f"--save-topology={busy}")
    outcome_of(url, f"--save-topology={calm}")
    expected = outcome_of(*check)
    findings = differences = raw_names = 0
    with exclusive_queues(broker, "/") as rate:
        for _ in range(RUNS_UNDER_CHURN):
            findings += outcome_of(*check) != expected
            raw_names += "amq.gen-" in busy.read_text().replace("amq.gen-*", "")
            differences += outcome_of("diff", str(calm), url)[0] != 0
        print(
            f"In {RUNS_UNDER_CHURN} runs of each while {rate():.0f} exclusive queues came and went a second:"
            f" {findings} false findings, {differences} false differences, {raw_names} snapshots with a generated name."
        )
    return findings + differences + raw_names


def slowest_drawing(broker: Broker) -> float:
    with short_connections(broker) as rate:
        commands = [[*CURL, f"{broker.url}/api/bindings"], [BINARY, f"--url={broker.url}"]]
        rounds = [[seconds_of(command) for command in commands] for _ in range(DRAWINGS)]
        floor, seconds = max(each[0] for each in rounds), sorted(each[1] for each in rounds)
        print(
            f"Of {DRAWINGS} drawings beside {rate():.1f} connections a second that last 200 ms, the median took"
            f" {seconds[DRAWINGS // 2] * 1000:,.0f} ms and the slowest {seconds[-1] * 1000:,.0f} ms;"
            f" the slowest floor took {floor * 1000:,.0f} ms."
        )
    return seconds[-1]


def main(queues: int) -> bool:
    """Prints the rate of churn that it reached: a broker with many queues may not keep up with 100 a second."""
    with Broker(plugins=["rabbitmq_management"]) as broker, tempfile.TemporaryDirectory() as folder:
        channels = populate(broker, CONNECTIONS, queues)
        slowest = slowest_drawing(broker)
        false_reports = count_false_reports(broker, Path(folder))
        channels.clear()
    return false_reports == 0 and slowest < 1


def report_accounts(broker: Broker, port: int, certificate: Path, accounts: Sequence[str]) -> None:
    # As for a public certificate, both programs have all of the host's authorities to read.
    authorities = certificate.with_name("authorities.pem")
    authorities.write_text(Path(ssl.get_default_verify_paths().cafile).read_text() + certificate.read_text())
    os.environ["SSL_CERT_FILE"] = str(authorities)
    print("| Account's tags | Floor | Our requests | Ours | Times the floor |\n|---|--:|--:|--:|--:|")
    for tags in accounts:
        broker.add_user("reader", "secret", tags, ["/"])
        url = f"https://reader:secret@localhost:{port}"
        trust = ["--cacert", str(authorities)]
        lists = large_requests(f"{url}/api", (*LARGE_LISTS, CONNECTION_LIST))
        commands = [[*CURL, f"{url}/api/bindings", *trust], [*lists, *trust], [BINARY, f"--url={url}"]]
        floor, requests, ours = median_seconds(commands, 5 if tags == "management" else 15)
        times = " | ".join(f"{seconds * 1000:,.0f} ms" for seconds in (floor, requests, ours))
        print(f"| {tags} | {times} | {ours / floor:.2f} |")


def remote_main() -> None:
    """20 ms away, over TLS, with 1,500 lasting connections and five short ones a second."""
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 20_000), most_files))
    with tempfile.TemporaryDirectory() as folder:
        (certificate, key), (port,) = self_signed(Path(folder)), free_ports(1)
        settings = {"ip": "127.0.0.1", "port": port, "cacertfile": certificate, "certfile": certificate, "keyfile": key}
        config = "\n".join(f"management.ssl.{name} = {value}" for name, value in settings.items())
        with Broker(config, ["rabbitmq_management"]) as broker, Distance(port) as distance:
            channels = populate(broker, MANY_CONNECTIONS)
            with short_connections(broker):
                report_accounts(broker, distance.port, certificate, ACCOUNTS)
            channels.clear()
