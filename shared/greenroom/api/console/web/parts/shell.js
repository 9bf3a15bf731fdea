// The frame around every page: workspace, sections, tabs and who is signed in.

import { useErrorBoundary } from "preact/hooks";
import { html } from "../core/html.js";
import { number } from "../core/words.js";
import { showSessions } from "../people/sessions.js";
import { empty, loading, select } from "./blocks.js";
import { FreezeBanner, FreezeSwitch } from "./freeze.js";
import { icon, iconButton } from "./icons.js";
import { createWorkspace } from "./welcome.js";

const root = document.documentElement;

export function restoreTheme() {
  root.dataset.theme = localStorage.theme ?? "";
}

function switchTheme() {
  const dark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
}

export function Shell({ session }) {
  const { workspace, route } = session;
  const tab = (page) =>
    html`<a href=${workspace.href(page.path)} aria-current=${page === route.page && "page"}>
      ${page.title}${counter(workspace, [page])}
    </a>`;
  return html`<div class="shell">
    <button class="skip" onClick=${() => document.querySelector("main").focus()}>
      Skip to the page
    </button>
    ${sidebar(session)}
    <main tabindex="-1">
      <header class="top">
        <h1>${route.section.title}</h1>
        <nav class="tabs" aria-label=${route.section.title}>${route.section.pages.map(tab)}</nav>
        <${FreezeSwitch} workspace=${workspace} />
      </header>
      ${
        workspace.offline &&
        html`<p class="notice warn" role="alert">
          Greenroom is not answering, so this may be out of date. Reconnecting…
        </p>`
      }
      <${FreezeBanner} live=${workspace.live} />
      <div key="${workspace.id}/${session.visit}" class="page">
        ${workspace.live ? html`<${Page} session=${session} />` : loading()}
      </div>
    </main>
  </div>`;
}

/** How many things on these pages wait for a person. */
function counter({ live }, pages) {
  const counts = live ? pages.map((page) => page.count?.(live) ?? 0) : [];
  const total = counts.reduce((sum, each) => sum + each, 0);
  const more = live && pages.some((page) => page.countIsCapped?.(live));
  return total > 0 && html` <b class="count">${number(total)}${more && "+"}</b>`;
}

/** A page that throws takes only itself down. */
function Page({ session }) {
  const { person, workspace, route } = session;
  const [failure, retry] = useErrorBoundary((error) => console.error(error));
  if (failure) {
    const again = html`<button onClick=${retry}>Try again</button>`;
    return empty("alert", "This page failed", failure.message, again);
  }
  return html`<${route.page.view} workspace=${workspace} person=${person} session=${session}
    item=${route.item} query=${route.query} />`;
}

function sidebar(session) {
  const { person, workspace, route } = session;
  const names = Object.fromEntries(person.workspaces.map(({ id, name }) => [id, name]));
  const who = person.owner ? "Owner" : `${person.name}, ${workspace.role}`;
  const go = (id) => location.assign(`#/${id}/${route.page.path}`);
  const link = (section) => html`
    <a href=${workspace.href(section.pages[0].path)} aria-current=${section === route.section && "true"}>
      ${icon(section.icon)}<span>${section.title}</span>
      ${counter(workspace, section.pages)}
    </a>`;
  return html`<header class="sidebar">
    <div class="switcher">
      <span class="logo">${icon("door")}</span>
      ${select("Workspace", workspace.id, names, go)}
      ${workspace.can("stack.manage") && iconButton("plus", "New workspace", () => createWorkspace(session))}
    </div>
    <nav aria-label="Sections">${route.sections.map(link)}</nav>
    <${FreezeSwitch} workspace=${workspace} />
    <div class="account">
      <span title=${who}>${who}</span>
      ${iconButton("person", "Your sessions", showSessions)}
      ${iconButton("moon", "Switch between light and dark", switchTheme)}
      ${iconButton("leave", "Sign out", session.signOut)}
    </div>
  </header>`;
}
