import { html } from "../core/html.js";
import { number } from "../core/words.js";

/** A count, as a link to the proposals that it counts. `filter` is History's. */
export const figure = (workspace, amount, filter) =>
  amount && html`<a href=${workspace.href("history", filter)}>${number(amount)}</a>`;
