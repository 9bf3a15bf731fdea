// How much of each budget is used in the present hour or day.

import { html } from "../core/html.js";
import { number, tokenTag } from "../core/words.js";
import { bar, card, table, twoLines } from "../parts/blocks.js";

const NEARLY = 0.9;

const budgetText = ({ max, sum, per, by }) =>
  `Up to ${number(max)} ${sum ? `of ${sum}` : "calls"} each ${per}${by ? `, for each ${by}` : ""}`;

const COLUMNS = {
  Rule: (each) => twoLines(each.rule, budgetText(each)),
  For: ({ by, group }) =>
    group === null ? "All" : by === "token" ? `Token ${tokenTag(group)}` : group,
  Used: ({ used, max, per }) => html`<div class="gauge">
    ${number(used)} of ${number(max)} ${per === "day" ? "today" : "this hour"}
    ${bar(used / max, used >= max * NEARLY && "warn")}
  </div>`,
};

export const budgets = (uses) =>
  uses.length > 0 &&
  card(
    { title: "Budgets", about: "A call that would pass its rule's budget waits for a person." },
    table(uses, COLUMNS),
  );
