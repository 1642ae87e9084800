// Joins the parts of the page: it shows what the address says, and handles the buttons and keys.

import { hrefIn, readAddress } from "./address.js";
import { answerAt } from "./answer.js";
import { answerScene } from "./answer_scene.js";
import { Camera } from "./camera.js";
import { Book } from "./data.js";
import { byId, html } from "./dom.js";
import { groupScene } from "./group_scene.js";
import { answerBar, answerPanel, wholeBar, wholePanel } from "./panel.js";
import { pictureScene } from "./picture_scene.js";
import { Search } from "./search.js";

/** @import { Vertex, View } from "./data.js" */

const ZOOM_STEP = 1.4;
const PAN_STEP = 80;

const [stage, panel] = [byId("stage"), byId("panel")];
const book = new Book(JSON.parse(byId("data").textContent));
const camera = new Camera(stage, byId("picture"), follow);
const search = new Search(() => [...new Set([shown.view, ...book.views])]);

/** @type {{hash?: string, view: View, node?: Vertex}} */
let shown = { view: book.views[0] };
/** @type {Map<string, {viewpoint: import("./camera.js").Viewpoint, scroll: number}>} How each address was left. */
const visited = new Map();

/** @param {Event} event At a part of the picture that leads somewhere. */
function follow({ target }) {
  const href = target instanceof Element && target.closest("[data-href]")?.getAttribute("data-href");
  if (href) location.hash = href;
}

/** @param {View} view The selected node stays selected if that view has it. */
function hrefOfView(view) {
  return hrefIn(view.name, { node: view.byId.get(shown.node?.id ?? "")?.id });
}

function show() {
  const address = readAddress();
  const asked = book.views.find((view) => view.name === address.view) ?? book.views[0];
  const view = book.viewWith(address.node, asked) ?? asked;
  const gone = [address.node, address.to].find((id) => id !== undefined && !view.byId.has(id));
  const node = gone === undefined ? view.byId.get(address.node ?? "") : undefined;
  const answer = node && answerAt(view, node, address);
  // What had the focus is about to go.
  const focused = [stage, panel].find((part) => part.contains(document.activeElement));
  shown = { hash: location.hash, view, node };

  const tab = (/** @type {View} */ each) =>
    html("a", { href: hrefOfView(each), "aria-current": String(each === view) }, [each.name]);
  byId("views").replaceChildren(...(book.views.length > 1 ? book.views.map(tab) : []));
  byId("bar").replaceChildren(...(answer ? answerBar(answer) : wholeBar(view, gone)));
  panel.replaceChildren(...(answer ? answerPanel(answer, () => search.open(node)) : wholePanel(book, view)));
  document.title = [node?.title, byId("home").textContent].filter(Boolean).join(" · ");
  const scene = answer
    ? answerScene(answer, stage)
    : view.picture
      ? pictureScene(view, view.picture)
      : groupScene(view, stage);
  const earlier = visited.get(placeName());
  camera.show(scene, earlier?.viewpoint);
  panel.scrollTop = earlier?.scroll ?? 0;
  focused?.focus();
}

/** The first view has two addresses: with its name, and without. */
function placeName() {
  return shown.hash || `#view=${shown.view.name}`;
}

/** @param {boolean} [dark] By default, the opposite of now. */
function setTheme(dark) {
  document.documentElement.classList.toggle("dark", dark);
}

/** @type {Record<string, (event: Event) => unknown>} */
const commands = {
  "/": () => search.open(),
  "+": () => camera.zoom(ZOOM_STEP),
  "=": () => camera.zoom(ZOOM_STEP),
  "-": () => camera.zoom(1 / ZOOM_STEP),
  0: () => camera.fit(),
  p: () => shown.node && search.open(shown.node),
  t: () => setTheme(),
  v: () => (location.hash = hrefOfView(book.views[(book.views.indexOf(shown.view) + 1) % book.views.length])),
  Escape: () => (location.hash = hrefIn(shown.view.name)),
};
/** @type {Record<string, [number, number]>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

addEventListener("keydown", (event) => {
  const { key } = event;
  if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Enter") follow(event);
  // In the panel, the arrows scroll it.
  if (key in arrows && !panel.contains(document.activeElement))
    camera.pan(arrows[key][0] * PAN_STEP, arrows[key][1] * PAN_STEP);
  if (!(key in commands)) return;
  event.preventDefault();
  commands[key](event);
});
for (const [id, key] of Object.entries({ "zoom-in": "+", "zoom-out": "-", fit: "0", theme: "t" })) {
  byId(id).addEventListener("click", commands[key]);
}
addEventListener("hashchange", () => {
  visited.set(placeName(), { viewpoint: camera.viewpoint, scroll: panel.scrollTop });
  show();
});
addEventListener("resize", () => {
  // A phone's keyboard resizes the window too, and must not take the field away from under it.
  if (document.activeElement?.id === "key") return camera.fit();
  visited.clear();
  show();
});
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
setTheme(prefersDark.matches);
if (book.title) byId("home").textContent = book.title;
show();
