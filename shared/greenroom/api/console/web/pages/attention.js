// Needs attention: what was approved and then failed, is stuck, or may or may not have happened.

import { html } from "../core/html.js";
import { empty } from "../parts/blocks.js";
import { Browser } from "../review/browser.js";
import { BulkStatus, useBulk } from "../review/bulk.js";
import { isStopped } from "../review/ways-forward.js";

const STATUSES = { attention: "Needs a person", unfinished: "Not finished yet" };
const NONE = empty(
  "check",
  "Nothing here",
  "If a write goes stale, or is held up or fails after it was approved, it waits here with its way forward.",
);

export function Attention(props) {
  const { workspace } = props;
  const bulk = useBulk(workspace);

  function stopped([token, entries]) {
    const oldestFirst = entries.toSorted((one, other) => one.seq - other.seq);
    const ask = (way) => () => bulk.askAboutStopped(way, oldestFirst, { after: workspace.refresh });
    return html`<div class="bulk" key=${token}>
      <p>${entries.length} of ${entries[0].token_name}'s stopped</p>
      <button class="small" onClick=${ask("retry")}>Continue all</button>
      <button class="small" onClick=${ask("dismiss")}>Cancel all</button>
    </div>`;
  }

  function beneath(proposals) {
    const byAgent = Map.groupBy(proposals.filter(isStopped), (each) => each.token_id);
    const several = [...byAgent].filter(([, entries]) => entries.length > 1);
    return html`<${BulkStatus} bulk=${bulk} />
      ${workspace.can("proposals.decide") && !bulk.running && several.map(stopped)}`;
  }

  return html`<${Browser} ...${props} page="attention" statuses=${STATUSES} none=${NONE} beneath=${beneath} />`;
}
