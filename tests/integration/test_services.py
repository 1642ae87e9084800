"""The services view, and who is affected by a change."""

import json

import pytest
from declared import bind, dead_letter, exchange, queue, source
from product import EXAMPLES, diagram, error, flow, names, node, run, write_json

from lab.shapes import Topology


def services(*arguments):
    return diagram(*arguments, "--view=services")


def lines(drawn, *members):
    name = {each["id"]: each["name"] for each in drawn["nodes"]}
    return sorted((name[e["from"]], name[e["to"]], *(e.get(key) for key in members)) for e in drawn["edges"])


def affected(*arguments, status=1):
    return [
        (each["application"], each["effect"], each["direct"]) for each in diagram(*arguments, status=status)["affected"]
    ]


def shop():
    """web -> payments -> invoicing -> mailer, and an audit of everything."""
    topology = Topology()
    topology.exchange("events")
    for sender, key, reader in [
        ("web", "order.placed", "payments"),
        ("payments", "payment.succeeded", "invoicing"),
        ("invoicing", "invoice.issued", "mailer"),
    ]:
        topology.publish(sender, "events", key)
        topology.bind("events", topology.queue(f"{reader}.in", reader, "dlx"), key.split(".")[0] + ".*")
    topology.bind(topology.exchange("dlx", "fanout"), topology.queue("parked"))
    return topology


def read(tmp_path, topology, name="topology.json", **more):
    return write_json(tmp_path / name, topology.snapshot() | more)


def notes(tmp_path, text):
    (tmp_path / "notes.yaml").write_text(text)
    return f"--with={tmp_path}/notes.yaml"


def test_a_line_has_the_senders_key_and_dead_letters_have_none(tmp_path):
    assert lines(services(read(tmp_path, shop())), "label", "exchange", "queue", "evidence") == [
        ("invoicing", "mailer", "invoice.issued", "events", "mailer.in", "seen"),
        ("payments", "invoicing", "payment.succeeded", "events", "invoicing.in", "seen"),
        ("web", "payments", "order.placed", "events", "payments.in", "seen"),
    ]
    table = run(read(tmp_path, shop()), "--view=services", "--format=markdown").stdout
    assert "| payments | payment.succeeded to invoicing | order.placed from web |" in table


def test_a_binding_has_its_best_evidence_and_no_guess_beside_it(tmp_path):
    topology = Topology()
    for name in ("events", "guarded", "open"):
        topology.exchange(name)
    topology.publish("gateway", "events", "till.sale.done")
    for source_name, key, reader in [
        ("events", "till.sale.*", "a"),
        ("events", "crm.user.added", "b"),
        ("events", "hr.staff.left", "c"),
        ("guarded", "#", "d"),
        ("open", "#", "e"),
    ]:
        topology.bind(source_name, topology.queue(f"{reader}.in", reader), key)
    topology.queue("rpc", "server")
    grants = [{"vhost": "/", "user": "batch", "write": "^guarded$"}, {"vhost": "/", "user": "admin", "write": ".*"}]
    declared = notes(
        tmp_path,
        "nodes: [{name: people, kind: application}]\nflows: [{from: people, to: events, label: hr.staff.left}]",
    )
    arguments = read(tmp_path, topology, permissions=grants), declared
    assert lines(services(*arguments), "evidence") == [
        ("batch", "d", "permitted"),
        ("crm", "b", "key"),
        ("gateway", "a", "seen"),
        ("open", "e", "unknown"),
        ("people", "c", "declared"),
        ("rpc", "server", "unknown"),
    ]
    done = run(*arguments, "--view=services")
    assert 'label="may send #" style=dashed' in done.stdout and "rabbitmq-graph tap" in done.stderr


def test_a_publisher_with_no_key_reaches_every_reader_of_its_exchange(tmp_path):
    declared = notes(
        tmp_path, "nodes: [{name: replay, kind: application}]\nflows: [{from: replay, to: events, label: old events}]"
    )
    assert [line[1:] for line in lines(services(read(tmp_path, shop()), declared), "label") if line[0] == "replay"] == [
        ("invoicing", "payment.*"),
        ("mailer", "invoice.*"),
        ("payments", "order.*"),
    ]


