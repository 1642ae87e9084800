"""Every offline command, kind of file and format, from ten queues to fifty thousand."""

import json
import math
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Optional, Sequence

from lab.shapes import Row, Topology, generate
from lab.timing import BINARY, Cost, seconds_and_peak_mib, seconds_of

FORMATS = "dot json markdown mediawiki mermaid csv svg pdf png html".split()
LEAST_FOR_GROWTH = 1000  # A smaller run is mostly its start.
QUADRATIC = 40  # Ten times the input costs a linear job 10 to 15 times as much, and a quadratic one up to 100.
EMPTY_STORE = Path(__file__).resolve().parents[2] / "tests" / "fixtures" / "tap-v1.sqlite"


def terraform_state(topology: Topology) -> str:
    def resource(kind: str, rows: list[Row]) -> Row:
        instances = [{"index_key": number, "attributes": row} for number, row in enumerate(rows)]
        return {"mode": "managed", "type": f"rabbitmq_{kind}", "name": "all", "instances": instances}

    def declared(rows: list[Row]) -> list[Row]:
        return [{"name": row["name"], "vhost": row["vhost"], "settings": [row]} for row in rows]

    resources = [
        resource("exchange", declared(topology.exchanges)),
        resource("queue", declared(topology.queues)),
        resource("binding", topology.bindings),
    ]
    return json.dumps({"version": 4, "lineage": "bench", "resources": resources})


def asyncapi_document(queues: Sequence[str]) -> str:
    channels = {f"c{n}": {"address": name, "bindings": {"amqp": {"is": "queue"}}} for n, name in enumerate(queues)}
    operations = {name: {"action": "receive", "channel": {"$ref": f"#/channels/{name}"}} for name in channels}
    info = {"title": "reader", "version": "1"}
    return json.dumps({"asyncapi": "3.0.0", "info": info, "channels": channels, "operations": operations})


