"""Files in and out, as people have them."""

import csv
import json
import os
import pty
import resource

import pytest
from product import EXAMPLES, FIXTURES, diagram, edges, error, flow, names, node, run, write_json

SHOP = f"--read-topology={EXAMPLES}/shop/topology.json"
SMALL = {
    "exchanges": [{"name": "é", "type": "topic"}],
    "queues": [{"name": "q,]"}],
    "bindings": [{"source": "é", "destination": "q,]", "routing_key": "a.#"}],
}


def test_every_public_definitions_file_reads_with_its_counts(samples, tmp_path):
    with (samples / "definitions" / "index.tsv").open() as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    assert len(rows) >= 20
    for row in rows:
        file = samples / "definitions" / row["file"]
        done = run(f"--read-topology={file}", "--view=apps", f"--save-topology={tmp_path}/s.json")
        text = (tmp_path / "s.json").read_text()
        assert "no-consumers" not in done.stdout and "REDACTED" not in text
        snapshot = json.loads(text)
        snapshot["exchanges"] = [each for each in snapshot["exchanges"] if not each["name"].startswith("amq.")]
        expected = {key: int(row[key]) for key in ("vhosts", "exchanges", "queues", "bindings")}
        # The index counts these two, which every broker has without being told.
        expected["exchanges"] -= "declares amq." in row["quirks"]
        expected["bindings"] -= "default-exchange binding" in row["quirks"]
        assert {key: len(snapshot[key]) for key in expected} == expected, row["file"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace('"\n', '",\n').replace("}\n", "},\n").encode(),
        lambda text: text.replace('"topic"', '"topic", "arguments": [], "durable": "true", "vhost": null').encode(),
        lambda text: json.dumps({key: rows * 2 for key, rows in SMALL.items()} | {"policies": {}}).encode(),
    ],
    ids=["bom", "crlf", "utf-16", "trailing commas", "loose fields", "duplicates"],
)
def test_a_file_as_people_save_it(tmp_path, save):
    (tmp_path / "d.json").write_bytes(save(json.dumps(SMALL, indent=2, ensure_ascii=False)))
    assert edges(flow(f"--read-topology={tmp_path}/d.json")) == [("é", "q,]", "a.#")]


def test_a_per_vhost_export_and_undeclared_ends(tmp_path):
    bindings = [{"source": source, "destination": "q"} for source in ("amq.topic", "amq.rabbitmq.log", "typo")]
    export = {"queues": [{"name": "q"}], "bindings": bindings}
    drawn = flow(write_json(tmp_path / "d.json", export | {"original_vhost_name": "eu"}))
    assert [each["name"] for each in drawn["nodes"] if each.get("missing")] == ["typo"]
    assert {each["vhost"] for each in drawn["nodes"]} == {"eu"}
    assert node(flow(write_json(tmp_path / "d.json", export), "--vhost=us"), "q")["vhost"] == "us"


@pytest.mark.parametrize("priority", [10, 10.0, "10"])
def test_a_priority_as_templates_write_it(tmp_path, priority):
    policies = [{"name": "a", "pattern": "", "priority": 9}, {"name": "b", "pattern": "", "priority": priority}]
    assert node(flow(write_json(tmp_path / "d.json", SMALL | {"policies": policies})), "é")["policy"] == "b"


def test_stdin_and_merging(tmp_path):
    (tmp_path / "d.json").write_text(json.dumps(SMALL))
    drawn = flow("--read-topology=-", f"--with={EXAMPLES}/shop/topology.json", input=json.dumps(SMALL))
    assert {"é", "events", "mailer"} <= set(names(drawn))


@pytest.mark.parametrize(
    "content, expected",
    [
        ('{"queues": [\n  {"name": "a"}\n  {"name": "b"}]}', "bad:3:3: not valid JSON"),
        ('{"users": [{"password": "hunter2', "bad:1:32: not valid JSON"),
        ('{"queues": [\n {"name": 5}]}', 'bad:2:2: "name" must be text, not number'),
        ('{"queues": [{"durable": true}]}', '"name" is missing'),
        ('{"queues": {"name": "a"}}', '"queues" must be a list'),
        ('{"queues": [], "policies": [{"name": "p", "pattern": "("}]}', 'policy "p"'),
        ('{"queues": [], "policies": [{"name": "p", "pattern": "", "apply-to": "queue"}]}', '"apply-to" must be'),
        ('{"policies": [{"name": "p", "pattern": "", "priority": 1.5}]}', '"priority" must be a whole number'),
        ('// mine\n{"queues": []}', "no comments"),
        ('{"queues": ' + "[" * 100, "limit of 64 levels"),
        ('{"rabbitmq_graph_snapshot": 99, "queues": [5]}', "upgrade rabbitmq-graph"),
        ('{"view": "flow", "nodes": []}', "--save-topology"),
        ('[{"queue": "q"}]', '"queue_name" is missing'),
        ("just some words", "is not a snapshot"),
        (" \n", "is empty"),
        ("PK\x03\x04", "is compressed"),
        ("nodes:\n  - {name: a, kind:\u00a0system}", "no-break space at"),
        ("nodes:\n\u00a0\u00a0- {name: a}", "no-break space at"),
    ],
)
def test_a_malformed_file_is_named_with_the_place(tmp_path, content, expected):
    (tmp_path / "bad").write_text(content)
    message = error(f"--read-topology={tmp_path}/bad")
    assert expected in message and "hunter2" not in message


