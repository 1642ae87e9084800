import json
from uuid import uuid4

import pytest

from declared import bind, dead_letter, definitions, exchange, policy, queue, save, shovel
from lab.rabbitmq import path
from product import EXAMPLES, diagram, error, node, run

BASE = [
    exchange("orders"),
    exchange("dead", "fanout"),
    exchange("far", "fanout"),
    queue("billing"),
    queue("parked"),
    queue("elsewhere"),
    bind("orders", "billing", "order.*"),
    bind("dead", "parked"),
    bind("far", "elsewhere"),
]


@pytest.fixture
def files(tmp_path):
    """Of two objects with one name the first counts, so each side's parts override the base."""
    return lambda old, new: [save(tmp_path / "old.json", *old, *BASE), save(tmp_path / "new.json", *new, *BASE)]


def differences(*arguments):
    done = run("diff", *arguments, status=None)
    changes = done.stdout.partition("Who is affected:")[0]
    lines = [line for line in changes.splitlines() if line.startswith(("+", "-", "~", " "))]
    assert done.returncode == (1 if lines else 0), done.stderr
    return lines


def marked_edges(drawn):
    name = {each["id"]: each["name"] for each in drawn["nodes"]}
    return sorted((edge.get("change", ""), name[edge["from"]], name[edge["to"]]) for edge in drawn["edges"])


@pytest.mark.parametrize(
    "old, new, expected",
    [
        ([], [], []),
        ([exchange("gone")], [queue("new")], ["- exchange gone removed", "+ queue new added"]),
        ([], [exchange("orders", "direct")], ["~ exchange orders changed", "    type: topic -> direct"]),
        (
            [queue("billing", {"x-message-ttl": 5})],
            [queue("billing", {"x-max-length": 9}, durable=False)],
            [
                "~ queue billing changed",
                "    durable: true -> false",
                "    max-length: none -> 9",
                "    message-ttl: 5 -> none",
            ],
        ),
        (
            [bind("orders", "parked", arguments={"n": 5})],
            [bind("orders", "parked", arguments={"n": "5"})],
            [
                '+ binding from exchange orders to queue parked with n="5" added',
                "- binding from exchange orders to queue parked with n=5 removed",
            ],
        ),
        (
            [policy("p", "^bill", {"dead-letter-exchange": "dead"})],
            [policy("p", "^bill", {"dead-letter-exchange": "far"})],
            [
                "~ policy p changed",
                "    dead-letter-exchange: dead -> far",
                "~ dead-letter route of queue billing changed",
                "    dead-letter-exchange: dead (policy p) -> far (policy p)",
            ],
        ),
        (
            [exchange("orders", arguments={"alternate-exchange": "dead"})],
            [],
            ["- alternate exchange of exchange orders removed", "    alternate-exchange: dead"],
        ),
        (
            [shovel("s", {"src-queue": "billing", "dest-queue": "parked"})],
            [shovel("s", {"src-queue": "billing", "dest-queue": "elsewhere"})],
            ["~ shovel s changed", "    dest-queue: parked -> elsewhere"],
        ),
        ([], [exchange("amq.topic"), queue("billing", {"x-queue-type": "classic"})], []),
    ],
)
def test_changes_are_told_in_the_users_terms(files, old, new, expected):
    assert differences(*files(old, new)) == expected


def test_a_policy_changes_only_what_it_has_an_effect_on(files):
    own = queue("parked", dead_letter("far"))
    lines = differences(
        *files([own], [own, policy("p", "^(orders|billing|parked)$", {"dead-letter-exchange": "dead"})])
    )
    assert [line for line in lines if line[0] != " "] == [
        "+ policy p added",
        "+ dead-letter route of queue billing added",
    ]


def test_a_shovels_password_is_neither_shown_nor_a_change(files):
    def remote(password):
        return [
            shovel("s", {"src-queue": "billing", "dest-uri": f"amqp://u:{password}@far.example", "dest-queue": "q"})
        ]

    assert differences(*files(remote("one"), remote("two"))) == []
    lines = differences(*files([], remote("s3cret")))
    assert lines[0] == "+ shovel s added" and "s3cret" not in "".join(lines)


def test_the_picture_has_the_change_and_its_neighbours_only(files):
    old = [queue("billing", dead_letter("dead")), queue("gone"), bind("orders", "gone", "#")]
    new = [queue("billing", dead_letter("", "new") | {"x-max-length": 1}), queue("new")]
    drawn = diagram("diff", *files(old, new), status=1)
    changes = {each["name"]: each.get("change") for each in drawn["nodes"]}
    assert changes == {
        "billing": "changed",
        "gone": "removed",
        "new": "added",
        "orders": None,
        "dead": None,
        "parked": None,
    }
    assert marked_edges(drawn) == [
        ("", "dead", "parked"),
        ("", "orders", "billing"),
        ("added", "billing", "new"),
        ("removed", "billing", "dead"),
        ("removed", "orders", "gone"),
    ]


def test_markdown_keeps_names_as_text_and_fits_a_comment(files):
    comment = run("diff", *files([], [queue("a|<b>")]), "--format=markdown", status=1).stdout
    assert "a|" not in comment and "<b>" not in comment and "1 difference: 1 added." in comment
    comment = run("diff", *files([], [queue(f"q{i}") for i in range(5000)]), "--format=markdown", status=1).stdout
    assert len(comment) < 65536 and "5000 added" in comment and "more would not fit" in comment


def test_a_team_gates_on_its_own_objects(files):
    both = files([queue("team.old")], [queue("theirs"), queue("team.new"), bind("orders", "theirs")])
    assert differences(*both, "--include=^team") == ["+ queue team.new added", "- queue team.old removed"]
    assert differences(*both, "--exclude=^t") == []
    assert differences(*both, "--focus=team.old") == ["- queue team.old removed"]


