import pytest
from product import EXAMPLES, diagram, edges, error, flow, names, run, write_json

SHOP = f"--read-topology={EXAMPLES}/shop/topology.json"
HACKLAB = [f"--read-topology={EXAMPLES}/hacklab/topology.json", f"--with={EXAMPLES}/hacklab/notes.yaml"]


def test_focus_on_a_queue_leaves_its_siblings_out():
    assert names(flow(SHOP, "--focus=payments")) == ["billing", "events", "parked", "payments"]
    assert names(flow(*HACKLAB, "--focus=queue:door.entry.twitter", "--depth=1")) == [
        "door.entry",
        "door.entry.twitter",
        "hacklab_door_tweeter",
    ]
    assert len(names(flow(*HACKLAB, "--focus=door.entry.twitter"))) == 6
    assert 'did you mean "payments"' in error(SHOP, "--view=flow", "--focus=paymnets")


def test_a_retry_loop_does_not_pull_the_siblings_in(tmp_path):
    queues = [{"name": name, "arguments": {"x-dead-letter-exchange": "retry"}} for name in ("a", "b")]
    queues.append({"name": "wait", "arguments": {"x-dead-letter-exchange": "main"}})
    bindings = [{"source": "main", "destination": name, "routing_key": f"{name}.*"} for name in ("a", "b")]
    bindings.append({"source": "retry", "destination": "wait"})
    exchanges = [{"name": "main", "type": "topic"}, {"name": "retry", "type": "fanout"}]
    file = write_json(tmp_path / "d.json", {"exchanges": exchanges, "queues": queues, "bindings": bindings})
    assert names(flow(file, "--focus=a")) == ["a", "main", "retry", "wait"]
    assert names(flow(file, "--focus=wait")) == ["a", "b", "main", "retry", "wait"]


@pytest.mark.parametrize("type, expected", [("topic", ["a", "b", "dlx"]), ("direct", ["a", "dlx"])])
def test_focus_takes_wildcards_literally_on_a_direct_exchange(tmp_path, type, expected):
    dead_letters = {"x-dead-letter-exchange": "dlx", "x-dead-letter-routing-key": "a.failed"}
    definitions = {
        "exchanges": [{"name": "dlx", "type": type}],
        "queues": [{"name": "a", "arguments": dead_letters}, {"name": "b"}],
        "bindings": [{"source": "dlx", "destination": "b", "routing_key": "a.*"}],
    }
    assert names(flow(write_json(tmp_path / "d.json", definitions), "--focus=a")) == expected


def test_include_and_exclude_say_what_they_hide():
    drawn = flow(SHOP, "--include=^events$", "--include=^(receipts|payments)$", "--exclude=[yk]")
    assert names(drawn) == ["events", "mailer", "receipts"]
    assert "receipts\\n+1 not shown" in run(SHOP, "--view=flow", "--exclude=mailer").stdout
    assert "no-consumers" not in names(diagram(SHOP, "--exclude=mailer|parked"))


def test_the_apps_view_keeps_whole_routes():
    def routes(*arguments):
        return sorted({(route["from_app"], route["to_app"]) for route in diagram(SHOP, *arguments)["routes"]})

    assert routes("--focus=ledger", "--depth=1") == [("billing", "ledger"), ("till", "ledger")]
    assert ("storefront", "billing") in routes("--focus=ledger") and ("till", "mailer") not in routes("--focus=ledger")
    assert routes("--focus=entity:refund") == routes("--include=refund") == [("till", "ledger"), ("till", "mailer")]
    assert edges(diagram(SHOP, "--focus=payments", "--depth=1")) == [
        ("order", "billing", "placed"),
        ("storefront", "order", "placed"),
    ]
    assert 'did you mean "till"' in error(SHOP, "--focus=tilll")


@pytest.mark.parametrize("format", ["dot", "svg", "json", "markdown", "mermaid", "mediawiki", "html"])
def test_filters_hold_in_every_format(format):
    text = run(SHOP, "--view=flow", "--focus=receipts", f"--format={format}").stdout
    assert "receipts" in text and "bookkeeping" not in text


def test_vhost_narrows_the_snapshot_and_no_other_filter_does(tmp_path):
    queues = [{"name": f"in_{vhost}_{n}", "vhost": vhost} for vhost in ("eu", "us") for n in (1, 2)]
    file = write_json(tmp_path / "d.json", {"queues": queues})
    assert names(flow(file, "--vhost=eu", "--exclude=2", f"--save-topology={tmp_path}/s.json")) == ["in_eu_1"]
    assert names(flow(f"--read-topology={tmp_path}/s.json")) == ["in_eu_1", "in_eu_2"]
    assert 'did you mean "eu"' in error(file, "--vhost=EU")
