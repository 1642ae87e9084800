"""AsyncAPI documents as a source."""

import json

import pytest
from declared import bind, exchange, queue, save
from manifests import contract, on_exchange, on_queue, resource, save_json, save_yaml
from product import edges, error, flow, node, run

SHOP = [
    exchange("events"),
    exchange("news", "fanout"),
    *map(queue, ["billing", "audit", "mail", "feed"]),
    bind("events", "billing", "order.*.paid"),
    bind("events", "audit", "audit.#"),
    bind("news", "feed"),
]


@pytest.fixture
def uses(tmp_path):
    """What one document's application sends and reads, beside the shop in a vhost of its own."""
    broker = save(tmp_path / "definitions.json", *SHOP, vhost="shop")

    def read(document):
        drawn = flow(f"--read-topology={broker}", f"--with={save_yaml(tmp_path / 'api/doc.yaml', document)}")
        assert not [each for each in drawn["nodes"] if each.get("missing") or each.get("unknown")]
        return edges(drawn, "publishes") + edges(drawn, "consumes")

    return read


def version_2(channels, **more):
    return {"asyncapi": "2.6.0", "info": {"title": "app", "version": "1"}, "channels": channels} | more


def channel(binding, verb, **own):
    return {"bindings": {"amqp": binding}, verb: {"bindings": {"amqp": own}}}


@pytest.mark.parametrize(
    "operation, expected",
    [
        (("send", "order.{region}.paid", on_exchange("events")), ("app", "events", "order.*.paid")),
        (("send", "a label", on_exchange("events"), {"cc": ["audit.x"]}), ("app", "events", "audit.x")),
        (("send", None, on_exchange("events")), ("app", "events", "")),
        (("send", "events", None, {"cc": []}), ("app", "events", "")),
        (("send", "mail", on_exchange("", type="default")), ("app", "mail", "")),
        (("send", "mail", {"is": "queue"}), ("app", "mail", "")),
        (("receive", "a label", on_queue("billing", vhost="/")), ("billing", "app", "")),
        (("receive", "mail", None), ("mail", "app", "")),
        (("receive", "order.eu.paid", on_exchange("events")), ("billing", "app", "")),
        (("receive", "{area}.eu.paid", on_exchange("events")), ("events", "app", "*.eu.paid")),
    ],
)
def test_version_3(uses, operation, expected):
    assert uses(contract("app", operation)) == [expected]


def test_the_broker_tells_the_routing(uses):
    assert uses(contract("app", ("receive", "unbound", on_exchange("events")))) == []


def test_check_finds_a_contract_that_reaches_nobody(tmp_path):
    sends = [("send", "order.eu.payed", on_exchange("events")), ("send", "order.eu.paid", on_exchange("event"))]
    save_yaml(tmp_path / "api/till.yaml", contract("till", *sends, ("send", "order.{id}.paid", on_exchange("events"))))
    save_yaml(tmp_path / "api/books.yaml", contract("books", ("receive", "order.eu.payed", on_exchange("events"))))
    save(tmp_path / "d.json", *SHOP)
    done = run("check", "--read-topology=d.json", "--with=api", "--format=json", cwd=tmp_path, status=1)
    lines = (tmp_path / "api/till.yaml").read_text().splitlines()
    found = [(each["id"], each["file"], lines[each["line"] - 2]) for each in json.loads(done.stdout)["findings"]]
    assert found == [("missing-publish-target", "api/till.yaml", "  o1:"), ("unroutable-key", "api/till.yaml", "  o0:")]
    assert "api/books.yaml:15: left out" in done.stderr


def test_in_version_2_the_verbs_are_the_other_partys_unless_it_says_so(uses):
    channels = {"mail": channel({"is": "queue"}, "subscribe")}
    assert uses(version_2(channels)) == [("app", "mail", "")]
    assert uses(version_2(channels, **{"x-subscribe-means": "receive"})) == [("mail", "app", "")]


def test_springwolf_joins_exchange_and_key_and_names_the_queue_apart(uses):
    document = contract(
        "app", ("send", "events_audit.new", on_exchange("events", vhost="/")), ("receive", "news", on_exchange("news"))
    )
    document["info"]["x-generator"] = "springwolf"
    document["channels"]["feed"] = {"address": "feed", "bindings": {"amqp": on_queue("feed")}}
    assert uses(document) == [("app", "events", "audit.new"), ("feed", "app", "")]


