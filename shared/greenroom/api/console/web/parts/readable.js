// Any JSON value, laid out for a person.

import { html } from "../core/html.js";
import { isNumber, same } from "../core/json.js";
import { label } from "../core/words.js";
import { Diff } from "./diff.js";
import { icon } from "./icons.js";

const LONG_TEXT = 160;

export function readable(value) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (isNumber(value) || (typeof value === "string" && value !== "")) return String(value);
  const entries = Object.entries(value ?? {});
  if (!entries.length) return html`<span class="muted">None</span>`;
  if (Array.isArray(value))
    return html`<ul class="values">${value.map((each) => html`<li>${readable(each)}</li>`)}</ul>`;
  return html`<dl>
    ${entries.map(([name, each]) => html`<dt>${label(name)}</dt><dd>${readable(each)}</dd>`)}
  </dl>`;
}

function isLongText({ before, after }) {
  const texts = [before ?? "", after ?? ""];
  return (
    texts.every((text) => typeof text === "string") &&
    texts.some((text) => text.length > LONG_TEXT || text.includes("\n"))
  );
}

function change(each) {
  const title = html`<b>${/^[a-z]\w*$/.test(each.label) ? label(each.label) : each.label}</b>`;
  if (isLongText(each))
    return html`<div class="long">
      ${title}<${Diff} before=${each.before ?? ""} after=${each.after ?? ""} />
    </div>`;
  return html`<div>
    ${title}
    <div class="before"><span class="unseen">Before: </span>${readable(each.before)}</div>
    ${icon("arrow")}
    <div class="after"><span class="unseen">After: </span>${readable(each.after)}</div>
  </div>`;
}

const isObject = (value) => value?.constructor === Object;

/** An edit of an object is listed by the fields that differ, so that a small one is not lost in it. */
export function editedFields(name, before, after) {
  if (!isObject(before) || !isObject(after)) return [{ label: name, before, after }];
  return Object.keys({ ...before, ...after })
    .filter((key) => !same(before[key], after[key]))
    .flatMap((key) => editedFields(`${name} › ${label(key)}`, before[key], after[key]));
}

export const beforeAndAfter = (changes) => html`<div class="changes">${changes.map(change)}</div>`;
