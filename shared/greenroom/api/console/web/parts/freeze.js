// The stop switch, and the banner that every page shows while it is on.

import { html } from "../core/html.js";
import { ago, person } from "../core/words.js";
import { openDialog } from "./dialog.js";
import { openForm } from "./form.js";
import { toast } from "./toast.js";

const FIELDS = {
  reason: { maxLength: 200, description: "Optional. Everyone sees it, and so do the agents." },
  reads: { type: "boolean", title: "Stop their reads too" },
};

function freeze(workspace) {
  openForm({
    title: "Freeze this workspace?",
    intro:
      "Agents' writes are denied, nothing can be approved, and approved jobs that have not " +
      "begun wait. The policy and the pending proposals are kept.",
    action: "Freeze",
    danger: true,
    schema: { properties: FIELDS },
    submit: (form) => workspace.send("PUT", "freeze", form.values()),
  });
}

function unfreeze(workspace) {
  openDialog({
    title: "Unfreeze this workspace?",
    action: "Unfreeze",
    deliberate: true,
    body: () => html`<p>
      Agents can write again, and the jobs that waited run now. To stop one of those, cancel it
      first under <a href=${workspace.href("attention", { status: "unfinished" })}>Not finished yet</a>.
    </p>`,
    submit: () => workspace.send("DELETE", "freeze").then(() => toast("Unfrozen.")),
  });
}

export function FreezeSwitch({ workspace }) {
  if (!workspace.live || !workspace.can("workspace.manage")) return null;
  const frozen = Boolean(workspace.live.freeze);
  return html`<button key=${frozen} class="small danger"
    onClick=${() => (frozen ? unfreeze : freeze)(workspace)}>${frozen ? "Unfreeze" : "Freeze"}</button>`;
}

export function FreezeBanner({ live }) {
  if (live?.freeze) {
    const { by, at, reason, reads } = live.freeze;
    return html`<p class="notice bad" role="status">
      <b>Frozen by ${person(by)} ${ago(at)}${reason ? `: ${reason}` : ""}</b>
      ${` · Agents cannot ${reads ? "read or write" : "write"}, and nothing can be approved.`}
    </p>`;
  }
  return (
    live?.frozen &&
    html`<p class="notice warn" role="status">
      Agents are frozen: every write of theirs is denied until the policy is changed.
    </p>`
  );
}
