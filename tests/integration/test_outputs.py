"""No run destroys a file of its own, or writes where it was not told to."""

import json
import os
import shutil
import subprocess

import pytest
from product import BINARY, EXAMPLES, FIXTURES, environment, error, run

SHOP = f"--read-topology={EXAMPLES}/shop/topology.json"
PAGE = "<!-- rabbitmq-graph --format=svg -->\n<!-- /rabbitmq-graph -->\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "export").write_text(json.dumps({"users": [{"name": "u"}], "queues": [{"name": "q"}]}))
    (tmp_path / "link").symlink_to("export")
    (tmp_path / "hard").hardlink_to(tmp_path / "export")
    (tmp_path / "rules").write_text("ignore: []\n")
    (tmp_path / "notes").write_text("nodes: []\n")
    (tmp_path / "pem").write_text("a key")
    (tmp_path / "page.md").write_text(PAGE)
    shutil.copy(EXAMPLES / "shop/topology.json", tmp_path / "snapshot")
    shutil.copy(FIXTURES / "tap-v1.sqlite", tmp_path / "store")
    return tmp_path


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def shell(line, folder):
    """Runs a line in which "$@" draws the shop."""
    return subprocess.run(["sh", "-c", line, "sh", BINARY, SHOP], cwd=folder, env=environment()).returncode


@pytest.mark.parametrize("output", ["--output", "--save-topology"])
@pytest.mark.parametrize(
    "arguments, victim",
    [
        (["--read-topology=export"], "./export"),
        ([SHOP, "--with=link"], "export"),
        ([SHOP, "--with=hard"], "link"),
        ([SHOP, "--with=notes"], "notes"),
        ([SHOP, "--with=store"], "store"),
        ([SHOP, "--with=store"], "store-wal"),
        ([SHOP, "--cacert=pem"], "pem"),
        ([SHOP, "--key=pem"], "pem"),
        (["--read-topology=-"], "export"),
        (["route", "", "q", "--read-topology=export"], "export"),
        (["diff", "export", SHOP], "export"),
        (["diff", "snapshot", "export"], "export"),
        (["check", SHOP, "--rules=rules"], "rules"),
    ],
    ids=str,
)
def test_no_output_replaces_an_input(folder, arguments, victim, output):
    before = contents(folder)
    with (folder / "export").open() as stdin:
        message = error(*arguments, f"{output}={victim}", cwd=folder, stdin=stdin)
    assert f"{output} would replace {victim}" in message and contents(folder) == before


@pytest.mark.parametrize(
    "arguments",
    [
        ["wiki", "page.md", SHOP, "--save-topology=page.md"],
        ["wiki", "page.md", SHOP, "--save-topology=page-rabbitmq-graph-1.svg"],
        ["wiki", "page.md", SHOP, "--cacert=page-rabbitmq-graph-1.svg"],
        [SHOP, "--save-topology=new", "-o", "./new"],
        ["--read-topology=snapshot", "-o", "snapshot"],
        ["diff", "snapshot", "snapshot", "-o", "snapshot"],
    ],
    ids=str,
)
def test_a_file_has_one_role(folder, arguments):
    before = contents(folder)
    assert "would replace" in error(*arguments, cwd=folder) and contents(folder) == before


def test_stdout_is_an_output_too(folder):
    before = contents(folder)
    assert shell('"$@" --with=export >> export', folder) == 2 and contents(folder) == before


def test_a_newer_snapshot_replaces_the_one_that_was_read(folder):
    run("diff", "snapshot", "snapshot", "--with=export", "--save-topology=snapshot", cwd=folder, status=1)
    assert "q" in [queue["name"] for queue in json.loads((folder / "snapshot").read_text())["queues"]]


def test_closed_standard_descriptors(tmp_path):
    assert shell('"$@" -o closed.svg <&- >&- 2>&-', tmp_path) == 0
    assert (tmp_path / "closed.svg").read_text() == run(SHOP, "--format=svg").stdout
    assert shell('"$@" >&-', tmp_path) == shell('"$@" -o /dev/stdout >&-', tmp_path) == 2


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "/dev/fd/3", "link"])
@pytest.mark.parametrize("redirection", [">", ">>"])
def test_a_descriptor_is_written_where_it_stands(tmp_path, name, redirection):
    os.symlink("/dev/fd/1", tmp_path / "link")
    assert shell(f'(echo before; "$@" -o {name} 3>&1; echo after) {redirection} log', tmp_path) == 0
    assert (tmp_path / "log").read_text() == f"before\n{run(SHOP).stdout}after\n"
