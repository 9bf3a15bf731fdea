// Starts the console, and chooses between the sign-in screens and the shell.

import { render } from "preact";
import { Refusal } from "./core/api.js";
import { useShowing } from "./core/catching-up.js";
import { dropStrayClicks } from "./core/clicks.js";
import { html } from "./core/html.js";
import { Session } from "./core/session.js";
import { useStore } from "./core/store.js";
import { Consent } from "./parts/consent.js";
import { Dialogs } from "./parts/dialog.js";
import { restoreTheme, Shell } from "./parts/shell.js";
import { SignIn } from "./parts/sign-in.js";
import { Toasts, toast } from "./parts/toast.js";
import { firstWorkspace, noSuchWorkspace } from "./parts/welcome.js";

export function start(root) {
  const session = new Session();
  addEventListener("unhandledrejection", (event) => {
    if (event.reason instanceof Refusal) event.preventDefault();
    toast(event.reason.message, "bad");
  });
  restoreTheme();
  dropStrayClicks();
  render(html`<${Console} session=${session} />`, root);
  session.start();
}

function Console({ session }) {
  useStore(session);
  const workspace = useStore(session.workspace);
  useShowing(workspace, workspace?.catchingUp.polled);
  return html`${screen(session)}<${Dialogs} /><${Toasts} />`;
}

function screen(session) {
  const { person } = session;
  if (person === undefined) return null;
  if (!person) return html`<${SignIn} session=${session} />`;
  if (session.consent) return html`<${Consent} key=${session.consent} session=${session} />`;
  if (session.workspace) return html`<${Shell} session=${session} />`;
  return person.workspaces.length ? noSuchWorkspace(person) : firstWorkspace(session);
}
