"""The Messaging Topology Operator's manifests, definitions inside YAML, and folders."""

import base64
import csv
import json

import pytest
import yaml
from declared import bind, definitions, exchange, queue
from manifests import core, resource, save_json, save_yaml
from product import edges, error, flow, names, node, run

ORDERS = [
    resource("Exchange", name="events", type="topic", durable=True),
    resource("Queue", "billing-queue", name="billing", durable=True),
    resource("Binding", source="events", destination="billing", destinationType="queue", routingKey="order.*"),
]
BOUND = [("events", "billing", "order.*")]
DEFINITIONS = definitions(exchange("events"), queue("billing"), bind("events", "billing", "order.*"))
DEFINITIONS_TEXT = json.dumps(DEFINITIONS | {"users": [{"name": "u", "password": "hunter2"}]}, indent=1)
DEPLOYMENT = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": 7}, "spec": {"replicas": 2}}
QUEUE = "apiVersion: rabbitmq.com/v1beta1\nkind: Queue\nspec:\n  name: q\n"


def piped(text, *arguments):
    return flow("--read-topology=-", *arguments, input=text)


def snapshot(source, folder):
    run(f"--read-topology={source}", f"--save-topology={folder}/saved.json")
    return json.loads((folder / "saved.json").read_text())


def encoded(text):
    return base64.b64encode(text.encode()).decode()


@pytest.mark.parametrize(
    "text",
    [
        "---\n# Source: chart\n---\n" + yaml.safe_dump_all([DEPLOYMENT, *ORDERS, None, ["a list"]]),
        yaml.safe_dump({"apiVersion": "v1", "kind": "List", "items": ORDERS}),
        json.dumps({"apiVersion": "v1", "kind": "List", "items": ORDERS}),
        yaml.safe_dump_all(ORDERS, default_flow_style=True).replace("\n", "\r\n"),
        yaml.safe_dump(core("ConfigMap", "mq", data={"any.json": DEFINITIONS_TEXT, "app": '{"queues": ["x"]}'})),
        yaml.safe_dump(core("Secret", "mq", stringData={"load_definition.json": DEFINITIONS_TEXT})),
        json.dumps(core("Secret", "mq", data={"load_definition.json": encoded(DEFINITIONS_TEXT), "key": "AAEC"})),
        yaml.safe_dump({"rabbitmq": {"extraSecrets": {"load-definition": {"d.json": DEFINITIONS_TEXT}}}}),
    ],
    ids=["helm", "list", "JSON list", "flow style", "ConfigMap", "Secret", "base64", "chart values"],
)
def test_each_wrapping_gives_the_same_topology(text):
    drawn = piped(text)
    assert edges(drawn) == BOUND and "hunter2" not in str(drawn)


@pytest.mark.parametrize("kind", ["configmap", "Secret.", "list", None])
def test_a_mistyped_kind_of_wrapping_hides_nothing(kind):
    wrappings = [
        core(kind, "plain", data={"d.json": json.dumps(definitions(queue("plain")))}),
        core(kind, "coded", data={"d.json": encoded(json.dumps(definitions(queue("coded"))))}),
        core(kind, "listed", items=[resource("Queue", name="listed")]),
    ]
    assert names(piped(yaml.safe_dump_all(ORDERS + wrappings)), "queue") == ["billing", "coded", "listed", "plain"]


def test_omitted_fields_are_the_operators_defaults(tmp_path):
    manifests = [
        resource("Exchange", name="x"),
        resource("Queue", name="q"),
        resource("OperatorPolicy", name="cap", pattern="", definition={"max-length": 5}),
    ]
    saved = snapshot(save_yaml(tmp_path / "m.yaml", *manifests), tmp_path)
    assert {"vhost": "/", "name": "x", "type": "direct", "durable": False} in saved["exchanges"]
    assert saved["queues"] == [{"vhost": "/", "name": "q", "unknown_settings": ["durable"], "operator_policy": "cap"}]
    assert saved["operator_policies"][0]["apply-to"] == "queues"


def test_arguments_keep_their_types_through_aliases():
    arguments = '  x: &common {a: 5000, b: "5000"}\n  arguments: {<<: *common, c: 8.64e+07, d: yes, e: 1.5, f: 1.2.3}\n'
    assert node(piped(QUEUE + arguments), "q")["arguments"] == {
        "a": 5000,
        "b": "5000",
        "c": 86400000,
        "d": True,
        "e": 1.5,
        "f": "1.2.3",
    }


