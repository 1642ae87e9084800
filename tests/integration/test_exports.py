"""--format=asyncapi and --format=csv."""

import csv
import io
import json
import subprocess

import pytest
import yaml
from declared import bind, exchange, queue, save
from product import EXAMPLES, ROOT, diagram, error, run

DECLARED = [f"--read-topology={EXAMPLES}/declared/manifests", f"--with={EXAMPLES}/declared/asyncapi"]
ESTATE = [f"--read-topology={EXAMPLES}/shop/topology.json"]
AWKWARD = ["a b/c~d#e?f", "{x}.y", 'q"\\\n\t\x7f\x85\u2028\ufeff😀', "true", "007", "__proto__", "x-a", "k:x:Publisher"]
AWKWARD += ["$ref", " pad ", "é", "è", "=1+1", "+1", "-1", "@a", "a;=1", "a,b"]


def flows(*source):
    drawn = diagram(*source, "--view=services")
    name = {each["id"]: each["name"] for each in drawn["nodes"] if each["kind"] == "application"}
    known = [edge for edge in drawn["edges"] if edge["from"] in name and edge["to"] in name]
    return {(name[e["from"]], name[e["to"]], e["label"], e["exchange"], e["queue"], e["vhost"]) for e in known}


def export(folder, source, applications):
    folder.mkdir()
    for number, name in enumerate(applications):
        run(*source, f"--focus=application:{name}", "-o", folder / f"{number}.yaml")
    return folder


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """A snapshot in which one application sends to another under each awkward name, and the bare broker."""
    folder = tmp_path_factory.mktemp("awkward")
    parts = [exchange("delayed", "x-delayed-message", {"x-delayed-type": "fanout"}), bind("delayed", "true")]
    for name in AWKWARD:
        parts += [exchange(name, "direct"), queue(name), bind(name, name, name), bind(name, name, "")]
    broker = f"--read-topology={save(folder / 'definitions.json', *parts, vhost='v: #1')}"
    run(broker, f"--save-topology={folder}/snapshot.json")
    saved = json.loads((folder / "snapshot.json").read_text())

    def client(kind, name, application, **more):
        return {"kind": kind, "vhost": "v: #1", "name": name, "application": application, "named_by": "notes"} | more

    sender, reader = AWKWARD[2], " pad "
    saved["publishers"] = [client("exchange", name, sender, routing_key=key) for name in AWKWARD for key in (name, "")]
    saved["publishers"] += [client("queue", name, sender) for name in AWKWARD] + [client("exchange", "delayed", sender)]
    saved["consumers"] = [client("queue", name, reader) for name in AWKWARD]
    (folder / "snapshot.json").write_text(json.dumps(saved))
    return [f"--read-topology={folder}/snapshot.json"], broker, [sender, reader]


def test_documents_are_valid_and_read_back_as_the_same_flows(awkward, tmp_path):
    source, broker, applications = awkward
    hard = export(tmp_path / "hard", source, applications)
    plain = export(tmp_path / "plain", DECLARED, ["checkout", "billing", "mailer"])
    assert len(flows(*source)) >= 2 * len(AWKWARD)
    assert flows(broker, f"--with={hard}") == flows(f"--read-topology={hard}") == flows(*source)
    assert flows(DECLARED[0], f"--with={plain}") == flows(f"--read-topology={plain}") == flows(*DECLARED) != set()
    broken = tmp_path / "broken.yaml"
    broken.write_text((plain / "0.yaml").read_text().replace("is: routingKey", "is: wrong"))
    command = ["node", ROOT / "scripts/lab/validate_asyncapi.mjs", *tmp_path.rglob("*.yaml")]
    errors = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert {each.split(": ")[0] for each in errors} == {str(broken)}, errors


def test_sender_and_reader_share_a_message_id_for_catalogues():
    def messages(name):
        document = yaml.safe_load(run(*DECLARED, "--format=asyncapi", f"--focus={name}").stdout)
        return {id for channel in document["channels"].values() for id in channel["messages"]}

    assert messages("billing") & messages("mailer") == {"invoice.sent"}


@pytest.mark.parametrize("focus", [[], ["--focus=events"], ["--focus=billing", "--focus=mailer"]])
def test_a_document_is_of_one_application(focus):
    assert "--focus=APPLICATION" in error(*DECLARED, "--format=asyncapi", *focus)


def table(*arguments, **options):
    return list(csv.DictReader(io.StringIO(run(*arguments, "--format=csv", **options).stdout)))


@pytest.mark.parametrize("view", ["flow", "apps", "services"])
@pytest.mark.parametrize("more", [[], ["--group-by=prefix"]])
def test_csv_has_a_row_for_each_edge(view, more):
    rows, drawn = table(*ESTATE, f"--view={view}", *more), diagram(*ESTATE, f"--view={view}", *more)
    node = {each["id"]: [each["kind"], each["name"]] for each in drawn["nodes"]}
    assert list(rows[0])[:7] == ["from_kind", "from", "to_kind", "to", "kind", "label", "vhost"]
    assert [[cell.lstrip("'") for cell in row.values()][:6] for row in rows] == [
        [*node[edge["from"]], *node[edge["to"]], edge["kind"], edge["label"]] for edge in drawn["edges"]
    ]


def test_csv_has_the_views_own_columns_and_a_diffs_changes(tmp_path):
    row = ["application", "billing", "application", "mailer", "sends", "invoice.sent", "/", "events", "mailer.invoices"]
    assert row + ["declared", "false"] in [list(each.values()) for each in table(*DECLARED, "--view=services")]
    old = save(tmp_path / "old.json", exchange("x"), queue("q"))
    new = save(tmp_path / "new.json", exchange("x"), queue("q"), bind("x", "q"))
    assert [each["change"] for each in table("diff", old, new, status=1)] == ["added"]


def test_no_cell_is_a_formula(awkward):
    text = run(*awkward[0], "--view=flow", "--format=csv").stdout
    cells = {cell for row in csv.reader(io.StringIO(text)) for cell in row}
    assert {"'=1+1", "'+1", "'-1", "'@a", "a,b", " pad "} <= cells and '"a;=1"' in text
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
