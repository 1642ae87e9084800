"""Gives a real broker random policies and queues, and compares it with its own export, read offline."""

import json
import random

import pika
import pytest
from declared import bind, definitions, exchange, policy, queue, shovel
from product import edges, flow, names, node, run, write_json

from lab.processes import wait_until
from lab.rabbitmq import path

DEAD = ["dead-a", "dead-b"]
POLICY_VALUES = {
    "max-length": [2, 3, 4],
    "message-ttl": [600_000, 900_000],
    "expires": [1_800_000, 3_600_000],
    "max-length-bytes": [1_000_000, 2_000_000],
    "delivery-limit": [5, 9],
    "dead-letter-exchange": DEAD,
    "overflow": ["drop-head", "reject-publish"],
    "queue-mode": ["lazy"],
    "max-age": ["1h", "2h"],
    "max-in-memory-length": [100],
    "queue-leader-locator": ["client-local"],
}
OPERATOR_KEYS = ["max-length", "message-ttl", "expires", "max-length-bytes", "delivery-limit"]
ARGUMENT_KEYS = {
    "classic": ["max-length", "message-ttl", "dead-letter-exchange", "overflow"],
    "quorum": ["max-length", "message-ttl", "dead-letter-exchange", "overflow", "delivery-limit"],
    "stream": ["max-length-bytes", "max-age"],
}
SENT = 7


def some_values(rng, keys, most):
    return {key: rng.choice(POLICY_VALUES[key]) for key in rng.sample(keys, rng.randint(1, most))}


def random_parts(rng):
    parts = []
    for name in DEAD:
        parts += [exchange(name, "fanout"), queue(name), bind(name, name)]
    for number in range(9):
        kind = ["classic", "quorum", "classic", "quorum", "stream"][number % 5]
        arguments = {f"x-{key}": value for key, value in some_values(rng, ARGUMENT_KEYS[kind], 2).items()}
        parts.append(queue(f"q{number}", arguments | {"x-queue-type": kind}))
    # Priorities differ, since the broker picks any one of a tie.
    for priority in range(8):
        pattern = f"^q[{''.join(map(str, rng.sample(range(9), 5)))}]"
        keys = list(POLICY_VALUES) if priority % 2 else ARGUMENT_KEYS["classic"]
        parts.append(policy(f"p{priority}", pattern, some_values(rng, keys, 3), priority))
        if priority < 3:
            value = {"pattern": pattern, "apply-to": "queues", "priority": priority}
            value["definition"] = some_values(rng, OPERATOR_KEYS, 2)
            parts.append(("parameters", {"component": "operator_policy", "name": f"o{priority}", "value": value}))
    return parts


def drain(channel, name):
    bodies = []
    while body := channel.basic_get(name, auto_ack=True)[2]:
        bodies.append(body.decode())
    return bodies


def observed_limit(channel, name):
    """How many of the messages the queue keeps, and whether it refuses the others."""
    refused = 0
    for _ in range(SENT):
        try:
            channel.basic_publish("", name, "filler")
        except pika.exceptions.NackError:
            refused += 1
    return len(drain(channel, name)), refused > 0


def reject_one(channel, name):
    channel.basic_publish("", name, name)
    channel.basic_reject(channel.basic_get(name)[0].delivery_tag, requeue=False)


