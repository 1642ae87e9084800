"""An error names what was saved along with a file, and where."""

import pytest
from product import error, flow, names

EXPORT = '{\n  "queues": [{"name": "q"}]\n}\n'


@pytest.mark.parametrize(
    "content, expected",
    [
        ('{\n<<<<<<< HEAD\n"queues": []\n=======\n>>>>>>> other\n}', "bad:2: a git conflict marker"),
        ("<<<<<<< HEAD\nnodes: []\n=======\n>>>>>>> other\n", "bad:1: a git conflict marker"),
        ('{\n  // ours\n  "queues": []}', "bad:2:3: JSON has no comments"),
        ('{"queues": [/* none */]}', "bad:1:13: JSON has no comments"),
        ('{"queues": [] # none\n}', "bad:1:15: JSON has no comments"),
        ("Exporting definitions in JSON to a file at -\n" + EXPORT, "bad:1: a program's message"),
        ('Defaulted container "mq" out of: mq, init\r\n\r\n' + EXPORT, "which starts at line 3"),
        ("warning: the VM is running with latin1\nand more\n" + EXPORT, "which starts at line 3"),
    ],
)
def test_the_cause_is_named(tmp_path, content, expected):
    (tmp_path / "bad").write_text(content)
    assert expected in error(f"--read-topology={tmp_path}/bad")


@pytest.mark.parametrize("start, end", [("# ours\n", ""), ("---\n", ""), ("nodes: [\n", "]")])
def test_yaml_above_braces_is_no_banner(tmp_path, start, end):
    entry = '{"name": "erp", "kind": "system"}'
    (tmp_path / "notes").write_text(start + (entry if end else f'{{"nodes": [{entry}]}}') + end)
    assert names(flow(f"--read-topology={tmp_path}/notes")) == ["erp"]
