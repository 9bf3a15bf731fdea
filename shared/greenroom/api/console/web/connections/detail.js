// One connection: its health, its credential and its tools.

import { html } from "../core/html.js";
import { ago } from "../core/words.js";
import { card } from "../parts/blocks.js";
import { confirmDanger, openDialog } from "../parts/dialog.js";
import { toast } from "../parts/toast.js";
import { stillNamed } from "../policy/naming.js";
import { descriptionFile, KINDS } from "./adding.js";
import { openWithLogin, revealToken, signIn } from "./login.js";
import { People } from "./people.js";
import { methodOf } from "./schemes.js";
import { Changes, Tools } from "./tools.js";

const FORCE = {
  type: "boolean",
  title: "Replace it anyway",
  description: "Even if the new one is refused, or cannot be checked.",
};
const UNCHECKED = "Its credential is not checked: no request that needs it has succeeded yet.";

export function Detail({ workspace, connection }) {
  const { name, kind, url, health, login, personal } = connection;
  const path = `connections/${name}`;

  async function test() {
    const { problem, status } = await workspace.send("POST", `${path}/test`);
    const doubt = status === "ok" ? "" : " No request needed its credential.";
    if (!problem) toast(`${name} answers.${doubt}`);
  }

  async function compare(description, person) {
    const found = await workspace.send("POST", `${path}/refresh`, { description, person });
    if (!found.to_accept) toast("Nothing has changed.");
  }

  function refresh() {
    if (!connection.needs_file) return compare();
    const file = descriptionFile(true);
    const submit = async () => compare(await file.packed());
    openDialog({ title: `Refresh ${name}`, action: "Compare", body: () => file.input, submit });
  }

  // An API's description is the same for everyone.
  const compareAs = kind === "openapi" ? undefined : (person) => compare(undefined, person);

  const newToken = () =>
    confirmDanger({
      title: `Replace the token of ${name}?`,
      text: "Runners that have the old one will stop.",
      action: "Replace",
      submit: async () => revealToken(await workspace.send("PUT", `${path}/credential`, {})),
    });

  function newCredential() {
    const first = connection.key_in_address ? "address" : "header";
    const others = KINDS[kind].methods.filter((each) => !["ask", "none"].includes(each));
    openWithLogin(workspace, {
      title: `Replace the credential of ${name}`,
      action: "Replace",
      last: { force: FORCE },
      required: [],
      methods: [...others, "address"],
      ...(login ? methodOf(login, kind) : { initial: { method: first } }),
      submit(values, given) {
        const body = {
          force: values.force,
          address: values.method === "address" ? values.address : undefined,
        };
        const request = { method: "PUT", path: `${path}/credential`, body };
        if (given?.browser) return signIn(workspace, name, given, request);
        return workspace.send("PUT", request.path, { ...body, login: given });
      },
    });
  }

  const remove = () =>
    confirmDanger({
      title: `Remove ${name}?`,
      text: `Its tools and ${personal ? "everyone's credentials" : "its credential"} go, and its waiting writes are not sent. Its history stays. ${stillNamed(connection.rules_naming)}`,
      action: "Remove",
      async submit() {
        await workspace.request("DELETE", path);
        location.hash = workspace.href("connections");
      },
    });

  const actions = html`
    ${!personal && html`<button onClick=${test}>Test</button>`}
    <button onClick=${refresh}>Refresh</button>
    ${
      !personal &&
      html`<button onClick=${kind === "runner" ? newToken : newCredential}>
        ${kind === "runner" ? "New token" : "Credential"}
      </button>`
    }
    <button class="danger" onClick=${remove}>Remove</button>`;
  const checked = health.checked_at ? `It answered ${ago(health.checked_at)}.` : "Not tried yet.";
  const well = kind === "runner" ? "A runner is online." : checked;
  const [tone, words] = {
    ok: ["muted", well],
    personal: [
      "muted",
      `It is personal: each person has their own ${kind === "runner" ? "runner" : "credential"}.`,
    ],
    "not checked": ["notice warn", UNCHECKED],
  }[health.status] ?? ["notice bad", health.problem];
  return html`
    <a href=${workspace.href("connections")}>All connections</a>
    ${card(
      { title: name, about: [KINDS[kind].title, url].filter(Boolean).join(" · "), actions },
      html`<div class="stack">
        <p class=${tone} role="status">${words}</p>
      </div>`,
    )}
    <${Changes} workspace=${workspace} connection=${connection} />
    ${personal && html`<${People} workspace=${workspace} connection=${connection} compare=${compareAs} />`}
    <${Tools} workspace=${workspace} connection=${connection} />`;
}
