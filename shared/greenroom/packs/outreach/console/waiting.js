import { confirmAction, empty, html, moment, toast, until } from "greenroom";
import { useDeliveries } from "./deliveries.js";

export function Waiting({ workspace }) {
  async function sendNow({ handle }, ids) {
    await workspace.act("send_message_now", ids);
    toast(`The email to @${handle} is on its way.`);
  }

  const cancel = ({ handle, to }, ids) =>
    confirmAction(workspace, "cancel_message", ids, {
      title: `Stop the email to @${handle}?`,
      intro: `Nothing goes to ${to}. It moves to Failed, from where you can send it after all.`,
      action: "Do not send",
      danger: true,
    });

  const nextTry = ({ next_try }) =>
    next_try && html`<small>Next try: ${until(next_try) > 0 ? moment(next_try) : "now"}</small>`;

  return useDeliveries(workspace, "queued", {
    intro: "Approved email that has not left yet. Send now also goes past the daily limit.",
    none: empty("check", "No email is waiting", "Approved email waits here until it is sent."),
    actions: (delivery, ids) => html`
      ${delivery.obstacle ? html`<small>If that is still so at its turn, it moves to Failed.</small>` : nextTry(delivery)}
      <button onClick=${() => cancel(delivery, ids)}>Cancel</button>
      <button disabled=${Boolean(delivery.obstacle || delivery.needs_check)} onClick=${() => sendNow(delivery, ids)}>Send now</button>`,
  });
}
