// Joins the parts of the page, and handles its buttons and keys.

import { addressWith, readAddress } from "./address.js";
import { Camera } from "./camera.js";
import { Detail } from "./detail.js";
import { byId, countOf, html } from "./dom.js";
import { within } from "./highlight.js";
import { Model } from "./model.js";
import { Overview } from "./overview.js";
import { detailsOf } from "./panel.js";
import { startSearch } from "./search.js";

/** @import { Highlight } from "./highlight.js" */
/** @import { Box } from "./model.js" */

/** More boxes than this in view are too small to read, and too slow as SVG. */
const MAX_DETAILED_BOXES = 500;
const ZOOM_STEP = 1.4;
const PAN_STEP = 80;

const stage = byId("stage");
const panel = byId("panel");
const sources = new Map([...document.querySelectorAll("script[data-view]")].map((source) => [source.id, source]));
const viewNames = [...sources.keys()];
const camera = new Camera(stage, redraw, click);

/** @type {{model: Model, detail: Detail, overview: Overview}} */
let view;
/** @type {Highlight | undefined} */
let selection;
/** @type {Highlight | undefined} */
let found;
let shownBox = 0;
let frame = 0;

function redraw() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    const isClose = within(view.model.data.boxes, camera.visible).length <= MAX_DETAILED_BOXES;
    (isClose ? view.overview : view.detail).hide();
    (isClose ? view.detail : view.overview).draw(camera, found ?? selection);
  });
}

/** @param {string} name */
function openView(name) {
  const model = new Model(JSON.parse(sources.get(name)?.textContent ?? ""));
  const canvas = /** @type {HTMLCanvasElement} */ (byId("overview"));
  view = { model, detail: new Detail(byId("detail"), model.data), overview: new Overview(canvas, model.data) };
  for (const button of byId("views").children) button.ariaPressed = String(button.textContent === name);
  const kinds = [...Map.groupBy(model.data.nodes, (node) => node.kind)];
  const counts = kinds.map(([kind, nodes]) => countOf(nodes.length, kind).replace(/tys$/, "ties"));
  byId("summary").textContent = counts.join(", ");
}

/** @param {number} step */
function showBox(step) {
  if (selection?.selected === undefined) return;
  const boxes = view.model.boxesOf[selection.selected];
  shownBox = (shownBox + step) % boxes.length;
  camera.reveal(boxes[shownBox].rect);
}

/** @param {Box} [clicked] The box to stay at, if the node has several. */
function followAddress(clicked) {
  const address = readAddress();
  const name = viewNames.find((each) => each === address.view) ?? viewNames[0];
  const isNewView = name !== view?.model.data.view;
  if (isNewView) openView(name);
  const { model } = view;
  const selected = model.data.nodes.findIndex((node) => node.id === address.node);
  const hadFocus = panel.contains(document.activeElement);
  selection = selected < 0 ? undefined : { ...model.trace(selected, address.depth), selected };
  panel.hidden = !selection;
  panel.replaceChildren(...(selection ? detailsOf(model, selected, selection, () => showBox(1)) : []));
  panel.scrollTop = 0;
  if (hadFocus) (selection ? panel : stage).focus();
  if (isNewView) camera.fit(model.data.rect);
  shownBox = clicked ? model.boxesOf[selected].indexOf(clicked) : 0;
  showBox(0);
  redraw();
}

/**
 * @param {string} address
 * @param {Box} [clicked]
 */
function go(address, clicked) {
  if (address !== location.hash) history.pushState(null, "", address);
  followAddress(clicked);
}

/**
 * @param {number} [node] None clears the selection.
 * @param {Box} [clicked]
 */
function select(node, clicked) {
  const { data } = view.model;
  go(addressWith({ view: data.view, node: node === undefined ? undefined : data.nodes[node].id }), clicked);
}

/** @param {MouseEvent} event */
function click(event) {
  const target = event.target instanceof SVGElement ? event.target.dataset.target : undefined;
  if (target !== undefined) return select(Number(target));
  const box = within(view.model.data.boxes, [...camera.placeOf(event), 0, 0]).find(({ nodes }) => nodes.length > 0);
  select(box?.nodes[0], box);
}

/** @param {string} name The selected node stays selected if that view has it. */
function switchView(name) {
  go(addressWith({ view: name }));
}

/** @param {boolean} [dark] By default, the opposite of now. */
function setTheme(dark) {
  document.documentElement.classList.toggle("dark", dark);
  redraw();
}

/** @type {Record<string, () => void>} */
const keys = {
  "/": () => byId("search").focus(),
  "+": () => camera.zoom(ZOOM_STEP),
  "=": () => camera.zoom(ZOOM_STEP),
  "-": () => camera.zoom(1 / ZOOM_STEP),
  0: () => camera.fit(view.model.data.rect),
  n: () => showBox(1),
  t: () => setTheme(),
  v: () => switchView(viewNames.find((name) => name !== view.model.data.view) ?? viewNames[0]),
  Escape: () => select(),
  ArrowLeft: () => camera.pan(-PAN_STEP, 0),
  ArrowRight: () => camera.pan(PAN_STEP, 0),
  ArrowUp: () => camera.pan(0, -PAN_STEP),
  ArrowDown: () => camera.pan(0, PAN_STEP),
};

addEventListener("keydown", (event) => {
  if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});
for (const [id, key] of Object.entries({ "zoom-in": "+", "zoom-out": "-", fit: "0", theme: "t" })) {
  byId(id).addEventListener("click", keys[key]);
}
for (const name of viewNames.length > 1 ? viewNames : []) {
  const button = byId("views").appendChild(html("button", { title: `The ${name} view ( v )` }, [name]));
  button.addEventListener("click", () => switchView(name));
}
startSearch(
  () => view.model,
  (nodes) => {
    found = nodes && { nodes: new Set(nodes), edges: new Set(), upstream: 0, downstream: 0 };
    redraw();
  },
  (node) => {
    select(node);
    panel.focus();
  },
);

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
addEventListener("hashchange", () => followAddress());
setTheme(prefersDark.matches);
followAddress();