def test_a_request_and_its_reply_are_one_line(tmp_path):
    topology = Topology()
    for sender, target, reader in [("web", "rpc.price", "pricing"), ("pricing", "amq.gen-* (web)", "web")]:
        topology.publishers.append(topology._client("queue", topology.queue(target, reader), sender))
    topology.queues[-1]["temporary"] = True
    assert lines(services(read(tmp_path, topology)), "label", "reply") == [("web", "pricing", "rpc.price", True)]
    assert affected("impact", "pricing", read(tmp_path, topology)) == [("web", "loses", True), ("web", "unheard", True)]


def test_where_consumers_are_unknown_a_read_permission_names_the_reader(tmp_path):
    grant = "permissions", {"user": "mailer", "configure": "", "write": "", "read": "^mail$"}
    parts = [
        exchange("events"),
        queue("mail"),
        queue("other"),
        bind("events", "mail", "a"),
        bind("events", "other", "b"),
    ]
    drawn = services(source(tmp_path, *parts, grant))
    assert lines(drawn) == [("events", "mailer"), ("events", "other")]
    assert node(drawn, "mailer")["guessed"] and node(drawn, "other")["unknown"]


def test_a_line_that_headers_decide_is_uncertain(tmp_path):
    topology = Topology()
    topology.publish("scanner", topology.exchange("documents", "headers"), "page")
    for reader, arguments in [("pdf", {"format": "pdf"}), ("archive", {})]:
        topology.bind("documents", topology.queue(reader, reader))
        topology.bindings[-1]["arguments"] = arguments
    assert lines(services(read(tmp_path, topology)), "uncertain") == [
        ("scanner", "archive", None),
        ("scanner", "pdf", True),
    ]


@pytest.mark.parametrize(
    "first_words, view",
    [(["order", "cart", "stock", "user", "tax"], "flow"), (["order", "cart", "app0", "app1", "tax"], "apps")],
)
def test_auto_reads_keys_as_applications_only_if_some_are(tmp_path, first_words, view):
    topology = Topology()
    for number, word in enumerate(first_words):
        topology.bind(topology.exchange("events"), topology.queue(f"q{number}", f"app{number}"), f"{word}.eu.created")
    assert diagram(read(tmp_path, topology))["view"] == view
    assert ("order" in names(services(read(tmp_path, topology)))) == (view == "apps")


def test_focus_is_repeatable_has_a_direction_and_is_marked(tmp_path):
    file = read(tmp_path, shop())
    assert names(services(file, "--focus=invoicing", "--direction=down")) == ["invoicing", "mailer"]
    assert names(services(file, "--focus=invoicing", "--direction=up", "--depth=1")) == ["invoicing", "payments"]
    drawn = flow(file, "--focus=mailer.in", "--focus=payments.in", "--direction=up", "--depth=1")
    assert names(drawn) == ["events", "mailer.in", "payments.in"]
    assert [each["name"] for each in drawn["nodes"] if each.get("focus")] == ["mailer.in", "payments.in"]
    assert 'did you mean "mailer"' in error(file, "--view=services", "--focus=web", "--focus=mialer")


def test_route_names_the_senders_of_its_key(tmp_path):
    assert "Sent by: web\n" in run("route", "events", "order.placed", read(tmp_path, shop())).stdout
    assert "Sent by" not in run("route", "events", "order.other", read(tmp_path, shop())).stdout


def test_impact_lists_the_direct_ones_first_with_keys_and_owners(tmp_path):
    owned = notes(tmp_path, "nodes: [{name: invoicing, kind: application, owner: finance}]")
    arguments = "impact", "payments", read(tmp_path, shop()), owned
    assert affected(*arguments) == [("invoicing", "loses", True), ("web", "unheard", True), ("mailer", "loses", False)]
    assert (
        "invoicing no longer gets payment.succeeded from payments (owner: finance)" in run(*arguments, status=1).stdout
    )
    assert affected("impact", "mailer.in", read(tmp_path, shop())) == [
        ("mailer", "loses", True),
        ("invoicing", "unheard", True),
    ]
    assert affected("impact", "parked", tmp_path / "topology.json", status=0) == []


