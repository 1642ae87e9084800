// Boxes and lines as SVG elements, for the pictures that the page lays out itself.

import { svg } from "./dom.js";

/** @import { BoxLook, LineLook, Pen, Remark, Vertex } from "./data.js" */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Point & Size} Rect */
/**
 * @typedef {Size & {element: Element, focus?: Rect & {below: number}}} Scene
 *   If it would fit the stage only at a scale `below` that of its `focus`, that part is shown instead.
 */
/** @typedef {{text: string, size: number, ink: string}} TextLine */
/** @typedef {Size & {lines: TextLine[]}} Words */
/** @typedef {Size & {words: Words, look: BoxLook, href: string, findings: Remark[], node?: Vertex}} Card */

export const INK = "#14181f";
export const MUTED_INK = "#3d4550";
const NAME_SIZE = 14;
export const SMALL_SIZE = 12;
const LEADING = 1.25;
const MAX_LINE_LENGTH = 28;
const MAX_WRAPPED_LINES = 3;
const ARROW_LENGTH = 8;
/** The size of the box whose outline a look has. */
export const SAMPLE = { width: 100, height: 34 };
/** @type {Record<string, string>} */
const DASHES = { dashed: "5 3", dotted: "1 4" };

/** @type {BoxLook} For a box that stands for several nodes. */
const CROWD_LOOK = {
  fill: "#e1e6f2",
  colour: "#59626e",
  dash: "solid",
  width: 1,
  outline: "M0,0 100,0 100,34 0,34Z",
};

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/**
 * @param {string} text
 * @returns {string[]} Broken after a space, else a separator, where it can be, and cut if it is very long.
 */
function wrapped(text) {
  const pieces = new RegExp(
    `.{1,${MAX_LINE_LENGTH}}$|.{10,${MAX_LINE_LENGTH}} |.{10,${MAX_LINE_LENGTH}}[.,_/:-]|.{${MAX_LINE_LENGTH}}`,
    "gu",
  );
  const lines = text.match(pieces) ?? [];
  return lines.length > MAX_WRAPPED_LINES ? [...lines.slice(0, MAX_WRAPPED_LINES - 1), `…${lines.at(-1)}`] : lines;
}

/**
 * @param {TextLine[]} texts
 * @returns {Words}
 */
export function typeset(texts) {
  const lines = texts.flatMap((line) => wrapped(line.text).map((text) => ({ ...line, text })));
  ruler.font = "100px system-ui, sans-serif";
  const widths = lines.map(({ text, size }) => (ruler.measureText(text).width * size) / 100);
  return { lines, width: Math.max(0, ...widths), height: lines.reduce((sum, { size }) => sum + size * LEADING, 0) };
}

/**
 * @param {Words} words
 * @param {Point} middle
 * @param {Record<string, string>} attributes
 */
export function drawWords(words, middle, attributes = {}) {
  let top = middle.y - words.height / 2;
  return words.lines.map(({ text, size, ink }) => {
    top += size * LEADING;
    const place = { x: middle.x, y: top - size * 0.3, "text-anchor": "middle" };
    return svg("text", { ...place, "font-size": size, fill: ink, ...attributes }, [text]);
  });
}

/**
 * @param {string} title
 * @param {string[]} captions
 * @param {Pick<Card, "look" | "href" | "findings" | "node">} rest
 * @returns {Card}
 */
export function cardOf(title, captions, rest) {
  const small = captions.map((text) => ({ text, size: SMALL_SIZE, ink: MUTED_INK }));
  const words = typeset([{ text: title, size: NAME_SIZE, ink: INK }, ...small]);
  return { ...rest, words, width: Math.max(60, words.width + 28), height: Math.max(SAMPLE.height, words.height + 12) };
}

/**
 * @param {string} title
 * @param {string[]} captions
 * @param {Vertex[]} members
 * @param {string} href
 * @returns {Card} For several nodes. It has their findings, and the colour and reason of their worst backlog.
 */
