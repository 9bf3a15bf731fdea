// The field for each kind of schema. Objects, lists and unions hold further fields.

import { classes, html } from "../core/html.js";
import { label } from "../core/words.js";
import { iconButton } from "../parts/icons.js";
import { Choice, Decimal, isLong, Json, optionName, Scalar } from "./controls.js";
import { Chosen, originalOf, plain } from "./draft.js";
import { blank, fits, kindOf, optionFor, optionTitle, simplify } from "./schema.js";

const WIDE_TEXT = 60;
const BOXES = { scalar: Scalar, decimal: Decimal, choice: Choice, json: Json };
const GROUPS = { object: Group, list: List, union: Union };

/** The fields of an object. `root` is the whole schema, which references point into. */
export function Fields({ schema, root, draft, set, saved }) {
  function field([name, declared]) {
    const simple = simplify(declared, root);
    const given = (saved?.[name] ?? null) !== null;
    return html`<${Field} key=${name} schema=${simple} root=${root}
      title=${simple.title ?? label(name)} required=${schema.required?.includes(name) && !simple.nullable}
      draft=${draft[name] === undefined ? simple.default : draft[name]} saved=${saved?.[name]}
      clears=${given && (schema === root || simple.nullable)}
      set=${(next) => set({ ...draft, [name]: next })} />`;
  }
  return html`<div class="fields">${Object.entries(schema.properties).map(field)}</div>`;
}

/** A value that the schema's own field could not show is edited as JSON. */
function kindFor(schema, draft) {
  const [kind, original] = [kindOf(schema), originalOf(draft) ?? null];
  if (kind === "any") return original === null || typeof original === "string" ? "scalar" : "json";
  if (original === null || draft instanceof Chosen) return kind;
  return fits(schema, original) ? kind : "json";
}

function Field(props) {
  const { schema, draft, set, title } = props;
  const kind = kindFor(schema, draft);
  const hint = schema.description && html`<small>${schema.description}</small>`;
  if (kind === "constant") return null;
  if (kind === "boolean")
    return html`<label class="check whole">
      <input type="checkbox" checked=${Boolean(draft)} onInput=${({ target }) => set(target.checked)} />
      <span>${title}${hint}</span>
    </label>`;
  if (kind in GROUPS)
    return html`<fieldset class="whole">
      <legend>${title}</legend>
      ${hint}
      <${GROUPS[kind]} ...${props} />
    </fieldset>`;
  const whole =
    kind === "json" || schema.maxLength > WIDE_TEXT || schema.names || isLong(schema, draft);
  return html`<label class=${classes("field", whole && "whole")}>
    <span>${title}</span>
    <${BOXES[kind]} ...${props} />
    ${hint}
  </label>`;
}

const addButton = (title, add) =>
  html`<button type="button" class="small" aria-label="Add to ${title}" onClick=${add}>Add</button>`;

function Group(props) {
  const { schema, draft, set, title, required, clears } = props;
  if (!draft) return addButton(title, () => set(blank(schema)));
  return html`<div class="entry">
    <${Fields} ...${props} />
    ${!required && iconButton("close", `Remove ${title}`, () => set(clears ? null : undefined))}
  </div>`;
}

function Union(props) {
  const { schema, draft, set, title, required, clears } = props;
  const unset = (draft ?? null) === null;
  const chosen =
    draft instanceof Chosen ? draft : new Chosen(unset ? -1 : optionFor(schema, draft), draft);
  const option = schema.options[chosen.index];
  const choose = ({ target }) => {
    const index = target.value ? Number(target.value) : -1;
    set(new Chosen(index, index < 0 ? (clears ? null : undefined) : blank(schema.options[index])));
  };
  const inner = {
    ...props,
    schema: option,
    draft: chosen.draft,
    set: (next) => set(new Chosen(chosen.index, next)),
  };
  return html`
    <select aria-label="Kind of ${title}" value=${option ? chosen.index : ""} required=${required}
      onInput=${choose}>
      <option value="">${required ? "Choose…" : "Not set"}</option>
      ${schema.options.map((each, index) => html`<option value=${index}>${optionTitle(each)}</option>`)}
    </select>
    ${option && html`<${option.properties ? Fields : Field} key=${chosen.index} ...${inner} />`}`;
}

function List({ schema, root, draft, set, title }) {
  const [items, entries] = [simplify(schema.items, root), draft ?? []];
  // Ticks cannot show an entry that is not an option, or one that is there twice.
  const ticks = items.enum && new Set(entries.filter((each) => items.enum.includes(each)));
  if (ticks?.size === entries.length) return tickList(items, plain(entries), set);

  function entry(each, index) {
    const name = `${title} ${index + 1}`;
    const inner = { schema: items, root, draft: each, title: name };
    const isObject = items.properties && each && fits(items, each);
    return html`<div class="entry">
      <${isObject ? Fields : Field} ...${inner} set=${(next) => set(entries.with(index, next))} />
      ${iconButton("close", `Remove ${name}`, () => set(entries.toSpliced(index, 1)))}
    </div>`;
  }
  const room = entries.length < (schema.maxItems ?? Infinity);
  return [entries.map(entry), room && addButton(title, () => set([...entries, blank(items)]))];
}

function tickList(items, chosen, set) {
  const toggle = (option) =>
    set(chosen.includes(option) ? chosen.filter((each) => each !== option) : [...chosen, option]);
  return items.enum.map(
    (option) => html`<label class="check">
      <input type="checkbox" checked=${chosen.includes(option)} onInput=${() => toggle(option)} />
      ${optionName(items, option)}
    </label>`,
  );
}
