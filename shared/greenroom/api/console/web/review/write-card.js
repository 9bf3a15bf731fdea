// What a connected write would change in another system, and how much of that is known.

import { html } from "../core/html.js";
import { stringify } from "../core/json.js";
import { badge } from "../parts/blocks.js";
import { Diff } from "../parts/diff.js";
import { icon } from "../parts/icons.js";
import { beforeAndAfter } from "../parts/readable.js";

const KINDS = {
  exact: ["executed", "Exact", "This is what changes."],
  context: ["pending", "Not predicted", "Only its arguments and what was read are known."],
  none: ["pending", "Not read", "Nothing was read, so nothing will be checked."],
  unread: ["failed", "Read failed", "Its effect is unknown, and nothing can be checked."],
};
const NEW = ["pending", "Something new", "Nothing was read, so nothing will be checked."];
const PARTLY = ["pending", "Partly predicted", "It makes these changes, and may make others."];
const LATER = ["pending", "Not read yet"];
const LONG_TEXT = 160;
// The page spells out the worst of these everywhere. In another system's value, any one can matter.
// A joiner or a variation selector belongs to the emoji or the letter before it.
const UNSEEN =
  /(?<=^|[\0-~])(\u200C|\u200D|\uFE0F)|(?! |\u200C|\u200D|\uFE0F)[\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

const code = (found) => `[U+${found.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}]`;
export const visible = (text) => text.replace(UNSEEN, code);
const isText = (value) => typeof value === "string";
const isLong = (value) => isText(value) && (value.length > LONG_TEXT || value.includes("\n"));
const isObject = (value) => value?.constructor === Object;

const valueAt = (holder, path) => path.reduce((it, step) => it?.[step], holder);

/** A name or a title says more than a nested record, which would push it off the screen. */
function plainFirst(rows, key) {
  const nested = (row) => typeof row[key] === "object";
  return [...rows].sort((one, other) => nested(one) - nested(other));
}

/** As JSON, so that 1 and "1" look different. */
function literal(value) {
  if (isLong(value)) return html`<pre tabindex="0">${visible(value)}</pre>`;
  const brief = stringify(value);
  if (brief.length <= LONG_TEXT) return html`<code>${visible(brief)}</code>`;
  return html`<pre tabindex="0">${visible(stringify(value, 2))}</pre>`;
}

function change({ label, kind, before, after }) {
  const sides = { added: [after], removed: [before] }[kind] ?? [before, after];
  const title = html`<b>${visible(label)}</b>`;
  const mark = { added: badge("executed", "New"), removed: badge("failed", "Goes away") }[kind];
  if (sides.every(isText) && sides.some(isLong))
    return html`<div class="long">
      <p>${title} ${mark}</p>
      <${Diff} before=${visible(before ?? "")} after=${visible(after ?? "")} />
    </div>`;
  if (mark && stringify(sides[0]).length > LONG_TEXT)
    return html`<div class="long"><p>${title} ${mark}</p>${literal(sides[0])}</div>`;
  const side = (name, spoken, value) =>
    html`<div class=${name}><span class="unseen">${spoken}: </span>${literal(value)}</div>`;
  return html`<div>
    ${title}
    ${kind === "added" ? html`<div>${mark}</div>` : side("before", "Before", before)}
    ${icon("arrow")}
    ${kind === "removed" ? html`<div>${mark}</div>` : side("after", "After", after)}
  </div>`;
}

export const changeList = (rows) => html`<div class="changes">${rows.map(change)}</div>`;

export const valueList = (rows) =>
  html`<dl class="literals">
    ${rows.map(({ label, value }) => html`<dt>${visible(label)}</dt><dd>${literal(value)}</dd>`)}
  </dl>`;

const section = (title, rows, draw) => rows?.length > 0 && html`<h3>${title}</h3>${draw(rows)}`;

function presentState({ before, record_path = [], absent }, title) {
  if (absent || before === undefined) return null;
  const state = valueAt(before, record_path) ?? null;
  const rows = isObject(state) && Object.entries(state).map(([label, value]) => ({ label, value }));
  return html`${title && html`<h3>${title}</h3>`}${rows?.length ? valueList(plainFirst(rows, "value")) : literal(state)}`;
}

/** How much of a card is known: a badge's tone and text, and what that means. */
export function kindOf({ preview_kind: kind, changes, creates, not_yet_read: later }) {
  if (later) return [...LATER, later];
  if (kind === "context" && changes.length > 0) return PARTLY;
  return creates && kind === "none" ? NEW : KINDS[kind];
}

/** Earlier steps will change it, so it must not pass for what this step acts on. */
function stateBeforeTheSet(card) {
  const state = presentState(card);
  const plus = card.on_top_of_steps && ", with only its predicted changes";
  return (
    state && html`<details><summary>The state before the set${plus}</summary>${state}</details>`
  );
}

/** As whom a personal connection's write is made. */
export const madeAs = ({ acts_as: person }) =>
  person && html`<p class="notice">Made as <b>${visible(person)}</b></p>`;

/** `ended` says that the state is no longer the present one. */
function WriteCard({ card, ended }) {
  const { preview_kind: kind, changes, unchanged = [], notes = [], read } = card;
  const partly = kind === "context" && changes.length > 0;
  const [tone, name, meaning] = kindOf(card);
  const checked = (card.checked ?? [])
    .map(({ label, path }) => ({ label, value: valueAt(card.before, path) }))
    .filter(({ value }) => value !== undefined);
  const allGo = changes.every((row) => row.kind === "removed");
  const given = card.creates ? `Arguments for the new ${card.creates}` : "Arguments";
  const state = card.creates ? "What it is added to" : "Present state";
  const notice = (tone) => (text) => text && html`<p class="notice ${tone}">${text}</p>`;
  const kept = unchanged.map(({ label, after }) => ({ label, value: after }));
  return html`
    ${[card.advice, card.not_shown].map(notice("warn"))}
    ${section("Changed since it was last shown", card.changed_since, changeList)}
    ${madeAs(card)}
    <p class="preview-kind">${badge(tone, name)} <span>${meaning}</span></p>
    ${notes.map(notice(""))}
    ${changes.length > 0 && changeList(allGo ? plainFirst(changes, "before") : changes)}
    ${kind === "exact" && !changes.length && notice("")("Nothing changes.")}
    ${section("Set to what it is already", kept, valueList)}
    ${section(kind === "exact" ? "Also sent" : given, card.sent, valueList)}
    ${section("Sent only if these stay as they are", checked, valueList)}
    ${
      card.not_yet_read
        ? stateBeforeTheSet(card)
        : kind === "context" &&
          !partly &&
          presentState(card, ended ? "The state that was read" : state)
    }
    ${
      read &&
      html`<p class="muted read-with">
        Read with <code>${read.tool} ${visible(stringify(read.arguments ?? {}))}</code>
      </p>`
    }`;
}

const OBSERVED = {
  true: ["executed", "As predicted"],
  false: ["failed", "Not as predicted"],
};

function sides({ label, ...row }) {
  const side = (name, key, otherwise) =>
    (key in row || otherwise) &&
    html`<dt>${name}</dt><dd>${key in row ? literal(row[key]) : otherwise}</dd>`;
  return html`<div class="long">
    <b>${visible(label)}</b>
    <dl class="literals">
      ${side("Before", "before", "Not there")}${side("Predicted", "after")}${side("Now", "value", "Not there")}
    </dl>
  </div>`;
}

/** What was read of the system after the write was sent. */
export function Afterwards({ proposal: { observed, as_predicted, present, proposal_data } }) {
  if (present)
    return html`<h3>What the system holds now</h3>
      <p class="notice">${present.verdict}</p>
      ${present.rows.length > 0 && html`<div class="changes">${plainFirst(present.rows, "before").map(sides)}</div>`}
      <h3>What was approved</h3>`;
  if (!observed) return null;
  return html`<h3>What changed ${as_predicted !== null && badge(...OBSERVED[as_predicted])}</h3>
    <p class="muted">
      ${observed.length ? "This differs" : "Nothing differs"} between the answers of${" "}
      <code>${proposal_data.read?.tool ?? "its read"}</code> just before and just after the write.
    </p>
    ${observed.length > 0 && changeList(observed)}
    <h3>What was approved</h3>`;
}

export const isConnected = (data) => data.preview_kind in KINDS && Array.isArray(data.sent);

/** What any plan would change: a connected write's card, or a pack's before and after. */
export function planned(data, ended = false) {
  if (isConnected(data)) return html`<${WriteCard} card=${data} ended=${ended} />`;
  return data.changes?.length > 0 && beforeAndAfter(data.changes);
}

/** Lines of an earlier preview, which may be a card's. */
export function earlierLines(given) {
  const lines = given.map((line) =>
    line.thing ? { ...line, label: `${line.thing} › ${line.label}` } : line,
  );
  const [facts, rows] = [true, false].map((is) => lines.filter((line) => "value" in line === is));
  return [
    facts.length > 0 && valueList(facts),
    rows.length > 0 && (rows.every((row) => row.kind) ? changeList : beforeAndAfter)(rows),
  ];
}