def test_notes_on_one_side_only_are_no_change(files, tmp_path):
    notes = tmp_path / "notes.yaml"
    notes.write_text("nodes: [{name: till, kind: application}]\nflows: [till -> orders]\n")
    assert differences(*files([], []), f"--with={notes}") == []


def test_mistakes_are_explained(files):
    old, new = files([], [])
    assert "not both" in error("diff", old, new, f"--read-topology={new}")
    assert "only one side" in error("diff", "-", "-")
    assert "absent.json" in error("diff", "absent.json", new)


def test_definitions_against_their_broker_show_only_real_drift(broker, vhost, channel, live, tmp_path):
    here = f"amqp:///{vhost}"
    parts = [
        *BASE,
        queue("safe", {"x-queue-type": "quorum"}),
        bind("amq.topic", "safe", "#"),
        policy("tie-a", "^(billing|amq)", {"message-ttl": 1, "alternate-exchange": "dead"}),
        policy("tie-b", "^(billing|amq)", {"message-ttl": 2}),
        shovel("s", {"src-uri": here, "src-queue": "parked", "dest-uri": here, "dest-queue": "elsewhere"}),
    ]
    caught_by_the_export = queue("amq.gen-JzTY20BRgKO-HjmUJj0wLg", auto_delete=True)
    file = save(tmp_path / "definitions.json", *parts, caught_by_the_export, vhost=vhost)
    broker.api("POST", "definitions", definitions(*parts, vhost=vhost))
    for name in ("", "private"):
        channel.queue_bind(channel.queue_declare(name, exclusive=True).method.queue, "orders", "#")
    channel.basic_consume("billing", print, consumer_tag="biller")
    broker.wait_for_consumers(vhost, 2)
    assert differences(file, *live) == []
    assert "Not compared: consumers, exclusive queues." in run("diff", file, *live).stdout

    channel.queue_unbind("billing", "orders", "order.*")
    broker.api("DELETE", path("parameters", "shovel", vhost, "s"))
    assert [line for line in differences(file, *live) if line[0] != " "] == [
        '- binding from exchange orders to queue billing with "order.*" removed',
        "- shovel s removed",
    ]


def test_restarts_and_scaling_are_no_change_but_stopping_is(broker, vhost, channel, live, tmp_path):
    def start():
        connection = broker.connect(vhost)
        own = connection.channel()
        own.basic_consume("work", print, consumer_tag=f"worker-{uuid4()}")
        replies = own.queue_declare("", exclusive=True).method.queue
        own.queue_bind(replies, "amq.fanout")
        own.basic_consume(replies, print, consumer_tag=f"worker-{uuid4()}")
        return connection

    channel.queue_declare("work", durable=True)
    first = start()
    broker.wait_for_consumers(vhost, 2)
    snapshot = tmp_path / "snapshot.json"
    run(*live, f"--save-topology={snapshot}")
    first.close()
    broker.wait_for_consumers(vhost, 0)
    replicas = [start(), start()]
    broker.wait_for_consumers(vhost, 4)
    assert differences(snapshot, *live) == []

    for replica in replicas:
        replica.close()
    broker.wait_for_consumers(vhost, 0)
    assert "- application worker stopped consuming queue work" in differences(snapshot, *live, "--no-wait")
    assert node(diagram("diff", snapshot, *live, status=1), "worker")["change"] == "removed"


def test_the_gems_snapshots_are_compared_by_queue_and_key(tmp_path):
    old, new = tmp_path / "old.json", tmp_path / "new.json"
    old.write_text(json.dumps([{"queue_name": "billing", "routing_key": "order.*", "consumer_tag": "biller"}]))
    new.write_text(json.dumps([{"queue_name": "billing", "routing_key": "order.#", "consumer_tag": None}]))
    assert differences(old, new) == [
        '+ binding to queue billing with "order.#" added',
        '- binding to queue billing with "order.*" removed',
        "- application biller stopped consuming queue billing",
    ]
    same = save(
        tmp_path / "definitions.json", exchange("orders"), queue("billing"), bind("orders", "billing", "order.*")
    )
    assert differences(old, same) == differences(same, old) == []


@pytest.mark.parametrize(
    "file, old, new, expected",
    [
        (
            "activemq/activemq.xml",
            '<topic physicalName="audit"/>',
            "",
            ["- connection queue orders -[forward]-> topic audit removed"],
        ),
        ("wishbone/fanout.yaml", "collector.west.", "collector.east.", ["~ module west changed"]),
    ],
)
def test_other_kinds_of_source_are_compared_too(tmp_path, file, old, new, expected):
    edited = tmp_path / "edited"
    edited.write_text((EXAMPLES / file).read_text().replace(old, new))
    assert [line for line in differences(EXAMPLES / file, edited) if line[0] != " "] == expected


def test_a_vhost_that_one_side_cannot_see_is_named_and_no_change(files, tmp_path):
    whole, _ = files([queue("q", vhost="other")], [])
    run(f"--read-topology={whole}", "--vhost=/", f"--save-topology={tmp_path / 'part.json'}")
    assert run("diff", tmp_path / "part.json", whole).stdout.endswith(", vhost other.\n")
    assert 'has vhost "other", which this source cannot see' in error("diff", whole, tmp_path / "part.json")


def test_a_name_stays_text_among_what_was_not_compared(files, tmp_path):
    whole, _ = files([queue("q", vhost="<b>*x*")], [])
    run(f"--read-topology={whole}", "--vhost=/", f"--save-topology={tmp_path / 'part.json'}")
    assert run("diff", tmp_path / "part.json", whole, "--format=markdown").stdout.endswith("vhost &lt;b&gt;\\*x\\*.\n")
