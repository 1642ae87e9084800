// The page's data, which formats/page_rows.cpp writes as rows of numbers with each text once.

import { ANY_KEY, keysOf } from "./keys.js";

/** @import { Keys } from "./keys.js" */

/** @typedef {{colour: string, dash: string, width: number}} Pen */
/** @typedef {Pen & {fill: string, outline: string}} BoxLook */
/** @typedef {Pen & {kind: string, meaning: string, ink: string, hollow?: boolean}} LineLook */
/**
 * @typedef {object} Vertex
 * @property {string} id
 * @property {string} kind
 * @property {string} vhost
 * @property {string} name
 * @property {string} title
 * @property {string[]} captions
 * @property {BoxLook} look
 * @property {Set<string>} traits How a walk treats it; see views/walkable.hpp.
 * @property {Keys[]} holds The keys that can be in a queue.
 * @property {string[][]} facts Each a heading and its text.
 * @property {Link[]} incoming
 * @property {Link[]} outgoing
 * @property {Remark[]} findings
 */
/**
 * @typedef {object} Link A way that messages take.
 * @property {Vertex} from
 * @property {Vertex} to
 * @property {LineLook} look
 * @property {string} label
 * @property {Set<string>} traits
 * @property {Keys} takes The keys that it lets through.
 * @property {Keys | undefined} gives The key that it puts in their place.
 * @property {Keys[]} unless Keys that other links take away from it.
 */
/** @typedef {{text: string, tone: string, details: string, nodes: string[]}} Remark */
/** @typedef {{title: string, advice: string, remarks: Remark[], marks: boolean}} RemarkList */
/** @typedef {{name: string, members: Vertex[]}} Group */

/** Turns rows of numbers into what they stand for. */
class Lexicon {
  /** @type {Map<number, Set<string>>} */
  #traits = new Map();
  /** @type {Record<number, Keys>} */
  #keys = {};

  /** @param {{texts: string[], box_looks: BoxLook[], line_looks: LineLook[]}} data */
  constructor(data) {
    this.texts = data.texts;
    this.boxLooks = data.box_looks;
    this.lineLooks = data.line_looks;
  }

  /** @param {number} text */
  traits(text) {
    const traits = this.#traits.get(text) ?? new Set(this.texts[text].split(" "));
    this.#traits.set(text, traits);
    return traits;
  }

  /** @param {number} text The keys with a sign before them: `~` for a pattern, else `=`. */
  keys(text) {
    return (this.#keys[text] ??= keysOf(this.texts[text].slice(1), this.texts[text][0] === "~"));
  }

  /**
   * @param {any[]} row
   * @returns {Vertex}
   */
  vertex([idStart, idEnd, kind, vhost, name, title, captions, look, traits, holds, facts]) {
    const { texts } = this;
    return {
      id: texts[idStart] + texts[idEnd],
      kind: texts[kind],
      vhost: texts[vhost],
      name: texts[name],
      title: texts[title],
      captions: texts[captions] ? texts[captions].split("\n") : [],
      look: this.boxLooks[look],
      traits: this.traits(traits),
      holds: holds.map((/** @type {number} */ text) => this.keys(text)),
      facts: facts.flatMap((/** @type {number} */ text, /** @type {number} */ at) =>
        at % 2 ? [] : [[texts[text], texts[facts[at + 1]]]],
      ),
      incoming: [],
      outgoing: [],
      findings: [],
    };
  }

  /**
   * @param {number[]} row
   * @param {Vertex[]} nodes
   * @returns {Link}
   */
  link([from, to, look, label, traits, takes = 0, gives = 0, ...unless], nodes) {
    return {
      from: nodes[from],
      to: nodes[to],
      look: this.lineLooks[look],
      label: this.texts[label],
      traits: this.traits(traits),
      takes: takes ? this.keys(takes) : ANY_KEY,
      gives: gives ? this.keys(gives) : undefined,
      unless: unless.map((text) => this.keys(text)),
    };
  }
}

export class View {
  /**
   * @param {any} raw
   * @param {Lexicon} lexicon
   * @param {RemarkList[]} lists
   */
  constructor(raw, lexicon, lists) {
    /** @type {string} */
    this.name = raw.view;
    /** @type {string[]} */
    this.notes = raw.notes;
    /** @type {string | undefined} The whole view as SVG, unless it opens on its groups. */
    this.picture = raw.picture;
    /** @type {Vertex[]} */
    this.nodes = raw.nodes.map((/** @type {number[]} */ row) => lexicon.vertex(row));
    /** @type {Link[]} */
    this.links = raw.links.map((/** @type {number[]} */ row) => lexicon.link(row, this.nodes));
    /** @type {Group[]} */
    this.groups = raw.groups.map((/** @type {number[]} */ [name, ...members]) => ({
      name: lexicon.texts[name],
      members: members.map((member) => this.nodes[member]),
    }));
    this.byId = new Map(this.nodes.map((node) => [node.id, node]));
    for (const link of this.links) {
      link.from.outgoing.push(link);
      link.to.incoming.push(link);
    }
    for (const remark of lists.flatMap((list) => (list.marks ? list.remarks : []))) {
      for (const id of new Set(remark.nodes)) this.byId.get(id)?.findings.push(remark);
    }
  }
}

export class Book {
  /** @param {any} data */
  constructor(data) {
    const lexicon = new Lexicon(data);
    /** @type {string} What the page is of, if it is not a whole topology. */
    this.title = data.title;
    /** @type {RemarkList[]} */
    this.lists = data.lists.map((/** @type {any} */ list) => ({
      ...list,
      remarks: list.remarks.map((/** @type {number[]} */ row) => {
        const [text, tone, details, ...nodes] = row.map((number) => lexicon.texts[number]);
        return { text, tone, details, nodes };
      }),
    }));
    /** @type {View[]} The one to open in comes first. */
    this.views = data.views.map((/** @type {any} */ raw) => new View(raw, lexicon, this.lists));
  }

  /**
   * @param {string | undefined} id
   * @param {View} preferred
   * @returns {View | undefined} A view that has the node.
   */
  viewWith(id, preferred) {
    return [preferred, ...this.views].find((view) => id !== undefined && view.byId.has(id));
  }
}
