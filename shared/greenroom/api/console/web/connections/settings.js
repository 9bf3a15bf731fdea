// One tool's settings, and trying its preview before they are saved.

import { html } from "../core/html.js";
import { Store, useStore } from "../core/store.js";
import { closeDialogs, confirmDanger, openDialog, STAY_OPEN } from "../parts/dialog.js";
import { Form } from "../parts/form.js";
import { planned } from "../review/write-card.js";

// A tool's name has no space, so these two cannot be taken for one.
const [AUTOMATIC, NONE] = ["no choice", "no preview"];

const text = (title, description) => ({ maxLength: 100, title, description });
const paths = (title, description) => ({
  type: "array",
  items: { maxLength: 100 },
  title,
  description,
});
const values = (title, description) => ({ type: "object", title, description });
const yesOrNo = (title, description) => ({
  enum: [true, false],
  names: { true: "Yes", false: "No" },
  title,
  description,
});

const RULE = {
  arguments: text("Its arguments", "JMESPath from the write's, such as {path: path}."),
  after: text("New value", "JMESPath from the write's arguments, such as content."),
  basis: text("What must not change", "JMESPath from the read's result. All, if empty."),
};
const SECRETS = { secrets: paths("Secret fields", "They are masked. Such as body.data.") };
const GROUPS = {
  "The card": {
    summary: text("Summary", "Each {…} is JMESPath over the arguments: Close {body.title}."),
    note: text("Note", "A sentence for every card."),
    ...SECRETS,
  },
  "Reading and comparing": {
    ignore: paths("Fields that may change meanwhile", "Such as meta.fetched_at."),
    absent_when: text("There is no such thing when", "JMESPath from the read's result."),
    exact_when: text("Exact only when", "JMESPath from arguments and before."),
    decode: paths("Fields that hold base64 text"),
    unordered: paths("Lists whose order does not matter"),
    unrelated: paths("Arguments that pick no version of the thing"),
    resets: values("Fields that it resets", "The value that each gets if it is left out."),
    may_keep: yesOrNo("It may keep fields that a replacement leaves out"),
    dry_run_with: values("Arguments that make it a dry run", "It is then called before approval."),
  },
  "Sending and undoing": {
    fails_when: text("It refused when", "JMESPath from its reply, such as ok == `false`."),
    if_match: yesOrNo("Send If-Match", "If not set, only where its description declares that."),
    undo: text("Tool that reverses it"),
    undo_with: text("That tool's arguments", "JMESPath from arguments, before and result."),
    irreversible: text("Why it cannot be undone", "If this is set, no card offers to undo it."),
  },
};

/** What `connection tool` would be given. A setting that was not touched is left as it is. */
function changeOf(form, fields) {
  const { preview, timeout, secrets, ...rest } = form.changes();
  const now = form.values();
  const change = {};
  for (const [name, value] of Object.entries(rest)) {
    // A list is added to, unless it begins with an empty path.
    const emptied = { array: [""], object: {} }[fields[name].type] ?? "";
    if (fields[name].type === "array") change[name] = [...emptied, ...(value ?? [])];
    else if (!fields[name].enum) change[name] = value ?? emptied;
    else change[name] = value;
  }
  if (timeout !== undefined) change.timeout = timeout ?? 0;
  if (secrets !== undefined) Object.assign(change, { secrets, no_secrets: true });
  const ruleChanged = preview !== undefined || Object.keys(RULE).some((name) => name in change);
  for (const name in RULE) delete change[name];
  if (!ruleChanged) return change;
  if (now.preview === NONE) return { ...change, no_preview: true };
  if (now.preview === AUTOMATIC) return { ...change, auto_preview: true };
  // Naming the read starts a new rule, so all of that rule is sent.
  for (const name in RULE) change[name] = now[name] || undefined;
  return { ...change, preview: now.preview };
}

