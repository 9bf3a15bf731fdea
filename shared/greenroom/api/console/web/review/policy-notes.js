// What a card says about the policy: what the agent had read, its permit, and a way to a new rule.

import { html } from "../core/html.js";
import { label, person } from "../core/words.js";

const TOO_MANY = "*";

/** An agent that has read a stranger's text may be obeying it. */
export function RecentlyRead({ proposal: { recently_read: tools } }) {
  if (!tools?.length) return null;
  const names = tools.map((tool) => (tool === TOO_MANY ? "more than can be listed" : label(tool)));
  return html`<p class="muted">In the half hour before, this agent read: ${names.join(", ")}.</p>`;
}

export const Permitted = ({ workspace, proposal: { policy } }) =>
  policy.permit &&
  html`<p class="notice">
    ${`${person(policy.permit.by)} allowed this in advance, with `}
    <a href=${workspace.href(`history/${policy.permit.id}`)}>an earlier approval</a>.
  </p>`;

export const MakeRule = ({ workspace, proposal }) =>
  workspace.can("workspace.manage") &&
  html`<p><a href=${workspace.href("policy", { from: proposal.id })}>Make a rule from this</a></p>`;
