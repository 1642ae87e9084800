import { byId, html } from "./dom.js";
import { describe } from "./panel.js";

/** @import { Model } from "./model.js" */

const MAX_RESULTS = 40;

/**
 * Makes the search field work.
 * @param {() => Model} currentModel
 * @param {(nodes: number[] | undefined) => void} onMatches Gets nothing when the search ends.
 * @param {(node: number) => void} onChoice
 */
export function startSearch(currentModel, onMatches, onChoice) {
  const field = /** @type {HTMLInputElement} */ (byId("search"));
  const list = byId("results");
  /** @type {{node: number, key?: string}[]} */
  let listed = [];
  let active = 0;

  /** @param {boolean} open */
  function setOpen(open) {
    list.hidden = !open;
    field.ariaExpanded = String(open);
  }

  /** @param {number} index */
  function activate(index) {
    active = (index + listed.length) % listed.length || 0;
    listed.forEach((_, row) => (list.children[row].ariaSelected = String(row === active)));
    list.children[active]?.scrollIntoView({ block: "nearest" });
    field.setAttribute("aria-activedescendant", `result-${active}`);
  }

  /** @param {number} node */
  function choose(node) {
    field.blur();
    onChoice(node);
  }

  function update() {
    const model = currentModel();
    const matches = model.search(field.value);
    listed = matches.slice(0, MAX_RESULTS);
    const rows = listed.map(({ node, key }, index) => {
      const found = model.data.nodes[node];
      const note = html("small", {}, [key ? `${describe(found)} · ${key}` : describe(found)]);
      const row = html("li", { role: "option", id: `result-${index}` }, [found.title, note]);
      row.addEventListener("click", () => choose(node));
      return row;
    });
    const rest = matches.length - listed.length;
    if (rest > 0 || rows.length === 0) {
      rows.push(html("li", {}, [html("small", {}, [rest > 0 ? `and ${rest} more` : "Nothing matches"])]));
    }
    list.replaceChildren(...rows);
    setOpen(field.value.trim() !== "");
    activate(0);
    onMatches(list.hidden ? undefined : matches.map(({ node }) => node));
  }

  field.addEventListener("input", update);
  field.addEventListener("focus", update);
  field.addEventListener("blur", () => {
    setOpen(false);
    onMatches(undefined);
  });
  // Keeps the field's focus, and so the list, until the click has landed.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  field.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown") activate(active + 1);
    else if (event.key === "ArrowUp") activate(active - 1);
    else if (event.key === "Enter" && listed.length > 0) choose(listed[active].node);
    else if (event.key === "Escape") byId("stage").focus();
    else return;
    event.preventDefault();
  });
}
