"""No secret leaves, wherever a client or a file put it."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from product import FIXTURES, edges, flow, names, node, run, write_json

from lab.examples import subscribe

SECRET = "hunter2"
CONNECTION_STRINGS = [f"amqp://app:{SECRET}@host/v", f"host=mq;password={SECRET}", f"amqp://app:{SECRET}@host:5672"]
ARGUMENTS = {
    "x-password": SECRET,
    "x-api-key": SECRET,
    "authorization": f"Bearer {SECRET}",
    "dsn": f"Server=db;Uid=app;Pwd={SECRET};",
    "notify": f"https://hooks.example.org/services/T0/{SECRET}",
    "nested": {"login": {"token": SECRET}},
}


def every_output(source, tmp_path):
    empty = tmp_path / "empty.json"
    empty.write_text('{"vhosts": [{"name": "/"}], "queues": []}')
    snapshot = tmp_path / "out.json"
    formats = ("dot", "json", "markdown", "html", "svg", "mermaid")
    runs = [run(*source, f"--format={each}", f"--save-topology={snapshot}") for each in formats]
    runs += [run("check", *source, status=None), run("diff", empty, source[0], "--format=markdown", status=None)]
    return snapshot.read_text() + "".join(done.stdout + done.stderr for done in runs)


def test_what_clients_put_on_a_broker(broker, vhost, live, channel, tmp_path):
    channel.queue_declare("jobs", durable=True, arguments=ARGUMENTS)
    channel.queue_bind("jobs", "amq.headers", "", ARGUMENTS)
    connections = [broker.connect(vhost, name=text) for text in CONNECTION_STRINGS]
    for connection, text in zip(connections, CONNECTION_STRINGS):
        subscribe(connection.channel(), "jobs", None)
        subscribe(channel, channel.queue_declare("", exclusive=True).method.queue, text)
    broker.wait_for_consumers(vhost, 2 * len(connections))
    assert SECRET not in every_output(live, tmp_path)
    assert ("jobs", "reader of jobs", "") in edges(flow(*live))


@pytest.mark.parametrize("name", [*CONNECTION_STRINGS[:2], f"amqp://app:{SECRET}"])
def test_what_an_older_snapshot_kept(name, tmp_path):
    queue = {"vhost": "/", "name": f"amq.gen-* ({name})"}
    snapshot = {
        "rabbitmq_graph_snapshot": 1,
        "origin": "rabbitmq",
        "queues": [queue | {"temporary": True, "arguments": ARGUMENTS}],
        "consumers": [queue | {"kind": "queue", "application": name, "named_by": "connection"}],
    }
    source = write_json(tmp_path / "old.json", snapshot)
    assert SECRET not in every_output([source], tmp_path)
    ((queue, application, _),) = edges(flow(source))
    assert queue == f"amq.gen-* ({application})"


def test_what_an_older_tap_store_kept(tmp_path):
    store = shutil.copy(FIXTURES / "tap-v1.sqlite", tmp_path / "old.db")
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("UPDATE publishers SET application = ?, named_by = 'connection'", CONNECTION_STRINGS[:1])
    assert names(flow(f"--read-topology={store}"), "application") == ["amqp://[secret]@host/v"]


def test_a_url_in_an_argument_loses_only_its_secrets(tmp_path):
    urls = {"schema": "https://a.example/s?v=2", "login": "amqp://u:pw@h", "api": "https://h/x?api_token=1"}
    drawn = flow(write_json(tmp_path / "d.json", {"queues": [{"name": "q", "arguments": urls}]}))
    cleaned = {"login": "amqp://[secret]@h", "api": "https://h/x?api_token=[secret]"}
    assert node(drawn, "q")["arguments"] == urls | cleaned


def test_a_match_on_a_removed_value_is_unknown(tmp_path):
    binding = {"source": "amq.headers", "destination": "q", "arguments": {"authorization": f"Bearer {SECRET}"}}
    source = write_json(tmp_path / "d.json", {"queues": [{"name": "q"}], "bindings": [binding]})
    answers = {
        run("route", "amq.headers", "", f"--header=authorization={value}", source, status=None).stdout.splitlines()[-1]
        for value in (f"Bearer {SECRET}", "other", "[secret]")
    }
    (answer,) = answers
    assert answer.startswith("Unknown whether")
    assert "Unroutable" in run("route", "amq.headers", "", source, status=1).stdout


def test_two_declarations_that_differ_in_a_secret(tmp_path):
    queues = [{"name": "q", "arguments": {"x-password": SECRET + end}} for end in "ab"]
    assert SECRET not in every_output([write_json(tmp_path / "d.json", {"queues": queues})], tmp_path)
