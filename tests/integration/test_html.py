import re
import subprocess

import pytest

from exploring import address, explore, page_of
from lab.shapes import Topology, generate
from product import EXAMPLES, run, write_json


@pytest.fixture
def lab(tmp_path):
    file = tmp_path / "lab.html"
    run(f"--read-topology={EXAMPLES}/hacklab/topology.json", f"--with={EXAMPLES}/hacklab/notes.yaml", "-o", file)
    return file


def cases():
    """Two queues that share a dead-letter exchange, and a third that binds by a pattern."""
    topology = Topology()
    topology.exchange("events")
    topology.exchange("dead", "direct")
    for name in ("case", "uac"):
        topology.bind("events", topology.queue(name, f"{name}-reader", dead_letter="dead"), f"{name}.update")
        topology.bind("dead", topology.queue(f"{name}.dlq"), f"{name}.update")
        topology.publish(f"{name}-sender", "events", f"{name}.update")
    topology.bind("events", topology.queue("audit", "auditor"), "case.*")
    return topology


@pytest.fixture(params=["chromium", "firefox-esr"])
def browser(request):
    version = subprocess.run([request.param, "--version"], check=True, capture_output=True, text=True).stdout
    if "Firefox" in version and int(re.search(r"\d+", version)[0]) <= 140:
        pytest.skip("Playwright cannot drive Firefox ESR 140 or older; Debian's security updates have a newer one")
    return request.param


def test_a_selection_and_a_key_get_pictures_of_their_own(tmp_path, browser):
    script = """await click(name("uac"));
        const seen = [await drawn(), await allOnStage()];
        await find("case.update");
        seen.push(await drawn(), await texts("#verdict"));
        await click("#back");
        return [...seen, (await drawn()).length];"""
    assert explore(page_of(tmp_path, cases().snapshot(), "--view=flow"), script, browser=browser) == [
        ["dead", "events", "uac", "uac-reader", "uac-sender", "uac.dlq"],
        True,
        ["audit", "auditor", "case", "case-reader", "case-sender", "events"],
        ["Reaches 2 queues."],
        12,
    ]


def test_a_reader_shows_where_its_own_rejects_end_up(tmp_path):
    script = 'return [await drawn(), await texts("#panel section:last-child > *")]'
    page = page_of(tmp_path, cases().snapshot(), "--view=flow")
    boxes, (heading, _) = explore(page, script, address(node="application:uac-reader"))
    assert boxes == ["dead", "events", "uac", "uac-reader", "uac-sender", "uac.dlq"]
    assert heading == "What it rejects goes to"


def test_a_shared_waiting_queue_is_near_only_to_the_queues_that_it_serves(tmp_path):
    topology = cases()
    topology.bind(topology.exchange("later", "fanout"), topology.queue("waiting"))
    topology.queues[-1]["arguments"] = {"x-dead-letter-exchange": ""}
    topology.queue("job", dead_letter="later")
    topology.queues[-1]["arguments"]["x-dead-letter-routing-key"] = "job"
    script = 'return listsAt(["#node=queue:/:uac", "#node=queue:/:job"])'
    other, served = explore(page_of(tmp_path, topology.snapshot(), "--view=flow"), script)
    assert other["Comes through exchanges"] == ["exchange:/:events"] and "May get the rejects of" not in other
    assert served["May get the rejects of"] == ["queue:/:waiting"]


def test_one_widens_steps_on_and_asks_for_a_path(lab):
    script = """await click(name("door.entry.twitter"));
        const seen = [await drawn()];
        await click("#depth >> text=all");
        seen.push(await drawn());
        await click(name("door.entry"));
        seen.push(await texts("#depth [aria-current=true]"));
        await click("#path"); await page.keyboard.type("sign0"); await press("Enter");
        seen.push(await texts("#panel li a"));
        await press("p"); await page.keyboard.type("powergraph"); await press("Enter");
        return [...seen, await texts("#verdict")];"""
    near, everything, depth, way, no_way = explore(lab, script)
    assert near == ["card_event", "door.entry", "door.entry.twitter", "hacklab_door_tweeter"]
    assert set(everything) - set(near) == {"Building Door System", "Twitter"}
    assert depth == ["1"]
    assert (way[0], way[3], way[-1], len(way)) == ("door.entry", "notification.general", "LED Sign sign0", 9)
    assert no_way[0].startswith("Nothing on this page takes a message")


