// Forms made from a JSON Schema, so that any tool or settings can be edited. The server validates
// the values by the same schema.

import { html } from "../core/html.js";
import { same } from "../core/json.js";
import { Store, useStore } from "../core/store.js";
import { plain } from "../forms/draft.js";
import { Fields } from "../forms/fields.js";
import { openDialog } from "./dialog.js";

/** A component that draws `view()` also calls `useStore` on the form. */
export class Form extends Store {
  constructor(schema, initial = {}) {
    super();
    Object.assign(this, { schema, initial, draft: initial });
  }

  /** A long form can be drawn in parts, each with a schema of its own. */
  view(schema = this.schema) {
    return html`<${Fields} schema=${schema} root=${schema} draft=${this.draft}
      saved=${this.initial} set=${(draft) => this.update({ draft })} />`;
  }

  values() {
    return plain(this.draft);
  }

  changes() {
    const differs = ([name, value]) => !same(value ?? null, this.initial[name] ?? null);
    return Object.fromEntries(Object.entries(this.values()).filter(differs));
  }
}

/** A dialog around a form. `submit` gets the form. */
export function openForm({ schema, initial, intro, submit, ...dialog }) {
  const form = new Form(schema, initial);
  const body = () => [intro && html`<p class="muted">${intro}</p>`, useStore(form).view()];
  openDialog({ ...dialog, body, submit: () => submit(form) });
}

/** The schema with only the named fields, in that order. */
export function only(schema, names) {
  return {
    ...schema,
    properties: Object.fromEntries(names.map((name) => [name, schema.properties[name]])),
  };
}
