// The words beside the picture, and the bar above it.

import { hrefIn, readAddress } from "./address.js";
import { countsByKind, html, svg } from "./dom.js";
import { drawOutline, penOf, SAMPLE } from "./drawing.js";
import { describe, nodeLink, remarkRow, remarkSections, section } from "./lists.js";

/** @import { Answer, Part } from "./answer.js" */
/** @import { Book, Vertex, View } from "./data.js" */

const MAX_KEYS_IN_A_ROW = 8;

/** @param {View} view */
function legendOf(view) {
  const swatch = (/** @type {SVGElement} */ shape) =>
    svg("svg", { class: "swatch", viewBox: `0 0 ${SAMPLE.width / 2} ${SAMPLE.height}`, preserveAspectRatio: "none" }, [
      shape,
    ]);
  const kinds = [...Map.groupBy(view.nodes, (node) => node.kind).values()];
  const boxes = kinds.map((nodes) => {
    const usual = [...Map.groupBy(nodes, (node) => node.look)].sort((a, b) => b[1].length - a[1].length)[0][0];
    return [
      swatch(drawOutline({ ...usual, width: 2 }, { ...SAMPLE, width: SAMPLE.width / 2 })),
      countsByKind(nodes)[0],
    ];
  });
  const looks = new Set(view.links.map((link) => link.look));
  const lines = [...Map.groupBy(looks, (look) => [look.colour, look.dash].join()).values()].map((alike) => [
    swatch(svg("path", { d: "M0,17H50", ...penOf({ ...alike[0], width: 5 }) })),
    [...new Set(alike.map((look) => look.meaning))].join(", "),
  ]);
  return section("Legend", [...boxes, ...lines], (row) => row);
}

/**
 * @param {Book} book
 * @param {View} view
 * @returns {HTMLElement[]} The panel while nothing is selected.
 */
export function wholePanel(book, view) {
  const hint = "Click a box to see what it gets and what it sends, or search for a name or a routing key.";
  const lists = remarkSections(book, view);
  const findings = lists.length > 0 ? [html("h2", {}, ["Findings of check"]), ...lists] : [];
  return [
    html("h2", {}, [book.title || `The ${view.name} view`]),
    ...(book.title ? [] : [html("p", {}, [hint])]),
    ...view.notes.map((note) => html("p", {}, [html("small", {}, [`Note: ${note}`])])),
    // A page with a title is there for its lists.
    ...(book.title ? [...lists, ...legendOf(view)] : [...legendOf(view), ...findings]),
  ];
}

/**
 * @param {Part} part
 * @param {View} view
 */
function partSection({ heading, nodes, reach }, view) {
  return section(heading, nodes, (node) => {
    const links = (reach.upstream ? node.outgoing : node.incoming).filter(
      (link) => link.label && reach.links.has(link),
    );
    const labels = [...new Set(links.map((link) => link.label))];
    const text = [...labels.slice(0, MAX_KEYS_IN_A_ROW), ...(labels.length > MAX_KEYS_IN_A_ROW ? ["…"] : [])].join(
      ", ",
    );
    return [nodeLink(node, view), ...(text ? [html("small", {}, [text])] : [])];
  });
}

/**
 * @param {Vertex} exchange
 * @param {View} view
 */
function keyForm(exchange, view) {
  const words = "Try a routing key here";
  const value = readAddress().key ?? "";
  const field = /** @type {HTMLInputElement} */ (
    html("input", { id: "key", placeholder: words, "aria-label": words, value })
  );
  const form = html("form", {}, [field]);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    location.hash = hrefIn(view.name, { node: exchange.id, key: field.value });
  });
  return form;
}

function copyButton() {
  const button = html("button", { id: "copy" }, ["Copy link"]);
  // A page that came by plain HTTP, or in a frame, gets no clipboard.
  const showLink = () => {
    const field = /** @type {HTMLInputElement} */ (
      html("input", { value: location.href, readonly: "", "aria-label": "Link" })
    );
    button.replaceWith(field);
    field.select();
  };
  const copy = async () => navigator.clipboard.writeText(location.href);
  button.addEventListener("click", () => copy().then(() => (button.textContent = "Copied ✓"), showLink));
  return button;
}

/**
 * @param {Answer} answer
 * @param {() => void} askForPath
 * @returns {HTMLElement[]}
 */
export function answerPanel({ kind, view, node, far, verdict, parts }, askForPath) {
  const title = {
    around: node.title,
    key: `“${readAddress().key}” to ${node.title}`,
    path: `${node.title} to ${far?.title}`,
  };
  const pathButton = html("button", { id: "path", title: "Find the way to another node ( p )" }, ["Path to…"]);
  pathButton.addEventListener("click", askForPath);
  const own = kind === "around" ? node : { captions: [], findings: [], facts: [] };
  const facts = (/** @type {boolean} */ leading) =>
    own.facts
      .filter(([heading]) => ["Description", "Owner"].includes(heading) === leading)
      .flatMap(([heading, text]) => section(heading, text.split("\n"), (line) => [line]));
  return [
    html("h2", {}, [title[kind]]),
    ...(kind === "around" ? [html("small", {}, [[describe(node), ...own.captions].join(" · ")])] : []),
    html("p", { id: "verdict" }, [verdict]),
    html("p", {}, [pathButton, " ", copyButton()]),
    ...(node.traits.has("takes-keys") ? [keyForm(node, view)] : []),
    ...section("Findings", own.findings, (finding) => remarkRow(finding)),
    ...facts(true),
    ...parts.flatMap((part) => partSection(part, view)),
    ...facts(false),
  ];
}

/**
 * @param {Answer} answer
 * @returns {HTMLElement[]} The way back, and the way further out.
 */
export function answerBar({ kind, view, node, reaches }) {
  const back = html("a", { id: "back", class: "button", href: hrefIn(view.name), title: "( Esc )" }, ["← Everything"]);
  if (kind !== "around")
    return [back, html("a", { class: "button", href: hrefIn(view.name, { node: node.id }) }, [`Around ${node.title}`])];
  const now = readAddress().depth ?? 1;
  if (now === 1 && !reaches.some((reach) => reach.goesOn)) return [back];
  const choices = [1, 2, 3, Infinity].map((depth) => {
    const href = hrefIn(view.name, { node: node.id, depth: depth > 1 ? depth : undefined });
    return html("a", { href, "aria-current": String(depth === now) }, [depth < Infinity ? String(depth) : "all"]);
  });
  return [
    back,
    html("nav", { id: "depth", class: "choices", title: "How many services away to look" }, [
      "Distance\u00a0",
      ...choices,
    ]),
  ];
}

/**
 * @param {View} view
 * @param {string} [gone] The id of a node that the address names and the page lacks.
 * @returns {HTMLElement[]}
 */
export function wholeBar(view, gone) {
  if (gone !== undefined) {
    return [
      html("span", { class: "error", role: "alert" }, [
        `${gone} is not on this page. It may have been removed, renamed or filtered out.`,
      ]),
    ];
  }
  if (view.picture !== undefined) return [];
  const close = html("a", { class: "button", href: `#view=${view.name}` }, ["Close all"]);
  const hint = html("span", {}, ["Click a group to open it. Point at a box to count its connections."]);
  return readAddress().open?.length ? [close, hint] : [hint];
}
