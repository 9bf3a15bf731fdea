import { html } from "../core/html.js";
import { copyable } from "../parts/blocks.js";
import { openDialog } from "../parts/dialog.js";

export function showLink(whose, { url }) {
  const advice = html`<p class="muted">
    It works once, for 15 minutes. Whoever opens it first is signed in, so send it privately.
  </p>`;
  openDialog({ title: `Sign-in link for ${whose}`, body: () => [advice, copyable("Link", url)] });
}