def test_pan_zoom_back_and_resize(lab):
    script = """const places = [];
        const note = async () => { await settle(); places.push(await name("eight").boundingBox()); };
        await note();
        await page.mouse.move(700, 500); await page.mouse.down();
        await page.mouse.move(760, 530); await page.mouse.up();
        await note();
        await untilMoved(() => page.mouse.wheel(0, -200)); await note();
        await click(name("eight")); await page.goBack(); await note();
        await press("0", "ArrowRight"); await note();
        await untilMoved(() => page.setViewportSize({ width: 900, height: 600 }));
        return [places, await allOnStage()];"""
    (start, dragged, wheeled, back, panned), refitted = explore(lab, script)
    assert (dragged["x"] - start["x"], dragged["y"] - start["y"]) == pytest.approx((60, 30), abs=1)
    assert wheeled["width"] > start["width"] * 1.2 and back == pytest.approx(wheeled, abs=1)
    assert panned["x"] == pytest.approx(start["x"] - 80, abs=1)
    assert refitted


def test_keys_links_and_theme(lab):
    script = """const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
        const seen = [await texts("[role=alert]")];
        await find("statssignd");
        await press("ArrowDown", "ArrowDown");
        await page.waitForFunction(() => document.querySelector("#panel").scrollTop > 0);
        await click("#copy");
        await page.locator("#copy:text('Copied')").waitFor();
        seen.push(await page.evaluate(async () => (await navigator.clipboard.readText()) === location.href));
        seen.push(await texts("#copy"));
        await press("/"); await page.keyboard.type("x");
        seen.push(await page.inputValue("#search"));
        await press("Escape", "v");
        seen.push(await heading(), await texts("#views [aria-current=true]") != "flow", await paper());
        await press("t");
        return [...seen, await paper()];"""
    options = {"colorScheme": "dark", "permissions": ["clipboard-read", "clipboard-write"]}
    gone, *rest = explore(lab, script, address(node="queue:/:old"), viewport={"width": 1000, "height": 300}, **options)
    assert gone[0].startswith("queue:/:old is not on this page")
    assert rest == [True, ["Copied ✓"], "x", "statssignd", True, "rgb(20, 20, 20)", "rgb(255, 255, 255)"]


def test_search_covers_other_views_owners_and_descriptions(tmp_path):
    notes = tmp_path / "notes.yaml"
    notes.write_text("nodes:\n- {name: auditor, kind: application, owner: legal, description: Keeps the books}\n")
    topology = cases()
    topology.queues[0]["policy"] = "short"
    policy = {"vhost": "/", "name": "short", "pattern": "^case$", "definition": {"max-length": 5}}
    script = """const seen = [];
        for (const text of ["legal", "the books", "uac.dlq"]) { await find(text); seen.push(await heading()); }
        await go("#node=queue:/:case");
        return [seen, await texts("#panel li")];"""
    page = page_of(tmp_path, topology.snapshot() | {"policies": [policy]}, "--view=apps", f"--with={notes}")
    found, rows = explore(page, script)
    assert found == ["auditor", "auditor", "uac.dlq"]
    assert {"x-dead-letter-exchange = dead", "short", "max-length = 5", "eventscase.update"} <= set(rows)


def test_findings_are_listed_and_marked_and_each_name_of_a_stack_is_a_link(tmp_path):
    topology = cases()
    topology.bind("events", "lost", "lost")
    for name in ("north", "south", "west"):
        topology.bind("events", topology.queue(name, "courier"), "parcel")
    script = """const seen = [await texts(".node:has(.mark.error) > title")];
        await click(name("south"));
        seen.push(await heading());
        await press("Escape"); await click("#panel a:has-text('lost')");
        return [...seen, await heading(), await texts(".node:has(.mark.error) > title")];"""
    page = page_of(tmp_path, topology.snapshot(), "--view=flow", "--layout=bus")
    assert explore(page, script) == [["lost"], "south", "lost", ["lost"]]


