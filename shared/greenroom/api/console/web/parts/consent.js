// The page on which a person lets an MCP client into a workspace, or turns it away.

import { useEffect, useState } from "preact/hooks";
import { request } from "../core/api.js";
import { html } from "../core/html.js";
import { label } from "../core/words.js";
import { loading } from "./blocks.js";
import { sheet } from "./welcome.js";

export function Consent({ session }) {
  const [asked, setAsked] = useState();
  useEffect(() => {
    document.title = "Connect an application · Greenroom";
    const query = new URLSearchParams({ request: session.consent });
    request("GET", `oauth/consent?${query}`).then(setAsked, setAsked);
  }, [session.consent]);

  if (!asked) return sheet("Connect an application", loading());
  if (asked instanceof Error)
    return sheet(
      "This application cannot connect",
      html`<p class="notice bad" role="alert">${asked.message}</p>
      <button onClick=${() => location.reload()}>Try again</button>`,
    );
  return sheet(
    html`Connect <bdi>${asked.client_name || "an application"}</bdi>?`,
    html`
    <p>You will be sent back to <b>${asked.redirect_host}</b>, which gets the access.</p>
    ${provenance(asked)}
    <${Choices} asked=${asked} query=${session.consent} />
    <p class="muted">
      Signed in as ${session.person.name}.${" "}
      <button type="button" class="small" onClick=${session.signOut}>Sign out</button>
    </p>`,
  );
}

function provenance({ publisher, local }) {
  const source = publisher
    ? html`Its name was published by <b>${publisher}</b>.`
    : "It chose its own name, which nobody has checked.";
  const here = local && " It runs on this computer, where any program could use that name.";
  return html`<p class="notice warn">
    <span>${source}${here} Continue only if you have just started this yourself.</span>
  </p>`;
}

function Choices({ asked: { workspaces, deny }, query }) {
  const [id, setId] = useState(workspaces.length === 1 ? workspaces[0].id : "");
  const [without, setWithout] = useState([]);
  const [readOnly, setReadOnly] = useState(false);
  const [leaving, setLeaving] = useState(false);
  const leave = (address) => {
    setLeaving(true);
    location.replace(address);
  };
  // An application's own scheme opens it and leaves this page standing.
  if (leaving) return html`<p class="notice" role="status">Done. You can close this tab.</p>`;

  const refuse = html`<button type="button" onClick=${() => leave(deny)}>Deny</button>`;
  if (!workspaces.length)
    return html`<p class="notice bad" role="alert">
      Your role cannot connect an application. Ask an admin to make you a member.
    </p>${refuse}`;

  const { agent_types: types = [], resumes } = workspaces.find((each) => each.id === id) ?? {};
  const chosen = types.filter((each) => !without.includes(each));
  const toggle = (type) =>
    setWithout(without.includes(type) ? without.filter((t) => t !== type) : [...without, type]);

  async function onSubmit(event) {
    event.preventDefault();
    const grant = { request: query, allowed_agent_types: chosen, read_only: readOnly };
    leave((await request("POST", `workspaces/${id}/oauth/grants`, grant)).redirect);
  }

  return html`<form class="stack" onSubmit=${onSubmit}>
    <label class="field">
      <span>Workspace</span>
      <select required value=${id} onInput=${(event) => setId(event.target.value)}>
        ${!id && html`<option value="">Choose…</option>`}
        ${workspaces.map((each) => html`<option value=${each.id}>${each.name}</option>`)}
      </select>
    </label>
    ${
      resumes &&
      html`<p class="muted">
      You connected it before, and it was signed out. It keeps its proposals and its record.
    </p>`
    }
    ${
      types.length > 0 &&
      html`<fieldset>
      <legend>Agent types</legend>
      ${types.map(
        (type) => html`<label class="check">
        <input type="checkbox" checked=${chosen.includes(type)} onInput=${() => toggle(type)} />
        ${label(type)}
      </label>`,
      )}
      ${!chosen.length && html`<small role="alert">Choose at least one.</small>`}
    </fieldset>`
    }
    <label class="check">
      <input type="checkbox" checked=${readOnly} onInput=${() => setReadOnly(!readOnly)} />
      <span>Read only<small>Otherwise its writes become proposals, under the policy.</small></span>
    </label>
    <div class="row">
      <button class="primary" disabled=${types.length > 0 && !chosen.length}>Allow</button>
      ${refuse}
    </div>
  </form>`;
}
