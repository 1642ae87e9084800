import re
import struct
import subprocess
from xml.etree import ElementTree

import pytest

from lab.browser import in_browser
from lab.shapes import DOMAINS, SHAPES, Topology, generate
from product import EXAMPLES, diagram, error, run, write_json

LAB = [f"--read-topology={EXAMPLES}/hacklab/topology.json", f"--with={EXAMPLES}/hacklab/notes.yaml"]
SVG = "{http://www.w3.org/2000/svg}"
ODD_NAMES = ["<b>x</b>", "a&amp;b", "&#45;", "back\\N\\", 'q"uote', "5 -x T 0 0", "]]> -->", "%s%n", "注文 🐇"]


def shape(tmp_path, name, queues):
    return write_json(tmp_path / "topology.json", generate(name, queues).snapshot())


def picture(format, *arguments, **options):
    return run(*arguments, f"--format={format}", encoding=None, **options).stdout


def svg_texts(*arguments):
    root = ElementTree.fromstring(picture("svg", *arguments))
    return [element.text for element in root.iter(SVG + "text")]


def pdf_text(*arguments):
    done = subprocess.run(["pdftotext", "-", "-"], input=picture("pdf", *arguments), capture_output=True, check=True)
    return done.stdout.decode()


def test_hacklab_has_every_name_and_a_legend():
    texts = svg_texts(*LAB)
    nodes = diagram(*LAB)["nodes"]
    assert len(nodes) == 48
    assert {line for node in nodes for line in node.get("label", node["name"]).split("\n")} <= set(texts)
    assert {"system", "api", "application", "exchange", "queue", "!sign"} <= set(texts)
    assert "statistics.occupancy.graph" in pdf_text(*LAB)


def test_png_has_the_wiki_hues_and_the_proportions_of_the_svg():
    png = picture("png", *LAB)
    assert png.startswith(b"\x89PNG") and png.endswith(b"IEND\xaeB`\x82")
    width, height = struct.unpack(">II", png[16:24])
    svg = ElementTree.fromstring(picture("svg", *LAB))
    assert (width / 1.5, height / 1.5) == (int(svg.get("width")[:-2]), int(svg.get("height")[:-2]))
    start = png.index(b"PLTE") + 4
    palette = {png[at : at + 3].hex() for at in range(start, start + int.from_bytes(png[start - 8 : start - 4]), 3)}
    assert {"ffffff", "cdeef0", "cfeccb", "fbefdc", "f5c6d5", "c2d1f7"} <= palette


@pytest.mark.parametrize("format", ["png", "svg", "html"])
@pytest.mark.parametrize("layout", ["auto", "bus"])
def test_pictures_repeat_and_need_no_program_on_path(format, layout):
    arguments = [format, *LAB, f"--layout={layout}"]
    assert picture(*arguments) == picture(*arguments, env={"PATH": "/nowhere", "LC_ALL": "C", "TZ": "Asia/Tokyo"})


@pytest.mark.parametrize("layout", ["dot", "fdp", "sfdp", "neato", "circo", "twopi"])
def test_each_graphviz_engine_draws_names_keys_and_frames(tmp_path, layout):
    source = [shape(tmp_path, "vhosts", 8), "--view=flow"]
    drawn = diagram(*source)
    wanted = {node["name"] for node in drawn["nodes"]} | {edge["label"] for edge in drawn["edges"] if edge["label"]}
    texts = svg_texts(*source, f"--layout={layout}")
    assert wanted <= set(texts)
    assert "vhost tenant-0" in texts


@pytest.mark.parametrize("layout", ["dot", "bus"])
def test_names_stay_text(tmp_path, layout):
    topology = Topology()
    topology.exchange("events")
    for name in [*ODD_NAMES, "bell\a\n"]:
        topology.bind("events", topology.queue(name), "key " + name)
    source = [write_json(tmp_path / "odd.json", topology.snapshot()), "--view=flow", f"--layout={layout}"]
    texts = [text.removeprefix("▸ ").rstrip() for text in svg_texts(*source)]
    for name in [*ODD_NAMES, "bell␇␊"]:
        assert name in texts and "key " + name in texts
    assert all(name in pdf_text(*source) for name in ODD_NAMES[:4])


def test_what_is_unknown_is_a_footnote(tmp_path):
    source = write_json(tmp_path / "definitions.json", generate("services", 5).definitions())
    assert any("consumers are unknown" in text for text in svg_texts(source))


def test_an_empty_broker_is_a_picture_that_says_so(tmp_path):
    assert svg_texts(write_json(tmp_path / "empty.json", Topology().snapshot())) == ["Nothing to draw"]


