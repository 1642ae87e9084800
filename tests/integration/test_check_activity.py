"""`check --stats` and `check --unused`, on a broker at work."""

import threading
from contextlib import closing, contextmanager

from checking import each_finding, found, report
from declared import bind, dead_letter, definitions, exchange, policy, queue, source
from exploring import explore
from lab.processes import wait_until
from lab.rabbitmq import path
from product import diagram, flow, node, run
from tapping import Tap

NOTES = """
nodes:
  - {name: billing, kind: application, owner: finance}
  - {name: till, kind: application}
flows:
  - {from: till, to: orders, label: order.paid}
  - {from: unread, to: billing}
"""
BUSY_PARTS = [
    exchange("orders"),
    exchange("dlx", "fanout"),
    queue("poisoned", dead_letter("dlx")),
    queue("graveyard"),
    bind("dlx", "graveyard"),
    queue("hold", dead_letter("", "healthy", ttl=600000)),
    queue("deadline", dead_letter("", "old.dlq", ttl=600000)),
    queue("history", {"x-queue-type": "stream"}),
    *(queue(name) for name in ("unread", "stuck", "slow", "healthy", "polled", "orders.failed", "old.dlq")),
    *(
        bind("orders", name, "order.*")
        for name in "unread stuck slow healthy polled poisoned orders.failed hold deadline history".split()
    ),
]


@contextmanager
def at_work(broker, vhost):
    """Twenty orders a second, and readers that each go about them in their own way."""
    done = threading.Event()

    def work():
        with closing(broker.connect(vhost)) as connection:
            held = []
            handlers = {
                "healthy": lambda channel, method, *_: channel.basic_ack(method.delivery_tag),
                "poisoned": lambda channel, method, *_: channel.basic_reject(method.delivery_tag, requeue=False),
                "slow": lambda channel, method, *_: held.append((channel, method.delivery_tag)),
                "stuck": lambda *_: None,
            }
            for name, handler in handlers.items():
                channel = connection.channel()
                channel.basic_qos(prefetch_count=3)
                channel.basic_consume(name, handler, consumer_tag=f"{name}-reader")
            channel = connection.channel()
            while not done.is_set():
                for _ in range(4):
                    channel.basic_publish("orders", "order.paid", b"m")
                    connection.sleep(0.05)
                    channel.basic_get("polled", auto_ack=True)
                if held:
                    reader, tag = held.pop(0)
                    reader.basic_ack(tag)

    thread = threading.Thread(target=work)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def has_grown(broker, vhost, name):
    """Whether the broker's samples show a backlog beyond doubt. How long that takes depends on the machine's load."""
    row = broker.api("GET", path("queues", vhost, name) + "?lengths_age=60&lengths_incr=5")
    depths = [each["sample"] for each in row.get("messages_details", {}).get("samples", [])]
    rises = sum(newer > older for newer, older in zip(depths, depths[1:]))
    return rises >= 3 and depths[0] - min(depths) >= 40


def test_backlogs_have_causes_and_pictures_agree(broker, vhost, channel, live, tmp_path):
    broker.api("POST", "definitions", definitions(*BUSY_PARTS, vhost=vhost))
    for _ in range(500):
        channel.basic_publish("", "unread", b"m")
    # Someone looks at a message, and puts it back.
    channel.basic_nack(channel.basic_get("unread")[0].delivery_tag)
    (tmp_path / "notes.yaml").write_text(NOTES)
    arguments = [*live, "--no-wait", "--stats", f"--with={tmp_path}/notes.yaml"]
    expected = {
        "unread": "backlog-unread",
        "orders.failed": "backlog-unread",
        "deadline": "backlog-unread",
        "stuck": "consumer-stuck",
        "slow": "consumer-slow",
        "graveyard": "dead-letters-arriving",
    }

    def backlogs():
        return {each["name"]: each for each in each_finding(*arguments) if "messages" in each}

    with at_work(broker, vhost):
        broker.wait_for_consumers(vhost, 4)
        wait_until(lambda: all(has_grown(broker, vhost, name) for name in expected), "the backlogs", 180)
        by_name = backlogs()
        # Among many idle queues, each of the others is asked for its own samples.
        broker.api(
            "POST", "definitions", definitions(*(queue(f"idle{n}", auto_delete=True) for n in range(100)), vhost=vhost)
        )
        among_idle = backlogs()
        text = run("check", *arguments, status=1).stdout
        drawn = flow(*arguments)
        services = diagram(*arguments, "--view=services")
        run(*arguments, "--view=flow", "--group-by=vhost", "-o", tmp_path / "page.html")

    findings = list(by_name.values())
    for each in (by_name, among_idle):
        assert {name: finding["id"] for name, finding in each.items()} == expected
    assert findings == sorted(findings, key=lambda each: (each["severity"], -each["messages"]))
    assert by_name["unread"]["readers"] == [{"name": "billing", "owner": "finance"}]
    assert by_name["unread"]["senders"] == [{"name": "till"}]
    assert by_name["graveyard"]["senders"] == [{"name": "queue poisoned"}]
    assert by_name["stuck"]["unacknowledged"] == 3 and by_name["stuck"]["ready"] == by_name["stuck"]["messages"] - 3
    assert all(each["growth"] > 0 for each in findings)
    assert text.startswith("error[backlog-unread] queue unread has ")
    assert "    reader: billing (finance); sender: till\n" in text and "unconsumed-queue" not in text

    alarms = {each["name"]: each["alarm"] for each in drawn["nodes"] if "alarm" in each}
    assert alarms == {each["name"]: each["severity"] for each in findings}
    assert node(drawn, "stuck")["reason"].startswith("nothing is acknowledged")
    assert "reader: billing (finance); sender: till" in (tmp_path / "page.html").read_text()
    assert node(services, "billing")["alarm"] == "error" and "alarm" not in node(services, "healthy-reader")

    script = """const alarmed = () => texts(".node:has(> path[fill='#f7a399']) > text");
        const group = await alarmed();
        await find("stuck");
        return [group, await alarmed()];"""
    group, selected = (" ".join(lines) for lines in explore(tmp_path / "page.html", script))
    assert vhost[:8] in group and ": " in group and "nothing is" in selected


