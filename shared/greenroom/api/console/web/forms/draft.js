// What a form holds: JSON values, with these in the places that someone has touched.

import { isNumber } from "../core/json.js";

/** The `text` in a box, and the `value` that it stands for. `original` is what the box began with. */
export class Typed {
  constructor(text, value, original, problem = "") {
    Object.assign(this, { text, value, original, problem });
  }
}

/** The chosen option of a union, and that option's draft. */
export class Chosen {
  constructor(index, draft) {
    Object.assign(this, { index, draft });
  }
}

/** The JSON that a draft stands for. Empty entries of a list are left out. */
export function plain(draft) {
  if (draft instanceof Typed) return draft.value;
  if (draft instanceof Chosen) return plain(draft.draft);
  if (Array.isArray(draft)) return draft.map(plain).filter((each) => each !== undefined);
  if (typeof draft !== "object" || draft === null || isNumber(draft)) return draft;
  return Object.fromEntries(Object.entries(draft).map(([name, each]) => [name, plain(each)]));
}

export const originalOf = (draft) => (draft instanceof Typed ? draft.original : draft);
