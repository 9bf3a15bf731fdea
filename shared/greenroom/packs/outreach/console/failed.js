import { confirmAction, empty, html, moment, toast } from "greenroom";
import { useDeliveries } from "./deliveries.js";
import { openProfile } from "./profile.js";

const UNKNOWN = "delivery_unknown";

// Someone else may have sent it again while this person was looking.
const lookFirst = (approvedAt) =>
  `It was last approved at ${moment(approvedAt)}. Look in your sent mail from then on.`;

export function Failed({ workspace }) {
  function resend(delivery, ids) {
    const { handle, error_code, approved_at: approvedAt } = delivery;
    const { resend_to: to, resend_from: sender } = delivery;
    const input = { ...ids, to, sender, approvedAt };
    const done = () =>
      toast(
        to
          ? `The email to @${handle} is queued again.`
          : `The DM to @${handle} is under Ready to send again.`,
      );
    if (error_code !== UNKNOWN) return workspace.act("resend_message", input).then(done);
    return confirmAction(workspace, "resend_message", input, {
      title: `Send it again, to ${to}?`,
      intro: `It may have reached @${handle}. ${lookFirst(approvedAt)} Otherwise they could get it twice.`,
      action: "Send again",
      danger: true,
      done,
    });
  }

  function resolve({ to, approved_at: approvedAt }, ids, happened) {
    const input = { ...ids, happened, approvedAt };
    return confirmAction(workspace, "resolve_message", input, {
      title: `Record the email to ${to} as ${happened ? "sent" : "not sent"}?`,
      intro: `${lookFirst(approvedAt)} This cannot be changed later.`,
      action: happened ? "It was sent" : "It was not sent",
    });
  }

  function actions(delivery, ids) {
    const { influencerId: id, handle, error_code, resend_to, obstacle } = delivery;
    const from = delivery.resend_from === delivery.sender ? "" : ` from ${delivery.resend_from}`;
    return html`
      ${obstacle && html`<small>It cannot be sent again. ${obstacle}</small>`}
      ${
        error_code === UNKNOWN &&
        html`<button onClick=${() => resolve(delivery, ids, true)}>It was sent</button>
          <button onClick=${() => resolve(delivery, ids, false)}>It was not sent</button>`
      }
      ${
        obstacle
          ? html`<button onClick=${() => openProfile(workspace, { id, handle })}>Open @${handle}</button>`
          : html`<button class="wraps" onClick=${() => resend(delivery, ids)}>
              ${resend_to ? `Send again to ${resend_to}${from}` : "Move to Ready to send"}
            </button>`
      }`;
  }

  return useDeliveries(workspace, "failed", {
    intro: "Sending one again is logged as a new approval by you.",
    none: empty(
      "check",
      "No failed deliveries",
      "An approved message that was cancelled or could not be sent appears here, with the reason.",
    ),
    actions,
  });
}
