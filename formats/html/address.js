// The page's address holds its state, so that links and the browser's Back button just work.

/**
 * @typedef {object} Address
 * @property {string} [view]
 * @property {string} [node] The id of the selected node.
 * @property {number} [depth] How many services away to look; 1 if not given.
 * @property {string} [to] The id of the far end of a path.
 * @property {string} [key] A routing key to try at the node.
 * @property {string[]} [open] The groups that are open.
 * @property {string[]} [more] The crowds of which more is shown, once for each time that it was asked for.
 */

/** @returns {Address} */
export function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const [view, node, to, key] = ["view", "node", "to", "key"].map((name) => parts.get(name) ?? undefined);
  const depth = Number(parts.get("depth"));
  return {
    view,
    node,
    depth: depth > 1 ? depth : undefined,
    to,
    key,
    open: parts.getAll("open"),
    more: parts.getAll("more"),
  };
}

/** @param {Address} address */
export function hrefOf(address) {
  const parts = Object.entries(address).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => [name, String(value)]),
  );
  return `#${new URLSearchParams(parts)}`;
}

/**
 * The address of a new question. Nothing of the last one stays but which groups are open, for the way back.
 * @param {string} view
 * @param {Address} question
 */
export function hrefIn(view, question = {}) {
  const now = readAddress();
  return hrefOf({ view, ...question, open: now.view === view ? now.open : [] });
}
