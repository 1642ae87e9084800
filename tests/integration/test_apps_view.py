import random

import pytest
from declared import bind, exchange, queue, source
from product import diagram, write_json

from lab.shapes import Topology


def test_each_of_many_publishers_reaches_only_the_queues_that_take_its_keys(tmp_path):
    topology = Topology()
    topology.exchange("events")
    for n in range(100):
        topology.publish(f"sender{n}", "events", f"shop.item{n}.sold")
        topology.bind("events", topology.queue(f"any{n}", f"reader{n}"), f"*.item{n}.#")
        topology.bind("events", topology.queue(f"shop{n}", f"reader{n}"), f"shop.item{n}.*")
    routes = diagram(write_json(tmp_path / "t.json", topology.snapshot()), "--view=apps")["routes"]
    assert sorted((route["from_app"], route["queue"]) for route in routes) == sorted(
        pair for n in range(100) for pair in [(f"sender{n}", f"any{n}"), (f"sender{n}", f"shop{n}")]
    )


def test_a_folded_key_is_not_taken_for_every_key_that_it_might_be(tmp_path):
    topology = Topology()
    topology.publish("till", topology.exchange("events"), "*.*.paid")
    topology.bind("events", topology.queue("receipts", "mailer"), "shop.order.paid")
    routes = diagram(write_json(tmp_path / "t.json", topology.snapshot()), "--view=apps")["routes"]
    assert [route["from_app"] for route in routes] == ["shop"]


def test_every_key_between_two_exchanges_has_its_route(tmp_path):
    keys = [f"*.item{n}.#" for n in range(40)]
    parts = [exchange("outer"), exchange("inner"), queue("all"), bind("inner", "all", "#")]
    parts += [bind("outer", "inner", key, to="exchange") for key in keys]
    routes = diagram(source(tmp_path, *parts), "--view=apps")["routes"]
    assert sorted(route["routing_key"] for route in routes) == sorted(keys)


@pytest.mark.parametrize("seed", range(8))
def test_senders_in_a_tangle_of_exchanges_are_those_that_can_reach_the_queue(tmp_path, seed):
    chance, topology = random.Random(seed), Topology()
    exchanges = [topology.exchange(f"x{n}") for n in range(120)]
    entities = {"a", "b", "c"}
    keys = {"#": entities} | {f"*.{entity}.#": {entity} for entity in sorted(entities)}
    feeds = {name: [] for name in exchanges}
    for number, name in enumerate(exchanges):
        for step in chance.sample([-1, -1, -1, -2, 1, 7], chance.choice([1, 1, 1, 2, 3])):
            before, key = exchanges[(number + step) % len(exchanges)], chance.choice(["#"] * seed + list(keys))
            topology.bind(before, name, key, to="exchange")
            feeds[name].append((before, key))
    publishers = {name: f"app{chance.randrange(40)}" for name in chance.sample(exchanges, 8 * seed + 4)}
    for name, application in publishers.items():
        for entity in entities:
            topology.publish(application, name, f"shop.{entity}.done")
    expected = set()
    for name in exchanges:
        entity = chance.choice(sorted(entities))
        topology.bind(name, topology.queue(f"{name}.q", "reader"), f"*.{entity}.#")
        reached = [name]
        for at in reached:
            reached += {before for before, key in feeds[at] if entity in keys[key]} - set(reached)
        expected |= {(publishers[at], f"{name}.q") for at in reached if at in publishers}
    routes = diagram(write_json(tmp_path / "t.json", topology.snapshot()), "--view=apps")["routes"]
    assert {(route["from_app"], route["queue"]) for route in routes if route["from_app"] not in feeds} == expected
