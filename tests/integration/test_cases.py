"""Small inputs on which a model of the broker easily goes wrong."""

import json

import pytest
from declared import bind, dead_letter, exchange, policy, queue, save, shovel, source
from product import FIXTURES, diagram, edges, error, flow, names, node, run, write_json


def test_a_policy_that_the_type_does_not_support_gives_no_route(tmp_path):
    definition = {"dead-letter-exchange": "dlx", "delivery-limit": 5}
    parts = [queue("classic"), queue("quorum", {"x-queue-type": "quorum"}), exchange("dlx")]
    drawn = flow(source(tmp_path, *parts, policy("retry", ".", definition)))
    assert edges(drawn, "dead-letter") == [("quorum", "dlx", "")]


def test_an_operator_policy_caps_a_queue_and_shows_in_diff(tmp_path):
    value = {"pattern": ".*", "apply-to": "queues", "priority": 0, "definition": {"message-ttl": 500}}
    cap = "parameters", {"component": "operator_policy", "name": "cap", "value": value}
    render = queue("render", {"x-message-ttl": 9000})
    before, after = save(tmp_path / "a.json", render), save(tmp_path / "b.json", render, cap)
    text = run("diff", before, after, status=1).stdout
    assert "message-ttl: 9000 -> 500 (operator policy cap)" in text and "+ operator policy cap added" in text
    assert node(flow(f"--read-topology={after}"), "render")["settings"] == {"message-ttl": 500}


def test_policies_of_a_second_file_apply_to_the_queues_of_the_first(tmp_path):
    policies = tmp_path / "policies.json"
    alone = write_json(policies, {"policies": [policy("nodes", "^jobs", {"dead-letter-exchange": "gone"})[1]]})
    assert flow(alone)["nodes"] == []
    run(source(tmp_path, queue("jobs")), f"--save-topology={tmp_path}/snapshot.json")
    for first in ["definitions.json", "snapshot.json"]:
        report = run("check", f"--read-topology={tmp_path / first}", f"--with={policies}", status=1).stdout
        assert "missing-dead-letter-exchange" in report


def test_focus_follows_dead_letters_through_the_default_exchange(tmp_path):
    parts = [exchange("later", "direct"), queue("wait", dead_letter("", ttl=5)), queue("work"), queue("other")]
    read = source(tmp_path, *parts, bind("later", "wait", "work"))
    assert names(flow(read, "--focus=wait"), "queue") == ["wait", "work"]
    assert names(flow(read, "--focus=work"), "queue") == ["wait", "work"]


def test_focus_heeds_the_key_with_which_a_shovel_reads(tmp_path):
    parts = [exchange("ev"), exchange("out", "fanout"), queue("arch"), bind("out", "arch")]
    parts += [queue("other", dead_letter("ev", "b.x")), queue("taken", dead_letter("ev", "a.x"))]
    read = source(
        tmp_path, *parts, shovel("s", {"src-exchange": "ev", "src-exchange-key": "a.#", "dest-exchange": "out"})
    )
    assert names(flow(read, "--focus=other"), "queue") == ["other"]
    assert names(flow(read, "--focus=taken"), "queue") == ["arch", "taken"]


def test_a_shovel_with_amqp_1_0_addresses_breaches_reaches_only(tmp_path):
    value = {
        "src-protocol": "amqp10",
        "src-uri": "amqp://localhost:5672?hostname=vhost:hr",
        "src-address": "/queues/in",
    }
    value |= {"dest-protocol": "amqp10", "dest-uri": "amqps://vendor.example", "dest-address": "inbox"}
    parts = [exchange("pii", "fanout"), queue("in"), bind("pii", "in"), shovel("out", value)]
    (tmp_path / "rules.yaml").write_text("rules: [{id: pii, for: exchange, matching: ^pii$, reaches_only: [in]}]")
    read = f"--read-topology={save(tmp_path / 'd.json', *parts, vhost='hr')}"
    assert (
        "broker vendor.example can get messages"
        in run("check", read, f"--rules={tmp_path}/rules.yaml", status=1).stdout
    )


def test_an_upstream_that_a_set_names_twice_is_two_links(tmp_path):
    choices = [{"upstream": "u", "exchange": name} for name in "ab"]
    parts = [exchange(name, "fanout", vhost="up") for name in "ab"] + [exchange("all", "fanout"), queue("q")]
    parts += [("parameters", {"component": "federation-upstream", "name": "u", "value": {"uri": "amqp:///up"}})]
    parts += [("parameters", {"component": "federation-upstream-set", "name": "s", "value": choices})]
    read = source(tmp_path, *parts, bind("all", "q"), policy("f", "^all$", {"federation-upstream-set": "s"}))
    assert [names(diagram("route", name, "k", read), "queue") for name in "ab"] == [["q"], ["q"]]


def test_a_shovel_declares_its_queues_unless_told_not_to(tmp_path):
    value = {
        "src-queue": "in",
        "src-predeclared": True,
        "dest-queue": "out",
        "dest-queue-args": {"x-queue-type": "quorum"},
    }
    drawn = flow(source(tmp_path, shovel("s", value)))
    assert node(drawn, "in")["missing"] and node(drawn, "out")["type"] == "quorum"


@pytest.mark.parametrize("name", ["wishbone_metrics", "wishbone_logs", "_metrics"])
def test_a_pipeline_may_use_a_built_in_funnel(tmp_path, name):
    (tmp_path / "p.yaml").write_text(
        f"modules: {{out: {{module: wishbone.output.stdout}}}}\nroutingtable: [{name}.outbox -> out.inbox]"
    )
    assert edges(flow(f"--read-topology={tmp_path}/p.yaml")) == [(name, "out", "outbox → inbox")]


@pytest.mark.parametrize(
    "content, cause",
    [
        ({"rabbitmq_version": "4.2.5", "management_version": "4.2.5", "object_totals": {"queues": 3}}, "saved reply"),
        ({"items": [{"name": "q", "vhost": "/"}], "page": 1, "page_count": 1}, "saved reply"),
        ([{"name": "q", "vhost": "/", "durable": True}], "saved list of the management API"),
        ({"users": [{"name": "guest"}], "rabbit_version": "4.2.5"}, "nothing of a topology"),
        ({"applications": [{"name": "a", "match": {"user": "a"}}]}, "nothing of a topology"),
        ({}, "nothing of a topology"),
        ([], "nothing of a topology"),
    ],
)
def test_a_file_with_nothing_of_a_topology_is_refused(tmp_path, content, cause):
    assert cause in error("check", write_json(tmp_path / "saved.json", content))


def test_a_kind_of_file_is_told_by_its_keys_and_not_by_its_text(tmp_path):
    parts = [queue("rabbitmq_graph_snapshot", {"rabbitmq_graph_snapshot": 9, "nodes": "flows"})]
    assert names(flow(source(tmp_path, *parts))) == ["rabbitmq_graph_snapshot"]
    snapshot = json.loads((FIXTURES / "snapshot-v1.json").read_text())
    resorted = write_json(tmp_path / "sorted.json", dict(sorted(snapshot.items())))
    assert flow(resorted) == flow(f"--read-topology={FIXTURES}/snapshot-v1.json")
