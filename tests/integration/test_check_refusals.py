"""`refused-by-broker` against a real broker's import: each declaration is refused by both, or by neither."""

import urllib.error

import pytest

from checking import each_finding, found, report
from declared import bind, definitions, exchange, permission, policy, queue, shovel, source
from lab.rabbitmq import path
from product import write_json

GOOD_VALUES = {
    "expires": 600000,
    "message-ttl": 5,
    "dead-letter-exchange": "amq.fanout",
    "dead-letter-routing-key": "k",
    "dead-letter-strategy": "at-least-once",
    "max-length": 1,
    "max-length-bytes": 1,
    "max-in-memory-length": 1,
    "max-in-memory-bytes": 1,
    "max-priority": 5,
    "overflow": "reject-publish",
    "queue-mode": "lazy",
    "queue-version": 1,
    "single-active-consumer": True,
    "consumer-timeout": 600000,
    "delivery-limit": 3,
    "quorum-initial-group-size": 1,
    "target-group-size": 1,
    "max-age": "1D",
    "stream-max-segment-size-bytes": 10000,
    "stream-filter-size-bytes": 32,
    "initial-cluster-size": 1,
    "queue-leader-locator": "balanced",
    "queue-master-locator": "min-masters",
}
ODD_ARGUMENTS = [
    *({"x-message-ttl": value} for value in ("5000", 5.5, -1, 0, 315360000001, None)),
    {"x-expires": 0},
    {"x-max-priority": 256},
    {"x-max-priority": 255},
    {"x-queue-version": 3},
    {"x-queue-type": "Quorum"},
    {"x-overflow": "drop-tail"},
    {"x-queue-mode": "sleepy"},
    {"x-dead-letter-exchange": 5},
    {"x-single-active-consumer": "true"},
    {"x-max-age": "7d", "x-queue-type": "stream"},
    {"x-delivery-limit": "5", "x-queue-type": "quorum"},
    {"x-of-my-own": "anything"},
]
ODD_POLICIES = [
    {},
    {"ha-mode": "all"},
    {"ha-mode": "all", "ha-params": 2},
    {"ha-mode": "exactly"},
    {"ha-mode": "exactly", "ha-params": 2, "ha-sync-mode": "automatic"},
    {"ha-sync-mode": "automatic"},
    {"message-ttl": "5"},
    {"x-message-ttl": 5},
    {"delivery-limit": -1},
    {"federation-upstream-set": "all"},
    {"federation-upstream-set": "all", "federation-upstream": "a"},
]


def without(field, part):
    return part[0], {key: value for key, value in part[1].items() if key != field}


def operator_policy(definition):
    value = {"pattern": "^none$", "apply-to": "queues", "priority": 0, "definition": definition}
    return "parameters", {"component": "operator_policy", "name": "it", "value": value}


def bound(type, key="1", arguments=None):
    return [exchange("it", type), queue("it"), bind("it", "it", key, arguments)]


def queue_cases():
    for key, value in GOOD_VALUES.items():
        yield from (
            [queue("it", {f"x-{key}": value, "x-queue-type": type})] for type in ("classic", "quorum", "stream")
        )
    yield from ([queue("it", arguments)] for arguments in ODD_ARGUMENTS)
    for type in ("classic", "quorum", "stream"):
        yield from (
            [queue("it", {"x-queue-type": type}, **flag)] for flag in ({"durable": False}, {"auto_delete": True})
        )
    yield from ([without(field, queue("it"))] for field in ("durable", "auto_delete", "arguments"))
    yield [queue("amq.it")]


def policy_cases():
    for definition in [*({key: value} for key, value in GOOD_VALUES.items()), *ODD_POLICIES]:
        yield [policy("it", "^none$", definition)]
        yield [operator_policy(definition)]
    yield [policy("it", "^none$", {"max-length": 1}, "1")]
    yield [policy("it", "^none$", {"max-length": 1}, **{"apply-to": "quorum_queues"})]
    yield from ([without(field, policy("it", "^none$", {"max-length": 1}))] for field in ("definition", "priority"))


