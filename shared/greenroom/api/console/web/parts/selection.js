// Rows that someone has ticked.

import { useState } from "preact/hooks";
import { html } from "../core/html.js";

export function useSelection() {
  const [ids, set] = useState([]);
  const without = (before, id) => before.filter((each) => each !== id);
  return {
    ids,
    set,
    has: (id) => ids.includes(id),
    toggle: (id) => set((before) => (before.includes(id) ? without(before, id) : [...before, id])),
    remove: (id) => set((before) => without(before, id)),
    clear: () => set([]),
  };
}

export const tickBox = (title, selection, id) => html`
  <input type="checkbox" aria-label=${title} checked=${selection.has(id)}
    onInput=${() => selection.toggle(id)} />`;
