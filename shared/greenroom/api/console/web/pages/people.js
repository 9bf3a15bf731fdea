import { request } from "../core/api.js";
import { html } from "../core/html.js";
import { card } from "../parts/blocks.js";
import { showLink } from "../people/link.js";
import { Members } from "../people/members.js";
import { Moderators } from "../people/moderators.js";

export function People({ workspace, person }) {
  const ownLink = async () => showLink("the owner", await request("POST", "links"));
  return html`<div class="stack narrow">
    <${Members} workspace=${workspace} person=${person} />
    <${Moderators} workspace=${workspace} />
    ${
      workspace.can("stack.manage") &&
      card({
        title: "Your other devices",
        about: "An owner's link opens every workspace and every setting.",
        actions: html`<button onClick=${ownLink}>Make an owner's link</button>`,
      })
    }
  </div>`;
}
