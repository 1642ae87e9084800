"""A shop on real client libraries, each with its default settings, against RabbitMQ 4."""

import os

import pytest
from product import EXAMPLES, diagram, edges, flow, run

from lab.estate import SERVICES, Estate

NOTES = f"--with={EXAMPLES}/estate/notes.yaml"
SAVED = f"--read-topology={EXAMPLES}/estate/topology.json"

# What the programs in scripts/lab/estate were written to do.
FLOWS = {
    ("storefront", "pricing"),
    ("pricing", "storefront"),
    ("storefront", "payments"),
    ("storefront", "fraud"),
    ("storefront", "inventory"),
    ("fraud", "payments"),
    ("payments", "storefront"),
    ("payments", "invoicing"),
    ("payments", "shipping"),
    ("invoicing", "mailer"),
    ("mailer", "invoicing"),
    ("mailer", "mailer"),  # A Celery worker hears its own heartbeat.
    ("inventory", "warehouse"),
    ("warehouse", "inventory"),
    ("scanners", "shipping"),
    ("shipping", "dock-displays"),
    ("shipping", "storefront"),
    ("clickstream", "analytics"),
}
# Those that share an account, as they are known without the notes.
GUESSES = {
    "pricing": "reader of pricing.requests",
    "fraud": "reader of fraud.orders",
    "shipping": "reader of shipping.payments and shipping.scans",
    "dock-displays": "subscriber of amq.topic",
}


def flows_of(*source):
    drawn = diagram(*source, "--view=services")
    name = {each["id"]: each["name"] for each in drawn["nodes"]}
    assert {edge["evidence"] for edge in drawn["edges"]} == {"seen"}
    pairs = [((name[edge["from"]], name[edge["to"]]), edge.get("reply")) for edge in drawn["edges"]]
    return {pair for pair, _ in pairs} | {pair[::-1] for pair, has_reply in pairs if has_reply}


@pytest.mark.rabbitmq
@pytest.mark.skipif("RABBITMQ_GRAPH_SERVER" not in os.environ, reason="needs RabbitMQ 4")
def test_the_map_has_the_flows_as_written_and_a_restart_changes_nothing(tmp_path):
    before, after, store = tmp_path / "before.json", tmp_path / "after.json", tmp_path / "tap.db"
    with Estate() as estate:
        url = f"--url={estate.url}"
        with estate.services():
            assert (
                "clickstream publishes to clicks-"
                in run("tap", url, f"--store={store}", "--enable-tracing", "--for=3s").stdout
            )
            run(url, f"--save-topology={before}")
            assert flows_of(url, f"--with={store}", NOTES) == FLOWS
            assert flows_of(url, f"--with={store}") == {
                tuple(GUESSES.get(name, name) for name in pair) for pair in FLOWS
            }
        with estate.services():
            assert "No differences" in run("diff", before, url, f"--save-topology={after}").stdout
    assert after.read_text() == before.read_text()
    assert edges(flow(f"--read-topology={before}"), "consumes") == edges(flow(SAVED), "consumes")


def test_the_saved_example_has_those_flows_and_keeps_its_rules():
    assert flows_of(SAVED, NOTES) == FLOWS
    assert {name for pair in FLOWS for name in pair} == {service.name for service in SERVICES}
    run("check", SAVED, NOTES, f"--rules={EXAMPLES}/estate/rules.yaml", "--strict")
