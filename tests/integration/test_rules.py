import json

import pytest

from declared import bind, dead_letter, exchange, permission, queue, shovel, source
from product import EXAMPLES, error, run
from test_check import found, report

CAMPUS = f"--rules={EXAMPLES / 'campus' / 'rules.yaml'}"
HACKLAB = f"--rules={EXAMPLES / 'hacklab' / 'rules.yaml'}"
PII = [exchange("a-pii-exchange"), queue("registrar.prod"), queue("portal.prod")]
FEED = bind("a-pii-exchange", "registrar.prod", "student.#")
SIDE = [exchange("b-exchange"), bind("b-exchange", "portal.prod", "#")]


def rules(folder, text):
    (folder / "rules.yaml").write_text(text)
    return f"--rules={folder / 'rules.yaml'}"


def leaks(*arguments):
    return [each["path"] for each in report(CAMPUS, *arguments)["findings"] if each["id"] == "personal-data"]


@pytest.mark.parametrize("example", ["campus", "hacklab"])
def test_the_examples_follow_their_rules(example):
    folder = EXAMPLES / example
    assert found(f"--read-topology={folder / 'topology.json'}", f"--rules={folder / 'rules.yaml'}") == []


def test_a_rules_words_may_have_capitals(tmp_path):
    rule = rules(tmp_path, "rules: [{id: short, for: Exchange, severity: Warning, named: ^.$}]")
    assert ("short", "grades") in found(source(tmp_path, exchange("grades")), rule)


def test_names_and_permissions(tmp_path):
    read = source(
        tmp_path,
        exchange("grades"),
        queue("portal.dev"),
        bind("grades", "portal.dev"),
        bind("amq.topic", "portal.dev"),
        *(permission(*each) for each in [("broker-admin", ".*"), ("portal", "^p"), ("a", "^$"), ("b", "")]),
    )
    assert found(read, CAMPUS) == [
        ("exchange-name", "grades"),
        ("queue-owner", "portal.dev"),
        ("queue-creators", "portal"),
    ]


def test_what_the_source_hides_is_reported_as_unchecked(tmp_path):
    assert report(source(tmp_path, queue("portal.prod")), CAMPUS)["unchecked"] == [
        {"id": "queue-owner", "unseen": "consumers"},
        {"id": "queue-creators", "unseen": "permissions"},
    ]


@pytest.mark.parametrize(
    "way, hop",
    [
        ([bind("a-pii-exchange", "b-exchange", "#", to="exchange")], '-["#"]-> exchange b-exchange'),
        (
            [exchange("a-pii-exchange", arguments={"alternate-exchange": "b-exchange"})],
            "-[alternate]-> exchange b-exchange",
        ),
        ([queue("registrar.prod", dead_letter("b-exchange"))], "-[dead-letter]-> exchange b-exchange"),
        ([queue("registrar.prod", dead_letter("", "portal.prod"))], '-[dead-letter "portal.prod"]-> queue portal.prod'),
        (
            [shovel("s", {"src-queue": "registrar.prod", "dest-queue": "portal.prod"})],
            "-[shovel s]-> queue portal.prod",
        ),
    ],
)
def test_personal_data_is_followed_by_any_path(tmp_path, way, hop):
    (path,) = leaks(source(tmp_path, *way, *PII, FEED, *SIDE))
    assert path[0] == "exchange a-pii-exchange" and hop in path and path[-1].endswith("queue portal.prod")


def test_another_broker_is_a_leak_too(tmp_path):
    away = shovel("s", {"src-queue": "registrar.prod", "dest-uri": "amqp://far.example", "dest-queue": "q"})
    (path,) = leaks(source(tmp_path, *PII, FEED, away))
    assert "far.example" in path[-1]


@pytest.mark.parametrize("key, bound, count", [("a", "b", 0), ("a", "a", 1), (None, "staff.*", 0), (None, "*.left", 1)])
def test_a_shared_dead_letter_exchange_leaks_only_where_keys_match(tmp_path, key, bound, count):
    shared = [queue("registrar.prod", dead_letter("b-exchange", key)), exchange("b-exchange")]
    assert len(leaks(source(tmp_path, *shared, *PII, FEED, bind("b-exchange", "portal.prod", bound)))) == count


def test_a_queue_is_read_by_its_own_account(broker, vhost, channel, live):
    broker.add_user("portal", "secret", vhosts=[vhost])
    portal = broker.connect(vhost, user="portal", password="secret").channel()
    for name in ("portal.prod", "library.prod"):
        channel.queue_declare(name, durable=True)
        portal.basic_consume(name, print)
    broker.wait_for_consumers(vhost, 2)
    messages = [each["message"] for each in report(CAMPUS, *live)["findings"]]
    assert messages == [
        "queue library.prod is consumed by account portal, not library",
        "account guest may create queues named like .*",
        "account portal may create queues named like .*",
    ]


def test_a_queue_is_named_after_its_exchange(tmp_path):
    queues = ["door.entry.bot", "door.bot", "bot"]
    read = source(tmp_path, exchange("door.entry"), *map(queue, queues), *(bind("door.entry", name) for name in queues))
    assert found(read, HACKLAB) == [("queue-name", "bot"), ("queue-name", "door.bot")]


def test_findings_are_ignored_by_id_and_name(tmp_path):
    read = source(tmp_path, *map(exchange, ["a", "ab", "old.1"]))
    text = """
rules: [{id: short, for: exchange, named: '^.$', severity: warning}]
ignore:
  - {id: dead-end-exchange, name: a, reason: bound at run time}
  - {id: dead-end-exchange, name: ab, vhost: ^other$}
  - {id: dead-end-exchange, matching: ^old}
  - {id: short, name: ab}
"""
    assert found(read, rules(tmp_path, text)) == [("dead-end-exchange", "ab"), ("short", "old.1")]
    assert json.loads(run("check", read, rules(tmp_path, text), "--format=json").stdout)["ignored"] == 3


@pytest.mark.parametrize(
    "line, message",
    [
        ("- {id: a, for: queue, nmed: x}", 'unknown key "nmed"; did you mean "named"?'),
        ("- {id: a, for: queue, named: '('}", "not a regular expression"),
        ("- {id: a, for: queues, named: x}", 'did you mean "queue"?'),
        ("- {id: a, for: queue}", "demands nothing"),
        ("- {id: a, for: queue, named: x, severity: fatal}", "error or warning"),
        ("- {id: a, for: queue, named: (x), consumed_by: $2}", "with 2 groups"),
        ("- {id: a, for: exchange, consumed_by: b}", 'needs "for: queue"'),
        ("- {id: a, for: queue, queue_creators: []}", 'needs "for: account"'),
        ("- {id: policy-tie, for: queue, named: x}", "has this id"),
        ("- {for: queue, named: x}", '"id" is missing'),
        ("ignore: [{id: unconsumed}]", 'did you mean "unconsumed-queue"?'),
        ("rule: []", 'did you mean "rules"?'),
    ],
)
def test_a_mistake_in_the_rules_is_an_error_with_its_line(tmp_path, line, message):
    text = f"rules:\n- {{id: fine, for: queue, named: x}}\n{line}\n"
    said = error("check", source(tmp_path), rules(tmp_path, text))
    assert "rules.yaml:3: " in said and message in said
