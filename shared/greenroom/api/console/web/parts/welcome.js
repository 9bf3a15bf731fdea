// What someone sees before they have a workspace.

import { request } from "../core/api.js";
import { html } from "../core/html.js";
import { openForm } from "./form.js";
import { icon } from "./icons.js";

export const sheet = (title, content) => html`
  <main class="welcome">
    <div class="stack"><span class="logo">${icon("door")}</span><h1>${title}</h1>${content}</div>
  </main>`;

export const firstWorkspace = (session) =>
  sheet(
    "Create your first workspace",
    html`
  <p class="muted">A workspace has its own tools, agents, policy and history.</p>
  <button class="primary" onClick=${() => createWorkspace(session)}>New workspace</button>
  <button onClick=${session.signOut}>Sign out</button>`,
  );

export const noSuchWorkspace = ({ workspaces }) =>
  sheet(
    "That workspace is not open to you",
    html`
  <p class="muted">It does not exist, or you do not moderate it. You can open one of these.</p>
  ${workspaces.map(({ id, name }) => html`<a class="button" href="#/${id}/review">${name}</a>`)}`,
  );

export function createWorkspace(session) {
  const properties = {
    name: { type: "string" },
    id: {
      type: "string",
      description: "Lower-case letters, digits and dashes. It cannot be changed.",
    },
    packs: { type: "array", title: "Tool packs", items: { enum: session.person.packs } },
  };
  openForm({
    title: "New workspace",
    action: "Create workspace",
    schema: { properties, required: ["id"] },
    initial: { packs: session.person.packs.slice(0, 1) },
    async submit(form) {
      const { id } = await request("POST", "workspaces", form.values());
      history.pushState(null, "", `#/${id}/tokens`);
      await session.identify();
    },
  });
}
