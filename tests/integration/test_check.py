from xml.etree import ElementTree

import pytest

from checking import found, report
from declared import bind, dead_letter, definitions, exchange, policy, queue, save, shovel, source
from product import EXAMPLES, FIXTURES, error, flow, run


def work(*keys, kind="topic", **route):
    """A queue that gets those keys, and dead-letters to a direct exchange."""
    return [
        exchange("in", kind),
        exchange("dlx", "direct"),
        queue("work", dead_letter("dlx", **route)),
        queue("kept"),
        *(bind("in", "work", key) for key in keys),
    ]


CASES = {
    "no dead-letter exchange": ([queue("q", dead_letter("x"))], [("missing-dead-letter-exchange", "q")]),
    "nor by policy": (
        [queue("q"), queue("s", {"x-queue-type": "stream"}), policy("p", "", {"dead-letter-exchange": "x"})],
        [("missing-dead-letter-exchange", "q")],
    ),
    "no alternate": ([exchange("x", arguments={"alternate-exchange": "y"})], [("missing-alternate-exchange", "x")]),
    "no ends": ([bind("x", "q", "a"), bind("x", "q", "b")], [("missing-binding-end", name) for name in "xq"]),
    "no dead-letter queue": ([queue("q", dead_letter("", "gone"))], [("dead-letters-lost", "q")]),
    "unbound dead-letter exchange": (work("a"), [("dead-letters-lost", "work")]),
    "wrong key given": (work("a", key="b") + [bind("dlx", "kept", "a")], [("dead-letters-lost", "work")]),
    "wrong key kept": (work("a.*") + [bind("dlx", "kept", "b.c")], [("dead-letters-lost", "work")]),
    "one key lost": (work("a", "b") + [bind("dlx", "kept", "a")], [("dead-letter-key-lost", "work")]),
    "right key given": (work("a", key="b") + [bind("dlx", "kept", "b")], []),
    "right key kept": (work("a.*") + [bind("dlx", "kept", "a.c")], []),
    "any key kept": (work("", kind="fanout") + [bind("dlx", "kept", "z")], []),
    "the queue's name kept": (work()[1:] + [bind("dlx", "kept", "work")], []),
    "saved by an alternate": (
        [
            exchange("dlx", "direct", {"alternate-exchange": "amq.fanout"}),
            *(part for part in work("a") if part[1].get("name") != "dlx"),
            bind("amq.fanout", "kept"),
        ],
        [],
    ),
    "loop": ([queue("a", dead_letter("", "b")), queue("b", dead_letter("", "a"))], [("dead-letter-loop", "a")]),
    "two loops that share a queue": (
        [
            *(exchange(name, "fanout") for name in ("out", "back")),
            queue("a", dead_letter("out")),
            *(part for name in "bc" for part in (queue(name, dead_letter("back")), bind("out", name))),
            bind("back", "a"),
        ],
        [("dead-letter-loop", "a"), ("dead-letter-loop", "c")],
    ),
    "loop with a delay": ([queue("a", dead_letter("", "b")), queue("b", dead_letter("", "a", ttl=9))], []),
    "loop with a delay of nothing": ([queue("a", dead_letter("", "a", ttl=0))], [("dead-letter-loop", "a")]),
    "loop through a delayed exchange": (
        [
            exchange("x", "x-delayed-message", {"x-delayed-type": "fanout"}),
            queue("a", dead_letter("x")),
            bind("x", "a"),
        ],
        [],
    ),
    "policy that takes in the parking queue": (
        [exchange("x"), queue("a"), queue("b"), bind("x", "b", "#"), policy("p", "", {"dead-letter-exchange": "x"})],
        [("dead-letter-loop", "b")],
    ),
    "own exchange, other key": (
        [
            exchange("x"),
            queue("a", dead_letter("x", "dead")),
            queue("b"),
            bind("x", "a", "job"),
            bind("x", "b", "dead"),
        ],
        [],
    ),
    "dead end, named once": (
        [exchange("x"), exchange("y"), bind("x", "y", to="exchange")],
        [("dead-end-exchange", "y")],
    ),
    "ring of exchanges": (
        [exchange("x"), exchange("y"), bind("x", "y", to="exchange"), bind("y", "x", to="exchange")],
        [("dead-end-exchange", name) for name in "xy"],
    ),
    "wildcard": (
        [queue("q"), bind("amq.direct", "q", "a.*"), bind("amq.direct", "q", "c#")],
        [("wildcard-in-direct-key", "q")],
    ),
    "wildcard sent as it is": (work("a", key="#") + [bind("dlx", "kept", "#")], []),
    "tie": (
        [queue("a"), queue("ab"), policy("p", "a", {"max-length": 1}), policy("r", "^a", {"max-length": 2})],
        [("policy-tie", "p")],
    ),
    "no tie": (
        [queue("a"), *(policy(name, "a", {"max-length": n}, n) for name, n in [("p", 1), ("r", 2), ("s", 2)])],
        [],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_faults_are_found_and_nothing_else(tmp_path, case):
    parts, expected = CASES[case]
    assert found(source(tmp_path, *parts)) == expected


def test_text_says_what_is_wrong_and_what_to_do(tmp_path):
    read = source(tmp_path, queue("a\x1b[2J", dead_letter("x")), queue("b", dead_letter("", "b")))
    lines = run("check", read, status=1).stdout.splitlines()
    assert lines[0] == (
        "error[missing-dead-letter-exchange] queue a␛[2J dead-letters to exchange x, which does not exist"
        f" ({tmp_path}/definitions.json:1)"
    )
    assert lines[1].startswith("  Declare the exchange")
    assert '    -[dead-letter "b"]-> queue b' in lines
    assert lines[-1] == "1 error, 1 warning."


@pytest.mark.parametrize("options, failures", [([], 0), (["--strict"], 1)])
def test_warnings_fail_only_when_strict(tmp_path, options, failures):
    output = tmp_path / "report.xml"
    run("check", source(tmp_path, exchange('<a&"\x01')), *options, "-o", output, status=failures)
    (suite,) = ElementTree.parse(output).getroot()
    assert int(suite.get("tests")) == len(suite.findall("testcase")) > 1
    assert int(suite.get("failures")) == len(suite.findall("testcase/failure")) == failures
    assert suite.find("testcase[@classname='dead-end-exchange']").get("name").startswith('exchange <a&"␁')


def test_a_filter_hides_findings_and_makes_none(tmp_path):
    read = source(tmp_path, *work("a"), queue("other", dead_letter("x")))
    assert found(read, "--include=^work$") == [("dead-letters-lost", "work")]
    assert found(read, "--exclude=work|other") == []


def test_notes_that_describe_a_missing_exchange(tmp_path):
    notes = tmp_path / "notes.yaml"
    notes.write_text("nodes: [{name: notification.text, kind: exchange}, {name: q, kind: queue}]")
    assert found(source(tmp_path, queue("q")), f"--with={notes}") == [("missing-described-object", "notification.text")]


def test_a_healthy_broker_is_quiet_until_a_consumer_goes_wrong(broker, vhost, channel, live):
    parts = [
        exchange("orders", arguments={"alternate-exchange": "strays"}),
        exchange("strays", "fanout"),
        exchange("retry"),
        exchange("bin", "fanout"),
        queue("billing", dead_letter("retry")),
        queue("billing.later", dead_letter("", "billing", ttl=5000)),
        queue("mail", dead_letter("bin")),
        queue("history", {"x-queue-type": "stream"}),
        *(queue(name) for name in ("unrouted", "rejects", "orders.parking-lot", "unbound")),
        *(bind("orders", name, "order.*") for name in ("billing", "mail", "history")),
        bind("orders", "orders.parking-lot", "gave-up"),
        bind("retry", "billing.later", "#"),
        bind("strays", "unrouted"),
        bind("bin", "rejects"),
    ]
    broker.api("POST", "definitions", definitions(*parts, vhost=vhost))
    for name in ("billing", "mail"):
        channel.basic_consume(name, print, consumer_tag=name)
    broker.wait_for_consumers(vhost, 2)
    assert run("check", "--strict", *live).stdout == "0 errors, 0 warnings.\n"

    channel.basic_consume("unbound", print)
    broker.wait_for_consumers(vhost, 3)
    for name in ("billing", "mail"):
        channel.basic_cancel(name)
    broker.wait_for_consumers(vhost, 1)
    assert found(*live, "--no-wait") == [
        ("unconsumed-queue", "billing"),
        ("unconsumed-queue", "mail"),
        ("unnamed-consumer", "unbound"),
    ]


def test_public_definitions_raise_only_real_faults(samples):
    """Each of these was confirmed in its file. An exchange without bindings is plain to see, and is left out."""
    faults = {
        file.stem: [each for each in found(f"--read-topology={file}") if each[0] != "dead-end-exchange"]
        for file in (samples / "definitions").glob("*.json")
    }
    assert {name: [each[0] for each in listed] for name, listed in faults.items() if listed} == {
        "distriqueue-policies": ["refused-by-broker"] * 8 + ["dropped-after-redelivery"],
        "rabbitmqadmin-v4-per-vhost": ["dropped-after-redelivery"],
        "server-case10a-duplicate-queue": ["duplicate-declaration"],
        "server-case11-declares-amq": ["refused-by-broker"] * 2,
        "server-large-670-bindings": ["setting-ignored"] * 2,
        "ons-census-dlx-headers": ["missing-binding-end"] * 2,
        "qarote-three-vhosts": ["missing-dead-letter-exchange"],
        "server-case10b-multi-vhost": ["missing-alternate-exchange"],
        "validator-headers-alternate": ["missing-alternate-exchange"],
        "validator-undeclared-source": ["refused-by-broker", "duplicate-declaration"] + ["missing-binding-end"] * 2,
    }


def test_keys_that_a_tap_saw_go_nowhere():
    (finding,) = report(f"--read-topology={FIXTURES / 'tap-v1.sqlite'}")["findings"]
    assert finding["id"] == "unroutable-key"
    assert finding["message"] == 'exchange events was sent "webshop.sael.completed" by webshop, which reached no queue'


@pytest.mark.parametrize("file", ["activemq/activemq.xml", "wishbone/fresh.yaml", "shop/topology.json"])
def test_other_kinds_of_source_raise_no_noise(file):
    assert found(f"--read-topology={EXAMPLES / file}") == []


@pytest.mark.parametrize("target", ["nowhere", "dlx"])
def test_one_cause_is_one_finding_and_each_queue_can_be_ignored(tmp_path, target):
    read = source(tmp_path, exchange("dlx", "fanout"), *(queue(f"q{n}", dead_letter(target)) for n in range(6)))
    (finding,) = [each for each in report(read)["findings"] if each["severity"] == "error"]
    assert (finding["name"], [each["name"] for each in finding["objects"]]) == (target, [f"q{n}" for n in range(6)])
    assert "6 queues" in finding["message"] and "    q0, q1, q2, q3, q4, q5\n" in run("check", read, status=1).stdout

    def remaining(entry):
        (tmp_path / "rules.yaml").write_text(f"ignore: [{{id: {finding['id']}, {entry}}}]")
        return [name for its_id, name in found(read, f"--rules={tmp_path}/rules.yaml") if its_id == finding["id"]]

    assert remaining("name: q2") == ["q0", "q1", "q3", "q4", "q5"]
    assert remaining("matching: '[1-5]'") == ["q0"]
    assert remaining(f"name: {target}") == []


def test_whatever_is_drawn_as_missing_is_a_finding(tmp_path):
    (tmp_path / "notes.yaml").write_text(
        """
nodes: [{name: told, kind: queue}, {name: shop, kind: application},
        {name: sent, kind: exchange}, {name: read, kind: queue}]
flows: [{from: shop, to: sent}, {from: read, to: shop}]
"""
    )
    parts = [
        queue("a", dead_letter("dlx")),
        queue("b", dead_letter("", "dlq")),
        exchange("x", arguments={"alternate-exchange": "spare"}),
        bind("x", "bound"),
        shovel("in", {"src-exchange": "source", "dest-queue": "a"}),
        shovel("out", {"src-queue": "a", "dest-exchange": "target"}),
    ]
    arguments = [source(tmp_path, *parts), f"--with={tmp_path}/notes.yaml"]
    missing = {node["name"] for node in flow(*arguments)["nodes"] if node.get("missing")}
    assert missing == {"told", "sent", "read", "dlx", "dlq", "spare", "bound", "source", "target"}
    errors = [each for each in report(*arguments)["findings"] if each["severity"] == "error"]
    assert len(errors) == len(missing)
    assert all(any(f" {name}" in each["message"] for each in errors) for name in missing)


def test_a_key_that_was_bound_since_the_tap_is_no_finding(tmp_path):
    store = f"--with={FIXTURES / 'tap-v1.sqlite'}"

    def unroutable(key):
        read = source(tmp_path, exchange("events"), queue("q"), bind("events", "q", key))
        return [each["message"] for each in report(read, store)["findings"] if each["id"] == "unroutable-key"]

    assert any("webshop.sael.completed" in message for message in unroutable("*.sale.*"))
    assert unroutable("#") == []


def test_two_files_that_disagree(tmp_path):
    other = save(tmp_path / "other.json", queue("q", {"x-max-length": 5}), queue("same"))
    (finding,) = report(source(tmp_path, queue("q"), queue("same")), f"--with={other}")["findings"]
    assert (finding["id"], finding["name"], finding["file"]) == ("duplicate-declaration", "q", str(other))
    assert "definitions.json:1" in finding["message"] and "x-max-length" in finding["message"]


@pytest.mark.parametrize(
    "option, message",
    [("--stats", "needs a live broker"), ("--broker-version=latest", "takes a RabbitMQ version")],
)
def test_what_cannot_be_checked_is_an_error(tmp_path, option, message):
    assert message in error("check", source(tmp_path, queue("q")), option)
