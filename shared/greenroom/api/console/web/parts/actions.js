// A person's own tool calls. Each carries the digest of its preview, so it does what was shown or
// nothing. If the plan has changed, the person sees the difference and can go ahead with the new one.

import { useLayoutEffect, useRef } from "preact/hooks";
import { Refusal } from "../core/api.js";
import { html } from "../core/html.js";
import { same } from "../core/json.js";
import { Store, useStore } from "../core/store.js";
import { label } from "../core/words.js";
import { openDialog, STAY_OPEN } from "./dialog.js";
import { Form, only } from "./form.js";
import { beforeAndAfter } from "./readable.js";
import { dismissProblem } from "./toast.js";

const linesOnlyIn = (one, other) =>
  one.changes.filter((line) => !other.changes.some((each) => same(each, line)));

const alters = ({ before, after }) => !same(before, after);

/** What no longer holds of a preview: lines of its changes, or else its summary. */
function outdated(old, now) {
  const lines = linesOnlyIn(old, now);
  if (!lines.length && old.summary !== now.summary)
    lines.push({ label: "Summary", after: old.summary });
  return { title: "What it showed earlier", lines };
}

/** Saving a form as it opened would undo what others have changed since. This turns that around. */
function othersChanges(old, now) {
  const reversed = (line) => ({ ...line, before: line.after, after: line.before });
  const lines = linesOnlyIn(now, old).filter(alters).map(reversed);
  return { title: "What changed meanwhile", lines, happened: true };
}

/** A call is `[tool, input]`. This holds the one that was previewed last, and its preview. */
class Action extends Store {
  call = null;
  preview = null;
  /** Whether the preview is on screen. If not, the button or the form itself says what happens. */
  shown = false;
  /** Set once the plan has changed under the person. */
  difference = null;
  problem = null;
  /** For a form that edits something, the call that would save it as it opened. */
  unchanged = null;
  #looks = Promise.resolve();

  constructor(workspace, options) {
    super();
    Object.assign(this, { workspace, options });
  }

  /** A dialog takes no answer for a moment after this has changed. */
  get subject() {
    return this.shown && this.preview?.digest;
  }

  /** Previews a call. One at a time, so that each is compared with the one before it. */
  look(call) {
    const done = this.#looks.then(() => same(call, this.call) || this.#look(call));
    this.#looks = done.catch(() => {});
    return done;
  }

  async #look(call) {
    const { call: earlier, preview: old } = this;
    const preview = await this.#ask(call);
    // The person's typing changes the preview too. Only the earlier call shows whether more did.
    const again = earlier && (await this.#ask(earlier).catch(() => preview));
    if (again && again.digest !== old.digest) {
      const inForm = !this.shown && earlier === this.unchanged && again !== preview;
      const difference = inForm ? othersChanges(old, again) : outdated(old, again);
      this.update({ shown: true, difference });
    }
    this.update({ call, preview, shown: this.shown || preview.destructive, problem: null });
  }

  #ask([tool, input]) {
    const query = this.preview ? `?digest=${this.preview.digest}` : "";
    return this.workspace.request("POST", `actions/${tool}/preview${query}`, input).catch((why) => {
      this.workspace.refresh();
      throw why.code ? why : new Refusal({ error: "Greenroom did not answer. Nothing was done." });
    });
  }

  /** Returns the call's result, or `STAY_OPEN` if the person must first see a new preview. */
  async run(call) {
    const { subject, preview: seen, difference } = this;
    await this.look(call);
    if (this.difference !== difference) return STAY_OPEN;
    if (this.subject !== subject) {
      if (subject) this.update({ difference: outdated(seen, this.preview) });
      return STAY_OPEN;
    }
    const [tool, input] = call;
    try {
      const path = `actions/${tool}?digest=${this.preview.digest}`;
      const result = await this.workspace.send("POST", path, input, this.options);
      dismissProblem();
      return requireRun(result);
    } catch (refusal) {
      const preview = refusal.details?.preview;
      if (!preview) throw refusal;
      this.update({ preview, shown: true, difference: outdated(this.preview, preview) });
      return STAY_OPEN;
    }
  }
}

/** Fails if the call became a proposal, so that no page goes on as if it had run. */
function requireRun(result) {
  if (result?.proposal_status !== "pending") return result;
  const error = "This needs several approvals, so it has not run yet. It is waiting in Review.";
  throw new Refusal({ error, code: "pending" });
}

