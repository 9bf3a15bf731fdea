import {
  ago,
  card,
  confirmDanger,
  empty,
  html,
  number,
  only,
  openForm,
  readable,
  SettingsCard,
  useRemote,
} from "greenroom";

const CONNECTION = {
  required: ["address", "host", "password"],
  properties: {
    // The browser's own email field would turn an international domain into Punycode.
    address: { format: "text", title: "Send from", maxLength: 254 },
    host: {},
    port: { type: "integer", description: "Empty means 587, or 465 for TLS." },
    security: { enum: ["starttls", "tls"] },
    username: { description: "Empty means the address." },
    password: {
      format: "password",
      title: "App password",
      maxLength: 500,
      description: "It is stored encrypted and never shown.",
    },
    testTo: { format: "text", title: "Send a test to", maxLength: 254, description: "Optional." },
    imap: {
      type: "boolean",
      title: "Read replies and bounces",
      description:
        "Only answers to mail that was sent from here are stored. Nothing is marked read.",
    },
    imapHost: { title: "IMAP server", description: "Empty means the same server." },
    imapPort: { type: "integer", title: "IMAP port", description: "Empty means 993." },
  },
};
const PROVIDERS = {
  gmail: { name: "Gmail", fields: ["address", "password", "testTo", "imap"] },
  smtp: { name: "an SMTP server", fields: Object.keys(CONNECTION.properties) },
  ses: { name: "Amazon SES", fields: ["address", "testTo"] },
};

export function Mailbox({ workspace }) {
  const [status, placeholder] = useRemote(workspace, () =>
    Promise.all([workspace.read("get_mailbox"), workspace.get("forms/update_mailbox")]),
  );
  // Null would mean "keep it", so an emptied field is sent as empty text.
  const save = (changes) =>
    workspace.act(
      "update_mailbox",
      Object.fromEntries(Object.entries(changes).map(([name, value]) => [name, value ?? ""])),
    );

  /** With `mailbox`, the form starts from the present connection. */
  function connect(provider, mailbox) {
    const { name, fields } = PROVIDERS[provider];
    const present = { ...mailbox, imap: Boolean(mailbox?.imapHost) };
    const known = fields.filter((field) => (present[field] ?? null) !== null);
    openForm({
      title: `Connect ${name}`,
      intro: `The connection is checked before anything is saved. ${
        mailbox
          ? "The sender name, signature and daily limit stay as they are. Email that was approved for this address does not go from another."
          : ""
      }`,
      action: "Connect",
      schema: only(CONNECTION, fields),
      initial: Object.fromEntries(known.map((field) => [field, present[field]])),
      submit: (form) => workspace.send("PUT", "mailbox", { provider, ...form.values() }),
    });
  }

  const choice = ([provider, { name }]) =>
    html`<button onClick=${() => connect(provider)}>Connect ${name}</button>`;

  const disconnect = () =>
    confirmDanger({
      title: "Disconnect the mailbox?",
      text: "Queued email fails at its turn, unless this address is connected again by then. New drafts will be Instagram DMs.",
      action: "Disconnect",
      submit: () => workspace.send("DELETE", "mailbox"),
    });

  function draw([{ mailbox, sentToday, inbox }, form]) {
    if (!mailbox)
      return empty(
        "send",
        "No mailbox is connected",
        "Connect one to send approved drafts by email. Until then, every draft is an Instagram DM.",
        html`<div class="row">${Object.entries(PROVIDERS).map(choice)}</div>`,
      );
    const { address, provider, host, port, captured, dailyLimit } = mailbox;
    return html`<div class="stack narrow">
      ${card(
        {
          title: "Mailbox",
          actions: html`
            ${
              mailbox.imapHost &&
              html`<button onClick=${() => workspace.act("check_replies")}>Check for replies</button>`
            }
            <button onClick=${() => connect(provider, mailbox)}>
              ${host ? "Change password or server" : "Change address"}
            </button>
            <button class="danger" onClick=${disconnect}>Disconnect</button>`,
        },
        html`<div class="stack">
        ${
          captured &&
          html`<p class="notice warn">
            This is a local run, so SES mail is captured and reaches nobody.
          </p>`
        }
        ${inbox?.error && html`<p class="notice bad">Replies are not being read. ${inbox.error}</p>`}
        ${readable({
          from: address,
          through: host ? `${host}:${port}` : PROVIDERS[provider].name,
          sentToday: `${number(sentToday)} of ${number(dailyLimit)}`,
          replies: mailbox.imapHost
            ? `From ${mailbox.imapHost}, ${inbox?.checked_at ? `read ${ago(inbox.checked_at)}` : "not read yet"}`
            : "Not read",
        })}
      </div>`,
      )}
      <${SettingsCard} title="Sending" about="Mail past the daily limit waits for the next day, or until you raise the limit."
        schema=${form.input} values=${mailbox} save=${save} />
    </div>`;
  }

  return placeholder ?? draw(status);
}
