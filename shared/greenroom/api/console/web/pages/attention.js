// Needs attention: what was approved and then failed, is stuck, or may or may not have happened.

import { html } from "../core/html.js";
import { empty } from "../parts/blocks.js";
import { Browser } from "../review/browser.js";

const STATUSES = { attention: "Needs a person", unfinished: "Not finished yet" };
const NONE = empty(
  "check",
  "Nothing here",
  "If a write goes stale, or fails after it was approved, it waits here with its way forward.",
);

export const Attention = (props) =>
  html`<${Browser} ...${props} page="attention" statuses=${STATUSES} none=${NONE} />`;
