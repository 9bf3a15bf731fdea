// Asking for a connection's credential. An OAuth sign-in leaves the page, and comes back to it.

import { html } from "../core/html.js";
import { recall, remember } from "../core/saved.js";
import { useStore } from "../core/store.js";
import { copyable } from "../parts/blocks.js";
import { openDialog } from "../parts/dialog.js";
import { Form } from "../parts/form.js";
import { useRemote } from "../parts/remote.js";
import { fieldsOf, loginOf, METHODS } from "./schemes.js";

const pendingKey = (workspace) => `connection-sign-in:${workspace.id}`;

/**
 * A dialog with `fields`, those of the credential chosen among `methods`, and `last`. `submit` gets
 * the values, the credential, and a function that offers the choices which a description names.
 */
export function openWithLogin(
  workspace,
  { fields, last, required, methods, own, initial, extra, submit, ...dialog },
) {
  const form = new Form({}, { method: methods[0], header: "Authorization", ...initial });
  let choices = { ...own, ...Object.fromEntries(methods.map((each) => [each, METHODS[each]])) };
  const chosen = () => choices[form.values().method]?.schemes ?? [];

  function offer(security) {
    const described = security.map((schemes, place) => [
      `described${place}`,
      { name: schemes.map((each) => each.label).join(" + "), schemes, described: true },
    ]);
    const { ask, ...others } = choices;
    choices = { ...Object.fromEntries(described), ...others };
    const scopes = security.flat().find((each) => each.kind === "client")?.scopes;
    form.update({ draft: { ...form.draft, method: "described0", scopes: scopes?.join(" ") } });
  }

  function body() {
    const { method } = useStore(form).values();
    const asked = fieldsOf(chosen());
    const names = Object.fromEntries(Object.entries(choices).map(([id, it]) => [id, it.name]));
    const select = { enum: Object.keys(names), names, title: "Credential" };
    const needed = Object.keys(asked).filter((name) => !asked[name].optional);
    return [
      fields && form.view({ properties: fields, required }),
      extra,
      choices[method]?.described && html`<${Described} />`,
      select.enum.length > 1 && form.view({ properties: { method: select }, required: ["method"] }),
      method === "app" && html`<${Redirect} workspace=${workspace} />`,
      (needed.length > 0 || last) &&
        form.view({ properties: { ...asked, ...last }, required: needed }),
    ];
  }

  const send = () => submit(form.values(), loginOf(chosen(), form.values()), offer);
  openDialog({ ...dialog, body, submit: send });
}

const bringIntoView = (notice) => notice?.scrollIntoView({ block: "start" });

const Described = () =>
  html`<p class="notice" role="status" ref=${bringIntoView}>
    Its description asks for a credential. Give it here, or choose None.
  </p>`;

function Redirect({ workspace }) {
  const [found, placeholder] = useRemote(workspace, () => workspace.get("connection-sign-ins"));
  return placeholder ?? copyable("Register the app with this redirect URL", found.redirect_uri);
}

/** `request` is what to send, with the sign-in as its login, once the person is back. */
export async function signIn(workspace, name, login, request) {
  const { mcp, personal } = request.body;
  const asked = { name, mcp, personal, login };
  const begun = await workspace.request("POST", "connection-sign-ins", asked);
  // The app's secret is with the server now, and is never stored in the browser.
  const { client_secret, ...kind } = login;
  leaveFor(workspace, begun, { page: `connections/${name}`, request, login: kind });
}

export function leaveFor(workspace, { url, attempt }, pending) {
  remember(pendingKey(workspace), { ...pending, login: { ...pending.login, attempt } });
  location.assign(url);
}

/** Returns the page to go on to. A refusal has that `page` too. */
export async function finishSignIn(workspace, callback_url) {
  const pending = recall(pendingKey(workspace));
  if (!pending) throw new Error("This sign-in was not started in this browser. Start it again.");
  remember(pendingKey(workspace), null);
  const { method, path, body } = pending.request;
  const login = { ...pending.login, callback_url };
  await workspace.send(method, path, { ...body, login }).catch((refusal) => {
    throw Object.assign(refusal, { page: pending.page });
  });
  return pending.page;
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
