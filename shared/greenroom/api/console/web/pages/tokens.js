import { useState } from "preact/hooks";
import { html } from "../core/html.js";
import { ago, label, moment, tokenTag, until } from "../core/words.js";
import { badge, card, copyable, empty, select, table, twoLines } from "../parts/blocks.js";
import { confirmDanger, openDialog } from "../parts/dialog.js";
import { only, openForm } from "../parts/form.js";
import { useRemote } from "../parts/remote.js";

const ROLES = { agent: "Agent: calls tools", chat: "Chat bot: reports viewers" };

/** One client's configuration, with a choice of which. */
function Clients({ clients }) {
  const [chosen, choose] = useState(0);
  if (!clients.length) return null;
  const names = clients.map((each) => each.client);
  const { client, where, text } = clients[chosen];
  return html`
    <div>${select("Client", chosen, names, choose)}</div>
    ${copyable(`For ${client}, in ${where}`, text)}`;
}

function scopeOf({ role, allowed_agent_types, allowed_tools, read_only }) {
  if (role === "chat") return "Viewers' chat";
  const limits = [...(allowed_agent_types?.map(label) ?? []), ...(allowed_tools ?? [])];
  return [limits.join(", ") || "All tools", read_only && "read-only"].filter(Boolean).join(", ");
}

/** The form has its tools as one text, and the API takes a list. */
function withPatterns(values) {
  if (!("allowed_tools" in values)) return values;
  return { ...values, allowed_tools: values.allowed_tools?.match(/[^\s,;]+/g) ?? null };
}

const fieldsOf = (agentTypes) => ({
  name: { maxLength: 64, description: "Shown with everything that it proposes." },
  role: { enum: Object.keys(ROLES), names: ROLES, default: "agent" },
  read_only: { type: "boolean", title: "Read-only", description: "It gets no write tools." },
  allowed_agent_types: {
    type: "array",
    title: "Limit it to",
    description: "With none ticked, it has every tool.",
    items: { enum: agentTypes },
  },
  allowed_tools: {
    title: "Only these tools",
    description: "Names or patterns such as docs_*, separated by commas. Leave empty for all.",
  },
  rate_limit: {
    type: "integer",
    title: "Requests a minute",
    description: "Leave empty for the default.",
  },
  expires_in_days: { type: "number", description: "Leave empty for never." },
  sponsor: {
    maxLength: 200,
    description: "The email address of the person who answers for it, if anyone does.",
  },
});

function marking({ client, last_four, signed_out_at }) {
  if (signed_out_at) return "was signed out when a secret was used twice";
  return client ? "signs in by OAuth" : `ends in ${last_four}`;
}

const OWN_FIELDS = ["name", "read_only", "allowed_agent_types", "allowed_tools", "expires_in_days"];

export function Tokens({ workspace }) {
  const isAdmin = workspace.canForAll("tokens.manage");
  const [access, placeholder] = useRemote(workspace, () => workspace.get("tokens"));

  function issue(agentTypes) {
    const schema = { properties: fieldsOf(agentTypes), required: ["name"] };
    const sponsored = `You are its sponsor, and its name will begin with ${workspace.you}.`;
    openForm({
      title: "Issue a token",
      intro: isAdmin ? undefined : sponsored,
      action: "Issue token",
      schema: isAdmin ? schema : only(schema, OWN_FIELDS),
      submit: async (form) =>
        reveal(await workspace.send("POST", "tokens", withPatterns(form.values()))),
    });
  }

  function change(token) {
    const scope =
      token.role === "agent" ? ["read_only", "allowed_agent_types", "allowed_tools"] : [];
    const names = ["name", ...scope, "rate_limit", "expires_in_days"];
    const properties = fieldsOf(access.agent_types);
    properties.expires_in_days.description = "Counted from now. Leave empty to keep its expiry.";
    openForm({
      title: `Change ${token.name}`,
      action: "Save",
      schema: only(
        { properties, required: ["name"] },
        token.client || token.self_issued ? names : [...names, "sponsor"],
      ),
      initial: { ...token, allowed_tools: token.allowed_tools?.join(", ") },
      submit: (form) => workspace.send("PATCH", `tokens/${token.id}`, withPatterns(form.changes())),
    });
  }

  const rotate = ({ id, name }) =>
    openForm({
      title: `Rotate ${name}?`,
      intro: "It gets a new secret. Its scope, pending proposals and earned autonomy stay.",
      action: "Rotate",
      schema: {
        properties: {
          overlap_minutes: {
            type: "integer",
            minimum: 0,
            title: "Minutes that the old secret still works",
            description: "Use 0 if it has leaked.",
          },
        },
        required: ["overlap_minutes"],
      },
      initial: { overlap_minutes: 60 },
      submit: async (form) =>
        reveal(await workspace.send("POST", `tokens/${id}/rotate`, form.values())),
    });

  function reveal({ token, clients }) {
    const warning = html`<p class="notice warn">
      Copy it now. Only its hash is kept, so it cannot be shown again.
    </p>`;
    openDialog({
      title: "Your new token",
      wide: true,
      body: () => [warning, copyable("Token", token), html`<${Clients} clients=${clients} />`],
    });
  }

  const revoke = (token) =>
    confirmDanger({
      title: `Revoke ${token.name}?`,
      text: `This is ${tokenTag(token.id)}, which ${marking(token)}. Its next request is refused, and its pending proposals will not run.`,
      action: "Revoke",
      submit: () => workspace.send("DELETE", `tokens/${token.id}`),
    });

  const columns = {
    Token: (each) =>
      twoLines(
        each.name,
        `${tokenTag(each.id)} · ${marking(each)} · issued ${moment(each.created_at)}`,
      ),
    Scope: (each) =>
      isAdmin && each.sponsor ? twoLines(scopeOf(each), `Sponsor: ${each.sponsor}`) : scopeOf(each),
    "Last used": (each) => (each.last_used_at ? ago(each.last_used_at) : "Never"),
    Expires: ({ expires_at }) =>
      expires_at ? (until(expires_at) > 0 ? moment(expires_at) : badge("expired")) : "Never",
    Actions: (each) =>
      each.revoked_at
        ? badge("revoked")
        : html`${
            isAdmin &&
            html`<button class="small" aria-label="Change ${each.name}"
          onClick=${() => change(each)}>Change</button>`
          }
        ${
          !each.client &&
          (isAdmin || each.self_issued) &&
          html`<button class="small" aria-label="Rotate ${each.name}"
          onClick=${() => rotate(each)}>Rotate</button>`
        }
        <button class="small danger" aria-label="Revoke ${each.name}"
          onClick=${() => revoke(each)}>Revoke</button>`,
  };

  const draw = ({ tokens, agent_types, url, clients }) => html`<div class="stack narrow">
    ${card(
      {
        title: isAdmin ? "Tokens" : "Your tokens",
        about: "Give each agent its own, so that you can tell them apart and revoke one alone.",
        actions: html`<button class="primary" onClick=${() => issue(agent_types)}>
          Issue a token
        </button>`,
      },
      tokens.length
        ? table(tokens, columns)
        : empty("sliders", "No tokens yet", "Issue one to connect your first agent."),
    )}
    ${card(
      { title: "Connect a client", about: "Send the token in the header Authorization: Bearer." },
      html`<div class="stack">
      ${copyable("MCP endpoint", `${url}/mcp`)}
      ${copyable("REST tools", `${url}/api/v1/tools`)}
      ${copyable("OpenAPI document", `${url}/api/v1/openapi.json`)}
      <${Clients} clients=${clients} />
    </div>`,
    )}
  </div>`;

  return placeholder ?? draw(access);
}
