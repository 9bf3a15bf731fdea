// History: every proposal, newest first, with what became of it.

import { html } from "../core/html.js";
import { empty, labelled } from "../parts/blocks.js";
import { Browser } from "../review/browser.js";

const STATUSES = {
  all: "Any outcome",
  ...labelled(["approved", "edited", "auto_approved", "rejected", "denied", "expired", "failed"]),
};
const NONE = empty(
  "inbox",
  "No proposals here",
  "Every write by an agent is kept here, with what became of it.",
);

export const History = (props) =>
  html`<${Browser} ...${props} page="history" statuses=${STATUSES} none=${NONE} />`;
