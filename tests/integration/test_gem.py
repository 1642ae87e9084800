"""The Ruby gem's flags, files and output, and each departure from it."""

import pytest
from product import diagram, error, run, write_json

GEM_RUNS = {
    "default.dot": [],
    "no-labels.dot": ["--dot-label-detail="],
    "queue-name.dot": ["--dot-label-detail=queue_name", "--format=DotFormat"],
    "applications-only.entity-actions.dot": ["--dot-applications-only", "--dot-label-detail", "entity, actions"],
    "tables.md": ["--format=MarkdownTableFormat"],
}


def lines(text):
    return sorted(line.strip() for line in text.splitlines() if line.strip())


@pytest.mark.parametrize("name", GEM_RUNS)
def test_the_gems_lines_but_for_the_empty_entity(samples, name):
    printed = (samples / "gem" / name).read_text().replace('->""->', "->").replace(' ""\n', "")
    assert lines(run(*GEM_RUNS[name], f"--read-topology={samples}/gem/topology.json").stdout) == lines(printed)


@pytest.fixture
def snapshot(tmp_path):
    rows = [
        {"queue_name": "q", "routing_key": "till.sale.paid.late", "consumer_tag": "sale"},
        {"queue_name": "all", "routing_key": "#", "consumer_tag": "audit-4121-7"},
        {"queue_name": "idle"},
    ]
    return write_json(tmp_path / "gem.json", rows)


def test_label_details_in_any_order(snapshot):
    assert '[label="q.paid.late.sale"]' in run("--dot-label-detail=queue_name,actions,entity", snapshot).stdout
    assert "label detail" in error("--dot-label-detail=entity,action", snapshot)
    assert "apps view" in error("--dot-applications-only", "--view=flow", snapshot)
    assert "entity" not in {each["kind"] for each in diagram("--dot-applications-only", snapshot)["nodes"]}


def test_an_entity_and_an_application_of_one_name_stay_apart(snapshot):
    dot = run(snapshot).stdout
    assert '"till"->"entity:sale"->"sale" [label="paid.late"]' in dot and '"entity:sale" [label="sale"]' in dot
    assert '"#"' not in dot and '"no-routing-key-binding"->"no-consumers" [label="" color="red"]' in dot


def test_no_connection_is_made_when_a_file_is_read(snapshot):
    assert run(snapshot, "--url=not a URL at all").stdout == run(snapshot).stdout


def test_routes_start_at_the_exchange_or_follow_its_hops(tmp_path):
    def bind(source, destination, key, kind="queue"):
        return {"source": source, "destination": destination, "routing_key": key, "destination_type": kind}

    types = {"news": "fanout", "events": "topic", "relay": "fanout", "sales": "topic"}
    definitions = {
        "exchanges": [{"name": name, "type": type} for name, type in types.items()],
        "queues": [{"name": name} for name in ("a", "b", "c", "d")],
        "bindings": [
            bind("news", "a", "ignored.by.fanout"),
            bind("events", "b", "*.sale.done"),
            bind("events", "relay", "till.refund.*", "exchange"),
            bind("relay", "c", ""),
            bind("events", "sales", "till.#", "exchange"),
            bind("events", "sales", "shop.refund.*", "exchange"),
            bind("sales", "d", "*.sale.done"),
        ],
    }
    routes = diagram(write_json(tmp_path / "d.json", definitions), "--view=apps")["routes"]
    assert [(route["queue"], route["from_app"], route["entity"], route["actions"]) for route in routes] == [
        ("a", "news", "", []),
        ("b", "events", "sale", ["done"]),
        ("c", "till", "refund", ["*"]),
        ("d", "till", "sale", ["done"]),
    ]
    assert {route["to_app"] for route in routes} == {"unknown-consumers"}
