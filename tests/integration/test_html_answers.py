"""The page walks the routing rules as data. Its answers must be those of the program."""

import json
import random
import re

import pytest

from exploring import address, explore, page_of
from lab.shapes import Topology, generate
from product import diagram, run

TYPES = ["topic", "topic", "topic", "direct", "direct", "fanout", "headers", "x-random", "x-delayed-message"]


def some_key(chance, words="ab"):
    return ".".join(chance.choices(words, k=chance.choice([0, 1, 1, 2, 2, 3])))


def add_island(topology, chance, tag):
    """A small topology with every way in which a key is tested, kept or replaced."""
    exchanges, queues = [f"{tag}x{i}" for i in range(6)], [f"{tag}q{i}" for i in range(9)]
    for name in exchanges:
        topology.exchange(name, chance.choice(TYPES))
        arguments = topology.exchanges[-1]["arguments"]
        if topology.exchanges[-1]["type"] == "x-delayed-message":
            arguments["x-delayed-type"] = "topic"
        if chance.random() < 0.4:
            arguments["alternate-exchange"] = chance.choice(exchanges)
    for name in queues:
        topology.queue(name, chance.choice(["", f"{tag}app0", f"{tag}app1", f"{name}-reader"]))
        arguments = topology.queues[-1]["arguments"]
        if chance.random() < 0.4:
            arguments["x-dead-letter-exchange"] = chance.choice([*exchanges, "", f"{tag}gone"])
            if chance.random() < 0.5:
                arguments["x-dead-letter-routing-key"] = chance.choice([some_key(chance), chance.choice(queues)])
    for _ in range(18):
        target = chance.choice([*queues, *exchanges[:3], f"{tag}lost"])
        key = some_key(chance, "aab*#") if chance.random() < 0.9 else target
        topology.bind(chance.choice(exchanges), target, key, to="exchange" if target in exchanges else "queue")
        if chance.random() < 0.2:
            topology.bindings[-1]["arguments"] = {"kind": "x"}
    for _ in range(4):
        sender = chance.choice([f"{tag}app0", f"{tag}sender0", f"{tag}sender1"])
        topology.publish(sender, chance.choice(exchanges), some_key(chance, "aab*"))


@pytest.fixture
def islands(tmp_path):
    topology = Topology()
    for seed in range(8):
        topology.vhost = f"v{seed}"
        add_island(topology, random.Random(seed), f"i{seed}")
    return topology, page_of(tmp_path, topology.snapshot(), "--view=flow"), f"--read-topology={tmp_path}/topology.json"


def answers(page, addresses):
    return explore(page, f"return listsAt({json.dumps(addresses)})")


@pytest.mark.parametrize("view", ["flow", "apps", "services"])
def test_all_that_a_selection_reaches_is_what_focus_keeps(islands, view):
    _, page, source = islands
    # In the other views, --focus on an exchange also keeps the routes that pass through it unseen.
    nodes = diagram(source, f"--view={view}")["nodes"]
    nodes = [node for node in nodes if node["name"] and (view == "flow" or node["id"].startswith("application:i"))]
    nodes = random.Random(1).sample(nodes, min(len(nodes), 70))
    found = answers(page, [address(view=view, node=node["id"], depth="Infinity") for node in nodes])
    for node, lists in zip(nodes, found, strict=True):
        kept = diagram(source, f"--view={view}", f"--focus={node['kind']}:{node['name']}")["nodes"]
        lists.pop("What it rejects goes to", None)
        assert {node["id"]}.union(*lists.values()) == {each["id"] for each in kept}, node["id"]


def test_with_more_keys_than_a_walk_keeps_apart_the_page_still_agrees(tmp_path):
    topology = generate("retries", 120)
    page = page_of(tmp_path, topology.snapshot(), "--view=flow")
    names = [row["name"] for row in topology.queues[::11]]
    found = answers(page, [address(node=f"queue:/:{name}", depth="Infinity") for name in names])
    for name, lists in zip(names, found, strict=True):
        kept = diagram(f"--read-topology={tmp_path}/topology.json", "--view=flow", f"--focus={name}")["nodes"]
        assert {f"queue:/:{name}"}.union(*lists.values()) == {each["id"] for each in kept}, name


def test_a_tried_key_goes_where_route_says(islands):
    topology, page, source = islands
    chance = random.Random(2)
    trials = sorted({(row["vhost"], row["name"], some_key(chance)) for row in topology.exchanges * 2})
    found = answers(page, [address(node=f"exchange:{vhost}:{name}", key=key) for vhost, name, key in trials])
    seen = set()
    for (_, name, key), lists in zip(trials, found, strict=True):
        nodes = diagram("route", name, key, source, status=None)["nodes"]
        queues = {node["id"] for node in nodes if node["kind"] == "queue" and not node.get("missing")}
        assert {*lists.get("Reaches", []), *lists.get("May reach", [])} == queues, (name, key)
        text = run("route", name, key, source, status=None).stdout
        sure = re.search(r"Reaches (\d+)", text)
        assert len(lists.get("Reaches", [])) == (int(sure[1]) if sure else 0), (name, key)
        senders = re.search(r"Sent by.*", text)
        assert {sender.split(":")[1] for sender in lists.get("Sent by", [])} == set(
            re.findall(r"i\d\w+", senders[0] if senders else "")
        ), (name, key)
        seen.update(lists)
    assert seen >= {"Reaches", "May reach", "Sent by", "Readers"}