def test_a_super_stream_is_named_after_its_resource_and_counted_once(tmp_path):
    stream = resource("SuperStream", "sales", name="other", partitions=2, routingKeys=["eu", "us"])
    child = resource("Queue", name="sales-eu", type="stream", durable=True)
    drawn = piped(yaml.safe_dump_all([stream, child]))
    assert [(source, label.split()[0]) for source, _, label in edges(drawn)] == [("sales", "eu"), ("sales", "us")]
    stream["spec"]["partitions"] = 3
    assert "3 partitions, but 2 routing keys" in error("--read-topology=-", input=yaml.safe_dump(stream))


def test_a_shovel_leads_where_its_secret_says_and_else_somewhere_unknown(tmp_path):
    shovel = resource("Shovel", name="move", srcQueue="billing", destQueue="far", uriSecret={"name": "uris"})
    uris = {"srcUri": encoded("amqp://"), "destUri": encoded("amqp://u:hunter2@a.example,amqp://u:hunter2@b.example")}
    save_yaml(tmp_path / "in/shovel.yaml", shovel)
    source = f"--read-topology={tmp_path}/in"
    assert edges(flow(source))[0][:2] == ("source of move", "target of move")
    assert "0 errors" in run("check", source).stdout
    save_yaml(tmp_path / "in/secret.yaml", core("Secret", "uris", data=uris))
    assert edges(flow(source))[0][:2] == ("billing", "a.example")
    assert "hunter2" not in str(snapshot(tmp_path / "in", tmp_path))


def test_a_folder_is_read_whole_and_other_files_are_passed_over(tmp_path):
    save_yaml(tmp_path / "exchange.yaml", ORDERS[0], DEPLOYMENT)
    save_yaml(tmp_path / "team/deep/queue.YML", ORDERS[1])
    save_json(tmp_path / "binding.json", ORDERS[2])
    save_yaml(tmp_path / ".git/old.yaml", resource("Queue", name="hidden"))
    save_json(tmp_path / "more.json", definitions(queue("more")))
    save_json(tmp_path / "extension.json", {"permissions": ["tabs"], "queues": [{"name": "jobs"}]})
    (tmp_path / "broken.yaml").write_text("kind: Secret\nname: {{ .Values.name }}\n\t[")
    (tmp_path / "team/loop").symlink_to(tmp_path)
    for _ in range(2):
        run(f"--read-topology={tmp_path}", f"--save-topology={tmp_path}/saved.json", "-o", tmp_path / "drawn.json")
    drawn = flow(f"--read-topology={tmp_path}")
    assert (edges(drawn), names(drawn, "queue")) == (BOUND, ["billing", "more"])
    (tmp_path / "team/ours.yaml").write_text(QUEUE + "  durable: [hunter2\n")
    message = error(f"--read-topology={tmp_path}")
    assert "team/ours.yaml:6" in message and "hunter2" not in message


def test_findings_name_the_file_and_the_line(tmp_path):
    (tmp_path / "a.yaml").write_text(QUEUE + "  autoDelete: true\n---\n" + QUEUE)
    (tmp_path / "values.yaml").write_text(
        in_values('{"bindings": [\n{"vhost": "v", "source": "x", "destination": "y"}]}')
    )
    findings = json.loads(run("check", "--read-topology=.", "--format=json", cwd=tmp_path, status=1).stdout)["findings"]
    places = {(each["id"], each.get("file"), each.get("line")) for each in findings}
    assert {("duplicate-declaration", "./a.yaml", 7), ("missing-binding-end", "./values.yaml", 5)} <= places


def test_a_folder_with_nothing_of_ours_is_no_empty_topology(tmp_path):
    save_yaml(tmp_path / "deployment.yaml", DEPLOYMENT)
    assert "has nothing of a topology" in error("check", f"--read-topology={tmp_path}")


def test_manifests_for_several_clusters_are_not_merged(tmp_path):
    others = [resource("Queue", name="a", cluster="other"), resource("Queue", name="b", namespace="test")]
    source = f"--read-topology={save_yaml(tmp_path / 'm.yaml', *ORDERS, *others)}"
    assert "3 clusters: shop/mq (" in error(source) and "--cluster" in error(source)
    nameless = resource("Queue", name="c", namespace=None)
    assert names(piped(yaml.safe_dump_all([nameless, *ORDERS])), "queue") == ["billing", "c"]


