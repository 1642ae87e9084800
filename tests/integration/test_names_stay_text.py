"""Whatever a name holds, each format's real parser gives it back as text."""

import html
import json
import random
import re
import subprocess
from xml.etree import ElementTree

import pytest
from product import ROOT, edges, flow, names, run, write_json

from lab.browser import in_browser
from lab.mediawiki import MediaWiki

PIECES = [
    *"\"\\&|<>*_`[]{}#;:%$~'!=\n\t\r\x01\x1b\x7f",
    *r"\N \n \l <b> &amp; &#60; #35; --> %% '' __TOC__ ~~~~ {{x}} [[x]] [a](b) $$x$$ fa:fa-car end".split(),
    *"</script> </graphviz> </nowiki> <!-- http://a.example www.a.example ** 注文 🐇 é a b".split(),
    "a b",
    "RFC 1",
    "direction TB",
    "<img src=x onerror=alert(1)>",
]


def visible(name):
    return "".join(chr(0x2400 + ord(c)) if c < " " else "\u2421" if c == "\x7f" else c for c in name)


@pytest.fixture(params=range(3))
def hostile(request, tmp_path):
    """The argument that reads a chain of exchange, key, queue and consumer for each name, and the names."""
    chance = random.Random(request.param)
    found = PIECES[request.param :: 3] + ["".join(chance.choices(PIECES, k=3))[:24].strip() for _ in range(15)]
    found = sorted({name for name in found if name} | {"ends\\"})
    rows = [{"vhost": "/", "name": name} for name in found]
    snapshot = {
        "rabbitmq_graph_snapshot": 1,
        "origin": "rabbitmq",
        "exchanges": [row | {"type": "fanout"} for row in rows],
        "queues": rows,
        "bindings": [{"source": name, "destination": name, "routing_key": name} for name in found],
        "consumers": [row | {"kind": "queue", "application": row["name"], "named_by": "tag"} for row in rows],
    }
    return write_json(tmp_path / "hostile.json", snapshot), found


def parse(command, text):
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)
    assert done.stderr == ""
    return done.stdout


def cells(page):
    """The text of each table cell, which must hold no element."""
    found = re.findall(r"<td>(.*?)</td>", page, re.DOTALL)
    assert not any("<" in cell for cell in found)
    return {html.unescape(cell.strip()) for cell in found}


def test_json_and_snapshots_keep_names_exactly(hostile, tmp_path):
    file, found = hostile
    run(file, f"--save-topology={tmp_path}/s.json")
    drawn = flow(f"--read-topology={tmp_path}/s.json")
    assert names(drawn, "queue") == names(drawn, "application") == found
    assert edges(drawn, "binding") == [(name, name, name) for name in found]


@pytest.mark.parametrize("view, copies", [("flow", 4), ("apps", 2)])
def test_dot(hostile, view, copies):
    file, found = hostile
    picture = ElementTree.fromstring(parse(["dot", "-Tsvg"], run(file, f"--view={view}").stdout))
    texts = [each.text for each in picture.iterfind(".//{*}text")]
    assert {name: texts.count(visible(name)) for name in found} == dict.fromkeys(found, copies)


def test_a_name_longer_than_dots_strings(tmp_path):
    name = '\\"é' * 9000
    dot = run(write_json(tmp_path / "d.json", {"queues": [{"name": name}]})).stdout
    assert len(json.loads(parse(["dot", "-Tdot_json"], dot))["objects"]) == 3


def test_svg(hostile):
    file, found = hostile
    picture = ElementTree.fromstring(run(file, "--view=flow", "--format=svg").stdout)
    assert set(map(visible, found)) <= {each.text for each in picture.iterfind(".//{*}text")}


@pytest.mark.parametrize("view", ["flow", "apps"])
def test_markdown(hostile, view):
    file, found = hostile
    extensions = ["-e", "table", "-e", "strikethrough", "-e", "autolink"]
    page = parse(["cmark-gfm", "--unsafe", *extensions], run(file, f"--view={view}", "--format=markdown").stdout)
    assert set(map(visible, found)) <= cells(page)


@pytest.fixture(scope="module")
def wiki():
    with MediaWiki() as running:
        yield running


def test_mediawiki(hostile, wiki):
    file, found = hostile
    text = run(file, "--view=flow", "--format=mediawiki").stdout
    assert set(map(visible, found)) <= cells(
        wiki.api(action="parse", title="Broker", text=text, pst="1")["parse"]["text"]
    )


def test_mermaid(hostile, tmp_path):
    file, found = hostile
    source = run(file, "--view=flow", "--format=mermaid").stdout
    (tmp_path / "blank.html").write_text("<!doctype html><meta charset=utf-8><body>")
    script = f"""
        await page.addScriptTag({{path: {json.dumps(f"{ROOT}/node_modules/mermaid/dist/mermaid.min.js")}}});
        return page.evaluate(async (source) => {{
            document.body.innerHTML = (await mermaid.render("picture", source)).svg;
            document.querySelectorAll("p > small:last-child").forEach((caption) => caption.remove());
            return [...document.querySelectorAll("p")].map((label) => label.textContent);
        }}, {json.dumps(source)});"""
    texts = in_browser(tmp_path / "blank.html", script)
    assert {name: texts.count(visible(name)) for name in found} == dict.fromkeys(found, 4)


def test_mermaid_past_its_limits_says_what_to_do(tmp_path):
    bindings = [{"source": "amq.topic", "destination": "q", "routing_key": str(n)} for n in range(501)]
    file = write_json(tmp_path / "d.json", {"queues": [{"name": "q"}], "bindings": bindings})
    assert "--focus" in run(file, "--format=mermaid").stderr