def test_impact_counts_a_second_way(tmp_path):
    topology = shop()
    topology.bind("events", topology.exchange("copies"), "invoice.#", to="exchange")
    topology.bind("copies", "mailer.in", "#")
    assert affected("impact", "copies", read(tmp_path, topology), status=0) == []


def test_impact_does_not_pass_readers_that_it_cannot_see(tmp_path):
    file = source(tmp_path, exchange("jobs"), queue("jobs", dead_letter("")), bind("jobs", "jobs", "#"))
    assert "write exchange:jobs or queue:jobs" in error("impact", "jobs", file)
    assert 'did you mean "jobs"' in error("impact", "queue:jbos", file)
    assert affected("impact", "exchange:jobs", file) == [("whoever reads queue jobs", "loses", True)]


def test_diff_judges_the_clients_of_a_snapshot_against_new_definitions(tmp_path):
    topology = shop()
    read(tmp_path, topology, "old.json")
    del topology.bindings[1]
    (tmp_path / "new.json").write_text(json.dumps(topology.definitions()))
    sides = "diff", tmp_path / "old.json", tmp_path / "new.json"
    assert affected(*sides) == [("invoicing", "loses", True), ("payments", "unheard", True), ("mailer", "loses", False)]
    comment = run(*sides, "--format=markdown", status=1).stdout
    assert comment.index("invoicing no longer gets payment.succeeded from payments") < comment.index("binding from")
    assert affected("diff", tmp_path / "new.json", tmp_path / "old.json") == []


@pytest.mark.parametrize("gone", ["eu", "us"])
def test_each_of_two_exchanges_with_one_key_is_missed(tmp_path, gone):
    topology = Topology()
    topology.queue("orders", "billing")
    for region in ("eu", "us"):
        topology.bind(topology.exchange(region), "orders", "#")
        topology.publish("web", region, "order.paid")
    today = read(tmp_path, topology, "today.json")
    assert lines(services(today), "label") == [("web", "billing", "order.paid")]
    hurt = [("billing", "loses", True), ("web", "unheard", True)]
    assert affected("impact", gone, today) == hurt
    topology.bindings = [row for row in topology.bindings if row["source"] != gone]
    assert affected("diff", tmp_path / "today.json", read(tmp_path, topology)) == hurt


def test_impact_marks_a_flow_that_only_a_permission_suggests(tmp_path):
    topology = shop()
    topology.bind(topology.exchange("reports"), topology.queue("archive.in", "archive"), "#")
    permission = {"vhost": "/", "user": "cron", "configure": "^$", "write": "^reports$", "read": "^$"}
    today = read(tmp_path, topology, permissions=[permission])
    assert "archive no longer gets # from cron (a guess)" in run("impact", "reports", today, status=1).stdout
    assert all(each["guess"] for each in diagram("impact", "reports", today, status=1)["affected"])
    assert "guess" not in run("impact", "events", today, status=1).stdout


def test_notes_that_only_name_the_readers_change_nothing(tmp_path):
    plain, named = EXAMPLES / "estate/topology.json", tmp_path / "named.json"
    with_notes = f"--with={EXAMPLES}/estate/notes.yaml"
    run("diff", plain, plain, with_notes, f"--save-topology={named}")
    assert '"application": "fraud"' in named.read_text() and '"application": "fraud"' not in plain.read_text()
    run("diff", named, plain)
    snapshot = json.loads(plain.read_text())
    snapshot["consumers"] = [row for row in snapshot["consumers"] if row["name"] != "fraud.orders"]
    stopped = run("diff", named, write_json(tmp_path / "later.json", snapshot), status=1).stdout
    assert "fraud stopped consuming queue fraud.orders" in stopped and "reader of pricing" not in stopped


def test_a_wiki_marker_draws_the_services(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("<!-- rabbitmq-graph --view=services --focus=web --depth=1 -->\n<!-- /rabbitmq-graph -->\n")
    run("wiki", page, read(tmp_path, shop()))
    assert "order.placed" in page.read_text() and "mailer" not in page.read_text()
