// A person's own credentials and runners, with which their agents act as them.

import { useEffect, useState } from "preact/hooks";
import { KINDS } from "../connections/adding.js";
import { finishSignIn, leaveFor, revealToken } from "../connections/login.js";
import { askOwn, standing } from "../connections/own.js";
import { html } from "../core/html.js";
import { card, empty, loading, table, twoLines } from "../parts/blocks.js";
import { confirmDanger } from "../parts/dialog.js";
import { useRemote } from "../parts/remote.js";
import { toast } from "../parts/toast.js";

// Health changes with no commit, so the page has to ask.
const HEALTH_MS = 5000;

/** Every sign-in to a connection comes back here, since a member has no other page for it. */
export function MyConnections({ workspace, query }) {
  const page = query.callback ? SigningIn : Mine;
  return html`<div class="stack narrow">
    <${page} workspace=${workspace} callback=${query.callback} />
  </div>`;
}

function SigningIn({ workspace, callback }) {
  const [failed, setFailed] = useState(null);
  useEffect(() => {
    finishSignIn(workspace, callback).then(
      (page) => location.replace(workspace.href(page)),
      setFailed,
    );
  }, [callback]);
  if (!failed) return loading();
  const [page, title] = failed.page?.startsWith("connections")
    ? ["connections", "All connections"]
    : ["my-connections", "My connections"];
  const back = html`<a href=${workspace.href(page)}>${title}</a>`;
  return empty("alert", "The sign-in did not work", failed.message, back);
}

function Mine({ workspace }) {
  const [round, setRound] = useState(0);
  useEffect(() => {
    const reload = () => document.hidden || workspace.offline || setRound((before) => before + 1);
    const timer = setInterval(reload, HEALTH_MS);
    return () => clearInterval(timer);
  }, []);
  const [found, placeholder] = useRemote(workspace, () => workspace.get("my-connections"), round);
  if (placeholder) return placeholder;
  const columns = {
    Connection: ({ name, kind, url }) => twoLines(name, url ?? KINDS[kind].title),
    Status: ({ health, offered }) =>
      health?.ok && !offered
        ? twoLines(standing(health), "It has no tools until an admin accepts them.")
        : standing(health),
    Actions: (connection) => buttons(workspace, connection),
  };
  return card(
    {
      title: "My connections",
      about: "The agents that you sponsor use these, so what they do there is done in your name.",
    },
    found.length
      ? table(
          found.map((each) => ({ ...each, id: each.name })),
          columns,
        )
      : empty("box", "Nothing to connect", "An admin has to add a personal connection first."),
  );
}

function buttons(workspace, { name, kind, takes, connected }) {
  const path = `my-connections/${name}`;
  const makeToken = async () => revealToken(await workspace.send("PUT", path, {}));

  const newToken = () =>
    confirmDanger({
      title: `Replace your token for ${name}?`,
      text: "A runner that has the old one will stop.",
      action: "Replace",
      submit: makeToken,
    });

  const newCredential = () =>
    askOwn(workspace, takes, {
      title: connected ? `Replace your credential for ${name}` : `Connect to ${name}`,
      action: connected ? "Replace" : "Connect",
      async submit({ force }, login) {
        if (!login.browser) return workspace.send("PUT", path, { login, force });
        const { client_secret } = login;
        const begun = await workspace.request("POST", `${path}/sign-in`, { client_secret });
        const request = { method: "PUT", path, body: {} };
        leaveFor(workspace, begun, { page: "my-connections", request, login: { browser: true } });
      },
    });

  async function test() {
    if ((await workspace.send("POST", `${path}/test`)).ok) toast(`${name} answers.`);
  }

  const disconnect = () =>
    confirmDanger({
      title: `Disconnect from ${name}?`,
      text: "Your agents cannot use it until you connect again, and their approved writes are not sent.",
      action: "Disconnect",
      submit: () => workspace.send("DELETE", path),
    });

  const button = (text, onClick, tone = "") =>
    html`<button key=${text} class="small ${tone}" aria-label="${text}: ${name}" onClick=${onClick}>${text}</button>`;
  if (!connected)
    return button("Connect", kind === "runner" ? makeToken : newCredential, "primary");
  return [
    button("Test", test),
    kind === "runner" ? button("New token", newToken) : button("Replace", newCredential),
    button("Disconnect", disconnect, "danger"),
  ];
}
