"""Times a folder of operator manifests beside the same topology as one stream and as definitions."""

import json
import tempfile
from pathlib import Path
from typing import Any

from lab.timing import BINARY, median_seconds

MANIFEST = """apiVersion: rabbitmq.com/v1beta1
kind: {kind}
metadata:
  name: {name}
  namespace: shop
  labels:
    app.kubernetes.io/name: {name}
    app.kubernetes.io/managed-by: Helm
spec:
{fields}  rabbitmqClusterReference:
    name: rabbitmq
"""
TARGET_MANIFESTS = 2_000
TARGET_SECONDS = 1


def write_inputs(folder: Path, count: int) -> list[Path]:
    """One exchange for each ten resources; the others are queues and their bindings."""
    rows: dict[str, list[dict[str, Any]]] = {"exchanges": [], "queues": [], "bindings": []}
    texts = []
    for number in range(count):
        name, source = f"object-{number}", f"object-{number // 10 * 10}"
        spec: dict[str, Any]
        if number % 10 == 0:
            kind, spec = "Exchange", {"name": name, "type": "topic", "durable": True}
        elif number % 2 == 1:
            kind, spec = "Queue", {"name": name, "durable": True, "arguments": {"x-message-ttl": number}}
        else:
            kind, spec = "Binding", {"source": source, "destination": f"object-{number - 1}", "routingKey": name}
        rows[f"{kind.lower()}s"].append({key.replace("Key", "_key"): value for key, value in spec.items()})
        fields = "".join(f"  {key}: {json.dumps(value)}\n" for key, value in spec.items())
        texts.append(MANIFEST.format(kind=kind, name=name, fields=fields))
        team = folder / "manifests" / f"team-{number // 50}"
        team.mkdir(parents=True, exist_ok=True)
        (team / f"{name}.yaml").write_text(texts[-1])
    (folder / "stream.yaml").write_text("---\n".join(texts))
    (folder / "definitions.json").write_text(json.dumps(rows))
    return [folder / name for name in ("manifests", "stream.yaml", "definitions.json")]


def main() -> bool:
    print("| Manifests | A folder | One stream | As definitions | Folder to definitions |\n|---|---|---|---|---|")
    met = True
    for count in (TARGET_MANIFESTS, TARGET_MANIFESTS * 10):
        with tempfile.TemporaryDirectory() as folder:
            inputs = write_inputs(Path(folder), count)
            times = median_seconds([[BINARY, f"--read-topology={each}", "--view=flow"] for each in inputs], 5)
        cells = " | ".join(f"{seconds * 1000:,.0f} ms" for seconds in times)
        print(f"| {count:,} | {cells} | {times[0] / times[2]:.1f} |")
        met = met and (count != TARGET_MANIFESTS or times[0] < TARGET_SECONDS)
    return met
