// JSON that keeps numbers as they were written. An id or an amount must not be shown, or sent back,
// as its neighbour.

/** A number that JavaScript would spell differently, such as 1.10 or 1e400. */
export class Exact extends Number {
  #text;

  constructor(text) {
    super(text);
    this.#text = text;
  }

  toString() {
    return this.#text;
  }

  toJSON() {
    return JSON.rawJSON(this.#text);
  }
}

export const isNumber = (value) =>
  typeof value === "number" || typeof value === "bigint" || value instanceof Exact;

// The fields of an answer that hold an agent's or another system's values.
const THEIRS = [
  "arguments",
  "proposal_data",
  "edits",
  "result",
  "observed",
  "present",
  "before",
  "after",
];

function number(value, text = String(value)) {
  if (/^-?\d+$/.test(text)) return Number.isSafeInteger(value) ? value : BigInt(text);
  return String(value) === text ? value : new Exact(text);
}

export const parseExactly = (text) =>
  JSON.parse(text, (_, value, context) =>
    typeof value === "number" ? number(value, context?.source) : value,
  );

/** Greenroom's own figures, such as a ratio of 1.0, are ordinary numbers. */
function withOwnFigures(value) {
  if (value instanceof Exact) return value.valueOf();
  if (typeof value === "object" && value !== null)
    for (const name of Object.keys(value))
      if (!THEIRS.includes(name)) value[name] = withOwnFigures(value[name]);
  return value;
}

/** One of Greenroom's answers. */
export const parse = (text) => withOwnFigures(parseExactly(text));

export const stringify = (value, indent) =>
  JSON.stringify(
    value,
    (_, each) => (typeof each === "bigint" ? JSON.rawJSON(String(each)) : each),
    indent,
  );

export const same = (one, other) => stringify(one) === stringify(other);