def test_copies_in_two_folders_are_mentioned(tmp_path):
    for stage in ("staging", "production"):
        save_yaml(tmp_path / stage / "m.yaml", *ORDERS)
    assert "read one folder at a time" in run(f"--read-topology={tmp_path}").stderr


def in_values(text):
    return "extraSecrets:\n  load-definition:\n    d.json: |\n      " + text.replace("\n", "\n      ")


REFUSED = {
    "a template": ("{{- if .Values.on }}\n" + QUEUE, "helm template"),
    "a template that is not YAML": (QUEUE + "  vhost: {{ .Values.vhost }}\n", "helm template"),
    "a template that is YAML": (QUEUE + "  vhost: shop-{{ .Values.stage }}\n", "helm template"),
    "templated definitions": (in_values('{"queues": [{"vhost": "{{ .Values.v }}", "name": "q"}]}'), "helm template"),
    "broken definitions": (in_values('{"queues": [{"vhost": "/"\n"password": "hunter2"}]}'), "stdin:5:"),
    "no line between documents": (QUEUE + QUEUE, "stdin:5: a key is given twice"),
    "the broker's spelling": (QUEUE + "  auto_delete: true\n", 'did you mean "autoDelete"'),
    "a mistyped kind": (QUEUE.replace("Queue", "queues"), 'did you mean "Queue"'),
    "a mistyped group": (yaml.safe_dump(ORDERS[1]).replace(".com", ".io"), "must start with rabbitmq.com/"),
    "a wrong type": ("---\n" + QUEUE + "  durable: hunter2\n", 'stdin:2: "durable" must be true or false'),
    "a patch": (QUEUE.replace("name: q", "durable: true"), "kubectl kustomize"),
    "nothing of ours": (yaml.safe_dump(DEPLOYMENT), "has nothing of a topology"),
    "too large": (QUEUE + "#" * (33 << 20), "32 MiB"),
    "aliases": (
        QUEUE + "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)),
        "limit",
    ),
    "partitions": (yaml.safe_dump(resource("SuperStream", name="s", partitions=10**9)), "100000"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_read_is_refused_with_its_cause(name):
    text, expected = REFUSED[name]
    message = error("--read-topology=-", input=text)
    assert expected in message and "hunter2" not in message


def test_accounts_may_be_left_to_the_chart():
    grant = {"user": "{{ .Values.auth.username }}", "vhost": "/", "configure": "", "write": "^events$", "read": ""}
    assert edges(piped(in_values(json.dumps(DEFINITIONS | {"permissions": [grant]})))) == BOUND


def test_kustomize_patches_are_not_ignored(tmp_path):
    save_yaml(tmp_path / "m.yaml", *ORDERS)
    save_yaml(tmp_path / "kustomization.yaml", {"patches": [{"target": {"kind": "Queue"}, "path": "p.json"}]})
    assert "kubectl kustomize" in error(f"--read-topology={tmp_path}")


def test_public_files_have_their_counts(samples, tmp_path):
    folder = samples / "declared"
    for row in csv.DictReader((folder / "index.tsv").open(), delimiter="\t"):
        if "to refuse" in row["quirks"]:
            assert "; run: " in error(f"--read-topology={folder / row['file']}")
        elif not row["file"].startswith("asyncapi") and "superstream" not in row["file"]:
            saved = snapshot(folder / row["file"], tmp_path)
            saved["exchanges"] = [each for each in saved["exchanges"] if not each["name"].startswith("amq.")]
            for section in ("exchanges", "queues", "bindings"):
                assert len(saved[section]) == int(row[section]), row["file"]


def test_a_topic_permission_is_compared_with_the_brokers(broker, vhost, live, tmp_path):
    def manifests(keys):
        everything = {"configure": ".*", "write": ".*", "read": ".*"}
        narrowed = {"exchange": "amq.topic", "write": keys, "read": ".*"}
        grants = {"Permission": everything, "TopicPermission": narrowed}
        file = tmp_path / "grants.yaml"
        file.write_text(
            yaml.safe_dump_all(
                resource(kind, "guest", vhost=vhost, user="guest", permissions=grant) for kind, grant in grants.items()
            )
        )
        return file

    broker.api("PUT", f"topic-permissions/{vhost}/guest", {"exchange": "amq.topic", "write": "^order", "read": ".*"})
    assert run("diff", manifests("^order"), *live).stdout.startswith("No differences.")
    assert "write keys at amq.topic: ^sale -> ^order" in run("diff", manifests("^sale"), *live, status=1).stdout
