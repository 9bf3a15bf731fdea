// Revealing a proposal's secrets, and erasing one that has ended.

import { useState } from "preact/hooks";
import { html } from "../core/html.js";
import { count } from "../core/words.js";
import { confirmDanger } from "../parts/dialog.js";
import { toast } from "../parts/toast.js";

const ENDINGS = ["executed", "failed", "rejected", "expired"];
const REVEALED = ["arguments", "proposal_data", "steps", "original", "edits", "result", "error"];

const versionOf = ({ id, digest, status, secrets }) => `${id} ${digest} ${status} ${secrets}`;

/**
 * The proposal to draw, and the notice that reveals or hides its secrets. They are kept only while
 * this version of it is on screen.
 */
export function useSecrets(workspace, proposal) {
  const [revealed, setRevealed] = useState(null);
  if (!proposal.secrets) return [proposal, null];
  const open = revealed && versionOf(revealed) === versionOf(proposal);
  const toggle = async () =>
    setRevealed(open ? null : await workspace.request("POST", `proposals/${proposal.id}/reveal`));
  const allowed = workspace.can("proposals.decide") && !proposal.cannot_reject && !proposal.draft;
  const state = `${count(proposal.secrets, "secret")} ${open ? "revealed" : "masked"}.`;
  const notice = html`<div class="notice row">
    <span>${state} ${allowed && "Each reveal goes in the audit log."}</span>
    ${allowed && html`<button class="small" onClick=${toggle}>${open ? "Hide" : "Reveal"}</button>`}
  </div>`;
  const values = open ? REVEALED.map((name) => [name, revealed[name]]) : [];
  return [{ ...proposal, ...Object.fromEntries(values) }, notice];
}

/** `erased` is called afterwards, so that a list can drop the summary that it shows. */
export function eraseButton(opened, proposal, erased) {
  const { id, status, summary, error } = proposal;
  const settled = ENDINGS.includes(status) && error?.code !== "delivery_unknown";
  if (!settled || summary === "(erased)" || !opened.workspace.can("workspace.manage")) return null;
  const ask = () =>
    confirmDanger({
      title: "Erase this proposal?",
      text: `The arguments, previews, result, reasons and comments of “${summary}” are erased for good. Who asked, who decided and when stay in the audit log.`,
      action: "Erase",
      async submit() {
        opened.put(await opened.workspace.request("POST", `proposals/${id}/erase`));
        erased();
        toast("Erased");
      },
    });
  return html`<button key="erase" class="danger" onClick=${ask}>Erase…</button>`;
}
