"""Terraform's and OpenTofu's states and plans."""

import json
import zipfile

import pytest
from manifests import contract, on_exchange, on_queue, save_json, save_yaml
from manifests import tf_binding, tf_exchange, tf_plan, tf_queue, tf_state, tf_values
from product import EXAMPLES, diagram, edges, error, flow, names, node, run

SHOP = tf_exchange("events") | tf_queue("billing") | tf_binding("events", "billing", "order.*")
SECRETS = {
    "rabbitmq_user.app": {"name": "app", "password": "hunter2"},
    "aws_db_instance.db": {"name": ["hunter2"]},
    "rabbitmq_shovel.out": {
        "name": "out",
        "vhost": "/",
        "info": [{"source_uri": "amqp://", "source_queue": "billing", "destination_uri": "amqp://u:hunter2@far"}],
    },
}


def read(content):
    return flow("--read-topology=-", input=json.dumps(content))


def changes(plan, *arguments, status=1):
    return run("diff", "-", *arguments, input=json.dumps(plan), status=status).stdout


@pytest.mark.parametrize(
    "wrap",
    [tf_state, lambda all: {"format_version": "1.0", "values": tf_values(all)}, lambda all: tf_plan({}, all)],
    ids=["state", "shown state", "plan"],
)
def test_each_container_gives_the_same_topology_and_no_secret(wrap):
    drawn = read(wrap(SHOP | SECRETS))
    assert [edge[:2] for edge in edges(drawn)] == [("billing", "far"), ("events", "billing")]
    assert "hunter2" not in str(drawn)


def test_data_sources_and_deposed_objects_are_no_declarations():
    state = tf_state(tf_exchange("other") | tf_queue("old") | tf_queue("billing"))
    state["resources"][0]["mode"] = "data"
    state["resources"][1]["instances"][0]["deposed"] = "00000001"
    assert names(read(state)) == ["billing"]


def test_values_are_typed_as_the_provider_sends_them():
    rule = {"pattern": "^a", "priority": 1, "apply_to": "queues", "definition": {"max-length": "5", "overflow": "5x"}}
    resources = tf_queue("a", arguments={"x-note": "5"}) | tf_queue("b", arguments_json='{"x-message-ttl": 5}')
    drawn = read(tf_state(resources | {"rabbitmq_policy.p": {"name": "p", "vhost": "/", "policy": [rule]}}))
    assert node(drawn, "a")["settings"] == {"max-length": 5, "note": "5", "overflow": "5x"}
    assert node(drawn, "b")["arguments"] == {"x-message-ttl": 5}


def test_a_plan_that_replaces_a_queue_says_so_loudly():
    plan = tf_plan(SHOP, SHOP | tf_queue("billing", arguments_json='{"x-max-length": 5}'))
    warning = "queue billing will be replaced, and will lose its messages, and 1 binding that the plan does not make"
    report = changes(plan)
    assert "~ queue billing replaced\n    max-length: none -> 5\n" in report and f"WARNING: {warning}" in report
    assert f"> [!WARNING]\n> - **{warning}" in changes(plan, "--format=markdown")
    assert any(warning in note for note in diagram("diff", "-", input=json.dumps(plan), status=1)["notes"])


def test_a_forced_replacement_is_a_difference_although_nothing_differs():
    assert changes(tf_plan(SHOP, SHOP), status=0).startswith("No differences")
    forced = tf_plan(SHOP, SHOP, replace=["rabbitmq_queue.billing", "rabbitmq_binding.billing"])
    assert "WARNING: queue billing will be replaced, and will lose its messages.\n" in changes(forced)
    with_vhost = SHOP | {"rabbitmq_vhost.root": {"name": "/"}}
    assert "queue billing will be replaced" in changes(tf_plan(with_vhost, with_vhost, replace=["rabbitmq_vhost.root"]))


def test_a_plan_does_not_differ_from_itself():
    run("diff", EXAMPLES / "declared/plan.json", EXAMPLES / "declared/plan.json")


