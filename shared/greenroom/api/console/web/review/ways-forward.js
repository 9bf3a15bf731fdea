// What a person can do about a proposal that was approved, and has not finished or has failed.

import { html } from "../core/html.js";
import { openDialog } from "../parts/dialog.js";
import { toast } from "../parts/toast.js";
import { runOrConfirm } from "./dialogs.js";
import { Retried, setback } from "./proposal.js";
import { isSet, Progress } from "./set-card.js";

const WAYS = [
  {
    way: "retry",
    action: "Retry",
    style: "primary",
    about: "It certainly did not happen. It is checked against the present state, and run again.",
    done: "Retried",
  },
  {
    way: "reopen",
    action: "Review again",
    style: "primary",
    about:
      "Nothing was sent. It goes back to Review with a fresh preview, and needs its approvals anew.",
    done: "Back in Review",
  },
  {
    way: "resolve",
    fields: { happened: true },
    action: "It happened",
    about: "Check in the other system first. It is recorded as done, and nothing is sent.",
    done: "Recorded as done",
  },
  {
    way: "resolve",
    fields: { happened: false },
    action: "It did not happen",
    about:
      "Check in the other system first. You can then retry it, and if it did happen after all, it would happen twice.",
    done: "Recorded as not done",
  },
  {
    way: "cancel",
    action: "Cancel it",
    style: "danger",
    about: "It is stopped if it has not begun. You can retry it later.",
    done: "Cancelled",
  },
  {
    way: "dismiss",
    action: "Dismiss",
    about: "It leaves Needs attention, and stays in History as failed.",
    done: "Dismissed",
  },
];

// The words that differ for a set, and for a write that was stopped because an earlier one failed.
const FOR_A_SET = {
  retry: {
    action: "Continue",
    about:
      "It goes on from the step that stopped it, checked against the present state. No step that happened is sent again.",
    done: "Continued",
  },
  reopen: {
    about:
      "The steps that were not sent go back to Review with a fresh preview, and need their approvals anew.",
  },
  cancel: {
    about: "It stops before its next step. What has happened stays, and you can continue later.",
  },
  dismiss: {
    about: "It leaves Needs attention. What has happened stays, and the rest is not sent.",
  },
};
const WHEN_STOPPED = {
  retry: {
    action: "Continue",
    about: "It is checked against the present state, and sent even though an earlier one failed.",
    done: "Continued",
  },
  dismiss: {
    action: "Cancel it",
    about: "It is not sent, and leaves Needs attention.",
    done: "Cancelled",
  },
};

export const isStopped = ({ error }) => error?.code === "stopped";

function worded(proposal, each) {
  if (isStopped(proposal)) return { ...each, ...WHEN_STOPPED[each.way] };
  if (!isSet(proposal)) return each;
  const second = each.way === "reopen" && proposal.ways_forward.includes("retry");
  if (!each.fields?.happened)
    return { ...each, ...FOR_A_SET[each.way], ...(second && { style: null }) };
  const rest = proposal.ways_forward.includes("cancel")
    ? "the rest are sent. To keep them back, cancel it first"
    : "nothing more is sent";
  return {
    ...each,
    about: `Check in the other system first. That step is recorded as done, and ${rest}.`,
  };
}

/** It only proposes the reverse, which is then read and approved like anything else. */
async function undo({ workspace }, { id }) {
  const { proposal_id } = await workspace.request("POST", `proposals/${id}/undo`);
  workspace.refresh();
  location.href = workspace.href(`review/${proposal_id}`);
}

function ask(opened, proposal, { way, fields, action, style, about, done }) {
  async function run(note, digest) {
    const body = { ...fields, note: note || null };
    // Someone else may retry it while this dialog is open, and the answer is not about their attempt.
    if (way === "resolve") body.attempt = proposal.attempt;
    const path = `proposals/${proposal.id}/${way}${way === "retry" ? `?digest=${digest}` : ""}`;
    const after = await opened.workspace.request("POST", path, body).catch((refusal) => {
      opened.reload(proposal.id);
      throw refusal;
    });
    opened.workspace.refresh();
    if (way === "reopen") {
      await opened.reload(proposal.id);
      location.href = opened.workspace.href(`review/${proposal.id}`);
    } else opened.put(after);
    if (way === "retry" && after.error) toast(setback(done, after), "bad");
    else toast(`${done}: ${after.summary}`);
  }
  openDialog({
    title: action,
    action,
    cancel: "Back",
    danger: style === "danger",
    deliberate: true,
    body: () => html`
      <p><b>${proposal.summary}</b></p>
      ${isSet(proposal) && html`<${Progress} steps=${proposal.steps} />`}
      <${Retried} proposal=${proposal} />
      <p class="muted">${about}</p>
      <label class="field">
        <span>Note</span><input name="note" maxlength="500" autocomplete="off" />
        <small>Optional. It goes in the audit log.</small>
      </label>`,
    submit({ target }) {
      const note = target.elements.note.value;
      return runOrConfirm({
        title: action,
        action,
        plan: proposal,
        run: (digest) => run(note, digest),
      });
    },
  });
}

/** A button for each way forward that the proposal has and this person may take. */
export function waysForward(opened, proposal) {
  if (!opened.workspace.can("proposals.decide")) return [];
  const has = (way) => proposal.ways_forward.includes(way);
  const button = (text, style, onClick) =>
    html`<button key=${text} class=${style} onClick=${onClick}>${text}</button>`;
  const asking = WAYS.filter(({ way }) => has(way))
    .map((each) => worded(proposal, each))
    .map((each) => button(each.action, each.style, () => ask(opened, proposal, each)));
  if (!has("undo")) return asking;
  const text = proposal.status === "executed" ? "Undo" : "Undo what was done";
  return [...asking, button(text, null, () => undo(opened, proposal))];
}
