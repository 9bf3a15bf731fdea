// Each agent's record on each tool, against the bar for autonomy.

import { html } from "../core/html.js";
import { count, label, percent, tokenTag } from "../core/words.js";
import { badge, bar, card, empty, table, twoLines } from "../parts/blocks.js";
import { figure } from "./figure.js";

const columns = (workspace) => ({
  Agent: (each) => twoLines(each.token_name, `${label(each.tool)} · ${tokenTag(each.token_id)}`),
  "Approved unchanged"({ token_id, tool, approved, reviews, listed }) {
    const part = (amount, status) =>
      listed ? figure(workspace, amount, { status, agent: token_id, tool }) : amount;
    return html`${part(approved, "evidence_approved")} of ${part(reviews, "evidence")}`;
  },
  "Proven / bar": (each) => html`<div class="gauge">
    ${percent(each.lower_bound)} / ${percent(each.min_ratio)}
    ${bar(each.lower_bound / each.min_ratio, !each.autonomous && "warn")}
  </div>`,
  Standing(each) {
    if (each.autonomous)
      return html`<p>
        ${badge("earned", "Autonomous")} <small>${percent(each.spot_check)} spot-checked</small>
      </p>`;
    const distance = each.approvals_needed
      ? `${count(each.approvals_needed, "more approval")} in a row`
      : "Meets the default bar";
    return html`<p class="lines">
      ${distance}
      <small>${each.rule ? `under the rule “${each.rule}”` : "No earned rule covers it yet"}</small>
    </p>`;
  },
});

export const standings = (workspace, rows) =>
  card(
    {
      title: "Earned autonomy",
      about:
        "It counts people's latest 100 verdicts, since any rejected spot check. The proven rate is the 95% lower bound of the share that they approved unchanged.",
    },
    rows.length
      ? table(rows, columns(workspace))
      : empty(
          "chart",
          "No verdicts yet",
          "Review an agent's proposals, and its record appears here.",
        ),
  );
