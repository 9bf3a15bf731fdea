// A card of settings with its own Save button.

import { useRef } from "preact/hooks";
import { Refusal } from "../core/api.js";
import { html } from "../core/html.js";
import { same } from "../core/json.js";
import { useStore } from "../core/store.js";
import { label } from "../core/words.js";
import { plain } from "../forms/draft.js";
import { simplify } from "../forms/schema.js";
import { card } from "./blocks.js";
import { Form } from "./form.js";
import { toast } from "./toast.js";

/** An emptied box would save the setting's default, which nobody typed. */
function withRequired(schema) {
  const needsValue = ([, declared]) => {
    const { nullable, type, minLength } = simplify(declared, schema);
    return !nullable && (type === "integer" || type === "number" || minLength > 0);
  };
  const names = Object.entries(schema.properties).filter(needsValue);
  return { ...schema, required: [...(schema.required ?? []), ...names.map(([name]) => name)] };
}

/** Throws if someone else has saved a field that this form changes. The next save replaces theirs. */
function requireUnchanged(form, values) {
  const edited = Object.keys(form.changes());
  const clashes = edited.filter((name) => !same(values[name], form.initial[name]));
  if (!clashes.length) return;
  const typed = Object.fromEntries(edited.map((name) => [name, form.draft[name]]));
  form.update({ initial: values, draft: { ...values, ...typed } });
  const title = (name) => form.schema.properties[name]?.title ?? label(name);
  const theirs = clashes.map((name) => `“${title(name)}” to ${values[name] ?? "nothing"}`);
  const error = `Someone else set ${theirs.join(" and ")}. Nothing was saved. Save again to replace that.`;
  throw new Refusal({ error, code: "conflict" });
}

/**
 * The form follows the saved `values` until someone types in it. `save` gets what they changed, and
 * the values that they saw. If it `merges`, it deals with other people's changes itself.
 * After each change, `follow(now, before)` may return other fields that change along with it.
 */
export function SettingsCard({ title, about, schema, values, save, follow, merges }) {
  const held = useRef({}).current;
  const edited = () => Object.keys(held.form.changes()).length > 0;
  if (!held.form || (held.form.initial !== values && (held.submitted || !edited()))) {
    Object.assign(held, {
      form: new Form(withRequired(schema), values),
      submitted: false,
      draft: values,
    });
  }
  held.values = values;
  const form = useStore(held.form);
  if (follow && form.draft !== held.draft) {
    form.draft = { ...form.draft, ...follow(form.values(), plain(held.draft)) };
    held.draft = form.draft;
  }

  async function onSubmit() {
    const check = () => merges || requireUnchanged(form, held.values);
    check();
    try {
      await save(form.changes(), form.initial);
    } catch (refusal) {
      if (refusal.code === "conflict") check();
      throw refusal;
    }
    held.submitted = true;
    form.update();
    toast("Saved.");
  }

  return card(
    { title, about },
    html`<form onSubmit=${onSubmit}>
      <div class="stack">${form.view()}</div>
      <footer><button class="primary" disabled=${!edited()}>Save changes</button></footer>
    </form>`,
  );
}
