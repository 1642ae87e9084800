"""Reading a store, and what `tap` refuses before it connects."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from product import FIXTURES, ROOT, edges, error, flow, names, node, write_json
from tapping import rows

VERSION_1 = FIXTURES / "tap-v1.sqlite"
NO_BROKER = "--amqp-url=amqp://broker.invalid"


def changed_copy(folder, script):
    copy = shutil.copy(VERSION_1, folder / "copy.db")
    with closing(sqlite3.connect(copy)) as database:
        database.executescript(script)
    return copy


def test_a_store_of_version_1_opens_for_ever():
    drawn = flow(f"--read-topology={VERSION_1}")
    assert edges(drawn, "publishes") == [
        ("nightly-report", "audit", ""),
        ("till", "events", "till.sale.completed"),
        ("till", "events", "till.sale.refunded"),
        ("webshop", "events", "webshop.sael.completed"),
        ("webshop", "events", "webshop.sale.completed"),
    ]
    assert ("events", "receipts", "webshop.sale.completed") in edges(drawn, "flow")
    assert not any(each.get("missing") or each.get("unknown") for each in drawn["nodes"])


def test_publishers_survive_in_a_snapshot(tmp_path):
    snapshot = tmp_path / "snapshot.json"
    drawn = flow(f"--read-topology={VERSION_1}", f"--save-topology={snapshot}")
    assert flow(f"--read-topology={snapshot}") == drawn


def test_with_a_broker_only_the_publishers_are_added(tmp_path):
    definitions = {"exchanges": [{"name": "events", "vhost": "/", "type": "topic"}], "queues": [], "bindings": []}
    drawn = flow(write_json(tmp_path / "definitions.json", definitions), f"--with={VERSION_1}")
    assert not edges(drawn, "flow")
    assert names(drawn, "exchange") == ["events"]
    assert node(drawn, "audit")["missing"]


def store_of_ids(folder, exchange, key, count):
    """Unroutable messages whose `key` is SQL, in which `id` is a word of letters."""
    return changed_copy(
        folder,
        f"""WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count} - 1)
        INSERT INTO messages (time, publisher, exchange, routing_key, queues, size)
        SELECT 0, 1, '{exchange}', {key}, '[]', 0 FROM
        (SELECT n, char(97 + n % 26, 97 + n / 26 % 26, 97 + n / 676 % 26, 97 + n / 17576) AS id FROM numbers)""",
    )


def keys_to(exchange, *arguments):
    return [key for _, target, key in edges(flow(*arguments), "publishes") if target == exchange]


def test_ids_of_letters_are_folded_and_a_large_store_loses_no_key(tmp_path):
    store = store_of_ids(tmp_path, "big", "char(97 + n / 40000) || '.' || id", 110_000)
    assert keys_to("big", f"--read-topology={store}") == ["a.*", "b.*", "c.*"]


def test_a_word_that_a_binding_names_is_no_id(tmp_path):
    store = store_of_ids(tmp_path, "big", "'order.' || id", 100)
    bindings = [{"source": "big", "destination": "q", "routing_key": "*.baaa"}]
    source = write_json(tmp_path / "definitions.json", {"queues": [{"name": "q"}], "bindings": bindings})
    assert keys_to("big", source, f"--with={store}") == ["order.*", "order.baaa"]


def test_ids_in_the_names_of_absent_queues_are_folded(tmp_path):
    store = store_of_ids(tmp_path, "", "'inbox.' || id", 100)
    assert [name for name in names(flow(f"--read-topology={store}")) if "inbox" in name] == ["inbox.*"]


def test_the_notes_rename_publishers(tmp_path):
    notes = tmp_path / "notes.yaml"
    notes.write_text("applications:\n  - {name: checkout, match: {connection_name: ^till}}\n")
    drawn = flow(f"--read-topology={VERSION_1}", f"--with={notes}")
    assert names(drawn, "application") == ["checkout", "nightly-report", "webshop"]


@pytest.mark.parametrize("count, expected", [(10, 10), (11, 1)])
def test_many_keys_that_differ_only_in_an_id_are_one_edge(tmp_path, count, expected):
    values = ", ".join(f"(0, 1, 'ids', 'order.{number}.paid', '[]', 0)" for number in range(count))
    store = changed_copy(
        tmp_path, f"INSERT INTO messages (time, publisher, exchange, routing_key, queues, size) VALUES {values}"
    )
    keys = [key for _, exchange, key in edges(flow(f"--read-topology={store}")) if exchange == "ids"]
    assert len(keys) == expected and (keys == ["order.*.paid"]) == (expected == 1)


def test_the_queries_in_the_manual_find_something():
    queries = re.findall(r"```sql\n(.*?)```", (ROOT / "docs" / "tap.md").read_text(), re.S)
    assert len(queries) >= 3
    for query in queries:
        assert rows(VERSION_1, query), query


@pytest.mark.parametrize(
    "script, complaint",
    [
        ("PRAGMA user_version = 3", "version 3"),
        ("PRAGMA application_id = 0", "not a tap store"),
        ("DROP TABLE messages", "no such table"),
    ],
)
def test_other_databases_are_refused_and_left_alone(tmp_path, script, complaint):
    store = changed_copy(tmp_path, script)
    before = store.read_bytes()
    assert complaint in error(f"--read-topology={store}")
    assert complaint in error("tap", f"--store={store}", NO_BROKER)
    assert store.read_bytes() == before


def test_a_truncated_store_is_an_error(tmp_path):
    store = tmp_path / "cut.db"
    store.write_bytes(VERSION_1.read_bytes()[:5000])
    assert "cut.db" in error(f"--read-topology={store}")


def test_never_writes_over_another_kind_of_file(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("precious")
    notes.chmod(0o644)
    assert "not a database" in error("tap", f"--store={notes}", NO_BROKER)
    assert notes.read_text() == "precious" and notes.stat().st_mode & 0o777 == 0o644
    assert "regular file" in error("tap", f"--store={tmp_path}", NO_BROKER)
    assert "cannot write" in error("tap", f"--store={tmp_path}/absent/tap.db", NO_BROKER)


@pytest.mark.parametrize(
    "arguments, complaint",
    [
        ([NO_BROKER, "--for=soon"], "30s"),
        ([NO_BROKER, "--vhost=a", "--all-vhosts"], "not both"),
        ([NO_BROKER, "--all-vhosts"], "needs --url"),
        ([NO_BROKER, "--durable=x"], "--stomp-url"),
        ([NO_BROKER, "--stomp-url=stomp://broker.invalid"], "for RabbitMQ"),
        (["--amqp-url=http://broker.invalid"], "amqps://"),
        (["--stomp-url=amqp://broker.invalid"], "stomp+ssl://"),
    ],
)
def test_bad_arguments(tmp_path, arguments, complaint):
    assert complaint in error("tap", f"--store={tmp_path}/tap.db", *arguments)
    assert not list(tmp_path.iterdir())
