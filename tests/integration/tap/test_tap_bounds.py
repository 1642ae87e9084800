"""What a tap that falls behind, or is suspended, costs a real RabbitMQ."""

import pika
import signal
import threading

import pytest

from lab.processes import wait_until
from lab.rabbitmq import path
from product import edges, flow
from proxy import serve
from tapping import Tap, rows, stored, trace


def count_consumers(broker, vhost):
    """The API will not do: it lists a consumer late, and a short-lived one never."""
    return len(broker.control("list_consumers", "-p", vhost, "--no-table-headers", "consumer_tag").split())


def test_a_stalled_tap_stays_bounded_and_says_that_traces_were_dropped(broker, vhost, shop, tapping, store):
    shop.exchange_declare("dead", "fanout")
    shop.queue_declare("dead", durable=True)
    shop.queue_bind("dead", "dead")
    broker.api("PUT", path("policies", vhost, "all"), {"pattern": "", "definition": {"dead-letter-exchange": "dead"}})
    with tapping() as tap:
        with tap.suspended():
            for number in range(900):
                shop.basic_publish("events", f"lost.{number}", b"x" * 100_000)
    assert "dropped" in tap.summary
    assert 300 < stored(store) < 900
    assert rows(store, "SELECT routing_key FROM messages ORDER BY id DESC LIMIT 1") == [("lost.899",)]
    assert rows(store, "SELECT dropped FROM runs") == [(1,)]
    assert shop.queue_declare("dead", passive=True).method.message_count == 0
    assert [edge[2] for edge in edges(flow(f"--read-topology={store}"), "publishes")] == ["lost.*"]


def test_a_suspended_tap_is_sent_a_few_messages_whatever_came_before(broker, vhost, shop, tapping, store):
    with tapping() as tap:
        with tap.suspended():
            for _ in range(200):
                shop.basic_publish("events", "lost.small", b"")
        tap.wait_for(200)
        wait_until(lambda: count_consumers(broker, vhost) == 1, "the flood to end")
        with tap.suspended():
            for _ in range(12):
                shop.basic_publish("events", "lost.large", b"x" * 8_000_000)
    # All that the broker kept arrives: at most four messages in transit, and four in the queue.
    assert 200 + 4 < stored(store) <= 200 + 8 and "dropped" in tap.summary


def test_ctrl_z_in_a_flood_of_small_messages_leaves_a_few_in_transit(broker, vhost, shop, tapping, store):
    done = threading.Event()

    def flood():
        with broker.connect(vhost) as connection:
            channel = connection.channel()
            while not done.wait(0.02):
                for _ in range(50):
                    channel.basic_publish("events", "lost.small", b"")

    publisher = threading.Thread(target=flood)
    # Ctrl-Z suspends only a process group that its parent could resume, as a shell's jobs are.
    with tapping(process_group=0) as tap:
        publisher.start()
        try:
            wait_until(lambda: count_consumers(broker, vhost) == 2, "the flood to begin", 180)
            with tap.suspended(signal.SIGTSTP):
                done.set()
                publisher.join()
                assert count_consumers(broker, vhost) == 1
                for _ in range(12):
                    shop.basic_publish("events", "lost.large", b"x" * 8_000_000)
        finally:
            done.set()
            publisher.join()
        shop.basic_publish("events", "lost.last", b"")
        wait_until(lambda: rows(store, "SELECT 1 FROM messages WHERE routing_key = 'lost.last'"), "the tap to go on")
        with tap.suspended(signal.SIGTSTP):
            pass
    ((large,),) = rows(store, "SELECT count(*) FROM messages WHERE routing_key = 'lost.large'")
    assert 4 <= large <= 8 and "dropped" in tap.summary


def test_a_message_larger_than_the_queue_is_recorded(broker, shop, tapping, store):
    if not broker.api("GET", "overview")["rabbitmq_version"].startswith("3."):
        pytest.skip("RabbitMQ 4 takes 16 MiB at most")
    with tapping():
        shop.basic_publish("events", "lost.large", b"x" * 40_000_000)
    assert rows(store, "SELECT size FROM messages") == [(40_000_000,)]


def test_a_trace_larger_than_a_frame(shop, tapping, store):
    for number in range(550):
        shop.queue_declare(f"{number:0250}", exclusive=True)
        shop.queue_bind(f"{number:0250}", "amq.fanout")
    with tapping():
        shop.basic_publish("amq.fanout", "", b"")
    assert rows(store, "SELECT json_array_length(queues) FROM messages") == [(550,)]


def test_the_api_is_not_asked_about_each_queue(broker, vhost, shop, store):
    trace(broker, vhost)
    with serve(lambda request: request.forward(broker)) as api:
        with Tap(store, f"--url={api.url}", f"--vhost={vhost}") as tap, tap.suspended():
            # A running tap also asks at intervals, so the count would depend on how long this takes.
            shop.queue_declare("new", durable=True)
            shop.basic_publish("", "absent", b"", pika.BasicProperties(headers={"CC": ["new"]}))
            for number in range(300):
                shop.basic_publish("", f"absent-{number}", b"")
    assert "300 messages reached no queue" in tap.summary and len(api.requests) < 150
    assert rows(store, "SELECT queues FROM messages WHERE routing_key = 'absent'") == [('["new"]',)]
