"""Each stated limit under a cap on memory and processor time, and a kill in the middle of each write."""

import json
import resource
import signal
import subprocess
import time

import pytest
from declared import bind, dead_letter, exchange, policy, queue, source
from product import BINARY, EXAMPLES, SANITIZED, environment, error, flow, run

from lab.shapes import generate

SHOP = f"--read-topology={EXAMPLES}/shop/topology.json"
RUNAWAY = "^(a|aa)+(b|c)d?$|^(a+)+[^a]"
pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitizer reserves terabytes of address space")


def capped(mib=1024):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (mib << 20, mib << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    return {"preexec_fn": cap}


def alias_bomb(key):
    levels = [f"  - &l{n + 1} [{', '.join([f'*l{n}'] * 9)}]" for n in range(12)]
    return "\n".join([f"{key}:", "  - &l0 [x]", *levels])


HOSTILE = {
    "deep JSON": (lambda: '{"queues": [{"arguments": ' + '{"a":' * 1_000_000, "64 levels"),
    "a huge row": (lambda: '{"queues": [{"a": [' + "{}," * 5_000_000 + "0]}]}", "4000000 values"),
    "deep YAML": (lambda: "nodes: " + "[" * 100_000, "64 levels"),
    "deep YAML blocks": (lambda: "nodes:\n" + "- " * 100_000, "64 levels"),
    "deep XML": (lambda: "<broker>" + "<a>" * 500_000 + "</a>" * 500_000 + "</broker>", "64"),
    "aliases in notes": (lambda: alias_bomb("nodes"), "aliases expand"),
    "aliases in a pipeline": (lambda: alias_bomb("routingtable"), "aliases expand"),
    "an alias of itself": (lambda: "nodes: &a [*a]", "64 levels"),
    "a stray comma": (lambda: "{nodes: []},", "input:1:12: not valid YAML"),
    "large YAML": (lambda: "nodes:\n" + "- x\n" * 1_100_000, "4 MiB"),
    "a runaway policy": (
        lambda: json.dumps({"queues": [{"name": "a" * 200}], "policies": [{"name": "p", "pattern": RUNAWAY}]}),
        "runs away",
    ),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_input_past_a_limit_is_refused(name, tmp_path):
    content, expected = HOSTILE[name]
    (tmp_path / "input").write_text(content())
    assert expected in error(f"--read-topology={tmp_path}/input", **capped())


def test_an_endless_stream_is_refused():
    with open("/dev/zero") as zeros:
        assert "limit of 512 MiB" in error("--read-topology=-", stdin=zeros, **capped(2048))


def test_runaway_patterns_and_aliases_in_filters_and_rules(tmp_path):
    (tmp_path / "d.json").write_text(json.dumps({"queues": [{"name": "a" * 200}]}))
    assert "runs away" in error(f"--read-topology={tmp_path}/d.json", f"--include={RUNAWAY}", **capped())
    (tmp_path / "rules.yaml").write_text(alias_bomb("rules"))
    assert "aliases expand" in error("check", SHOP, f"--rules={tmp_path}/rules.yaml", **capped())


def test_a_pattern_that_cannot_matter_is_not_run(tmp_path):
    parts = [
        queue("a" * 200),
        policy("for-exchanges", RUNAWAY, {}, priority=9, **{"apply-to": "exchanges"}),
        policy("low", RUNAWAY, {}),
        policy("winner", "^a", {"federation-upstream-pattern": "("}, priority=1),
    ]
    assert [row["policy"] for row in flow(source(tmp_path, *parts))["nodes"]] == ["winner"]


def test_keys_that_multiply_at_each_exchange_are_refused(tmp_path):
    parts = [queue("end"), bind("x0", "end", "#"), *(exchange(f"x{level}") for level in range(13))]
    for level in range(12):
        keys = ["*." * (level + 1) + f"{word}.#" for word in "abcdefgh"]
        parts += [bind(f"x{level + 1}", f"x{level}", key, to="exchange") for key in keys]
    assert "more than 500000 ways" in error(source(tmp_path, *parts), "--view=apps", **capped())
    assert len(flow(source(tmp_path, *parts))["nodes"]) == 14
    assert "the apps view is left out" in run(source(tmp_path, *parts), "--view=flow", "--format=html").stdout


def test_dead_letters_that_each_reach_thousands_of_queues_are_refused(tmp_path):
    parts = [exchange("dead"), queue("picky"), bind("dead", "picky", "key0")]
    for number in range(3000):
        parts += [queue(f"q{number}", dead_letter("dead", f"key{number}")), bind("dead", f"q{number}", "#")]
    assert "5000000 steps, which is the limit" in error("check", source(tmp_path, *parts), **capped())


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    file = tmp_path_factory.mktemp("large") / "definitions.json"
    file.write_text(json.dumps(generate("services", 50_000).definitions()))
    return f"--read-topology={file}"


def test_fifty_thousand_queues_fit_in_500_mb(large):
    assert run(large, **capped(476)).stdout.count("shape=box") == 50_000 + 1
    assert "out of memory" in error(large, **capped(150))


@pytest.mark.parametrize("arguments", [["--output={}"], ["--save-topology={}"], ["wiki", "{}"]], ids=str)
def test_a_kill_in_the_middle_of_a_write_leaves_the_old_file(large, tmp_path, arguments):
    target = tmp_path / "page.md"
    old = "<!-- rabbitmq-graph --format=markdown -->\nold\n<!-- /rabbitmq-graph -->\n"
    command = [BINARY, *(each.format(target) for each in arguments), large]
    # The kill races with the write, so try until one lands while the new file is still beside the old.
    for _ in range(10):
        target.write_text(old)
        with subprocess.Popen(command, env=environment(), stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and len(list(tmp_path.iterdir())) == 1:
                time.sleep(0.0002)
            process.send_signal(signal.SIGKILL)
        if len(list(tmp_path.iterdir())) > 1:
            assert target.read_text() == old
            return
    pytest.fail("no kill landed during a write")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda number: number.name)
@pytest.mark.parametrize("disposition", [signal.SIG_DFL, signal.SIG_IGN], ids=["heeded", "ignored"])
def test_an_interrupt_leaves_no_staged_file(large, tmp_path, number, disposition):
    with subprocess.Popen(
        [BINARY, large, f"--save-topology={tmp_path}/saved.json"],
        env=environment(),
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, disposition),
    ) as process:
        # The rest of the diagram fills the pipe, and the snapshot waits for that.
        process.stdout.read(1)
        assert [file.name[:16] for file in tmp_path.iterdir()] == [".rabbitmq-graph-"]
        process.send_signal(number)
        process.stdout.read()
    left = [file.name for file in tmp_path.iterdir()]
    assert (process.returncode, left) == ((-number, []) if disposition == signal.SIG_DFL else (0, ["saved.json"]))