def other_cases():
    yield from ([without(field, exchange("it"))] for field in ("type", "durable", "auto_delete", "arguments"))
    yield from ([exchange(name, type)] for name, type in [("it", "Topic"), ("it", "x-random"), ("amq.it", "topic")])
    yield [exchange("it", "x-consistent-hash", {"hash-header": "a", "hash-property": "message_id"})]
    yield from (bound("x-consistent-hash", key) for key in ("k", "0", "2"))
    yield from (bound("headers", "", {"x-match": mode, "a": 1}) for mode in ("some", "any", "any-with-x"))
    for field in ("destination_type", "routing_key", "arguments"):
        *ends, binding = bound("topic")
        yield [*ends, without(field, binding)]
    yield from ([permission("guest", pattern)] for pattern in ("*", ".*"))
    yield [without("read", permission("guest", ".*"))]
    yield [shovel("it", {"dest-queue": "b"})]
    yield [shovel("it", {"src-queue": "a", "src-exchange": "x", "dest-queue": "b"})]
    yield [("parameters", {"component": "federation-upstream", "name": "it", "value": {"max-hops": 1}})]
    yield [queue("it", vhost="undeclared")]


def renamed(parts, name):
    fields = ("name", "source", "destination")
    return [(kind, row | {key: row[key].replace("it", name) for key in fields if key in row}) for kind, row in parts]


def imports_whole(broker, vhost, content):
    """An import also passes over some rows in silence."""
    try:
        broker.api("POST", "definitions", content)
        for section in ("queues", "exchanges"):
            for row in content[section]:
                broker.api("GET", path(section, vhost, row["name"]) + "?disable_stats=true")
        return all(
            [
                each["routing_key"]
                for each in broker.api("GET", path("exchanges", vhost, row["source"], "bindings", "source"))
            ]
            == [row.get("routing_key", "")]
            for row in content["bindings"]
        )
    except urllib.error.HTTPError:
        return False


@pytest.mark.parametrize("cases", [queue_cases, policy_cases, other_cases])
def test_a_file_passes_if_and_only_if_it_imports(broker, vhost, tmp_path, cases):
    version = broker.api("GET", "overview?disable_stats=true")["rabbitmq_version"]
    verdicts = {}
    for number, parts in enumerate(cases()):
        content = definitions(*renamed(parts, f"n{number}"), vhost=vhost) | {"vhosts": [{"name": vhost}]}
        read = write_json(tmp_path / "definitions.json", content)
        passes = "refused-by-broker" not in dict(found(read, f"--broker-version={version}"))
        verdicts[str(parts)] = (passes, imports_whole(broker, vhost, content))
    assert {case: verdict for case, verdict in verdicts.items() if verdict[0] != verdict[1]} == {}
    assert set(verdicts.values()) == {(True, True), (False, False)}


def test_an_upgrade_is_checked_on_the_live_broker(channel, live):
    channel.queue_declare("kept", durable=True)
    channel.queue_declare("own", exclusive=True)
    for name in ("a", "b"):
        channel.queue_declare(name, durable=False)
    assert found(*live, "--no-wait") == found(*live, "--no-wait", "--broker-version=4.2") == []
    (finding,) = report(*live, "--no-wait", "--broker-version=4.3")["findings"]
    assert (finding["id"], [each["name"] for each in finding["objects"]]) == ("refused-by-broker", ["a", "b"])


def test_the_version_is_the_option_else_the_file_s_else_unknown(tmp_path):
    mirrored = [queue("q"), policy("mirror", "", {"ha-mode": "all"})]
    refused = [("refused-by-broker", "mirror")]
    old = write_json(tmp_path / "old.json", definitions(*mirrored) | {"rabbit_version": "3.12.0"})
    assert (found(old), found(old, "--broker-version=4.2")) == ([], refused)
    assert found(write_json(tmp_path / "new.json", definitions(*mirrored) | {"rabbit_version": "4.0.5"})) == refused
    unknown = report(source(tmp_path, *mirrored))
    assert (unknown["findings"], [each["id"] for each in unknown["unchecked"]]) == ([], ["refused-by-broker"])


def test_another_file_may_declare_the_vhost(tmp_path):
    read = write_json(tmp_path / "a.json", definitions(queue("q"), vhost="shop") | {"vhosts": [{"name": "other"}]})
    assert [(each["kind"], each["name"]) for each in each_finding(read)] == [("vhost", "shop")]
    (tmp_path / "b.json").write_text('{"vhosts": [{"name": "shop"}], "queues": []}')
    assert found(read, f"--with={tmp_path}/b.json") == []
