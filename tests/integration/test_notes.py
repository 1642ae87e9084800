import pytest
from product import EXAMPLES, diagram, edges, error, flow, names, node, run, write_json

from lab.examples import subscribe

SHOP = f"--read-topology={EXAMPLES}/shop/topology.json"
HACKLAB = f"--read-topology={EXAMPLES}/hacklab/topology.json"
NOTES = f"--with={EXAMPLES}/hacklab/notes.yaml"


@pytest.fixture
def notes(tmp_path):
    def write(text):
        (tmp_path / "notes.yaml").write_text(text)
        return f"--with={tmp_path}/notes.yaml"

    return write


def test_notes_show_in_both_views_and_the_tables():
    drawn = flow(HACKLAB, NOTES)
    assert ("doorbot (HacklabMQPublisher)", "notification.text", "!sign") in edges(drawn, "publishes")
    assert node(drawn, "sign0")["kind"] == "system" and node(drawn, "door.entry")["format"] == "XML"
    apps = edges(diagram(HACKLAB, NOTES, "--view=apps"))
    assert {("Building Door System", "card_event", ""), ("card_event", "hacklab_door_tweeter", "")} <= set(apps)
    row = "| door.entry | fanout | Someone swiped a card to get in | XML | card_event | door.entry.notification<br>"
    assert row in run(HACKLAB, NOTES, "--format=markdown").stdout
    assert "Someone swiped" in run(HACKLAB, NOTES, "--format=mediawiki").stdout
    assert "Someone swiped" in run(HACKLAB, NOTES, "--format=MarkdownTableFormat").stdout
    assert "Someone swiped" in run(HACKLAB, NOTES, "--format=html").stdout


def test_notes_survive_in_a_snapshot_and_may_be_merged_again(tmp_path):
    drawn = run(HACKLAB, NOTES, f"--save-topology={tmp_path}/s.json").stdout
    assert run(f"--read-topology={tmp_path}/s.json").stdout == drawn
    assert run(f"--read-topology={tmp_path}/s.json", NOTES).stdout == drawn


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_other_line_endings(notes, ending):
    text = (EXAMPLES / "hacklab/notes.yaml").read_text().replace("\n", ending)
    assert flow(HACKLAB, notes(text)) == flow(HACKLAB, NOTES)


def test_a_flow_that_the_broker_shows_too_is_drawn_once(notes):
    file = notes("nodes: [{name: mailer, kind: application}]\nflows: [events -> receipts -> mailer]")
    assert edges(flow(SHOP, file)) == edges(flow(SHOP))


def test_a_flow_from_an_exchange_to_the_outside_shows_in_both_views(notes):
    file = notes("nodes: [{name: Dashboard, kind: system}]\nflows: [events -> Dashboard]")
    assert edges(flow(SHOP, file), "flow") == edges(diagram(SHOP, file), "flow") == [("events", "Dashboard", "")]


def test_a_described_object_that_the_broker_lacks_is_missing(notes):
    file = notes("nodes: [{name: gone, kind: exchange, description: Used to be here}]")
    assert node(flow(SHOP, file), "gone")["missing"]
    assert "gone" in run("check", SHOP, file, status=None).stdout


def test_ambiguous_names_are_settled_by_kind_and_vhost(notes, tmp_path):
    twins = [{"name": "jobs", "vhost": vhost} for vhost in ("eu", "us")]
    file = write_json(tmp_path / "d.json", {"exchanges": twins[:1], "queues": twins})
    start = "nodes:\n- {name: cron, kind: application}\n"
    assert "write exchange:jobs or queue:jobs" in error(file, notes(start + "flows: [cron -> jobs]"))
    assert "vhosts eu and us" in error(file, notes(start + "flows: ['cron -> queue:jobs']"))
    settled = notes(start + "- {name: jobs, kind: queue, vhost: us}\nflows: ['cron -> queue:jobs']")
    assert [edge["to"] for edge in flow(file, settled)["edges"]] == ["queue:us:jobs"]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("nodes: []\nflows:\n  - evnets -> receipts", ':3: "evnets" is no exchange or queue'),
        ("flows:\n  - receipts -> mailer", ':2: "mailer" is no exchange or queue'),
        ("flows:\n  - events -> parked", ':2: exchange "events" has no binding'),
        ("flows:\n  - events ->", ":2: a flow is"),
        ("flows:\n  - {from: events, to: parked, label: !sign }", "put it in quotes"),
        ("nodes:\n  - {name: a, kind: sytem}", ':2: unknown kind "sytem"; did you mean "system"?'),
        ("nodes:\n  - name: a\n    kind: api\n    lable: b", ':4: unknown key "lable"'),
        ("nodes:\n  - {kind: api}", ':2: "name" is missing'),
        ("nodes: []\nnodes: []", ':2: the key "nodes" is given twice'),
        ("nodes:\n\t- {name: a, kind: api}", "not tabs"),
        ("node: []", 'did you mean "nodes"?'),
        ("applications:\n  - {name: a, match: {user: '('}}", ":2: "),
        ("applications:\n  - {name: a}", '"match" needs'),
    ],
)
def test_errors_give_the_line(notes, text, expected):
    assert expected in error(SHOP, notes(text))


def test_patterns_name_applications_at_discovery(broker, vhost, channel, live, notes, tmp_path):
    channel.queue_declare("jobs", durable=True)
    for replica in range(3):
        subscribe(channel, "jobs", f"indexer-{replica}")
    broker.wait_for_consumers(vhost, 3)
    file = notes("applications:\n  - {name: search, match: {consumer_tag: '^indexer-\\d+$', user: guest}}")
    run(*live, file, f"--save-topology={tmp_path}/s.json")
    assert names(flow(f"--read-topology={tmp_path}/s.json"), "application") == ["search"]
