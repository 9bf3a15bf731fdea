import { html } from "../core/html.js";
import { ago, label } from "../core/words.js";
import { card, copyable, empty } from "../parts/blocks.js";
import { confirmDanger, openDialog } from "../parts/dialog.js";
import { openForm } from "../parts/form.js";
import { readable } from "../parts/readable.js";
import { useRemote } from "../parts/remote.js";

const OCCASIONS = { pending: "What waits for a person", ended: "How proposals ended" };
const FIELDS = {
  url: {
    format: "uri",
    title: "Address",
    maxLength: 2000,
    description: "Public HTTPS. It is kept secret, and only its host is shown again.",
  },
  format: {
    enum: ["slack", "discord", "json"],
    description: "If it is not set, the host decides.",
  },
  on: {
    type: "array",
    title: "Announce",
    items: { enum: Object.keys(OCCASIONS), names: OCCASIONS },
  },
};

export function Webhook({ workspace }) {
  const [webhook, placeholder] = useRemote(workspace, () => workspace.get("webhook"));

  const set = () =>
    openForm({
      title: "Set the webhook",
      action: "Save",
      schema: { properties: FIELDS, required: ["url"] },
      initial: { on: webhook?.on ?? ["pending"] },
      async submit(form) {
        const { signing_secret } = await workspace.send("PUT", "webhook", form.values());
        const advice = html`<p class="notice warn">
          Copy it now. It verifies each message, as Standard Webhooks describes, and cannot be
          shown again.
        </p>`;
        if (signing_secret)
          openDialog({
            title: "Signing secret",
            body: () => [advice, copyable("Secret", signing_secret)],
          });
      },
    });

  const remove = () =>
    confirmDanger({
      title: "Remove the webhook?",
      text: "Pending proposals will no longer be announced.",
      action: "Remove",
      submit: () => workspace.send("DELETE", "webhook"),
    });

  function draw(hook) {
    const purpose =
      "Announce pending proposals in Slack, Discord or your own service, with a link to review them.";
    if (!hook)
      return empty(
        "send",
        "No webhook",
        purpose,
        html`<button class="primary" onClick=${set}>Set a webhook</button>`,
      );
    const actions = html`<button onClick=${set}>
      Replace
    </button><button class="danger" onClick=${remove}>Remove</button>`;
    return html`<div class="narrow">${card(
      { title: "Webhook", about: purpose, actions },
      html`<div class="stack">
      ${hook.error && html`<p class="notice bad">The last call failed: ${hook.error}</p>`}
      ${readable({
        host: hook.host,
        format: label(hook.format),
        announces: hook.on.map((each) => OCCASIONS[each]),
        lastMessage: hook.sent_at && ago(hook.sent_at),
      })}
    </div>`,
    )}</div>`;
  }

  return placeholder ?? draw(webhook);
}
