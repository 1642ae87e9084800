"""Times pictures against `dot` on the plain graph: a box for each object, an edge for each connection.

Also weighs the HTML page, and times it in Chromium.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlencode

from lab.browser import in_browser
from lab.shapes import generate
from lab.timing import BINARY, Cost

# For each number of queues, how many times faster than dot we must be.
TARGETS = {100: {"svg": 2, "png": 2}, 500: {"svg": 20, "png": 10}, 1000: {"svg": 100, "png": 25}}
MAX_MIB = 475
MAX_GROWTH = 25  # In time, for ten times the input. Anything quadratic would take a hundred.
PAGE_LIMITS = {"MB": 4, "ms to open": 1000, "ms for the slowest click": 100}
# From the click until the frame after the answer.
PAGE_TIMES = """return page.evaluate(async (ids) => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    await painted();
    const opened = performance.now();
    const clicks = [];
    for (const hash of ids) {
        const start = performance.now();
        await new Promise((done) => { addEventListener("hashchange", done, { once: true }); location.hash = hash; });
        await painted();
        clicks.push(performance.now() - start);
    }
    return [opened, Math.max(...clicks)];
}, %s);"""


def cpu_cost_of(command: list[str], runs: int) -> Cost:
    """The least CPU time of some runs, user and system, with that of child processes."""
    costs = []
    for _ in range(runs):
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, command)
        costs.append(Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(costs)


def drawing(folder: Path, queues: int) -> list[str]:
    """The command that draws a typical estate, but for its format."""
    file = generate("services", queues).save(folder / f"{queues}.json")
    return [BINARY, f"--read-topology={file}", "--view=flow"]


def plain_graph(command: list[str]) -> str:
    drawn = json.loads(subprocess.run([*command, "--format=json"], capture_output=True, check=True).stdout)
    lines = [f'"{node["id"]}" [label="{node["name"]}"]' for node in drawn["nodes"]]
    lines += [f'"{edge["from"]}" -> "{edge["to"]}" [label="{edge["label"]}"]' for edge in drawn["edges"]]
    return "digraph { rankdir=LR node [shape=box]\n" + "\n".join(lines) + "\n}\n"


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def against_dot(folder: Path, queues: int) -> bool:
    command = drawing(folder, queues)
    graph = folder / "plain.dot"
    graph.write_text(plain_graph(command))
    results = []
    for picture, target in TARGETS[queues].items():
        ours = cpu_cost_of([*command, f"--format={picture}"], runs=5).seconds
        dot = cpu_cost_of(["dot", f"-T{picture}", str(graph)], runs=3 if queues <= 100 else 1).seconds
        results.append(dot / ours >= target)
        ratio = f"{dot / ours:.1f} times faster"
        print(f"| {queues:,} | {picture} | {ours:.3f} | {dot:.2f} | {ratio} | {target}: {verdict(results[-1])} |")
    return all(results)


def growth(folder: Path) -> bool:
    small, large = (cpu_cost_of([*drawing(folder, size), "--format=svg"], runs=5) for size in (1000, 10_000))
    ratio = large.seconds / small.seconds
    met = ratio <= MAX_GROWTH and large.mib < MAX_MIB
    result = f"{ratio:.1f} times our time at 1,000, {large.mib:.0f} MiB"
    print(f"| 10,000 | svg | {large.seconds:.3f} | | {result} | {MAX_GROWTH}, {MAX_MIB} MiB: {verdict(met)} |")
    return met


def page(folder: Path) -> bool:
    """Opens a group, and selects a busy exchange, the dead-letter exchange, and some services and queues."""
    command, file = drawing(folder, 5000), folder / "page.html"
    subprocess.run([*command, "-o", str(file)], capture_output=True, check=True)
    nodes = json.loads(subprocess.run([*command, "--format=json"], capture_output=True, check=True).stdout)["nodes"]
    ids = ["exchange:/:order.events", "exchange:/:dlx", *(node["id"] for node in nodes[::500])]
    clicks = ["open=order", *(urlencode({"node": id}) for id in ids)]
    runs = [in_browser(file, PAGE_TIMES % json.dumps(clicks)) for _ in range(3)]
    figures = [file.stat().st_size / 1e6, *(min(column) for column in zip(*runs))]
    results = [figure <= limit for figure, limit in zip(figures, PAGE_LIMITS.values())]
    for figure, (unit, limit), met in zip(figures, PAGE_LIMITS.items(), results):
        print(f"| 5,000 | html | | | {figure:.1f} {unit} | {limit}: {verdict(met)} |")
    return all(results)


def main() -> bool:
    """Returns whether every target is met."""
    print("| Queues | Format | Ours (CPU s) | dot (CPU s) | Result | Target |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        met = [against_dot(Path(name), queues) for queues in TARGETS]
        return all([*met, growth(Path(name)), page(Path(name))])