function Preview({ action: { preview, difference } }) {
  const { changes, summary } = preview;
  const section = useRef();
  // Below a long form, it would be out of sight.
  useLayoutEffect(() => {
    if (difference) section.current.scrollIntoView();
  }, [difference]);
  return html`<section ref=${section} class="preview stack" aria-label="Preview" tabindex="0">
    ${
      difference &&
      html`<p class="notice warn" role="alert">
        This has changed, so nothing was done. Check it, and go ahead if it is still right.
      </p>`
    }
    <p><b>${summary}</b></p>
    ${changes.length > 0 && beforeAndAfter(changes)}
    ${
      difference?.lines.length > 0 &&
      html`<h3>${difference.title}</h3>
        <div class=${difference.happened ? "" : "outdated"}>${beforeAndAfter(difference.lines)}</div>`
    }
  </section>`;
}

function Body({ action, form, call, intro }) {
  const { shown, preview, problem } = useStore(action);
  const typed = useStore(form).draft;
  // A preview on screen follows the form. If the form is refused, sending it says why.
  useLayoutEffect(() => {
    if (shown && typed !== form.initial) action.look(call()).catch(() => {});
  }, [typed]);
  return html`
    ${intro && html`<p class="muted">${intro}</p>`}
    ${Object.keys(form.schema.properties).length > 0 && form.view()}
    ${problem && html`<p class="notice warn">${problem}</p>`}
    ${shown && preview && html`<${Preview} action=${action} />`}`;
}

function show(action, form, { call, intro, done, ...dialog }) {
  async function submit() {
    if (call() === action.unchanged && !action.shown) return;
    const result = await action.run(call());
    return result === STAY_OPEN ? result : done?.(result);
  }
  const body = () => html`<${Body} ...${{ action, form, call, intro }} />`;
  openDialog({ ...dialog, body, submit, watched: action });
}

const NO_FIELDS = { properties: {} };

/** What `workspace.act` does. It asks first if the tool is destructive, or the plan has changed. */
export async function act(workspace, tool, input, options) {
  const action = new Action(workspace, options);
  const result = await action.run([tool, input]);
  if (result !== STAY_OPEN) return result;
  return new Promise((done, declined) =>
    show(action, new Form(NO_FIELDS), {
      title: `${label(tool)}?`,
      action: label(tool),
      danger: action.preview.destructive,
      call: () => [tool, input],
      done,
      closed: () => declined(new Refusal({ error: "Nothing was done.", code: "cancelled" })),
    }),
  );
}

/**
 * A dialog that makes the call `call(form)`, bound to how things stood when it opened. A form that
 * edits something gives `unchanged`: the call that would save every field as it first shows it.
 */
export async function openAction(workspace, { schema = NO_FIELDS, initial, unchanged, ...dialog }) {
  const [action, form] = [new Action(workspace), new Form(schema, initial)];
  const edited = () => Object.keys(form.changes()).length > 0;
  const call = () => (unchanged && !edited() ? unchanged : dialog.call(form));
  action.update({ shown: schema === NO_FIELDS, unchanged });
  try {
    await action.look(call());
    // If even that would replace something, the page that filled the form was behind.
    const replaces = (line) => line.before !== null && alters(line);
    if (unchanged && action.preview.changes.some(replaces)) action.update({ shown: true });
  } catch (refusal) {
    if (action.shown) throw refusal;
    // A blank form has shown nothing. Any other has nothing to be bound to, until it is previewed.
    if (unchanged || refusal.code !== "invalid_input")
      action.update({ shown: true, problem: refusal.message });
  }
  show(action, form, { ...dialog, call });
}

/** A dialog that shows a call's preview, and runs just that. */
export const confirmAction = (workspace, tool, input, dialog) =>
  openAction(workspace, { deliberate: !dialog.danger, ...dialog, call: () => [tool, input] });

/**
 * A dialog with a tool's own form. People fill in `fields`, and `fixed` goes along unseen. When
 * `editing` a record, only what they changed is sent, so that nobody's newer edit is undone.
 */
export async function openToolForm(workspace, tool, { fields, fixed, editing, ...dialog }) {
  const { input } = await workspace.get(`forms/${tool}`);
  const schema = fields ? only(input, fields) : input;
  const filled = Object.entries(editing ?? {}).filter(([name]) => name in schema.properties);
  await openAction(workspace, {
    action: "Save",
    initial: editing,
    unchanged: editing && [tool, { ...Object.fromEntries(filled), ...fixed }],
    ...dialog,
    schema,
    call: (form) => [tool, { ...(editing ? form.changes() : form.values()), ...fixed }],
  });
}
