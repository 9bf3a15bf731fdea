// Asking for one person's credential to a personal connection, and showing how it is doing.

import { badge, twoLines } from "../parts/blocks.js";
import { openWithLogin } from "./login.js";

const FORCE = {
  type: "boolean",
  title: "Save it anyway",
  description: "Even if it is refused, or cannot be checked.",
};
const WHOLE = "All of it, with any word such as Bearer.";

/** One of the kinds of credential that the connection takes, as a choice in the dialog. */
function choiceOf({ headers, query, basic, browser, client_id, token_url }) {
  if (browser)
    return { name: "Sign in with OAuth", schemes: [{ kind: client_id ? "named" : "oauth" }] };
  const schemes = [
    ...headers.map((name) => ({ kind: "header", name, about: WHOLE })),
    ...query.map((name) => ({ kind: "query", name })),
    ...(basic ? [{ kind: "basic" }] : []),
    ...(client_id ? [{ kind: "client", token_url }] : []),
  ];
  return { name: "A key of your own", schemes };
}

/** `takes` are the kinds to offer. `submit` gets the values and the credential. */
export function askOwn(workspace, takes, dialog) {
  const own = Object.fromEntries(takes.map((each, place) => [`own${place}`, choiceOf(each)]));
  const initial = { method: "own0", scopes: takes[0].scopes.join(" ") };
  const last = takes.some((each) => !each.browser) ? { force: FORCE } : undefined;
  openWithLogin(workspace, { required: [], methods: [], own, initial, last, ...dialog });
}

export function standing(health) {
  if (!health) return badge("none", "Not connected");
  const { status, problem } = health;
  if (status === "ok") return badge("active", "Working");
  if (status === "not checked") return badge("pending", "Not checked");
  const waits = status === "writes wait";
  return twoLines(
    waits ? badge("pending", "Writes are waiting") : badge("failed", "Not working"),
    problem,
  );
}
