// The pieces that pages are laid out with.

import { useState } from "preact/hooks";
import { classes, html } from "../core/html.js";
import { label, number } from "../core/words.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

const TONES = {
  good: ["approved", "executed", "sent", "auto_approve", "queued", "active", "earned"],
  warn: ["pending", "pending_review", "review", "edited"],
  bad: ["rejected", "failed", "deny", "revoked"],
};

const toneOf = (status) => Object.keys(TONES).find((each) => TONES[each].includes(status));

export const badge = (status, text = label(status), tone = toneOf(status)) =>
  html`<span class=${classes("badge", tone)}>${text}</span>`;

export const card = ({ title, about, actions }, content) => html`
  <section class="card">
    <header>
      <div><h2>${title}</h2>${about && html`<p class="muted">${about}</p>`}</div>
      ${actions && html`<div class="row">${actions}</div>`}
    </header>
    ${content}
  </section>`;

export const empty = (symbol, title, advice, action) => html`
  <div class="empty">${icon(symbol)}<h2>${title}</h2><p>${advice}</p>${action}</div>`;

export const loading = () =>
  html`<div class="loading" role="progressbar" aria-label="Loading"><i></i><i></i><i></i></div>`;

/** `columns` maps each heading to a function of the row. On a phone, rows stack. */
export function table(rows, columns) {
  const entries = Object.entries(columns);
  return html`<table>
    <thead>
      <tr>
        ${entries.map(([heading]) => html`<th scope="col" data-label=${heading}>${heading}</th>`)}
      </tr>
    </thead>
    <tbody>${rows.map(
      (row) => html`
      <tr key=${row.id}>
        ${entries.map(([heading, cell]) => html`<td data-label=${heading}>${cell(row)}</td>`)}
      </tr>`,
    )}
    </tbody>
  </table>`;
}

export const twoLines = (first, second) =>
  html`<div class="lines"><b>${first}</b><small>${second}</small></div>`;

export const bar = (share, tone) =>
  html`<span class=${classes("bar", tone)}>
    <i style="width: ${Math.min(share || 0, 1) * 100}%"></i>
  </span>`;

export const stat = (title, value, note) =>
  html`<div class="stat">
    <span>${title}</span>
    <b>${typeof value === "number" ? number(value) : value}</b>
    ${note}
  </div>`;

/** `options` maps each value to its text. */
export const select = (title, value, options, choose) =>
  html`<${Select} title=${title} value=${value} options=${options} choose=${choose} />`;

/** While a choice is on its way to the server, it is the one shown. */
function Select({ title, value, options, choose }) {
  const [sending, setSending] = useState(null);
  async function onInput({ target }) {
    setSending(target.value);
    try {
      await choose(target.value);
    } finally {
      setSending(null);
    }
  }
  return html`<select aria-label=${title} value=${sending ?? value} onInput=${onInput}>
    ${Object.entries(options).map(([each, text]) => html`<option value=${each}>${text}</option>`)}
  </select>`;
}

export const labelled = (values) => Object.fromEntries(values.map((each) => [each, label(each)]));

export const searchBox = (title, value, search) => html`
  <input type="search" aria-label=${title} placeholder=${title} value=${value}
    onInput=${(event) => search(event.target.value)} />`;

export async function copy(text) {
  await navigator.clipboard.writeText(text);
  toast("Copied.");
}

export function copyable(title, text) {
  async function onClick({ currentTarget }) {
    await copy(text);
    // A toast would be behind a dialog.
    currentTarget.classList.add("done");
  }
  return html`<div class="copyable">
    <span>${title}</span>
    <div>
      <code>${text}</code>
      <button type="button" class="small" aria-label="Copy ${title}" onClick=${onClick}>Copy</button>
    </div>
  </div>`;
}
