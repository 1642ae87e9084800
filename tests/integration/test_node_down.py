"""A stopped node hides its queues' bindings, which no command may take as gone."""

import pytest

from declared import dead_letter
from lab.processes import wait_until
from lab.rabbitmq import Broker
from product import diagram, error, flow, node, run
from test_wiki_files import block

PLUGINS = ["rabbitmq_management"]


@pytest.mark.rabbitmq
def test_what_a_stopped_node_hides_is_not_reported_or_written(tmp_path):
    snapshot, page = tmp_path / "snapshot.json", tmp_path / "README.md"
    page.write_text(block())
    with Broker(plugins=PLUGINS) as first:
        live = [f"--url={first.url}", "--no-wait"]
        with Broker(plugins=PLUGINS, join=first) as second:
            far = second.connect().channel()
            far.exchange_declare("dead", "fanout", durable=True)
            far.queue_declare("parked", durable=True)
            far.queue_bind("parked", "dead")
            first.connect().channel().queue_declare("work", durable=True, arguments=dead_letter("dead"))
            run("wiki", page, *live, f"--save-topology={snapshot}")
        written = page.read_text(), snapshot.read_text()
        wait_until(lambda: not all(each["running"] for each in first.api("GET", "nodes")), "the node to be down")

        assert "Unroutable" not in run("route", "dead", "key", *live).stdout
        assert "queues on a node that is down" in run("diff", snapshot, *live).stdout
        run("check", "--strict", *live)
        assert f"node {second.node} is down" in error("wiki", page, *live)
        assert f"node {second.node} is down" in error(*live, f"--save-topology={snapshot}")
        assert (page.read_text(), snapshot.read_text()) == written
        assert node(flow(*live), "parked")["unknown"]
        routes = diagram(*live, "--view=apps")["routes"]
        parked = [(route["from_app"], route["to_app"]) for route in routes if route["queue"] == "parked"]
        # RabbitMQ 4 still lists the binding.
        assert parked in ([("unknown-publishers", "unknown-consumers")], [("dead", "unknown-consumers")])
