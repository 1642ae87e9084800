from urllib.parse import urlencode

import pytest

from lab.browser import in_browser
from lab.shapes import Topology, generate
from product import EXAMPLES, run, write_json

HELPERS = """
const settle = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 30))));
const press = async (...keys) => { for (const key of keys) await page.keyboard.press(key); await settle(); };
const name = (text) => page.locator("#detail .box").getByText(text, { exact: true }).first();
const texts = async (selector) => { await settle(); return page.locator(selector).allTextContents(); };
const lit = async () => (await texts("#detail .box:not(.dim) > text:first-of-type")).sort();
const find = async (text) => { await press("/"); await page.fill("#search", text); await press("Enter"); };
await settle();
"""
LEGEND = {"application", "exchange", "queue", "system", "api"}


def explore(file, script, *fragment, **options):
    return in_browser(file, HELPERS + script, *fragment, **options)


def page_of(tmp_path, topology, *arguments):
    file = tmp_path / "page.html"
    run(write_json(tmp_path / "topology.json", topology.snapshot()), *arguments, "-o", file)
    return file


@pytest.fixture
def lab(tmp_path):
    file = tmp_path / "lab.html"
    run(f"--read-topology={EXAMPLES}/hacklab/topology.json", f"--with={EXAMPLES}/hacklab/notes.yaml", "-o", file)
    return file


def test_a_click_lights_upstream_and_downstream_and_the_link_comes_back_to_it(lab):
    script = """await name("door.entry.twitter").click();
        await press("0");
        const all = await lit();
        await page.locator("#depth a").first().click();
        await press("0");
        return [all, await lit(), await page.getAttribute("#permalink", "href")];"""
    everything, one_step, link = explore(lab, script)
    near = {"door.entry", "door.entry.twitter", "hacklab_door_tweeter"}
    assert set(everything) - LEGEND == near | {"Building Door System", "HTTP Service", "HTTP API"}
    assert set(one_step) - LEGEND == near
    assert explore(lab, 'return texts("#panel h2, .selected text")', link) == ["door.entry.twitter"] * 2


def test_pan_and_zoom_by_mouse_and_keyboard(lab):
    script = """const places = [];
        const note = async () => { await settle(); places.push(await name("eight").boundingBox()); };
        await note();
        await page.mouse.move(700, 500); await page.mouse.down();
        await page.mouse.move(760, 530); await page.mouse.up();
        await note();
        await page.mouse.wheel(0, -200); await settle(); await note();
        await press("0", "ArrowRight"); await note();
        await press("-"); await note();
        return [places, await page.isVisible("#panel")];"""
    (start, dragged, wheeled, panned, shrunk), selected = explore(lab, script)
    assert (dragged["x"] - start["x"], dragged["y"] - start["y"]) == pytest.approx((60, 30), abs=1)
    assert wheeled["width"] > start["width"] * 1.2 and shrunk["width"] < start["width"] / 1.2
    assert panned["x"] == pytest.approx(start["x"] - 80, abs=1)
    assert not selected


def test_keyboard_search_view_switch_history_and_theme(lab):
    script = """const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
        await find("statssignd");
        const seen = [await texts("#panel h3")];
        await press("v");
        seen.push(await texts("#panel h2, [aria-pressed=true]"));
        await press("Escape");
        seen.push(await page.isVisible("#panel"));
        await page.goBack(); await settle();
        seen.push(await page.isVisible("#panel"), await paper());
        await press("t");
        return [...seen, await paper()];"""
    assert explore(lab, script, colorScheme="dark") == [
        ["Consumes from", "Sends to"],
        ["apps", "statssignd"],
        False,
        True,
        "rgb(20, 23, 28)",
        "rgb(255, 255, 255)",
    ]


def test_the_panel_has_arguments_policy_bindings_and_consumers(tmp_path):
    topology = Topology()
    topology.bind(topology.exchange("events"), topology.queue("orders", "billing", dead_letter="dlx"), "order.*")
    topology.queues[0]["policy"] = "short"
    policy = {"vhost": "/", "name": "short", "pattern": ".*", "definition": {"max-length": 5}}
    file = tmp_path / "page.html"
    run(write_json(tmp_path / "in.json", topology.snapshot() | {"policies": [policy]}), "--view=flow", "-o", file)
    rows = explore(file, 'return texts("#panel li")', "#" + urlencode({"node": "queue:/:orders"}))
    assert {"x-dead-letter-exchange = dlx", "short", "max-length = 5", "eventsorder.*", "billing"} <= set(rows)


def test_an_entity_does_not_join_one_senders_events_to_anothers_readers(tmp_path):
    topology = Topology()
    topology.exchange("events")
    for sender, reader in [("till", "mailer"), ("web", "reports")]:
        topology.bind("events", topology.queue(reader, reader), f"{sender}.sale.completed")
    file = page_of(tmp_path, topology, "--view=apps")
    assert explore(file, 'await name("till").click(); await press("0"); return lit()') == ["mailer", "sale", "till"]


def test_names_stay_text(tmp_path):
    names = ["</script><img src=x onerror=alert(1)>", "<!--<script>", '"\\u003c\u2028', "<!-- views -->", "__proto__"]
    topology = Topology(vhost=names[0])
    topology.exchange("events")
    for name in names:
        topology.bind("events", topology.queue(name, name, dead_letter=name), name)
    script = """const titles = [];
        for (const text of ["onerror", "<!--<", "u003c", "views -->", "__proto__"]) {
            await find(text);
            titles.push(...await texts("#panel h2"));
        }
        await press("v");
        return [titles, await page.locator("img, script").count()];"""
    titles, elements = explore(page_of(tmp_path, topology, "--view=flow"), script)
    assert [title[:7] for title in titles] == [name[:7] for name in names] and titles[0] == names[0]
    assert elements == 3


def test_five_thousand_queues_need_few_elements_and_references_jump(tmp_path):
    topology = generate("services", 5000)
    waiting = next(queue for queue in topology.queues if queue["name"].endswith(".wait"))
    hub = waiting["arguments"]["x-dead-letter-exchange"]
    shard = next(queue["name"] for queue in topology.queues if queue["name"].endswith(".shard-5"))
    script = f"""const seen = [await page.isVisible("#overview")];
        await find("{waiting['name']}");
        await page.locator(".selected .reference").click();
        seen.push((await texts(".selected text"))[0], await page.locator("*").count() < 5000);
        await find("{shard}");
        return [...seen, await texts("#panel h2"), (await texts(".selected text")).includes("8 queues")];"""
    assert explore(page_of(tmp_path, topology, "--view=flow"), script) == [True, hub, True, [shard], True]