def test_faststreams_labels_beat_its_verbs(uses):
    expected = [("app", "events", "audit.new"), ("app", "mail", ""), ("app", "news", ""), ("feed", "app", "")]
    default = {"is": "routingKey", "exchange": {"type": "default", "vhost": "shop"}}
    old = {
        "audit.new:events:Publisher": channel(on_exchange("events"), "publish", cc="audit.new"),
        "mail:_:Publisher": channel(default, "publish", cc="mail"),
        "_:news:Publisher": channel(on_exchange("news"), "publish"),
        "feed:news:Handle": channel(on_exchange("news"), "subscribe"),
    }
    assert uses(version_2(old)) == expected
    new = contract(
        "app",
        ("send", "audit.new:events:Publisher", on_exchange("events"), {"cc": ["audit.new"]}),
        ("send", "mail:_:Publisher", default, {"cc": ["mail"]}),
        ("send", "_:news:Publisher", on_exchange("news")),
        ("receive", "feed:news:Handle", on_queue("feed")),
    )
    assert uses(new) == expected


def test_other_protocols_and_reply_queues_are_left_out(uses):
    document = contract(
        "app",
        ("send", "events", None),
        ("send", "{replyTo}", {"is": "queue"}),
        ("receive", "own", on_queue("own", exclusive=True)),
        ("receive", "mail", on_queue("mail")),
        servers={"k": {"protocol": "kafka"}, "r": {"protocol": "amqps", "host": "u:hunter2@mq"}},
    )
    document["channels"]["c0"]["servers"] = [{"$ref": "#/servers/k"}]
    assert uses(document) == [("mail", "app", "")]


def test_references_are_followed_within_the_folder_only(uses, tmp_path):
    circular = {"$ref": "#/components/loop"}
    shared = {"a/b": {"address": "audit.x", "bindings": {"$ref": "#/bound"}}, "bound": {"amqp": on_exchange("events")}}
    save_json(tmp_path / "outside.json", shared)
    save_yaml(tmp_path / "api/parts/shared.yaml", shared)
    (tmp_path / "api/link.json").symlink_to(tmp_path / "outside.json")
    document = contract(
        "app", ("send", "", None), components={"loop": circular, "far": {"$ref": "https://example.org"}}
    )
    document["channels"]["c0"] = {"$ref": "./parts/shared.yaml#/a~1b"}
    assert uses(document) == [("app", "events", "audit.x")]
    for reference, expected in {
        "../outside.json#/a~1b": "out of the document's folder",
        "link.json#/a~1b": "out of the document's folder",
        "https://u:hunter2@example.invalid/a.yaml": "never fetched",
        "#/components/loop": "circle",
        "#/components/absent": "leads to nothing",
    }.items():
        document["channels"]["c0"] = {"$ref": reference}
        message = error(f"--read-topology={save_yaml(tmp_path / 'api/doc.yaml', document)}")
        assert "doc.yaml:7: " in message and expected in message and "hunter2" not in message


def test_one_folder_may_hold_manifests_and_contracts(tmp_path):
    save_yaml(tmp_path / "queue.yaml", resource("Queue", name="mail"))
    document = contract("mailer", ("receive", "mail", None), ("send", "nowhere", None))
    document["info"]["contact"] = {"name": "growth"}
    save_json(tmp_path / "asyncapi.json", document)
    drawn = flow(f"--read-topology={tmp_path}")
    assert (edges(drawn), node(drawn, "mailer")["owner"]) == ([("mail", "mailer", "")], "growth")
    assert "asyncapi.json:1: left out" in run(f"--read-topology={tmp_path}").stderr


@pytest.mark.parametrize("beside", [resource("Queue", name="mail"), {"apiVersion": "v1", "kind": "Service"}])
def test_a_contract_in_a_stream_of_manifests_is_not_passed_over(tmp_path, beside):
    stream = save_yaml(tmp_path / "all.yaml", beside, contract("mailer", ("receive", "mail", None)))
    assert "needs a file of its own" in error(f"--read-topology={stream}")


def test_public_documents(samples):
    def read(name, kind):
        return [edge for edge in edges(flow(f"--read-topology={samples}/declared/asyncapi/{name}.yaml"), kind)]

    assert read("microcks-account", "publishes") == [("Account Service", "user-signedup", "user.signed_up")]
    assert read("propan", "binding") == [("logs", "*.info", "*.info")] and not read("propan", "publishes")
    assert [edge[0] for edge in read("spec-rpc-server", None)] == ["rpc_queue"]
    assert len(read("spring-template", "publishes")) == len(read("spring-template", "consumes")) == 2
    assert [edge[1] for edge in read("springwolf", "publishes")] == ["example-topic-exchange"]
    assert len(read("springwolf", "consumes")) == 8