def test_what_nothing_uses(broker, vhost, channel, live, tmp_path):
    parts = [
        *(exchange(name) for name in ("busy", "behind", "quiet", "dlx")),
        queue("work", dead_letter("dlx")),
        *(queue(name) for name in ("forgotten", "by-name", "read", "starved", "downstream", "parked")),
        bind("busy", "work", "sent"),
        bind("busy", "work", "never"),
        bind("busy", "starved", "nor-this"),
        bind("busy", "behind", "#", to="exchange"),
        bind("behind", "downstream", "#"),
        bind("quiet", "work", "#"),
        bind("dlx", "parked", "#"),
        policy("fits", "^work$", {"max-length": 9}),
        policy("misses", "^wrok$", {"max-length": 9}),
    ]
    broker.api("POST", "definitions", definitions(*parts, vhost=vhost))
    accounts = [f"{vhost}-{name}" for name in ("gone", "here")]
    for account in accounts:
        broker.add_user(account, "secret", vhosts=[vhost])

    def unused(*more):
        findings = each_finding(*live, "--no-wait", "--unused", *more)
        return {(each["id"], each["name"]): each["message"] for each in findings if each["id"].startswith("unused")}

    def counted(kind, name):
        counts = broker.api("GET", path(kind, vhost, name)).get("message_stats") or {}
        return counts.get("publish_in" if kind == "exchanges" else "publish")

    with closing(broker.connect(vhost, user=accounts[1], password="secret")):
        channel.basic_consume("read", print)
        with Tap(tmp_path / "tap.sqlite", *live, f"--amqp-url={broker.amqp_url}", "--enable-tracing") as tap:
            channel.basic_publish("busy", "sent", b"m")
            channel.basic_publish("", "by-name", b"m")
            tap.wait_for(2)
        broker.wait_for_consumers(vhost, 1)
        used = [("exchanges", "busy"), *(("queues", name) for name in ("by-name", "work", "downstream"))]
        wait_until(lambda: all(counted(*each) for each in used), "the statistics")
        wait_until(lambda: {"user": accounts[1]} in broker.api("GET", "connections?columns=user"), "the account")
        by_statistics, with_tap = unused(), unused(f"--with={tap.store}")
    for account in accounts:
        broker.api("DELETE", path("users", account))

    assert set(by_statistics) == {
        ("unused-queue", "forgotten"),
        ("unused-exchange", "quiet"),
        ("unused-binding", "starved"),
        ("unused-policy", "misses"),
        ("unused-account", accounts[0]),
    }
    assert "since the broker started" in by_statistics["unused-exchange", "quiet"]
    assert set(with_tap) == {*by_statistics, ("unused-binding", "work")}
    assert '"never" to exchange busy: a tap saw none in ' in with_tap["unused-binding", "work"]
    assert not [each for each in found(*live, "--no-wait") if each[0].startswith("unused")]


def test_a_file_cannot_show_that_a_queue_is_unused(tmp_path):
    result = report(source(tmp_path, queue("q"), policy("p", "^x", {"max-length": 1})), "--unused")
    assert [each["id"] for each in result["findings"]] == ["unused-policy"]
    assert {each["id"] for each in result["unchecked"]} == {
        f"unused-{kind}" for kind in ("queue", "exchange", "binding", "account")
    }
