// What a reviewer is asked before a verdict goes out.

import { html } from "../core/html.js";
import { openDialog } from "../parts/dialog.js";
import { beforeAndAfter } from "../parts/readable.js";
import { newPlanIn } from "./approval.js";
import { Undoable } from "./related.js";
import { isSet, SetCard } from "./set-card.js";
import { isConnected, planned } from "./write-card.js";

const COMMON_REASONS = ["Not now", "That is not what happened", "Not suitable"];
const CHANGED = "Nothing ran, because the plan has changed. This is what it would do now.";

/** `about` says what is being rejected. `submit` gets the reason. */
export function askForReason({ title, about, submit }) {
  const sendWith =
    (reason) =>
    ({ target: { form } }) => {
      const box = form.elements.reason;
      const typed = box.value.trim();
      if (!typed.startsWith(reason)) box.value = typed ? `${reason}. ${typed}` : reason;
      form.requestSubmit();
    };
  const common = (reason) =>
    html`<button type="button" class="small" onClick=${sendWith(reason)}>${reason}</button>`;
  openDialog({
    title,
    action: "Reject",
    danger: true,
    body: () => html`
      ${about}
      <label class="field">
        <span>Reason</span><input name="reason" required maxlength="500" autocomplete="off" />
        <small>The agent reads it, so say what would be right.</small>
      </label>
      <div class="row">${COMMON_REASONS.map(common)}</div>`,
    submit: ({ target }) => submit(target.elements.reason.value),
  });
}

/**
 * Shows a plan, and calls `run` with its digest. If the server then has another plan, that one is
 * shown in the same way. `edits` are the reviewer's own changes.
 */
export function confirmPlan(options) {
  const { plan, warning, edits = [], run, ...dialog } = options;
  const { changes = [] } = plan.proposal_data;
  openDialog({
    ...dialog,
    wide: changes.length + edits.length > 0 || isConnected(plan.proposal_data) || isSet(plan),
    deliberate: true,
    body: () => html`
      ${warning && html`<p class="notice warn">${warning}</p>`}
      <p><b>${plan.summary}</b></p>
      <${Undoable} plan=${plan} />
      ${isSet(plan) ? html`<${SetCard} plan=${plan} />` : planned(plan.proposal_data)}
      ${edits.length > 0 && html`<h3>Your edits</h3>${beforeAndAfter(edits)}`}`,
    submit: () => runOrConfirm({ ...options, plan }),
  });
}

/** Runs the plan that the person has read. Only if it has changed are they asked again. */
export async function runOrConfirm(options) {
  try {
    await options.run(options.plan.digest);
  } catch (refusal) {
    if (!newPlanIn(refusal)) throw refusal;
    confirmPlan({ ...options, ...options.changed, plan: newPlanIn(refusal), warning: CHANGED });
  }
}