export function cardForMany(title, captions, members, href) {
  const findings = [...new Set(members.flatMap((node) => node.findings))];
  const worst = members.find((node) => node.traits.has("red")) ?? members.find((node) => node.traits.has("amber"));
  if (!worst) return cardOf(title, captions, { look: CROWD_LOOK, href, findings });
  const look = { ...worst.look, dash: "solid", outline: CROWD_LOOK.outline };
  return cardOf(title, [...captions, `${worst.title}: ${worst.captions.at(-1)}`], { look, href, findings });
}

/**
 * Makes the sample's outline as large as the box. Its corners keep their size.
 * @param {BoxLook} look
 * @param {Size} size
 */
export function drawOutline(look, size) {
  const stretch = (/** @type {string} */ value, /** @type {"width" | "height"} */ side) =>
    Number(value) + ((Math.sign(Number(value) - SAMPLE[side] / 2) + 1) / 2) * (size[side] - SAMPLE[side]);
  const d = look.outline.replace(/([\d.]+),([\d.]+)/g, (_, x, y) => `${stretch(x, "width")},${stretch(y, "height")}`);
  return svg("path", { d, fill: look.fill, ...penOf(look) });
}

/** @param {Pen} look */
export function penOf({ colour, width, dash }) {
  return { stroke: colour, "stroke-width": width, "stroke-dasharray": DASHES[dash] ?? "none" };
}

/**
 * @param {Remark[]} findings
 * @param {Point} corner
 * @returns {SVGElement[]} A sign with their number, if there are any.
 */
export function drawMark(findings, { x, y }) {
  if (findings.length === 0) return [];
  const tone = findings.some((finding) => finding.tone === "error") ? "error" : "warning";
  const text = findings.length === 1 ? "!" : findings.length > 99 ? "99+" : String(findings.length);
  const type = { x, y: y + 3.5, fill: "#fff", "font-size": 10, "font-weight": "bold", "text-anchor": "middle" };
  const tip = findings
    .slice(0, 5)
    .map((finding) => finding.text)
    .join("\n");
  const parts = [
    svg("title", {}, [tip]),
    svg("circle", { cx: x, cy: y, r: 6 + 2 * text.length }),
    svg("text", type, [text]),
  ];
  return [svg("g", { class: `mark ${tone}` }, parts)];
}

/**
 * @param {Card} card
 * @param {Point} corner
 * @param {boolean} isSelected
 */
export function drawCard(card, { x, y }, isSelected = false) {
  const { width, height, node } = card;
  const halo = svg("rect", { class: "halo", x: -6, y: -6, width: width + 12, height: height + 12, rx: 9 });
  const role = { class: `node ${node?.kind ?? "crowd"}`, tabindex: 0, role: "link", "data-href": card.href };
  return svg("g", { ...role, ...(node && { "data-id": node.id }), transform: `translate(${x} ${y})` }, [
    ...(node ? [svg("title", {}, [node.name || node.title])] : []),
    ...(isSelected ? [halo] : []),
    drawOutline(card.look, card),
    ...drawWords(card.words, { x: width / 2, y: height / 2 }),
    ...drawMark(card.findings, { x: width - 3, y: 0 }),
  ]);
}

/**
 * @param {Point[]} curve A start, then three points for each Bézier piece.
 * @param {LineLook} look
 */
export function drawLine(curve, look) {
  const tip = curve[curve.length - 1];
  const before = curve.findLast(({ x, y }) => x !== tip.x || y !== tip.y) ?? tip;
  const angle = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  const [start, ...rest] = curve.map(({ x, y }) => `${x},${y}`);
  const head = {
    d: `M0,0 ${-ARROW_LENGTH},3.2 ${-ARROW_LENGTH},-3.2Z`,
    transform: `translate(${tip.x} ${tip.y}) rotate(${angle})`,
  };
  return svg("g", { class: "edge" }, [
    svg("path", { d: `M${start}C${rest.join(" ")}`, fill: "none", ...penOf(look) }),
    svg("path", { ...head, fill: look.hollow ? "#fff" : look.colour, stroke: look.colour }),
  ]);
}
