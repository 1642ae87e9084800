"""Runs the real binary, which RABBITMQ_GRAPH_BINARY names."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
FIXTURES = ROOT / "tests" / "fixtures"
BINARY = str(Path(os.environ.get("RABBITMQ_GRAPH_BINARY", ROOT / "build" / "rabbitmq-graph")).resolve())
SANITIZED = "sanitize" in BINARY


def environment(extra=None):
    """Ours without the settings that would point the product at someone's own servers."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("RABBITMQ_", "MEDIAWIKI_", "ACTIVEMQ_")) and not name.lower().endswith("_proxy")
    }
    return kept | (extra or {})


def run(*arguments, status=0, env=None, **options):
    """Asserts the exit status (None takes any), and returns the finished process with its text."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", "timeout": 300} | options
    done = subprocess.run([BINARY, *map(str, arguments)], env=environment(env), **options)
    assert status is None or done.returncode == status, f"exit status {done.returncode}: {done.stderr}"
    return done


def error(*arguments, **options):
    """The one line with which a run that must fail ends."""
    done = run(*arguments, status=2, **options)
    assert not done.stdout
    return done.stderr.splitlines()[-1]


def diagram(*arguments, **options):
    return json.loads(run(*arguments, "--format=json", **options).stdout)


def flow(*arguments, **options):
    return diagram(*arguments, "--view=flow", **options)


def names(drawn, kind=None):
    return sorted(node["name"] for node in drawn["nodes"] if kind in (None, node["kind"]))


def node(drawn, name, kind=None):
    (found,) = [each for each in drawn["nodes"] if each["name"] == name and kind in (None, each["kind"])]
    return found


def edges(drawn, kind=None):
    """Sorted (from, to, label), by name."""
    name = {each["id"]: each["name"] for each in drawn["nodes"]}
    return sorted(
        (name[edge["from"]], name[edge["to"]], edge["label"]) for edge in drawn["edges"] if kind in (None, edge["kind"])
    )


def write_json(file, content):
    """Returns the argument that reads the file."""
    file.write_text(json.dumps(content))
    return f"--read-topology={file}"
