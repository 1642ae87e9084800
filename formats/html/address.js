// The page's address holds its state, so that links and the browser's Back button just work.

export function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  return { view: parts.get("view"), node: parts.get("node"), depth: Number(parts.get("depth")) || Infinity };
}

/**
 * @param {{view?: string, node?: string, depth?: string}} changes A part that is given as undefined is dropped.
 * @returns {string} The present address, changed.
 */
export function addressWith(changes) {
  const parts = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) parts.delete(name);
    else parts.set(name, value);
  }
  return `#${parts}`;
}
