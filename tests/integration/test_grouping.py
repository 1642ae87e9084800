from collections import Counter
from xml.etree import ElementTree

import pytest

from lab.shapes import generate
from product import EXAMPLES, diagram, error, run, write_json

SHOP = f"--read-topology={EXAMPLES}/shop/topology.json"


def groups(drawn):
    return {node["name"]: node["members"] for node in drawn["nodes"] if node["kind"] == "group"}


@pytest.mark.parametrize(
    "shape, view, by",
    [
        ("services", "flow", "prefix"),
        ("vhosts", "flow", "vhost"),
        ("convention", "apps", "prefix"),
        ("estate", "services", "prefix"),
    ],
)
def test_a_large_broker_becomes_a_picture_for_a_readme_and_nothing_is_lost(tmp_path, shape, view, by):
    source = [write_json(tmp_path / "in.json", generate(shape, 600).snapshot()), f"--view={view}"]
    whole, overview = diagram(*source), diagram(*source, f"--group-by={by}")
    place = {member: node["id"] for node in overview["nodes"] for member in node.get("members", [node["id"]])}
    assert len(overview["nodes"]) <= 40 and sorted(place) == sorted(node["id"] for node in whole["nodes"])
    ends = [(place[edge["from"]], place[edge["to"]]) for edge in whole["edges"]]
    counted = Counter()
    for edge in overview["edges"]:
        counted[edge["from"], edge["to"]] += edge.get("count", 1)
    assert counted == Counter(pair for pair in ends if pair[0] != pair[1])

    assert run(*source, "--format=svg").stderr.count("--group-by") == 1
    small = run(*source, "--format=svg", f"--group-by={by}")
    assert "--group-by" not in small.stderr
    assert int(ElementTree.fromstring(small.stdout).get("width")[:-2]) <= 1150


def test_what_has_no_owner_stays_as_it_is(tmp_path):
    notes = tmp_path / "notes.yaml"
    notes.write_text(
        "nodes:\n" + "".join(f"- {{name: {name}, kind: application, owner: money}}\n" for name in ("billing", "ledger"))
    )
    source = [SHOP, f"--with={notes}", "--view=flow"]
    overview = diagram(*source, "--group-by=owner")
    assert groups(overview) == {"money": ["application:billing", "application:ledger"]}
    assert overview["nodes"][1:] == [node for node in diagram(*source)["nodes"] if "owner" not in node]


@pytest.mark.parametrize("view", ["flow", "apps"])
@pytest.mark.parametrize("format", ["dot", "mermaid", "markdown", "mediawiki", "svg"])
def test_each_format_has_the_groups_and_their_counts(tmp_path, view, format):
    source = [
        write_json(tmp_path / "in.json", generate("convention", 12).snapshot()),
        f"--view={view}",
        "--group-by=prefix",
    ]
    overview = diagram(*source)
    text = run(*source, f"--format={format}").stdout
    assert all(name in text for name in groups(overview)) and "1 application" in text
    assert all(f"{edge['count']} {edge['kind'][:5]}" in text for edge in overview["edges"] if "count" in edge)


def test_a_wiki_marker_takes_it(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "<!-- rabbitmq-graph --view=flow --group-by=vhost --format=markdown -->\n<!-- /rabbitmq-graph -->\n"
    )
    run("wiki", page, SHOP)
    assert "7 queues" in page.read_text()


def test_an_unknown_grouping_is_refused():
    assert "owner, vhost, prefix" in error(SHOP, "--group-by=team")