function readChoice(tools) {
  const reads = tools.filter((each) => each.access !== "write" && each.state === "pinned");
  const names = { [AUTOMATIC]: "Automatic", [NONE]: "None" };
  for (const each of reads) names[each.upstream] = each.name;
  return {
    enum: [AUTOMATIC, NONE, ...reads.map((each) => each.upstream)],
    names,
    default: AUTOMATIC,
    title: "Read that previews it",
    description: "Automatic takes its profile's read, or else the one that is inferred.",
  };
}

export function configure(workspace, connection, tool) {
  const path = `connections/${connection.name}/tools/${tool.name}`;
  const writes = tool.access === "write";
  const maximum = connection.kind === "runner" ? 840 : 50;
  const timeout = { type: "integer", minimum: 1, maximum, title: "Timeout in seconds" };
  const preview = readChoice(connection.tools);
  const fields = Object.assign({}, RULE, ...Object.values(GROUPS));
  const { tool: read, ...rule } = tool.preview ?? {};
  const form = new Form(null, {
    ...Object.fromEntries(Object.keys(fields).map((name) => [name, tool[name]])),
    ...rule,
    timeout: tool.timeout,
    preview: read ?? (tool.no_preview ? NONE : AUTOMATIC),
  });
  const trial = new Trial(workspace, path, tool);

  // Once a yes or no is set, only a reset takes it back, so it has no "Not set".
  const offered = ([name, field]) => [
    name,
    field.enum ? { ...field, default: tool[name] ?? undefined } : field,
  ];
  const group = ([title, properties]) => html`<details>
    <summary>${title}</summary>
    ${form.view({ properties: Object.fromEntries(Object.entries(properties).map(offered)) })}
  </details>`;
  const reset = () =>
    confirmDanger({
      title: `Reset ${tool.name}?`,
      text: "It forgets what admins have set, secret fields included. Its access and timeout stay.",
      action: "Forget them",
      submit: () => workspace.send("PATCH", path, { reset: true }).then(closeDialogs),
    });

  function body() {
    const named = ![AUTOMATIC, NONE].includes(useStore(form).values().preview);
    if (!writes) return form.view({ properties: { timeout, ...SECRETS } });
    return html`
      ${form.view({ properties: { preview, ...(named && RULE), timeout } })}
      ${Object.entries(GROUPS).map(group)}
      <div class="row">
        <button type="button" onClick=${() => trial.open(changeOf(form, fields))}>
          Try the preview
        </button>
        <button type="button" onClick=${reset}>Reset</button>
      </div>`;
  }

  const submit = () => workspace.send("PATCH", path, changeOf(form, fields));
  openDialog({ title: tool.name, action: "Save", body, submit });
}

/** It keeps the sample arguments, so that an admin can go back and forth between two dialogs. */
class Trial extends Store {
  constructor(workspace, path, tool) {
    super();
    Object.assign(this, { workspace, path, tool });
  }

  async open(settings) {
    const { workspace, path } = this;
    this.sample ??= new Form({ properties: {}, ...(await workspace.get(path)).input_schema });
    this.update({ shown: null });
    openDialog({
      title: `Try the preview of ${this.tool.name}`,
      action: "Show the card",
      cancel: "Back",
      wide: true,
      body: () => html`
        <p class="muted">Only its read is called. Nothing is written, proposed or saved.</p>
        ${useStore(this.sample).view()}
        <div class="stack" role="status">${tried(useStore(this).shown)}</div>`,
      submit: async () => {
        this.update({ shown: null });
        const asked = { settings, arguments: this.sample.values() };
        this.update({ shown: await workspace.request("POST", `${path}/preview`, asked) });
        return STAY_OPEN;
      },
    });
  }
}

// On a phone the card is below the sample's fields.
const reveal = (heading) => heading?.scrollIntoView({ block: "start" });

const tried = (shown) =>
  shown &&
  html`<h3 ref=${reveal}>${shown.summary}</h3>
    ${shown.proposal_data.warning && html`<p class="notice warn">${shown.proposal_data.warning}</p>`}
    ${planned(shown.proposal_data)}`;
