import { useState } from "preact/hooks";
import { html } from "../core/html.js";
import { label, moment, person } from "../core/words.js";
import { badge, card, copyable, table, twoLines } from "../parts/blocks.js";
import { usePager, useRemote } from "../parts/remote.js";

export function Audit({ workspace }) {
  const pager = usePager();
  const [rows, placeholder] = useRemote(
    workspace,
    (before) => workspace.get("audit", { before }),
    pager.cursor,
  );
  const [check, setCheck] = useState(null);
  if (placeholder) return placeholder;

  const verify = async () => setCheck(await workspace.get("audit/verification"));
  const place = rows.at(-1)?.position ?? rows.at(-1)?.seq;
  const action = (row) =>
    row.proposal_id
      ? html`<a href=${workspace.href(`review/${row.proposal_id}`)}>${label(row.tool)}</a>`
      : label(row.tool);
  const columns = {
    Action: (row) => twoLines(action(row), row.reason),
    Step: (row) => badge(row.transition),
    By: (row) => twoLines(person(row.actor), row.via && `via ${row.via}`),
    When: (row) => moment(row.at),
    Row: (row) => (row.lane ? `${row.seq} of lane ${row.lane}` : row.seq),
  };

  return card(
    {
      title: "Audit log",
      about: "Rows are never changed, and each is hashed together with the one before.",
      actions: html`<button onClick=${verify}>Verify the chain</button>`,
    },
    html`
      ${
        check &&
        html`<div class="stack">
        <p class="notice ${check.ok ? "good" : "bad"}" role="alert">${check.message}</p>
        ${check.ok && copyable("Checkpoint, to keep somewhere else", check.checkpoint)}
      </div>`
      }
      ${table(rows, columns)}
      ${pager.view(place > 1 && place)}`,
  );
}
