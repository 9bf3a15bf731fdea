// A connection's tools: what has changed upstream, and how each is offered.

import { useState } from "preact/hooks";
import { html } from "../core/html.js";
import { count } from "../core/words.js";
import { badge, card, empty, searchBox, select, table, twoLines } from "../parts/blocks.js";
import { openDialog, STAY_OPEN } from "../parts/dialog.js";
import { Diff } from "../parts/diff.js";
import { configure } from "./settings.js";

const ACCESS = { read: "Read", write: "Write", hidden: "Hidden" };
const TONES = { pinned: "good", new: "warn", changed: "warn", gone: "bad" };
const KINDS = { exact: ["Exact", "good"], context: ["Context", "warn"], none: ["None", ""] };
const SOURCES = { admin: "an admin's", profile: "profile", inference: "inferred" };
const SEARCHED_FROM = 12;

const stateOf = ({ state }) => badge(state, undefined, TONES[state]);

function previewOf({ preview_kind: kind, read, read_from: source, creates }) {
  if (!kind) return null;
  const [name, tone] = KINDS[kind];
  const origin = read ? `${read} (${SOURCES[source]})` : creates && `Shown as a new ${creates}`;
  return html`<div class="lines"><span>${badge(kind, name, tone)}</span><small>${origin}</small></div>`;
}

export function Changes({ workspace, connection: { name, revision, tools, to_accept: all } }) {
  const waiting = tools.filter((each) => each.difference);
  if (!waiting.length) return null;
  const accept = (chosen) =>
    workspace.send("POST", `connections/${name}/accept`, { tools: chosen, revision });
  // Very many differences come a part at a time, and only those on the page may be accepted.
  const isPart = waiting.length < all;
  const acceptShown = () => accept(waiting.map((each) => each.name));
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
      title: `${count(all, "tool")} changed upstream`,
      about: "Agents cannot use these until you accept them. Their pending proposals then expire.",
      actions: html`<button class="primary" onClick=${acceptShown}>
        ${isPart ? `Accept these ${waiting.length} and show the next` : "Accept all"}
      </button>`,
    },
    html`<div class="stack">${waiting.map(change)}</div>`,
  );
}

export function Tools({ workspace, connection }) {
  const { name, tools, preview_kinds: kinds } = connection;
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

  const usable = (cell) => (tool) => tool.state !== "unsupported" && cell(tool);
  const notes = ({ reason, timeout, upstream }) =>
    reason ?? [upstream, timeout && `${timeout} s`].filter(Boolean).join(" · ");
  const columns = {
    Tool: (tool) => twoLines(tool.name, notes(tool)),
    State: stateOf,
    Access: usable((tool) =>
      select(`Access to ${tool.name}`, tool.access, ACCESS, (access) => setAccess(tool, access)),
    ),
    Preview: previewOf,
    Actions: usable(
      (tool) => html`<button class="small" aria-label="Configure ${tool.name}"
        onClick=${() => configure(workspace, connection, tool)}>Configure</button>`,
    ),
  };
  const rows = tools
    .filter((each) => `${each.name} ${each.upstream}`.toLowerCase().includes(search.toLowerCase()))
    .map((each) => ({ ...each, id: each.name }));
  const none = tools.length ? "None matches." : "They appear once the upstream has listed them.";
  const counted = Object.keys(KINDS).map((kind) => `${kinds[kind]} ${kind}`);
  const previews = Object.values(kinds).some(Boolean) ? `Previews: ${counted.join(", ")}.` : "";
  return card(
    {
      title: "Tools",
      about: `A read goes straight through. A write waits for the policy or for a person. ${previews}`,
      actions: tools.length >= SEARCHED_FROM && searchBox("Search tools", search, setSearch),
    },
    rows.length ? table(rows, columns) : empty("box", "No tools", none),
  );
}
