import { byId, html } from "./dom.js";
import { matchesFor } from "./matches.js";

/** @import { Vertex, View } from "./data.js" */
/** @import { Match } from "./matches.js" */

const MAX_RESULTS = 40;
const PROMPT = "Search names, owners and descriptions, or try a routing key  ( / )";

/** The search field and its list of matches. */
export class Search {
  #field = /** @type {HTMLInputElement} */ (byId("search"));
  #list = byId("results");
  /** @type {Match[]} */
  #listed = [];
  #active = 0;
  /** @type {Vertex | undefined} */
  #pathStart;

  /** @param {() => View[]} views The present one first. */
  constructor(views) {
    this.views = views;
    this.#field.placeholder = PROMPT;
    for (const type of ["input", "focus"]) this.#field.addEventListener(type, () => this.#update());
    this.#field.addEventListener("blur", () => this.#close());
    this.#field.addEventListener("keydown", (event) => this.#key(event));
    // Keeps the field's focus, and so the list, until the click has landed.
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** @param {Vertex} [pathStart] Asks for the other end of a path from here. */
  open(pathStart) {
    this.#pathStart = pathStart;
    if (pathStart) Object.assign(this.#field, { value: "", placeholder: `Path from ${pathStart.title} to…` });
    this.#field.focus();
    this.#field.select();
  }

  #close() {
    this.#pathStart = undefined;
    this.#field.placeholder = PROMPT;
    this.#show([], []);
  }

  #update() {
    const start = this.#pathStart;
    const matches = matchesFor(
      this.views().filter((view) => !start || view.byId.has(start.id)),
      this.#field.value,
      start,
    );
    this.#listed = matches.slice(0, MAX_RESULTS);
    const rows = this.#listed.map((match, index) => {
      const row = html("li", { role: "option", id: `result-${index}` }, [
        match.title,
        html("small", {}, [match.note()]),
      ]);
      row.addEventListener("click", () => this.#choose(match));
      return row;
    });
    const rest = matches.length - rows.length;
    if (rest > 0 || (rows.length === 0 && this.#field.value.trim())) {
      rows.push(
        html("li", {}, [html("small", {}, [rest > 0 ? `and ${rest.toLocaleString("en")} more` : "Nothing matches"])]),
      );
    }
    this.#show(rows, matches);
    this.#activate(0);
  }

  /**
   * @param {HTMLElement[]} rows
   * @param {Match[]} matches Their boxes are outlined.
   */
  #show(rows, matches) {
    this.#list.replaceChildren(...rows);
    this.#list.hidden = rows.length === 0;
    this.#field.ariaExpanded = String(rows.length > 0);
    const ids = new Set(matches.map(({ node }) => node.id));
    for (const box of document.querySelectorAll("[data-id]"))
      box.classList.toggle("found", ids.has(String(box.getAttribute("data-id"))));
  }

  /** @param {number} index */
  #activate(index) {
    this.#active = (index + this.#listed.length) % this.#listed.length || 0;
    this.#listed.forEach((_, row) => (this.#list.children[row].ariaSelected = String(row === this.#active)));
    this.#list.children[this.#active]?.scrollIntoView({ block: "nearest" });
    this.#field.setAttribute("aria-activedescendant", `result-${this.#active}`);
  }

  /** @param {Match} match */
  #choose(match) {
    location.hash = match.href();
    byId("panel").focus();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.isComposing) return;
    if (event.key === "ArrowDown") this.#activate(this.#active + 1);
    else if (event.key === "ArrowUp") this.#activate(this.#active - 1);
    else if (event.key === "Enter" && this.#listed.length > 0) this.#choose(this.#listed[this.#active]);
    else if (event.key === "Escape") byId("stage").focus();
    else return;
    event.preventDefault();
  }
}
