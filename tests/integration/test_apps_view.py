from lab.shapes import Topology
from product import diagram, write_json


def test_each_of_many_publishers_reaches_only_the_queues_that_take_its_keys(tmp_path):
    topology = Topology()
    topology.exchange("events")
    for n in range(100):
        topology.publish(f"sender{n}", "events", f"shop.item{n}.sold")
        topology.bind("events", topology.queue(f"any{n}", f"reader{n}"), f"*.item{n}.#")
        topology.bind("events", topology.queue(f"shop{n}", f"reader{n}"), f"shop.item{n}.*")
    routes = diagram(write_json(tmp_path / "t.json", topology.snapshot()), "--view=apps")["routes"]
    assert sorted((route["from_app"], route["queue"]) for route in routes) == sorted(
        pair
        for n in range(100)
        for pair in [(f"sender{n}", f"any{n}"), (f"sender{n}", f"shop{n}"), ("shop", f"shop{n}")]
    )


def test_a_folded_key_is_not_taken_for_every_key_that_it_might_be(tmp_path):
    topology = Topology()
    topology.publish("till", topology.exchange("events"), "*.*.paid")
    topology.bind("events", topology.queue("receipts", "mailer"), "shop.order.paid")
    routes = diagram(write_json(tmp_path / "t.json", topology.snapshot()), "--view=apps")["routes"]
    assert [route["from_app"] for route in routes] == ["shop"]