def test_an_entity_does_not_join_one_senders_events_to_anothers_readers(tmp_path):
    topology = Topology()
    topology.exchange("events")
    for sender, reader in [("till", "mailer"), ("web", "reports")]:
        topology.bind("events", topology.queue(reader, reader), f"{sender}.sale.completed")
    file = page_of(tmp_path, topology.snapshot(), "--view=apps")
    assert explore(file, 'await click(name("till")); return drawn()') == ["mailer", "sale", "till"]


def test_a_route_page_and_a_diff_page_say_what_they_show(tmp_path):
    before, after = cases(), cases()
    after.bindings.pop()
    old, new = before.save(tmp_path / "old.json"), after.save(tmp_path / "new.json")
    run("route", "events", "case.update", f"--read-topology={old}", "-o", tmp_path / "route.html")
    run("diff", old, new, "-o", tmp_path / "diff.html", status=1)
    script = f"""const seen = [await heading(), await texts("#panel section:first-of-type :is(h3, a)")];
        await page.goto("{(tmp_path / 'diff.html').as_uri()}");
        seen.push(await heading());
        await click("#panel a:has-text('case.*'):has-text('binding')");
        seen.push(await heading());
        await page.goBack(); await click("#panel a:has-text('auditor no longer gets case.update from case-sender')");
        return [...seen, await heading()];"""
    message, result, sides, changed, affected = explore(tmp_path / "route.html", script)
    assert message == '"case.update" to exchange events' and result == ["Reaches 2 queues", "queue audit", "queue case"]
    assert f"{old} → {new}" in sides and (changed, affected) == ("audit", "auditor")


def test_names_stay_text(tmp_path):
    names = ["</script><img src=x onerror=alert(1)>", "<!--<script>", '"\\u003c\u2028', "<!-- data -->", "__proto__"]
    topology = Topology(vhost=names[0])
    topology.exchange("events")
    for name in names:
        topology.bind("events", topology.queue(name, name, dead_letter=name), name)
    script = """const titles = [];
        for (const text of ["onerror", "<!--<", "u003c", "data -->", "__proto__"]) {
            await find(text);
            titles.push(await heading());
        }
        await press("Escape", "v");
        return [titles, await page.locator("img, script").count()];"""
    titles, elements = explore(page_of(tmp_path, topology.snapshot(), "--view=flow"), script)
    assert [title[:7] for title in titles] == [name[:7] for name in names] and titles[0] == names[0]
    assert elements == 2


def test_a_large_broker_opens_on_groups_and_each_answer_fits_the_screen(tmp_path):
    topology = generate("services", 5000)
    page = page_of(tmp_path, topology.snapshot(), "--view=flow")
    assert page.stat().st_size < 4_000_000
    hub_of = {row["destination"]: row["source"] for row in topology.bindings}
    services = {row["application"]: hub_of[row["name"]] for row in topology.consumers[::400]}
    script = f"""const seen = [await page.locator(".node").count()];
        for (const group of ["▸ fraud", "▸ applications", "▸ fraud-api …"]) await click(`#picture >> text=${{group}}`);
        await click(name("fraud-api"));
        seen.push(await heading());
        const before = (await drawn()).length;
        await click(page.locator(".crowd").first());
        seen.push((await drawn()).length > before);
        await click("#back");
        seen.push(await page.locator(".open-group").count());
        for (const [service, hub] of Object.entries({services})) {{
            await go(`#node=application:${{service}}`);
            seen.push(await allOnStage() && (await drawn()).includes(hub) && (await texts("#panel a")).includes(hub));
        }}
        return seen;"""
    assert explore(page, script) == [16, "fraud-api", True, 3, *[True] * len(services)]


def test_group_by_chooses_the_groups_and_a_phone_has_room_for_the_picture(tmp_path):
    file = tmp_path / "page.html"
    run(
        write_json(tmp_path / "in.json", generate("vhosts", 12).snapshot()),
        "--view=flow",
        "--group-by=vhost",
        "-o",
        file,
    )
    script = """await click(name("▸ tenant-0")); await click(name("events"));
        return [await page.locator("header").boundingBox(), await page.locator("#stage").boundingBox(),
            await allOnStage(), await page.evaluate(() => document.documentElement.scrollWidth)];"""
    header, stage, fits, width = explore(file, script, viewport={"width": 390, "height": 800})
    assert header["height"] < 100 and stage["width"] == width == 390 and stage["height"] > 400 and fits
