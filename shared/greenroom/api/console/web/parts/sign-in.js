// What someone sees before they have a session.

import { useEffect, useState } from "preact/hooks";
import { request } from "../core/api.js";
import { html } from "../core/html.js";
import { sheet } from "./welcome.js";

export function SignIn({ session }) {
  const [sso, setSso] = useState();
  useEffect(() => {
    request("GET", "sso/offer").then(
      (offer) => setSso(offer.url),
      () => setSso(null),
    );
  }, [session.problem]);
  if (sso === undefined) return null;

  const link = html`
    <p class="muted">If you own this Greenroom, run this and open the link that it prints:</p>
    <pre>greenroom login</pre>
    <p class="muted">
      Otherwise, ask an admin for a link. It works once, for 15 minutes.
      ${session.consent && " Open it in another tab, then come back to this one."}
    </p>`;
  const provider = html`
    <a class="button primary" href=${sso}>Continue with single sign-on</a>
    <details><summary>Sign in with a link</summary><div class="stack">${link}</div></details>`;
  return sheet(
    "Sign in to Greenroom",
    html`
    ${session.problem && html`<p class="notice bad" role="alert">${session.problem}</p>`}
    ${session.consent && html`<p>An application asks to connect. Sign in to answer it.</p>`}
    ${sso ? provider : link}`,
  );
}
