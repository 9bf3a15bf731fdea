import { request } from "../core/api.js";
import { html } from "../core/html.js";
import { label } from "../core/words.js";
import { card, copyable, table } from "../parts/blocks.js";
import { confirmDanger } from "../parts/dialog.js";
import { openForm } from "../parts/form.js";
import { readable } from "../parts/readable.js";
import { useRemote } from "../parts/remote.js";
import { GROUPS, groupsIn } from "../people/groups.js";

const PROVIDER = {
  issuer: { format: "uri", maxLength: 500, description: "Such as https://accounts.google.com" },
  client_id: { title: "Client id", maxLength: 200 },
  client_secret: { format: "password", title: "Client secret" },
  groups_claim: { title: "Groups claim", description: "For Cognito, cognito:groups." },
  domains: {
    title: "Verified domains",
    description:
      "Addresses in these count as verified. Name one only if people cannot change their own address at the provider. Separate them with commas.",
  },
};
const MAPPING = {
  provider_group: {
    title: "Provider's group",
    maxLength: 200,
    description: "Exactly as the provider sends it. Entra ID sends a group's object id.",
  },
  role: { enum: ["admin", "reviewer", "member", "viewer", "moderator"] },
  groups: { ...GROUPS, title: "Groups here" },
};

export function SingleSignOn({ workspace }) {
  const [answer, placeholder] = useRemote(workspace, () => workspace.get("sso"));
  if (placeholder) return placeholder;
  return html`<div class="narrow stack">
    ${provider(workspace, answer)}${mappings(workspace, answer.mappings)}
  </div>`;
}

function provider(workspace, { settings, redirect_uri, may_change }) {
  const change = (method, body) => request(method, "sso", body).finally(() => workspace.catchUp());
  const set = () =>
    openForm({
      title: "Set the identity provider",
      action: "Save",
      schema: { properties: PROVIDER, required: ["issuer", "client_id", "client_secret"] },
      initial: { groups_claim: "groups", ...settings, domains: settings?.domains.join(", ") },
      submit(form) {
        const { domains, ...rest } = form.values();
        return change("PUT", { ...rest, domains: domains?.match(/[^\s,;]+/g) ?? [] });
      },
    });
  const clear = () =>
    confirmDanger({
      title: "Turn off single sign-on?",
      text: "People will need a link to sign in. Those who are signed in stay so for up to 12 hours.",
      action: "Turn off",
      submit: () => change("DELETE"),
    });
  const actions = settings
    ? html`<button onClick=${set}>Replace</button>
      <button class="danger" onClick=${clear}>Turn off</button>`
    : html`<button class="primary" onClick=${set}>Set a provider</button>`;
  return card(
    {
      title: "Identity provider",
      about: "One OpenID Connect provider serves every workspace. Only the owner can change it.",
      actions: may_change && actions,
    },
    html`<div class="stack">
      ${settings ? readable(settings) : html`<p>Single sign-on is off.</p>`}
      ${copyable("Redirect address, for the provider", redirect_uri)}
    </div>`,
  );
}

function mappings(workspace, rows) {
  const add = () =>
    openForm({
      title: "Map a group",
      action: "Save",
      schema: { properties: MAPPING, required: ["provider_group", "role"] },
      submit(form) {
        const { groups, ...mapping } = form.values();
        return workspace.send("PUT", "sso/mappings", { ...mapping, groups: groupsIn(groups) });
      },
    });
  const remove = ({ provider_group }) =>
    confirmDanger({
      title: `Stop mapping ${provider_group}?`,
      text: "People who are here only through this group are removed at once.",
      action: "Remove",
      submit: () => workspace.send("POST", "sso/mappings/remove", { provider_group }),
    });
  return card(
    {
      title: "The provider's groups",
      about: "Members of these groups join this workspace when they sign in.",
      actions: html`<button onClick=${add}>Map a group</button>`,
    },
    rows.length > 0 &&
      table(rows, {
        "Provider's group": (row) => row.provider_group,
        Role: (row) => label(row.role),
        "Groups here": (row) => row.groups.join(", "),
        Actions: (row) => html`<button class="small" onClick=${() => remove(row)}>Remove</button>`,
      }),
  );
}
