import { confirmAction, copy, empty, html, toast } from "greenroom";
import { useDeliveries } from "./deliveries.js";
import { openProfile } from "./profile.js";

export function Ready({ workspace }) {
  async function mark(handle, ids) {
    await workspace.act("mark_dm_sent", ids);
    toast(`The DM to @${handle} is marked as sent. You can undo that under Sent.`);
  }

  const release = ({ handle, block, obstacle }, ids) =>
    confirmAction(
      workspace,
      "release_dm",
      { ...ids, block },
      {
        title: `Release the DM to @${handle}?`,
        intro: `${obstacle} Release it only if that was not their own wish, as with a manager's address. The address still gets no email.`,
        action: "Release",
        danger: true,
      },
    );

  async function cancel({ handle }, ids) {
    await workspace.act("cancel_message", ids);
    toast(`The DM to @${handle} is cancelled. You can bring it back under Failed.`);
  }

  const held = (delivery, ids) => html`
    <button onClick=${() => openProfile(workspace, { id: ids.influencerId, handle: delivery.handle })}>
      Open @${delivery.handle}
    </button>
    ${delivery.block && html`<button onClick=${() => release(delivery, ids)}>Release</button>`}
    <button onClick=${() => cancel(delivery, ids)}>Do not send</button>`;

  const ready = ({ handle, text, link }, ids) => html`
    <button onClick=${() => copy(text)}>Copy text</button>
    <a class="button" href=${link} target="_blank" rel="noreferrer">Open conversation</a>
    <button class="primary" onClick=${() => mark(handle, ids)}>Mark as sent</button>`;

  return useDeliveries(workspace, "ready", {
    intro:
      "Instagram does not let a business start a conversation through its API, so you send these yourself.",
    none: empty(
      "send",
      "Nothing to send",
      "Instagram DMs that you approve in Review wait here for you to send them.",
    ),
    actions: (delivery, ids) => (delivery.obstacle ? held : ready)(delivery, ids),
  });
}
