// The people of a workspace who are known by their address.

import { useState } from "preact/hooks";
import { html } from "../core/html.js";
import { label, moment, number } from "../core/words.js";
import { card, empty, searchBox, table, twoLines } from "../parts/blocks.js";
import { openDialog } from "../parts/dialog.js";
import { openForm } from "../parts/form.js";
import { useRemote } from "../parts/remote.js";
import { GROUPS, groupsIn } from "./groups.js";
import { showLink } from "./link.js";

const SHOWN = 50;
const SEARCH_FROM = 10;
const ROLES = {
  reviewer: "Reviewer: reads, and decides the proposals routed to them",
  member: "Member: has their own tokens, and sees only their agents' proposals",
  viewer: "Viewer: reads proposals, Insights and the audit log",
  admin: "Admin: everything in this workspace",
  moderator: "Moderator: reviews, and uses the pages for moderators",
};
const STANDING = {
  role: { enum: Object.keys(ROLES), names: ROLES, default: "reviewer" },
  groups: GROUPS,
};

export function warn({ warnings }) {
  if (!warnings?.length) return;
  const body = () => warnings.map((each) => html`<p class="notice warn">${each}</p>`);
  openDialog({ title: "Done, with a warning", body });
}

function listed(heading, secrets) {
  const item = ({ kind, name }) => html`<li><b>${name}</b> <span class="muted">${kind}</span></li>`;
  return secrets.length > 0 && html`<div><p>${heading}</p><ul>${secrets.map(item)}</ul></div>`;
}

export function Members({ workspace, person }) {
  const [people, placeholder] = useRemote(workspace, () => workspace.get("people"));
  const [search, setSearch] = useState("");

  async function save(address, { role = "reviewer", groups }) {
    warn(await workspace.send("POST", "people", { address, role, groups: groupsIn(groups) }));
  }

  const add = () =>
    openForm({
      title: "Add a person",
      action: "Add",
      schema: {
        properties: {
          address: { title: "Email address", format: "email", maxLength: 254 },
          ...STANDING,
        },
        required: ["address"],
      },
      submit(form) {
        const address = form.values().address.trim().toLowerCase();
        if (people.some((each) => each.address === address))
          throw new Error(`${address} is already here. Use Change beside their name.`);
        return save(address, form.values());
      },
    });

  const change = ({ address, role, groups }) =>
    openForm({
      title: `Change ${address}`,
      intro: address === person.name && "This is you. Only an admin or the owner can undo it.",
      action: "Save",
      schema: { properties: STANDING },
      initial: { role, groups: groups.join(", ") },
      submit: (form) => save(address, form.values()),
    });

  async function remove({ address }) {
    const { revokes, unknown } = await workspace.request("POST", "people/departure", { address });
    const keeping = html`<p class="muted">
      To keep a token, first rotate it under <a href=${workspace.href("tokens")}>API / MCP</a>. To keep
      a runner, give it a new token.
    </p>`;
    openDialog({
      title: address === person.name ? "Remove yourself?" : `Remove ${address}?`,
      danger: true,
      body: () => [
        html`<p>
          They lose this workspace at once, and their approvals of pending proposals no longer count.
        </p>`,
        listed("They were shown these secrets, which stop working:", revokes),
        revokes.length > 0 && keeping,
        listed("It is not known who was shown these, and they keep working:", unknown),
      ],
      action: revokes.length ? `Remove and revoke ${number(revokes.length)}` : "Remove",
      submit: async () => warn(await workspace.send("POST", "people/remove", { address })),
    });
  }

  const link = async ({ address }) =>
    showLink(address, await workspace.send("POST", "people/link", { address }));

  const button = (each, text, title, onClick, tone = "") =>
    html`<button class="small ${tone}" aria-label="${title} ${each.address}"
      onClick=${() => onClick(each)}>${text}</button>`;

  const columns = {
    Person: (each) =>
      twoLines(
        each.address,
        each.provider_groups ? "By single sign-on" : `Added ${moment(each.added_at)}`,
      ),
    Role: (each) => label(each.role),
    Groups: (each) => each.groups.join(", ") || "None",
    Actions: (each) => [
      button(each, "Link", "Link for", link),
      button(each, "Change", "Change", change),
      button(each, "Remove", "Remove", remove, "danger"),
    ],
  };

  if (placeholder) return placeholder;
  const wanted = search.trim().toLowerCase();
  const found = people.filter(({ address, role, groups }) =>
    [address, role, ...groups].some((each) => each.includes(wanted)),
  );
  return card(
    {
      title: "People",
      about: "Each decides under their own name, which the audit log keeps.",
      actions: [
        (wanted || people.length > SEARCH_FROM) && searchBox("Find a person", search, setSearch),
        html`<button class="primary" onClick=${add}>Add a person</button>`,
      ],
    },
    found.length
      ? [
          table(found.slice(0, SHOWN), columns),
          found.length > SHOWN &&
            html`<footer class="pager"><span class="muted">
              The first ${SHOWN} of ${number(found.length)}. Search to find the others.
            </span></footer>`,
        ]
      : wanted
        ? empty("person", "Nobody matches", "Search by address, role or group.")
        : empty("person", "Nobody yet", "Add a person, then send them a sign-in link."),
  );
}
