"""A broker changes while it is read, and lists its clients late. Neither may show as a finding or a difference."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from product import edges, flow, names, run
from proxy import serve

from lab.churn import exclusive_queues
from lab.examples import build_shop, subscribe


def test_queues_that_come_and_go_are_no_finding_and_no_difference(broker, vhost, live, tmp_path):
    live = [*live, "--no-wait"]
    with build_shop(broker, vhost):
        run("check", "--strict", *live, f"--save-topology={tmp_path}/calm.json")
        with exclusive_queues(broker, vhost):
            for _ in range(10):
                run("check", "--strict", *live, f"--save-topology={tmp_path}/busy.json")
                assert (tmp_path / "busy.json").read_text().count("amq.gen-") == (
                    (tmp_path / "busy.json").read_text().count("amq.gen-*")
                )
                run("diff", tmp_path / "calm.json", *live)
                run("diff", tmp_path / "busy.json", *live)


@pytest.mark.parametrize("late", ["queues", "exchanges"])
def test_a_binding_whose_end_came_after_its_list_is_left_out(broker, vhost, channel, late):
    channel.exchange_declare("new", "fanout")
    channel.queue_declare("new", exclusive=True)
    channel.queue_bind("new", "new")

    def without_new(rows):
        rows[:] = [row for row in rows if row["name"] != "new"]

    with serve(lambda request: request.forward(broker, without_new if request.resource == late else None)) as proxy:
        arguments = [f"--url={proxy.url}", f"--vhost={vhost}", "--no-wait"]
        run("check", *arguments)
        drawn = flow(*arguments)
    assert (names(drawn), edges(drawn)) == (["new"], [])


def test_a_consumer_that_is_listed_late_is_looked_for_again(broker, vhost, channel, live, tmp_path):
    channel.queue_declare("jobs", durable=True)
    channel.queue_bind("jobs", "amq.fanout")
    subscribe(channel, "jobs", "worker")
    broker.wait_for_consumers(vhost, 1)
    snapshot = tmp_path / "s.json"
    run(*live, f"--save-topology={snapshot}")
    saved = snapshot.read_text()

    def status_when_listed_late(*arguments):
        """As after a channel is reopened: the first list of consumers lacks it."""
        first = iter([list.clear])

        def answer(request):
            request.forward(broker, next(first, None) if request.resource == "consumers" else None)

        with serve(answer) as proxy:
            return run(*arguments, f"--url={proxy.url}", f"--vhost={vhost}", status=None).returncode

    commands = [("diff", snapshot), ("check", "--strict"), (f"--save-topology={snapshot}",)]
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda command: status_when_listed_late(*command), commands)) == [0, 0, 0]
    assert snapshot.read_text() == saved
    assert status_when_listed_late("diff", snapshot, "--no-wait") == 1


def test_a_new_connection_that_closes_ends_the_wait(broker, vhost):
    lists = iter([[{"name": "brief", "vhost": vhost}]] * 3)

    def answer(request):
        if request.path.startswith("/api/connections?disable_stats"):
            request.reply(200, json.dumps(next(lists, [])).encode())
        else:
            request.forward(broker)

    with serve(answer) as proxy:
        run(f"--url={proxy.url}", f"--vhost={vhost}")
    asked = [address for address, _ in proxy.requests]
    assert sum("connections?disable_stats" in address for address in asked) == 4
    assert sum("/bindings" in address for address in asked) == 1
