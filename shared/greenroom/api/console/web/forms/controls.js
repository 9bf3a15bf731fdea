// The boxes of a form. Each gets the `schema`, its `draft`, and `set` to replace the draft.

import { useLayoutEffect, useRef } from "preact/hooks";
import { html } from "../core/html.js";
import { isNumber, parseExactly, stringify } from "../core/json.js";
import { label } from "../core/words.js";
import { originalOf, plain, Typed } from "./draft.js";

const LONG_LIMIT = 200;
const LONG_VALUE = 80;
const INPUT_TYPES = { password: "password", email: "email", uri: "url", date: "date" };
const MASK = /^\[secret.*\]$/;
const JSON_NUMBER = /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i;
const MOMENT = /^(\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d)?)(?:\.\d+)?(Z|[+-]\d\d:\d\d)?$/;

const textOf = (draft) => (draft instanceof Typed ? draft.text : String(draft ?? ""));

/** An emptied box is null where that clears the value, and otherwise is left out. */
function typing({ draft, set, clears }, convert = (text) => text) {
  const original = originalOf(draft);
  const emptied = original === "" ? "" : clears ? null : undefined;
  return ({ target: { value: text } }) =>
    set(new Typed(text, text === "" ? emptied : convert(text), original));
}

/** Decided from the original, so that the box never changes under a caret. */
export function isLong(schema, draft) {
  const original = originalOf(draft);
  const lines = typeof original === "string" && /[\r\n]/.test(original);
  return (
    lines || (!schema.format && (schema.maxLength > LONG_LIMIT || original?.length > LONG_VALUE))
  );
}

export function Scalar(props) {
  const { draft, required } = props;
  // A secret's mask is not a number or an address, and must be readable to be left as it is.
  const schema = MASK.test(originalOf(draft)) ? {} : props.schema;
  if (["integer", "number"].includes(schema.type)) return numberBox(props);
  if (schema.format === "date-time" && MOMENT.test(originalOf(draft) ?? "2000-01-01T00:00"))
    return momentBox(props);
  if (isLong(schema, draft)) {
    // A text area gives every line break back as \n.
    const windows = originalOf(draft)?.includes("\r\n");
    const onInput = typing(props, (text) => (windows ? text.replaceAll("\n", "\r\n") : text));
    return html`<textarea value=${textOf(draft)} required=${required} onInput=${onInput} />`;
  }
  return html`<input type=${INPUT_TYPES[schema.format] ?? "text"} value=${textOf(draft)}
    required=${required} autocomplete=${schema.format === "password" ? "new-password" : "off"}
    onInput=${typing(props)} />`;
}

/** With every digit. A box also takes spellings that JSON lacks, such as .5 and 007. */
function typedNumber(text) {
  const spelled = text
    .trim()
    .replace(/^(-?)0*(?=\d)/, "$1")
    .replace(/^(-?)\./, "$10.");
  return JSON_NUMBER.test(spelled) ? parseExactly(spelled) : Number(text);
}

function numberBox(props) {
  const { schema, draft, required } = props;
  return html`<input type="number" value=${textOf(draft)} required=${required} autocomplete="off"
    min=${schema.minimum} max=${schema.maximum} step=${schema.type === "number" ? "any" : 1}
    onInput=${typing(props, typedNumber)} />`;
}

/** A time keeps the zone that it came in. A new one is in this device's zone. */
function momentBox(props) {
  const { draft, required } = props;
  const [, local = "", zone = ""] = originalOf(draft)?.match(MOMENT) ?? [];
  const convert = (text) =>
    local ? `${text.padEnd(19, ":00")}${zone}` : new Date(text).toISOString();
  const zoneName = zone ? `UTC${zone.replace("Z", "")}` : !local && "your time zone";
  return html`<input type="datetime-local" step="1" required=${required}
      value=${draft instanceof Typed ? draft.text : local} onInput=${typing(props, convert)} />
    ${zoneName && html`<small>In ${zoneName}.</small>`}`;
}

/** It is sent as text, so that 19.90 is never rounded, unless it came as a number. */
export function Decimal(props) {
  const { draft, required } = props;
  const numeric = isNumber(originalOf(draft));
  const convert = (text) => (numeric && Number.isFinite(Number(text)) ? typedNumber(text) : text);
  return html`<input autocomplete="off" value=${textOf(draft)} required=${required}
    onInput=${typing(props, convert)} />`;
}

export const optionName = (schema, option) =>
  schema.names?.[option] ??
  (typeof option === "string" && /^[a-z]/.test(option) ? label(option) : String(option));

export function Choice(props) {
  const { schema, draft, required } = props;
  const convert = (text) => schema.enum.find((option) => String(option) === text);
  const unset = schema.default === undefined || schema.nullable;
  return html`<select value=${textOf(draft)} required=${required} onInput=${typing(props, convert)}>
    ${unset && html`<option value="">${required ? "Choose…" : "Not set"}</option>`}
    ${schema.enum
      .filter((option) => option !== null)
      .map(
        (option) => html`<option value=${String(option)}>${optionName(schema, option)}</option>`,
      )}
  </select>`;
}

/** The last resort. A form is not sent while its JSON does not parse or is of the wrong type. */
export function Json({ schema, draft, set, required, clears }) {
  const box = useRef();
  const problem = draft instanceof Typed ? draft.problem : "";
  useLayoutEffect(() => box.current.setCustomValidity(problem), [problem]);

  function onInput({ target: { value: text } }) {
    try {
      const value = text.trim() ? checked(schema, parseExactly(text)) : clears ? null : undefined;
      set(new Typed(text, value, originalOf(draft)));
    } catch (failure) {
      set(
        new Typed(text, text, originalOf(draft), `This is not valid JSON here: ${failure.message}`),
      );
    }
  }

  const text = draft instanceof Typed ? draft.text : (stringify(plain(draft), 2) ?? "");
  return html`<textarea ref=${box} class="json" spellcheck=${false} value=${text}
      required=${required} aria-invalid=${Boolean(problem)} onInput=${onInput} />
    <small class=${problem && "problem"}>${problem || "Written as JSON."}</small>`;
}

function checked({ type, nullable }, value) {
  const found = Array.isArray(value)
    ? "array"
    : value === null
      ? "null"
      : isNumber(value)
        ? "number"
        : typeof value;
  if (["object", "array"].includes(type) && found !== type && !(nullable && value === null))
    throw new Error(`it must be an ${type}.`);
  return value;
}
