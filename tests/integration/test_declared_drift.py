"""Declarations against a real broker, against each other, and in the manual's pull-request recipes."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from declared import bind, definitions, exchange, policy, queue, save, shovel
from lab.rabbitmq import path
from manifests import core, resource, save_json, save_yaml, tf_binding, tf_exchange, tf_queue, tf_state
from product import BINARY, EXAMPLES, ROOT, environment, error, flow, names, run

DEFINITION = {"message-ttl": 60000, "dead-letter-exchange": "plain"}
GRANTS = {"configure": "", "write": "^events$", "read": ""}


def equivalent(vhost):
    """What the operator and the provider both send to a broker for the declarations below."""
    uri = f"amqp:///{vhost}"
    upstream = {"uri": uri, "exchange": "plain", "max-hops": 1}
    cap = {"pattern": "^short", "apply-to": "queues", "priority": 0, "definition": {"max-length": 5}}
    return definitions(
        exchange("events"),
        exchange("plain", "direct", durable=False),
        queue("billing", {"x-queue-type": "quorum", "x-max-length": 7}),
        queue("short", durable=False),
        queue("moved"),
        bind("events", "billing", "order.*"),
        policy("ttl", "^billing", DEFINITION, **{"apply-to": "queues"}),
        policy("far", "^events", {"federation-upstream": "up"}),
        shovel("move", {"src-uri": uri, "dest-uri": uri, "src-queue": "billing", "dest-queue": "moved"}),
        ("parameters", {"component": "federation-upstream", "name": "up", "value": upstream}),
        ("parameters", {"component": "operator_policy", "name": "cap", "value": cap}),
        ("permissions", {"user": "till"} | GRANTS),
        vhost=vhost,
    )


def manifests(folder, vhost, with_secret=True):
    uri = f"amqp:///{vhost}"
    resources = [
        resource("Exchange", name="events", type="topic", durable=True),
        resource("Exchange", name="plain"),
        resource("Queue", name="billing", type="quorum", durable=True, arguments={"x-max-length": 7}),
        resource("Queue", name="short"),
        resource("Binding", source="events", destination="billing", destinationType="queue", routingKey="order.*"),
        resource("Policy", name="ttl", pattern="^billing", applyTo="queues", definition=DEFINITION),
        resource("Policy", name="far", pattern="^events", definition={"federation-upstream": "up"}),
        resource("OperatorPolicy", name="cap", pattern="^short", definition={"max-length": 5}),
        resource("Shovel", name="move", srcQueue="billing", destQueue="moved", uriSecret={"name": "uris"}),
        resource("Federation", name="up", exchange="plain", maxHops=1, uriSecret={"name": "uris"}),
        resource("Permission", "till", user="till", permissions=GRANTS),
        resource("Permission", "random", userReference={"name": "random"}, permissions=GRANTS),
    ]
    for each in resources:
        each["spec"]["vhost"] = vhost
    secret = core("Secret", "uris", stringData={"srcUri": uri, "destUri": uri, "uri": uri})
    return save_yaml(folder / "manifests.yaml", *resources, *[secret] * with_secret)


def state(folder, vhost):
    uri = f"amqp:///{vhost}"

    def block(type, name, **content):
        return {f"rabbitmq_{type}.{name}": {"name": name, "vhost": vhost} | {k: [v] for k, v in content.items()}}

    def rule(pattern, scope, definition):
        texts = {key: str(value) for key, value in definition.items()}
        return {"pattern": pattern, "apply_to": scope, "priority": 0, "definition": texts}

    ends = {"source_uri": uri, "destination_uri": uri, "source_queue": "billing", "destination_queue": "moved"}
    resources = (
        tf_exchange("events", vhost)
        | tf_exchange("plain", vhost, type="direct", durable=False)
        | tf_queue("billing", vhost, arguments_json='{"x-queue-type": "quorum", "x-max-length": 7}')
        | tf_queue("short", vhost, durable=False)
        | tf_binding("events", "billing", "order.*", vhost)
        | block("policy", "ttl", policy=rule("^billing", "queues", DEFINITION))
        | block("policy", "far", policy=rule("^events", "all", {"federation-upstream": "up"}))
        | block("operator_policy", "cap", policy=rule("^short", "queues", {"max-length": 5}))
        | block("shovel", "move", info=ends | {"source_exchange": "", "destination_address": None})
        | block("federation_upstream", "up", definition={"uri": uri, "exchange": "plain", "queue": "", "max_hops": 1})
        | {"rabbitmq_permissions.till": {"user": "till", "vhost": vhost, "permissions": [GRANTS]}}
    )
    return save_json(folder / "terraform.tfstate", tf_state(resources))


def differences(*arguments):
    done = run("diff", *arguments, status=None)
    found = [line for line in done.stdout.splitlines() if line[:2] in ("+ ", "- ", "~ ")]
    assert done.returncode == bool(found), done.stderr
    return found


def test_against_a_broker_a_declaration_shows_real_drift_and_nothing_else(broker, vhost, channel, live, tmp_path):
    broker.add_user("till", "secret")
    broker.api("POST", "definitions", equivalent(vhost))
    channel.queue_declare("", exclusive=True)
    channel.basic_consume("short", print, consumer_tag="reader")
    embedded = core("ConfigMap", "mq", data={"definitions.json": json.dumps(equivalent(vhost))})
    files = [manifests(tmp_path / "a", vhost), manifests(tmp_path / "b", vhost, False), state(tmp_path, vhost)]
    run(f"--read-topology={files[1]}", f"--save-topology={tmp_path}/saved.json")
    files.append(tmp_path / "saved.json")
    for file in files:
        assert differences(file, *live) == [], file
    # Definitions have all the accounts, and this broker has one more.
    assert differences(save_yaml(tmp_path / "map.yaml", embedded), *live) == ["+ permission of account guest added"]

    channel.queue_declare("extra", durable=True)
    channel.queue_unbind("billing", "events", "order.*")
    broker.api("PUT", path("permissions", vhost, "till"), GRANTS | {"write": ".*"})
    for file in files:
        assert differences(file, *live) == [
            "+ queue extra added",
            '- binding from exchange events to queue billing with "order.*" removed',
            "~ permission of account till changed",
        ]


def test_between_two_declarations_a_new_vhost_and_a_first_permission_are_changes(tmp_path):
    first = resource("Queue", name="a")
    more = [resource("Queue", name="b", vhost="new"), resource("Permission", user="till", permissions=GRANTS)]
    old, new = save_yaml(tmp_path / "old.yaml", first), save_yaml(tmp_path / "new.yaml", first, *more)
    assert differences(old, new) == ["+ permission of account till added", "+ queue b added"]
    assert differences(new, old) == ["- permission of account till removed", "- queue b removed"]


def test_cluster_chooses_among_manifests(tmp_path):
    others = [resource("Queue", name="b", cluster="other"), resource("Queue", name="c", namespace="test")]
    source = f"--read-topology={save_yaml(tmp_path / 'm.yaml', resource('Queue', name='a'), *others)}"
    assert [names(flow(source, f"--cluster={name}")) for name in ("other", "test/mq")] == [["b"], ["c"]]
    assert "2 clusters" in error(source, "--cluster=mq")
    assert "there is: shop/mq" in error(source, "--cluster=absent")


def test_a_vhost_is_compared_under_another_name(tmp_path):
    staging, production = (save_json(tmp_path / f"{name}.json", equivalent(name)) for name in ("shop-staging", "shop"))
    mapping = "--map-vhost=shop-staging=shop"
    assert len(differences(staging, production)) > 20
    assert differences(staging, production, mapping) == []
    assert differences(manifests(tmp_path, "shop-staging"), state(tmp_path, "shop"), mapping) == [
        "- permission of account generated for random removed"
    ]
    assert 'did you mean "shop-staging"' in error("diff", staging, production, "--map-vhost=shop-stagin=shop")
    assert "OLD=NEW" in error("diff", staging, production, "--map-vhost=shop")
    assert "mapped already" in error("diff", staging, production, mapping, "--map-vhost=other=shop")


@pytest.mark.parametrize("only", [[], ["--vhost=shop"], ["--vhost=staging"]])
def test_two_vhosts_of_one_broker_are_compared(tmp_path, only):
    parts = [queue("both", vhost="staging"), queue("both", vhost="shop"), queue("old", vhost="shop"), queue("other")]
    file = save(tmp_path / "d.json", *parts)
    assert differences(file, file, "--map-vhost=staging=shop", *only) == ["+ queue old added"]


def recipe(heading, folder):
    script = re.search(rf"### {heading}\n.*?```bash\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.S)[1]
    env = environment({"PATH": f"{Path(BINARY).parent}:{environment()['PATH']}", "BASE": "HEAD"})
    return subprocess.run(["bash", "-ec", script], cwd=folder, env=env).returncode, (folder / "comment.md").read_text()


def test_the_recipe_for_manifests_reports_a_change_and_fails_for_a_fault(tmp_path):
    shutil.copytree(EXAMPLES / "declared", tmp_path, dirs_exist_ok=True)
    commit = "git init -q && git add . && git -c user.name=test -c user.email=test@localhost commit -qm base"
    subprocess.run(commit, shell=True, cwd=tmp_path, check=True)
    status, comment = recipe("Manifests", tmp_path)
    assert status == 0 and "No differences" in comment
    mailer = tmp_path / "manifests/mailer.yaml"
    mailer.write_text(mailer.read_text().replace("invoice.sent", "invoice.*"))
    status, comment = recipe("Manifests", tmp_path)
    assert status == 0 and "2 differences" in comment
    mailer.unlink()
    status, comment = recipe("Manifests", tmp_path)
    assert status == 1 and "no longer gets invoice.sent from billing" in comment


def test_the_recipe_for_a_plan_warns_of_a_replacement(tmp_path):
    shutil.copy(EXAMPLES / "declared/plan.json", tmp_path)
    status, comment = recipe("A Terraform plan", tmp_path)
    assert status == 0 and "queue billing will be replaced" in comment