def test_folded_names_can_be_searched_for(tmp_path):
    source = [shape(tmp_path, "fanout", 300), "--view=flow"]
    assert "300 queues" in svg_texts(*source)
    assert b">device-217<" in picture("svg", *source)
    assert "device-217" in pdf_text(*source).replace("\n", "")


def test_a_png_too_large_is_refused_with_advice(tmp_path):
    target = tmp_path / "old.png"
    target.write_text("old")
    message = error(shape(tmp_path, "services", 5000), "--view=flow", "-o", target)
    assert re.search(r"\d+ by \d+ pixels.*svg.*html.*--focus", message)
    assert target.read_text() == "old"


@pytest.mark.parametrize("view", ["flow", "apps"])
@pytest.mark.parametrize("name", SHAPES)
def test_every_node_is_in_a_group_with_its_name_as_title(tmp_path, name, view):
    source = [shape(tmp_path, name, 150), f"--view={view}"]
    root = ElementTree.fromstring(picture("svg", *source))
    boxes = [group for group in root.iter(SVG + "g") if group.get("class", "").startswith("node ")]
    titled = {(box.get("class")[5:], line) for box in boxes for line in box.find(SVG + "title").text.split("\n")}
    assert titled == {(node["kind"], node["name"]) for node in diagram(*source)["nodes"]}


@pytest.mark.parametrize("name, queues", [("estate", 20), ("estate", 80), ("services", 45)])
def test_up_to_forty_services_are_each_drawn_once_at_the_width_of_a_readme(tmp_path, name, queues):
    source = [shape(tmp_path, name, queues), "--view=services"]
    root = ElementTree.fromstring(picture("svg", *source))
    titles = [group.find(SVG + "title").text for group in root.iter(SVG + "g") if group.get("data-nodes")]
    assert sorted(titles) == sorted(node["name"] for node in diagram(*source)["nodes"])
    assert int(root.get("width")[:-2]) <= 1150


def test_what_many_queues_share_is_said_once(tmp_path):
    topology = Topology()
    for exchange, kind in [("jobs", "direct"), ("news", "fanout"), ("retry", "direct"), ("idle", "topic")]:
        topology.exchange(exchange, kind)
    for index, name in enumerate(DOMAINS):
        topology.queue(name, f"reader-{name}", dead_letter="retry")
        topology.queues[-1]["arguments"]["x-dead-letter-routing-key"] = name
        if index < 10:
            topology.bind(*(("jobs", name, name) if index < 6 else ("news", name, "all")))
    topology.bind("jobs", topology.queue("keyless"))
    texts = svg_texts(write_json(tmp_path / "in.json", topology.snapshot()), "--view=flow", "--layout=bus")
    assert [text for text in texts if "dead-letter" in text] == [
        "① dead-letters to retry, with its own name as the key"
    ]
    assert texts.count("①") == len(DOMAINS) and "← 14 queues marked ①" in texts
    assert [text for text in texts[texts.index("jobs") :] if text.startswith("▸ ") and "label" not in text] == [
        "▸ (no key)"
    ]
    assert "key = queue name, or as shown" in texts
    assert "No binding: the default exchange feeds these queues, by name" in texts


def test_a_label_stands_in_its_line(tmp_path):
    topology = Topology()
    topology.bind(topology.exchange("events"), topology.queue("orders"), "order.*")
    root = ElementTree.fromstring(picture("svg", write_json(tmp_path / "in.json", topology.snapshot()), "--view=flow"))
    label = next(text for text in root.iter(SVG + "text") if text.text == "order.*")
    lines = [group.find(SVG + "path").get("d") for group in root.iter(SVG + "g") if group.get("class") == "edge"]
    before, after = ([float(number) for number in re.findall(r"[\d.]+", line)] for line in lines)
    assert before[-2] < float(label.get("x")) < after[0]
    assert before[-1] == pytest.approx(float(label.get("y")), abs=5) == after[1]


def test_text_fits_its_box_in_a_browser(tmp_path):
    file = tmp_path / "long.svg"
    run(shape(tmp_path, "long_names", 45), "--view=flow", "--layout=bus", "-o", file)
    script = """return page.evaluate(() => {
        const bounds = (selector) => [...document.querySelectorAll(selector)].map((each) => each.getBBox());
        const boxes = bounds('.node > path');
        return bounds('.node > text:not(.hidden)').map((text) => boxes.some((box) => box.x <= text.x && box.y <= text.y
            && box.x + box.width >= text.x + text.width && box.y + box.height >= text.y + text.height));
    })"""
    fits = in_browser(file, script)
    assert len(fits) > 150 and all(fits)
