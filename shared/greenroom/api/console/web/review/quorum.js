// Whom a proposal waits for, who has approved it, and which proposals wait for this person.

import { html } from "../core/html.js";
import { duration, number, person, ruleName, until } from "../core/words.js";
import { named } from "./set-card.js";

export const tally = ({ approvals, approvals_needed }) =>
  `${approvals.length} of ${approvals_needed} approvals`;

/** `2 approvals from finance` */
export function needs({ approvals_needed, routing }) {
  const forSteps = (each) =>
    `${needs({ approvals_needed: each.approvals, routing: each })} for ${named(each.steps)}`;
  if (routing?.each?.length > 1) return routing.each.map(forSteps).join(", and ");
  const from = routing?.reviewers ? ` from ${routing.reviewers.map(ruleName).join(" or ")}` : "";
  return `${approvals_needed > 1 ? `${approvals_needed} approvals` : "an approval"}${from}`;
}

function escalation({ escalates_at, escalates_to }) {
  if (!escalates_at) return "";
  const [left, whom] = [until(escalates_at), escalates_to.map(ruleName).join(" and ")];
  return left > 0 ? ` It goes to ${whom} too in ${duration(left)}.` : ` Escalated to ${whom}.`;
}

export function Approvals({ workspace, proposal }) {
  const { status, routing, approvals, cannot_approve } = proposal;
  const barred = workspace.can("proposals.decide") && cannot_approve;
  if (status !== "pending") return null;
  if (!routing) return barred ? html`<p class="notice">${barred}</p>` : null;
  const names = approvals.map((each) => person(each.by)).join(", ");
  return html`<p class="notice">
    Needs ${needs(proposal)}.${names && ` Approved so far by ${names}.`}${escalation(routing)}
    ${barred && html` <b>${barred}</b>`}
  </p>`;
}

/** Shown only once some proposals are not this person's to approve. */
export function Whose({ entries, filter, narrow }) {
  const waiting = entries.filter((each) => !each.gone);
  const mine = waiting.filter((each) => each.mine).length;
  if (mine === waiting.length && !filter.whose) return null;
  const choice = (whose, text, size) =>
    html`<button class="small" aria-pressed=${(filter.whose ?? "") === whose}
      onClick=${() => narrow({ whose })}>${text} (${number(size)})</button>`;
  return html`<div class="whose">
    ${choice("", "Waiting for me", mine)}${choice("all", "All", waiting.length)}
  </div>`;
}
