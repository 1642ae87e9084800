"""`tap` leaves a real RabbitMQ's tracing as it found it, however the run ends."""

import resource
import signal
import stat
import threading

import pytest

from lab.processes import wait_until
from lab.rabbitmq import path
from product import edges, error, flow, run
from proxy import serve
from tapping import Tap, is_traced, rows, stored, trace


def test_stops_when_tracing_is_off(broker, vhost, live, store):
    for source in (live, [f"--amqp-url={broker.amqp_url}/{vhost}"]):
        message = error("tap", f"--store={store}", *source)
        assert "--enable-tracing" in message and f"trace_on -p {vhost}" in message
        assert not store.exists()


def test_tracing_keeps_the_vhost_as_it_was_and_creates_none(broker, vhost, live, store):
    broker.api("PUT", path("vhosts", vhost), {"description": "Ünï", "tags": "a,b", "default_queue_type": "quorum"})
    before = broker.api("GET", path("vhosts", vhost) + "?disable_stats=true")
    assert "0 messages" in run("tap", f"--store={store}", *live, "--enable-tracing", "--for=0.2s").stdout
    assert broker.api("GET", path("vhosts", vhost) + "?disable_stats=true") == before
    assert (before["description"], before["tags"], before["tracing"]) == ("Ünï", ["a", "b"], False)

    assert '"tpyo"' in error("tap", f"--store={store}", f"--url={broker.url}", "--vhost=tpyo", "--enable-tracing")
    assert "tpyo" not in [each["name"] for each in broker.api("GET", "vhosts")]


def test_tracing_that_was_on_stays_on(broker, vhost, tapping):
    trace(broker, vhost)
    with tapping():
        pass
    assert is_traced(broker, vhost)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT], ids=str)
def test_each_signal_ends_the_run_in_order(broker, vhost, shop, tapping, store, how):
    with tapping(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as tap:
        assert is_traced(broker, vhost)
        shop.basic_publish("events", "till.x", b"")
        tap.process.send_signal(how)
        tap.stop(how)
    assert "1 message from" in tap.summary
    assert not is_traced(broker, vhost)
    assert rows(store, "SELECT * FROM tracing") == []


def test_kill_9_in_mid_write_loses_nothing_committed_and_the_next_run_turns_tracing_off(
    broker, vhost, shop, tapping, store, live
):
    done = threading.Event()

    def flood():
        with broker.connect(vhost, "flood") as connection:
            channel = connection.channel()
            while not done.is_set():
                channel.basic_publish("events", "lost.key", b"x" * 20_000)

    publisher = threading.Thread(target=flood)
    with tapping("--bodies") as tap:
        publisher.start()
        try:
            tap.wait_for(1000)
            committed = stored(store)
            tap.stop(signal.SIGKILL, status=-signal.SIGKILL)
        finally:
            done.set()
            publisher.join()
    assert {stat.S_IMODE(each.stat().st_mode) for each in store.parent.glob("tap.db*")} == {0o600}
    assert [edge[1:] for edge in edges(flow(f"--read-topology={store}"), "publishes")] == [("events", "lost.key")]
    assert rows(store, "PRAGMA integrity_check") == [("ok",)]
    assert stored(store) >= committed
    assert is_traced(broker, vhost)

    run("tap", f"--store={store}", *live, "--for=0.1s")
    assert not is_traced(broker, vhost)
    assert rows(store, "SELECT ended IS NULL FROM runs ORDER BY id") == [(1,), (0,)]


def test_a_lost_connection_is_an_error_that_keeps_the_messages_and_restores_tracing(
    broker, vhost, shop, tapping, store
):
    def own_connections():
        listed = broker.api("GET", path("vhosts", vhost, "connections"))
        return [each["name"] for each in listed if each.get("user_provided_name") == "rabbitmq-graph tap"]

    with tapping() as tap:
        shop.basic_publish("events", "till.x", b"")
        tap.wait_for(1)
        wait_until(own_connections, "the tap's connection")
        broker.api("DELETE", path("connections", *own_connections()))
        tap.stop(None, status=2)
    assert "CONNECTION_FORCED" in tap.notices
    assert stored(store) == 1
    assert not is_traced(broker, vhost)


def test_a_full_disk_is_an_error_that_restores_tracing(broker, vhost, shop, tapping, store):
    with tapping("--bodies", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000,) * 2)) as tap:
        shop.basic_publish("events", "till.x", b"x" * 1_000_000)
        tap.stop(None, status=2)
    assert str(store) in tap.notices.splitlines()[-1]
    assert rows(store, "PRAGMA integrity_check") == [("ok",)]
    assert not is_traced(broker, vhost)


@pytest.mark.parametrize("how", [None, signal.SIGINT], ids=["running", "ending"])
@pytest.mark.parametrize("with_api", [True, False])
def test_tracing_that_someone_turns_off_fails_the_run(broker, vhost, shop, store, live, with_api, how):
    trace(broker, vhost)
    with Tap(store, *(live if with_api else [f"--amqp-url={broker.amqp_url}/{vhost}"])) as tap:
        shop.basic_publish("events", "till.x", b"")
        broker.api("PUT", path("vhosts", vhost), {"tracing": False})
        tap.stop(how, status=2)
    assert "turned tracing off" in tap.notices.splitlines()[-1] and not tap.summary
    assert stored(store) == 1 and rows(store, "SELECT ended, dropped FROM runs") == [(None, None)]


def test_a_signal_stops_a_tap_whose_listings_hang(broker, vhost, shop, store):
    trace(broker, vhost)
    released = threading.Event()

    def answer(request):
        if request.resource in ("queues", "connections") and "columns=" in request.path:
            released.wait()
        request.forward(broker)

    with serve(answer) as api, Tap(store, f"--url={api.url}", f"--vhost={vhost}", "--timeout=600") as tap:
        try:
            shop.basic_publish("", "absent", b"")
            tap.wait_for(1)
            wait_until(lambda: tap.process.send_signal(signal.SIGINT) or "may look" in tap.notices, "the end")
            tap.stop(None)
        finally:
            released.set()
