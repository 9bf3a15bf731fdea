// History: every proposal, newest first, with what became of it.

import { html } from "../core/html.js";
import { empty, labelled } from "../parts/blocks.js";
import { Browser } from "../review/browser.js";

const STATUSES = {
  all: "Any outcome",
  ...labelled(["approved", "edited", "auto_approved", "rejected", "denied"]),
  expired: "Expired or withdrawn",
  failed: "Failed",
  unchanged: "Approved unchanged, by anyone",
  reviewed: "Decided by a person",
  decided: "Decided by anyone",
};
// These are of one agent and one tool, so only Insights leads to them.
const EVIDENCE = {
  evidence: "Counted towards autonomy",
  evidence_approved: "Counted towards autonomy, and approved",
};
const NONE = empty(
  "inbox",
  "No proposals here",
  "Every write by an agent is kept here, with what became of it.",
);

export function History(props) {
  const statuses = { ...STATUSES, ...(props.query.status in EVIDENCE && EVIDENCE) };
  return html`<${Browser} ...${props} page="history" statuses=${statuses} none=${NONE} />`;
}
