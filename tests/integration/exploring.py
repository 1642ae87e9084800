"""What the tests of the HTML page share."""

from urllib.parse import urlencode

from lab.browser import in_browser
from product import run, write_json

HELPERS = """
/** The page has dealt with its present address, and has been painted since. */
const settle = async () => {
    await page.waitForFunction(() => {
        if (window.handledHash === undefined) {
            window.handledHash = location.hash;
            addEventListener("hashchange", () => (window.handledHash = location.hash));
        }
        return window.handledHash === location.hash;
    });
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 20))));
};
/** For input that the page gets some time after the call has returned. */
const untilMoved = async (action) => {
    const before = await page.getAttribute("#picture", "transform");
    await action();
    await page.waitForFunction((was) => document.querySelector("#picture").getAttribute("transform") !== was, before);
};
const press = async (...keys) => { for (const key of keys) await page.keyboard.press(key); await settle(); };
const name = (text) => page.locator("#picture").getByText(text, { exact: true }).and(page.locator("text")).first();
const click = async (target) => { await (target.click ? target : page.locator(target)).click(); await settle(); };
const texts = async (selector) => { await settle(); return page.locator(selector).allTextContents(); };
const drawn = async () => (await texts("#picture .node > title")).sort();
const heading = async () => (await texts("#panel h2"))[0];
const find = async (text) => { await press("/"); await page.fill("#search", text); await press("Enter"); };
const go = async (hash) => { await page.evaluate((to) => (location.hash = to), hash); await settle(); };
const allOnStage = () => page.evaluate(() => {
    const stage = document.querySelector("#stage").getBoundingClientRect();
    return [...document.querySelectorAll("#picture .node")].map((box) => box.getBoundingClientRect()).every((box) =>
        box.left >= stage.left && box.right <= stage.right && box.top >= stage.top && box.bottom <= stage.bottom);
});
/** For each address, the ids that the panel lists under each heading. */
const listsAt = (hashes) => page.evaluate(async (all) => {
    const answers = [];
    for (const hash of all) {
        await new Promise((done) => { addEventListener("hashchange", done, { once: true }); location.hash = hash; });
        for (let more; (more = document.querySelector("#panel section button")); ) more.click();
        const idOf = (link) => new URLSearchParams(link.hash.slice(1)).get("node");
        const list = (part) => [part.firstChild.textContent, [...part.querySelectorAll("a")].map(idOf)];
        answers.push(Object.fromEntries([...document.querySelectorAll("#panel section")].map(list)));
    }
    return answers;
}, hashes);
await settle();
"""


def explore(file, script, *fragment, **options):
    return in_browser(file, HELPERS + script, *fragment, **options)


def address(**parts):
    return "#" + urlencode(parts)


def page_of(tmp_path, snapshot, *arguments):
    file = tmp_path / "page.html"
    run(write_json(tmp_path / "topology.json", snapshot), *arguments, "-o", file)
    return file