def other_sources(topology: Topology) -> dict[str, str]:
    """The text of each other kind of file, with about as many objects as the topology has queues."""
    names = [row["name"] for row in topology.queues]
    tags = {name: f"app{number // 2}" for number, name in enumerate(names)}
    gem = [
        {"queue_name": queue, "routing_key": row["routing_key"], "consumer_tag": tags[queue]}
        for row in topology.bindings or [{"destination": name, "routing_key": ""} for name in names]
        if (queue := row["destination"]) in tags
    ]
    composites = "".join(
        f'<compositeQueue name="in.{n}"><forwardTo><queue physicalName="out.{n}"/></forwardTo></compositeQueue>\n'
        for n in range(len(names) // 2)
    )
    rules = f"<virtualDestinationInterceptor><virtualDestinations>{composites}</virtualDestinations>"
    modules = "".join(f"  m{n}: {{module: wishbone.flow.fanout}}\n" for n in range(len(names)))
    routes = "".join(f"- m{(n - 1) // 3}.q{n % 3} -> m{n}.inbox\n" for n in range(1, len(names)))
    notes = "".join(f"- {{name: a{n}, kind: application}}\n" for n in range(len(names) // 5))
    flows = "".join(f"- {json.dumps(f'a{n} -> queue:{names[n]}')}\n" for n in range(len(names) // 5))
    if topology.vhost != "/":
        homes = {row["name"]: row["vhost"] for row in topology.queues}
        notes += "".join(f"- {{name: {name}, kind: queue, vhost: {vhost}}}\n" for name, vhost in homes.items())
    return {
        "definitions": json.dumps(topology.definitions()),
        "Terraform": terraform_state(topology),
        "AsyncAPI": asyncapi_document(names),
        "gem snapshot": json.dumps(gem),
        "activemq.xml": f"<broker><destinationInterceptors>{rules}"
        "</virtualDestinationInterceptor></destinationInterceptors></broker>",
        "Wishbone": f"modules:\n{modules}routingtable:\n{routes}",
        "notes": f"nodes:\n{notes}flows:\n{flows}",
    }


def write_store(file: Path, topology: Topology) -> None:
    """Ten messages for each binding."""
    shutil.copy(EMPTY_STORE, file)
    with closing(sqlite3.connect(file)) as store, store:
        store.executemany(
            "INSERT INTO messages (publisher, time, exchange, routing_key, size, queues) VALUES (1, 0, ?, ?, 9, ?)",
            [(row["source"], row["routing_key"], json.dumps([row["destination"]])) for row in topology.bindings] * 10,
        )


def saved_snapshot(topology: Topology, file: Path) -> Path:
    """As the product itself writes it."""
    seconds_of([BINARY, f"--read-topology={topology.save(file)}", f"--save-topology={file}", "--view=flow"])
    return file


def jobs(folder: Path, shape: str, queues: int, seed: int) -> dict[str, list[str]]:
    topology = generate(shape, queues, seed)
    snapshot = f"--read-topology={saved_snapshot(topology, folder / 'topology.json')}"
    found = {f"flow view as {name}": [snapshot, "--view=flow", f"--format={name}"] for name in FORMATS}
    found |= {f"apps view as {name}": [snapshot, "--view=apps", f"--format={name}"] for name in ("dot", "svg")}
    found |= {f"services view as {name}": [snapshot, "--view=services", f"--format={name}"] for name in ("dot", "svg")}
    found["--group-by as svg"] = [snapshot, "--view=flow", "--group-by=prefix", "--format=svg"]
    if topology.consumers:
        found["--format=asyncapi"] = [snapshot, "--format=asyncapi", f"--focus={topology.consumers[0]['application']}"]
    if topology.exchanges:
        busiest = topology.exchanges[0]
        found["impact"] = ["impact", f"exchange:{busiest['name']}", snapshot, f"--vhost={busiest['vhost']}"]
    found["--focus"] = [snapshot, "--view=flow", f"--focus={topology.queues[-1]['name']}"]
    found["--save-topology"] = [snapshot, f"--save-topology={folder}/saved.json"]
    for name, text in other_sources(topology).items():
        (folder / name).write_text(text)
        found[f"read {name}"] = (
            [snapshot, f"--with={folder / name}"] if name == "notes" else [f"--read-topology={folder / name}"]
        )
    write_store(folder / "tap.db", topology)
    found["read tap store"] = [snapshot, f"--with={folder}/tap.db"]
    first = topology.bindings[0] if topology.bindings else {"source": "", "routing_key": "none", "vhost": "/"}
    found["route"] = ["route", first["source"], first["routing_key"], snapshot, f"--vhost={first['vhost']}"]
    found["check"] = ["check", snapshot]
    found["check --unused"] = ["check", "--unused", snapshot]
    del topology.bindings[::100], topology.consumers[::100]
    found["diff"] = ["diff", str(saved_snapshot(topology, folder / "older.json")), snapshot]
    (folder / "page.md").write_text("<!-- rabbitmq-graph --format=markdown -->\n<!-- /rabbitmq-graph -->\n")
    found["wiki"] = ["wiki", f"{folder}/page.md", snapshot]
    return found


def first_cost(command: Sequence[str]) -> Optional[Cost]:
    """Nothing for a PNG that is refused."""
    try:
        return Cost(*seconds_and_peak_mib(command))
    except subprocess.CalledProcessError as failure:
        if "megapixels" in failure.stderr:
            return None
        raise


def least_costs(commands: Sequence[Sequence[str]]) -> list[Optional[Cost]]:
    """The commands take turns, and each one's least time counts: a busy host only ever adds to it."""
    costs = [first_cost(command) for command in commands]
    for _ in range(2 if any(cost and cost.seconds > 2 for cost in costs) else 4):
        costs = [cost and min(cost, Cost(seconds_of(command), cost.mib)) for cost, command in zip(costs, commands)]
    return costs


def growth(small: Optional[Cost], large: Optional[Cost], size_ratio: float) -> float:
    return math.pow(large.seconds / small.seconds, 1 / math.log10(size_ratio)) if small and large else 0


def report(shape: str, sizes: Sequence[int], seed: int) -> float:
    """The last columns are what ten times the input costs, from each size to the largest. Returns the worst."""
    with tempfile.TemporaryDirectory() as root:
        by_size = [jobs(Path(tempfile.mkdtemp(dir=root)), shape, queues, seed) for queues in sizes]
        costs = {name: least_costs([[BINARY, *each[name]] for each in by_size]) for name in by_size[0]}
    starts = [(index, size) for index, size in enumerate(sizes[:-1]) if size >= LEAST_FOR_GROWTH]
    headings = [f"{size:,} queues" for size in sizes] + [f"Tenfold, from {size:,}" for _, size in starts]
    print(f"| {shape}, seed {seed} | {' | '.join(headings)} |\n|---{'|--:' * len(headings)}|")
    worst = 0.0
    for name, row in costs.items():
        growths = [growth(row[index], row[-1], sizes[-1] / size) for index, size in starts]
        cells = [str(cost or "refused") for cost in row] + [f"{each:.1f}" if each else "" for each in growths]
        print(f"| {name} | {' | '.join(cells)} |")
        worst = max([worst, *growths])
    print(flush=True)
    return worst


def main(shapes: Sequence[str], sizes: Sequence[int], seed: int) -> bool:
    return max([report(shape, sizes, seed) for shape in shapes]) < QUADRATIC


def services_main(seed: int) -> bool:
    """The services view and `impact` may each take twice the flow view's time."""
    with tempfile.TemporaryDirectory() as root:
        topology = generate("estate", 5000, seed)
        read = [BINARY, f"--read-topology={saved_snapshot(topology, Path(root) / 'topology.json')}"]
        commands = {
            "flow view": [*read, "--view=flow"],
            "services view": [*read, "--view=services"],
            "impact of an exchange": [*read, "impact", topology.exchanges[0]["name"]],
            "impact of an application": [*read, "impact", topology.publishers[0]["application"]],
        }
        seconds = [cost.seconds for cost in least_costs(list(commands.values())) if cost]
    print(f"| 5,000 queues, {len(topology.publishers):,} keys, seed {seed} | ms | Times the flow view |\n|---|--:|--:|")
    for name, taken in zip(commands, seconds):
        print(f"| {name} | {taken * 1000:.0f} | {taken / seconds[0]:.2f} |")
    return max(seconds) <= 2 * seconds[0]
