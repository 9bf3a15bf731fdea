// A connection's tools: what has changed upstream, and how each is offered.

import { useState } from "preact/hooks";
import { html } from "../core/html.js";
import { count } from "../core/words.js";
import { badge, card, empty, searchBox, select, table, twoLines } from "../parts/blocks.js";
import { openDialog, STAY_OPEN } from "../parts/dialog.js";
import { Diff } from "../parts/diff.js";
import { openForm } from "../parts/form.js";

const ACCESS = { read: "Read", write: "Write", hidden: "Hidden" };
const TONES = { pinned: "good", new: "warn", changed: "warn", gone: "bad" };
const SEARCHED_FROM = 12;

const stateOf = ({ state }) => badge(state, undefined, TONES[state]);
const expression = (title, description) => ({ maxLength: 100, title, description });

export function Changes({ workspace, connection: { name, revision, tools } }) {
  const waiting = tools.filter((each) => each.difference);
  if (!waiting.length) return null;
  const accept = (chosen) =>
    workspace.send("POST", `connections/${name}/accept`, { tools: chosen, revision });
  const change = (tool) => html`<div class="stack" key=${tool.name}>
    <div class="row">
      <b>${tool.name}</b> ${stateOf(tool)}
      <button class="small" aria-label="Accept ${tool.name}" onClick=${() => accept([tool.name])}>
        Accept
      </button>
    </div>
    <${Diff} ...${tool.difference} />
  </div>`;
  return card(
    {
      title: `${count(waiting.length, "tool")} changed upstream`,
      about: "Agents cannot use these until you accept them. Their pending proposals then expire.",
      actions: html`<button class="primary" onClick=${() => accept([])}>Accept all</button>`,
    },
    html`<div class="stack">${waiting.map(change)}</div>`,
  );
}

export function Tools({ workspace, connection: { name, kind, tools } }) {
  const [search, setSearch] = useState("");
  const set = (tool, body) =>
    workspace.send("PATCH", `connections/${name}/tools/${tool.name}`, body);

  function setAccess(tool, access) {
    if (access !== "read") return set(tool, { access });
    openDialog({
      title: `Make ${tool.name} a read?`,
      action: "Run with no approval",
      danger: true,
      body: () => html`<p>
        It will run with no approval whenever an agent calls it, even with a read-only token or while
        writes are frozen. Do this only if it changes nothing.
      </p>`,
      // Only the button answers. The shortcut that sends other dialogs has no submitter.
      submit: ({ submitter }) => (submitter ? set(tool, { access }) : STAY_OPEN),
    });
  }

  function configure(tool) {
    const reads = tools.filter((each) => each.access !== "write" && each.state === "pinned");
    const names = Object.fromEntries(reads.map((each) => [each.upstream, each.name]));
    const previewing = tool.access === "write" && {
      preview: { enum: Object.keys(names), names, title: "Read that previews it" },
      arguments: expression("Its arguments", "JMESPath from the write's, such as {path: path}."),
      after: expression("New value", "JMESPath from the write's arguments, such as content."),
      basis: expression("What must not change", "JMESPath from the read's result. All, if empty."),
    };
    const sending = tool.access === "write" && {
      fails_when: expression("It refused when", "JMESPath from its reply, such as ok == `false`."),
    };
    const maximum = kind === "runner" ? 840 : 50;
    const timeout = { type: "integer", minimum: 1, maximum, title: "Timeout in seconds" };
    const { tool: preview, ...expressions } = tool.preview ?? {};
    openForm({
      title: tool.name,
      action: "Save",
      schema: { properties: { timeout, ...previewing, ...sending } },
      initial: {
        timeout: tool.timeout,
        ...(previewing && { preview, ...expressions, fails_when: tool.fails_when }),
      },
      submit(form) {
        const values = form.values();
        const no_preview = Boolean(previewing && !values.preview);
        const fails_when = sending ? (values.fails_when ?? "") : null;
        return set(tool, { ...values, timeout: values.timeout ?? 0, no_preview, fails_when });
      },
    });
  }

  const usable = (cell) => (tool) => tool.state !== "unsupported" && cell(tool);
  const notes = ({ reason, preview, timeout, upstream }) =>
    reason ??
    [upstream, preview && `previewed by ${preview.tool}`, timeout && `${timeout} s`]
      .filter(Boolean)
      .join(" · ");
  const columns = {
    Tool: (tool) => twoLines(tool.name, notes(tool)),
    State: stateOf,
    Access: usable((tool) =>
      select(`Access to ${tool.name}`, tool.access, ACCESS, (access) => setAccess(tool, access)),
    ),
    Actions: usable(
      (tool) => html`<button class="small" aria-label="Configure ${tool.name}"
        onClick=${() => configure(tool)}>Configure</button>`,
    ),
  };
  const rows = tools
    .filter((each) => `${each.name} ${each.upstream}`.toLowerCase().includes(search.toLowerCase()))
    .map((each) => ({ ...each, id: each.name }));
  const none = tools.length ? "None matches." : "They appear once the upstream has listed them.";
  return card(
    {
      title: "Tools",
      about: "A read goes straight through. A write waits for the policy or for a person.",
      actions: tools.length >= SEARCHED_FROM && searchBox("Search tools", search, setSearch),
    },
    rows.length ? table(rows, columns) : empty("box", "No tools", none),
  );
}