@pytest.mark.parametrize("seed", range(3))
def test_an_export_has_the_settings_that_the_broker_applies(broker, vhost, channel, live, tmp_path, seed):
    broker.api("POST", "definitions", definitions(*random_parts(random.Random(seed)), vhost=vhost))
    export = tmp_path / "export.json"
    offline = flow(write_json(export, broker.api("GET", "definitions")), f"--vhost={vhost}")
    assert run("diff", export, *live).stdout.startswith("No differences.")

    channel.confirm_delivery()
    rows = []

    def statistics_are_in():
        rows[:] = [row for row in broker.api("GET", path("queues", vhost)) if row["name"] not in DEAD]
        return all("effective_policy_definition" in row for row in rows)

    wait_until(statistics_are_in, "the policies in effect")
    assert len(rows) == 9
    expected_dead = {name: [] for name in DEAD}
    for row in rows:
        ours = node(offline, row["name"], "queue")
        assert (ours.get("policy"), ours.get("operator_policy")) == (row.get("policy"), row.get("operator_policy"))
        arguments = {key[2:]: value for key, value in row["arguments"].items()}
        settings = ours.get("settings", arguments)
        for key, value in dict(row["effective_policy_definition"]).items():
            assert key in arguments or settings[key] == value, (row["name"], key)
        if row["type"] == "stream":
            continue
        # The broker does not tell what wins between an argument and a policy, so the queue is tried.
        kept, refuses = observed_limit(channel, row["name"])
        limit = settings.get("max-length", SENT)
        assert refuses == (limit < SENT and settings.get("overflow") == "reject-publish"), row["name"]
        # A quorum queue notices that it is full only after it has taken one more.
        assert kept in ([limit, limit + 1] if refuses and row["type"] == "quorum" else [limit]), row["name"]
        reject_one(channel, row["name"])
        if "dead-letter-exchange" in settings:
            expected_dead[settings["dead-letter-exchange"]].append(row["name"])

    assert sorted((name, dead, "") for dead in DEAD for name in expected_dead[dead]) == edges(offline, "dead-letter")
    got = {name: [] for name in DEAD}

    def all_arrived():
        for name in DEAD:
            got[name] += [body for body in drain(channel, name) if body != "filler"]
        return sum(map(len, got.values())) >= sum(map(len, expected_dead.values()))

    wait_until(all_arrived, "the dead letters")
    assert {name: sorted(got[name]) for name in DEAD} == {name: sorted(expected_dead[name]) for name in DEAD}


def test_shovels_of_one_name_and_the_command_line_export_show_no_drift(broker, tmp_path):
    first, second = "shovels-a", "shovels-b"

    def copy(vhost, name, value):
        return shovel(name, {"src-uri": f"amqp:///{vhost}", "dest-uri": f"amqp:///{vhost}"} | value, vhost=vhost)

    parts = [exchange("shop", "fanout"), queue("orders"), bind("shop", "orders")]
    parts += [copy(first, "copy", {"src-exchange": "amq.fanout", "dest-queue": "sink"})]
    parts += [copy(second, "copy", {"src-queue": "orders", "dest-queue": "sink"})]
    parts += [copy(second, "sync-2024-01", {"src-queue": "made-by-shovel", "dest-exchange": "shop"})]
    if broker.api("GET", "overview")["rabbitmq_version"].startswith("4"):
        local = {"src-protocol": "local", "dest-protocol": "local", "src-queue": "near", "dest-queue": "far"}
        uri = f"amqp://guest:guest@127.0.0.1:{broker.amqp_port}?hostname=vhost:{first}"
        addressed = {"src-protocol": "amqp10", "src-uri": uri, "src-address": "/queues/by-address", "dest-queue": "far"}
        parts += [queue("by-address", vhost=first), copy(first, "local", local), copy(first, "ten", addressed)]
    shovels = [row for section, row in parts if section == "parameters"]
    read = [f"--url={broker.url}", f"--vhost={first}", f"--vhost={second}"]
    try:
        for vhost in (first, second):
            broker.add_vhost(vhost)
        declared = definitions(*parts, vhost=second)
        broker.api("POST", "definitions", declared)
        wait_until(
            lambda: sum(len(broker.api("GET", path("consumers", vhost))) for vhost in (first, second)) == len(shovels),
            "the shovels",
        )
        # An account without the policymaker tag has only the shovels' status.
        broker.add_user("shovel-watcher", "secret", "monitoring", [first, second])
        for url in (broker.url, broker.url_as("shovel-watcher", "secret")):
            drawn = flow(f"--url={url}", *read[1:])
            assert names(drawn, "application") == [] and len(edges(drawn, "shovel")) == len(shovels)
            assert "orders" in names(drawn) and not any(name.startswith("amq.gen") for name in names(drawn))
        broker.api("DELETE", "users/shovel-watcher")

        (tmp_path / "declared.json").write_text(json.dumps(declared))
        broker.control("export_definitions", str(tmp_path / "exported.json"))
        assert run("diff", tmp_path / "exported.json", f"--url={broker.url}", "--vhost=/", *read[1:]).stdout.startswith(
            "No differences."
        )
        if len(shovels) == 3:
            assert run("diff", tmp_path / "declared.json", *read).stdout.startswith("No differences.")
    finally:
        for vhost in (first, second):
            broker.api("DELETE", path("vhosts", vhost))