def test_a_first_plan_adds_all_and_a_last_one_deletes_all():
    elsewhere = tf_queue("billing", vhost="shop")
    assert changes(tf_plan({}, elsewhere), "--vhost=shop").startswith("+ queue billing added\n\n1 difference")
    assert "WARNING: queue billing will be deleted, and will lose its messages" in changes(tf_plan(elsewhere, {}))


def test_resources_outside_a_targeted_plan_stay():
    plan = tf_plan({}, tf_queue("new")) | {"prior_state": {"values": tf_values(SHOP)}}
    assert changes(plan).startswith("+ queue new added\n\n1 difference")


def test_values_unknown_until_apply_get_no_default():
    before = SHOP | tf_queue("billing", arguments={"x-dead-letter-exchange": "events"})
    after = SHOP | tf_queue("billing", durable=None, arguments={})
    marks = {"settings": [{"durable": True, "arguments": {"x-dead-letter-exchange": True}}]}
    report = changes(tf_plan(before, after, unknown={"rabbitmq_queue.billing": marks}))
    assert "->" not in report and "removed" not in report
    assert "leaves open (durable and x-dead-letter-exchange of queue billing)" in report


def test_names_unknown_until_apply_are_not_missing():
    after = SHOP | tf_binding("events", "billing", None) | {"rabbitmq_binding.more": {"source": "events", "vhost": "/"}}
    unknown = {"rabbitmq_binding.billing": {"routing_key": True}, "rabbitmq_binding.more": {"destination": True}}
    plan = tf_plan(SHOP, after, unknown=unknown)
    report = changes(plan)
    assert "(known after apply: routing_key of module.mq.rabbitmq_binding.billing)" in report
    assert "no longer" not in report
    assert "0 errors" in run("check", "--read-topology=-", input=json.dumps(plan)).stdout


def test_with_contracts_a_plan_tells_who_is_hurt(tmp_path):
    save_yaml(tmp_path / "till.yaml", contract("till", ("send", "order.paid", on_exchange("events"))))
    save_yaml(tmp_path / "books.yaml", contract("books", ("receive", "", on_queue("billing"))))
    plan = tf_plan(SHOP, tf_exchange("events") | tf_queue("billing"))
    report = changes(plan, f"--with={tmp_path}")
    assert "1 difference" in report and "books no longer gets order.paid from till" in report


def test_what_only_terraform_can_read_is_refused_with_the_command(tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "source/main.tf").write_text('resource "rabbitmq_user" "u" {\n  password = "hunter2"\n}\n')
    (tmp_path / "log").write_text('{"@level":"info","@message":"hunter2","@module":"tofu.ui"}\n' * 2)
    save_json(tmp_path / "encrypted", {"lineage": "0", "encrypted_data": "hunter2"})
    with zipfile.ZipFile(tmp_path / "plan", "w") as plan:
        plan.writestr("tfplan", "hunter2")
    for name in ("source", "source/main.tf", "log", "encrypted", "plan"):
        message = error("diff", tmp_path / name)
        assert "terraform show -json" in message and "hunter2" not in message
    assert "terraform show -json" in error("--read-topology=-", input=(tmp_path / "source/main.tf").read_text())


@pytest.mark.parametrize(
    "content, expected",
    [
        (tf_state(tf_queue("q", arguments_json='{"hunter2"')), "stdin: rabbitmq_queue.q: arguments_json:1:"),
        (tf_state(tf_queue("q", durable="hunter2")), '"durable" must be true or false'),
        (tf_plan({}, SHOP) | {"errored": True}, "this plan failed"),
        (tf_state({"aws_db_instance.db": {}}), "no resource of the RabbitMQ provider"),
    ],
)
def test_a_fault_is_named_and_not_quoted(content, expected):
    message = error("--read-topology=-", input=json.dumps(content))
    assert expected in message and "hunter2" not in message