@pytest.mark.parametrize("flag", ["--with", "--rules"])
def test_a_file_that_was_copied_with_its_fence(tmp_path, flag):
    (tmp_path / "copied").write_text("```yaml\nignore: []\n```\n")
    assert "copied:1: a Markdown fence" in error("check", SHOP, f"{flag}={tmp_path}/copied")


def test_a_file_that_cannot_be_read(tmp_path):
    assert "No such file" in error(f"--read-topology={tmp_path}/none")
    assert "nothing of a topology" in error(f"--read-topology={tmp_path}")
    with (tmp_path / "huge").open("wb") as huge:
        huge.truncate(513 << 20)
    assert "limit of 512 MiB" in error(f"--read-topology={tmp_path}/huge")


@pytest.mark.parametrize(
    "mistake, expected",
    [
        ("--fromat=dot", 'did you mean "--format"'),
        ("--format=markdwon", 'did you mean "markdown"'),
        ("--view=both", "auto, flow, services, apps"),
        ("--output=lab.jpeg", "--format"),
        ("--timeout=soon", "seconds"),
        ("--include=(", "not a regular expression"),
        ("--depth=2", "--focus"),
        ("--url=", "is empty"),
        ("--save-topology=-", "needs a file"),
        ("--output", "needs a value"),
        ("chekc", 'did you mean "check"'),
    ],
)
def test_a_mistyped_command_line(mistake, expected):
    assert expected in error(SHOP, mistake)


def test_help_lists_every_format_with_examples():
    text = run("--help").stdout
    assert all(f"  {name} (." in text for name in "dot png svg pdf json markdown mermaid mediawiki html".split())
    assert "Examples:\n  rabbitmq-graph --url=" in text and "EXCHANGE KEY" in run("route", "--help").stdout


def test_the_extension_chooses_the_format_and_a_file_keeps_its_mode_and_links(tmp_path):
    target = tmp_path / "real"
    target.write_text("old")
    target.chmod(0o640)
    (tmp_path / "link.JSON").symlink_to("real")
    run(SHOP, "-o", tmp_path / "link.JSON")
    assert json.loads(target.read_text()) == diagram(SHOP) and target.stat().st_mode & 0o777 == 0o640


def test_binary_never_goes_to_a_terminal():
    _, terminal = pty.openpty()
    assert "-o FILE.png" in error(SHOP, "--format=png", stdout=terminal)


def test_a_full_disk_damages_nothing(tmp_path):
    for name in ("s.json", "out.dot"):
        (tmp_path / name).write_text("old")
    save = f"--save-topology={tmp_path}/s.json"
    with open("/dev/full", "w") as full:
        assert "No space left" in error(SHOP, save, stdout=full)
    assert "No such file" in error(SHOP, save, f"--output={tmp_path}/none/out.dot")

    def small_quota():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    assert "out.dot" in error(SHOP, f"--output={tmp_path}/out.dot", preexec_fn=small_quota)
    assert [(tmp_path / name).read_text() for name in os.listdir(tmp_path)] == ["old", "old"]


def test_a_snapshot_of_format_1_opens_whole(tmp_path):
    kept = FIXTURES / "snapshot-v1.json"
    run(f"--read-topology={kept}", f"--save-topology={tmp_path}/s.json")
    before, after = json.loads(kept.read_text()), json.loads((tmp_path / "s.json").read_text())
    # What format 1 could not hold is unseen, and not absent.
    before["unseen"] += [{"aspect": "operator-policies"}, {"aspect": "topic-permissions"}]
    before["rabbitmq_graph_snapshot"] = 2
    assert all(rows and after[section] == rows for section, rows in before.items())


def test_a_snapshot_of_format_2_opens_whole(tmp_path):
    kept = FIXTURES / "snapshot-v2.json"
    run(f"--read-topology={kept}", f"--save-topology={tmp_path}/s.json")
    before, after = json.loads(kept.read_text()), json.loads((tmp_path / "s.json").read_text())
    assert all(rows and after[section] == rows for section, rows in before.items())
