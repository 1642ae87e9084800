"""What could see nothing, or not all that there was, neither passes nor replaces anything."""

import json

import pytest
from product import error, run, write_json
from tapping import Tap
from test_wiki_files import block

from lab.rabbitmq import path


@pytest.mark.parametrize("tags", ["monitoring,policymaker", "management"])
def test_an_account_without_any_permission_passes_no_gate(broker, live, tags, tmp_path):
    snapshot, page = tmp_path / "s.json", tmp_path / "page.md"
    page.write_text(block())
    run("wiki", page, *live, f"--save-topology={snapshot}")
    written = page.read_text(), snapshot.read_text()
    broker.add_user("blind", "pw", tags)
    url = f"--url={broker.url_as('blind', 'pw')}"
    for command in (
        ["check", "--strict"],
        ["diff", snapshot],
        [f"--save-topology={snapshot}"],
        ["wiki", page],
        live[1:],
    ):
        assert "blind '^$' '^$' '^$'" in error(*command, url)
    assert (page.read_text(), snapshot.read_text()) == written


@pytest.mark.parametrize("tags", ["monitoring,policymaker", "management"])
def test_a_vhost_that_is_out_of_sight_is_not_taken_for_unchanged(broker, vhost, tags, tmp_path):
    snapshot = tmp_path / "s.json"
    broker.add_user("partial", "pw", tags, ["/", vhost])
    url = [f"--url={broker.url_as('partial', 'pw')}", "--no-wait"]
    run(*url, f"--save-topology={snapshot}")
    saved = snapshot.read_text()
    run("diff", snapshot, *url)
    broker.api("DELETE", path("permissions", "/", "partial"))
    for command in (["diff", snapshot], [f"--save-topology={snapshot}"]):
        assert 'has vhost "/", which this source cannot see' in error(*command, *url)
    assert snapshot.read_text() == saved
    run("diff", snapshot, *url, f"--vhost={vhost}", f"--save-topology={snapshot}")
    assert json.loads(snapshot.read_text())["vhosts"] == [{"name": vhost}]


def test_saving_again_does_not_erase_tapped_senders(channel, live, tmp_path):
    snapshot, store = tmp_path / "s.json", tmp_path / "tap.db"
    channel.queue_declare("jobs", durable=True)
    with Tap(store, *live, "--enable-tracing") as tap:
        channel.basic_publish("", "jobs", b"")
        tap.wait_for(1)
    save = [*live, "--no-wait", f"--save-topology={snapshot}"]
    run(*save, f"--with={store}")
    saved = snapshot.read_text()
    assert [each["name"] for each in json.loads(saved)["publishers"]] == ["jobs"]
    assert "has senders from a tap" in error(*save)
    assert snapshot.read_text() == saved
    run(*save, f"--with={store}")


def test_a_filter_that_matches_nothing_passes_no_gate(tmp_path):
    old = tmp_path / "old.json"
    write_json(old, {"queues": [{"name": "billing"}]})
    new = write_json(tmp_path / "new.json", {"queues": [{"name": "mail"}]})
    assert "--include matches no" in error("check", new, "--include=billing")
    assert "--include matches no" in error("diff", old, new, "--include=biling")
    run("diff", old, new, "--include=billing", "--include=biling", status=1)


def test_a_snapshot_that_a_blind_account_saved_passes_no_gate(tmp_path):
    gap = {"aspect": "vhosts", "vhost": "/", "reason": "some vhosts are left out"}
    source = write_json(tmp_path / "s.json", {"rabbitmq_graph_snapshot": 1, "origin": "rabbitmq", "unseen": [gap]})
    other = write_json(tmp_path / "d.json", {"queues": [{"name": "q"}]})
    assert "could read no vhost" in error("check", source)
    assert "could read no vhost" in error("diff", tmp_path / "s.json", other)
