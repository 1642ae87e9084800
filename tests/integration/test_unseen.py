"""What cannot be seen is unknown, never absent."""

import json

import pytest
from product import edges, error, flow, names, node, run

from lab.examples import subscribe
from lab.processes import wait_until
from lab.rabbitmq import QUICK_STATISTICS, Broker, path

pytestmark = pytest.mark.rabbitmq
MANAGEMENT = ["rabbitmq_management"]


def consume(channel, queue, tag="worker"):
    channel.queue_declare(queue, durable=True)
    channel.queue_bind(queue, "amq.topic", "till.sale.done")
    subscribe(channel, queue, tag)


def unseen(snapshot):
    return {gap["aspect"] for gap in json.loads(snapshot.read_text())["unseen"]}


@pytest.mark.parametrize("tag", ["management", "policymaker", "monitoring"])
def test_a_lesser_account_still_sees_every_consumer(broker, vhost, channel, tag, tmp_path):
    broker.add_user(f"{tag}-user", "pw", tag, [vhost])
    queues = ["plain", "a b+c/d?e#f%", "注文"]
    for queue in queues:
        consume(channel, queue, f"reader of {queue}")
    broker.wait_for_consumers(vhost, len(queues))
    url = broker.url_as(f"{tag}-user", "pw")
    done = run(f"--url={url}", "--view=flow", "--format=json", f"--save-topology={tmp_path}/s.json")
    assert edges(json.loads(done.stdout), "consumes") == sorted((queue, f"reader of {queue}", "") for queue in queues)
    assert unseen(tmp_path / "s.json") == {"vhosts", "permissions", "topic-permissions"} | (
        {"links"} if tag != "policymaker" else set()
    )
    assert done.stderr.count("\n") == 1 and "administrator tag" in done.stderr
    assert ("policymaker tag" in done.stderr) == (tag != "policymaker")
    assert "vhost" in error(f"--url={url}", "--vhost=/")


@pytest.mark.parametrize("setting", ["management.disable_stats", "management_agent.disable_metrics_collector"])
def test_without_statistics_consumers_are_unknown(setting, tmp_path):
    with Broker(f"{setting} = true", MANAGEMENT) as broker, broker.connect() as connection:
        consume(connection.channel(), "jobs")
        done = run(f"--url={broker.url}", "--view=apps", f"--save-topology={tmp_path}/s.json")
        assert "jobs" in names(flow(f"--url={broker.url}", "--stats"))
    assert '"till"->"sale"->"unknown-consumers"' in done.stdout and "no-consumers" not in done.stdout
    assert setting in done.stderr and unseen(tmp_path / "s.json") == {"consumers"}
    assert "without consumers" not in run(f"--read-topology={tmp_path}/s.json", "--format=MarkdownTableFormat").stdout


def test_a_consumer_that_has_only_just_subscribed_is_waited_for():
    with Broker(plugins=MANAGEMENT) as broker:
        # Just after one gathering of statistics, the next is five seconds away.
        with broker.connect() as first:
            consume(first.channel(), "first")
            broker.wait_for_consumers("/", 1)
        with broker.connect() as connection:
            consume(connection.channel(), "jobs")
            assert edges(flow(f"--url={broker.url}", "--no-wait"), "consumes") == []
            assert edges(flow(f"--url={broker.url}"), "consumes") == [("jobs", "worker", "")]


def test_stats_show_publishers_and_stay_out_of_snapshots(tmp_path):
    config = QUICK_STATISTICS + "management.rates_mode = detailed"
    with Broker(config, MANAGEMENT) as broker, broker.connect(name="till-7d9f8b6c54-x2k9p") as connection:
        url, channel = f"--url={broker.url}", connection.channel()
        channel.queue_declare("sales", durable=True)
        channel.queue_bind("sales", "amq.fanout")
        for _ in range(3):
            channel.basic_publish("amq.fanout", "", b"")
        wait_until(lambda: broker.api("GET", path("exchanges", "/", "amq.fanout"))["incoming"], "the publisher")
        wait_until(lambda: broker.api("GET", "queues")[0].get("messages") == 3, "the queue's depth")
        drawn = flow(url, "--stats", f"--save-topology={tmp_path}/with.json")
        assert "3 messages, 0 consumers" in run(url, "--stats").stdout
        assert '"till"->"no-consumers" [label="(3 queued)"' in run(url, "--stats", "--view=apps").stdout
        assert edges(flow(url, f"--save-topology={tmp_path}/without.json"), "publishes") == []
    assert edges(drawn, "publishes") == [("till", "amq.fanout", "")] and node(drawn, "sales")["messages"] == 3
    assert (tmp_path / "with.json").read_text() == (tmp_path / "without.json").read_text()
