import { html } from "../core/html.js";
import { card, copyable, table } from "../parts/blocks.js";
import { confirmDanger } from "../parts/dialog.js";
import { openForm } from "../parts/form.js";
import { readable } from "../parts/readable.js";
import { useRemote } from "../parts/remote.js";

const PURPOSE =
  "Reviewers approve and reject proposals from a channel, under the same rules as here.";
const CHANNEL = {
  title: "Channel id",
  description: "Such as C0123ABCD, from the channel's details. Invite the app to it first.",
};
const CONNECTION = {
  channel: CHANNEL,
  bot_token: { format: "password", title: "Bot token", description: "Under OAuth & Permissions." },
  signing_secret: {
    format: "password",
    title: "Signing secret",
    description: "Under Basic Information.",
  },
};

export function Slack({ workspace }) {
  const [answer, placeholder] = useRemote(workspace, () => workspace.get("slack"));
  if (placeholder) return placeholder;
  const { status, manifest } = answer;

  const connect = () =>
    openForm({
      title: "Connect Slack",
      action: "Connect",
      schema: { properties: CONNECTION, required: Object.keys(CONNECTION) },
      initial: status ? { channel: status.channel } : {},
      submit: (form) => workspace.send("PUT", "slack", form.values()),
    });

  const cards = status
    ? [connection(workspace, status, connect), groupChannels(workspace, status)]
    : setup(manifest, connect);
  return html`<div class="narrow stack">${cards}</div>`;
}

const setup = (manifest, connect) =>
  card(
    { title: "Slack", about: PURPOSE },
    html`<div class="stack">
      <p>1. At api.slack.com/apps, create an app from this manifest and install it.</p>
      ${copyable("Manifest", JSON.stringify(manifest))}
      <p>2. In the channel, run <code>/invite @Greenroom</code>.</p>
      <p>3. Give Greenroom the channel and the app's two secrets.</p>
      <div class="row"><button class="primary" onClick=${connect}>Connect Slack</button></div>
    </div>`,
  );

function connection(workspace, { team, channel, error }, connect) {
  const disconnect = () =>
    confirmDanger({
      title: "Disconnect Slack?",
      text: "Proposals will no longer be posted, and the buttons already there will stop working.",
      action: "Disconnect",
      submit: () => workspace.send("DELETE", "slack"),
    });
  const actions = html`<button onClick=${connect}>Replace</button>
    <button class="danger" onClick=${disconnect}>Disconnect</button>`;
  return card(
    { title: "Slack", about: PURPOSE, actions },
    html`<div class="stack">
      ${error && html`<p class="notice bad">The last call failed. ${error}</p>`}
      ${readable({ team, channel })}
    </div>`,
  );
}

function groupChannels(workspace, { groups }) {
  const save = (values) => workspace.send("PUT", "slack/groups", values);
  const add = () =>
    openForm({
      title: "Give a group its own channel",
      action: "Save",
      schema: { properties: { group: {}, channel: CHANNEL }, required: ["group", "channel"] },
      submit: (form) => save(form.values()),
    });
  const rows = Object.entries(groups).map(([id, channel]) => ({ id, channel }));
  return card(
    {
      title: "Groups' channels",
      about:
        "A proposal that a rule sends to one of these groups is posted in its channel instead.",
      actions: html`<button onClick=${add}>Add a channel</button>`,
    },
    rows.length > 0 &&
      table(rows, {
        Group: (row) => row.id,
        Channel: (row) => row.channel,
        Actions: (row) =>
          html`<button class="small" onClick=${() => save({ group: row.id })}>Remove</button>`,
      }),
  );
}
