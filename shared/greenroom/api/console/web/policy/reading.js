// A policy's rules as the server understands them, or why it cannot.

import { html } from "../core/html.js";
import { label, number, percent } from "../core/words.js";
import { badge, twoLines } from "../parts/blocks.js";
import { useRemote } from "../parts/remote.js";

const EFFECTS = { auto_approve: "Approve at once", review: "Ask a person", deny: "Deny" };

export const budgetText = ({ max, sum, per, by }) =>
  `Up to ${number(max)} ${sum ? `of ${sum}` : "calls"} each ${per}${by ? `, for each ${by}` : ""}`;

function reach({
  tools,
  agent_types,
  tokens,
  consequential,
  external,
  when,
  earned,
  budget,
  editable,
}) {
  const conditions = [
    tools?.map(label).join(", "),
    agent_types?.map(label).join(", "),
    tokens && `From ${tokens.join(", ")}`,
    consequential !== null && (consequential ? "Consequential tools" : "Routine tools"),
    external !== null && `Tools that act ${external ? "outside" : "inside"} Greenroom`,
    when && `When ${when}`,
    earned && `Once earned: ${earned.min_reviews} reviews, ${percent(earned.min_ratio)} proven`,
  ].filter(Boolean);
  const limits = [
    budget && budgetText(budget),
    editable && `Reviewers may change ${editable.join(", ") || "nothing"}`,
  ].filter(Boolean);
  return [conditions.join(" · ") || "Every write that gets this far", ...limits].join(" · ");
}

export function Reading({ workspace, source }) {
  const check = () =>
    workspace.request("POST", "policy/check", { source }).catch((refusal) => {
      if (refusal.code !== "invalid_input") throw refusal;
      return { problem: refusal.message };
    });
  const [reading, placeholder] = useRemote(workspace, check, source);
  if (placeholder) return placeholder;
  if (reading.problem) return html`<p class="notice bad" role="status">${reading.problem}</p>`;
  const rule = (each, index) => html`<li>
    <span class="position">${index + 1}</span>
    ${twoLines(each.name, reach(each))}
    ${badge(each.effect, EFFECTS[each.effect])}
  </li>`;
  return html`<ol class="rows card sample">${reading.rules.map(rule)}</ol>`;
}
