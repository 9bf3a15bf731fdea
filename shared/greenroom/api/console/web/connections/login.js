// Asking for a connection's credential. An OAuth sign-in leaves the page, and comes back to it.

import { html } from "../core/html.js";
import { recall, remember } from "../core/saved.js";
import { useStore } from "../core/store.js";
import { copyable } from "../parts/blocks.js";
import { openDialog } from "../parts/dialog.js";
import { Form } from "../parts/form.js";

const METHODS = {
  none: "None",
  header: "A header, such as an API key",
  oauth: "Sign in with OAuth",
  client: "OAuth client credentials",
  address: "A key in the address",
};
const secret = (title) => ({ format: "password", title, maxLength: 4000 });
const ASKED = {
  header: {
    header: { maxLength: 100, title: "Header's name" },
    value: { ...secret("Header's value"), description: "All of it, with any word such as Bearer." },
  },
  client: { client_id: { maxLength: 500, title: "Client id" }, client_secret: secret("Secret") },
  address: {
    address: { ...secret("Whole address"), description: "The same one, with the new key." },
  },
};

const pendingKey = (workspace) => `connection-sign-in:${workspace.id}`;

/** A dialog with `fields`, those of the kind of credential chosen among `methods`, and `last`. */
export function openWithLogin({
  fields,
  last,
  required,
  methods,
  initial,
  extra,
  submit,
  ...dialog
}) {
  const form = new Form({}, { method: methods[0], header: "Authorization", ...initial });
  const method = { enum: methods, names: METHODS, title: "Credential" };
  function body() {
    const asked = ASKED[useStore(form).values().method] ?? {};
    form.schema = {
      properties: { ...fields, ...(methods.length > 1 && { method }), ...asked, ...last },
      required: [...required, "method", ...Object.keys(asked)],
    };
    return [form.view(), extra];
  }
  openDialog({ ...dialog, body, submit: () => submit(form.values()) });
}

export function loginOf({ method, header, value, client_id, client_secret }) {
  return { header: { headers: { [header]: value } }, client: { client_id, client_secret } }[method];
}

/** `request` is what to send, with the sign-in as its login, once the person is back. */
export async function signIn(workspace, name, request) {
  const asked = { name, mcp: request.body.mcp };
  const { url, attempt } = await workspace.request("POST", "connection-sign-ins", asked);
  remember(pendingKey(workspace), { name, request, attempt });
  location.assign(url);
}

/** Returns the connection's name. */
export async function finishSignIn(workspace, callback_url) {
  const pending = recall(pendingKey(workspace));
  if (!pending) throw new Error("This sign-in was not started in this browser. Start it again.");
  remember(pendingKey(workspace), null);
  const { method, path, body } = pending.request;
  await workspace.send(method, path, {
    ...body,
    login: { attempt: pending.attempt, callback_url },
  });
  return pending.name;
}

export function revealToken({ token, gate_url }) {
  const start = `GREENROOM_RUNNER_TOKEN=${token} greenroom runner --url ${gate_url} -- COMMAND`;
  openDialog({
    title: "The runner's token",
    wide: true,
    body: () => [
      html`<p class="notice warn">Copy it now. It cannot be shown again.</p>`,
      copyable("Token", token),
      copyable("Beside the system, with its server's COMMAND, run", start),
    ],
  });
}
