// What a draft policy would have done with past proposals.

import { html } from "../core/html.js";
import { count, moment, number } from "../core/words.js";
import { useAnswer } from "../parts/answer.js";
import { badge, card, empty, stat, table, twoLines } from "../parts/blocks.js";

export const USUAL_DAYS = "30";
// A backtest reads every proposal of its period, so it waits longer than a reading does.
const PAUSE_MS = 700;

const RULES = {
  Rule: (each) => each.rule ?? "No rule matched",
  Approved: (each) => number(each.approved),
  "Held for review": ({ held, over_budget }) =>
    `${number(held)}${over_budget ? ` (${number(over_budget)} over budget)` : ""}`,
  Denied: (each) => number(each.denied),
};

/** Backtests an outline's draft, unless there is none or it could not be saved. */
export function useBacktest(workspace, outline, days = USUAL_DAYS) {
  const draft = outline && !outline.problem ? { source: outline.source, days: days || null } : null;
  return useAnswer(workspace, "policy/backtest", draft, PAUSE_MS);
}

/** A backtest of the usual period, in one sentence. */
export function verdictOn({
  proposals,
  complete,
  reviews_saved,
  reviews_added,
  now_denied,
  missed,
}) {
  if (!proposals) return null;
  const effects = [
    `saved ${count(reviews_saved, "review")}`,
    `added ${number(reviews_added)}`,
    now_denied > 0 && `denied ${count(now_denied, "approved call")}`,
    `let ${count(missed, "mistake")} through`,
  ].filter(Boolean);
  const period = `${complete ? "" : "part of "}the last ${USUAL_DAYS} days`;
  return `Over ${period}, the draft would have ${new Intl.ListFormat("en").format(effects)}.`;
}

export function backtest(workspace, report) {
  if (!report.proposals)
    return html`<div class="card">
      ${empty("chart", "Nothing to replay", "No agent made a proposal in this period.")}
    </div>`;
  const period = `from ${moment(report.first_at)} to ${moment(report.last_at)}`;
  const span = `${count(report.proposals, "proposal")}, ${period}. Nothing was changed.`;
  const misses = {
    Proposal: (each) =>
      twoLines(
        html`<a href=${workspace.href(`review/${each.id}`)} target="_blank">${each.summary}</a>`,
        each.reason,
      ),
    Agent: (each) => each.token_name,
    Rule: (each) => each.rule,
    Verdict: (each) => badge(each.decision),
  };
  const listed =
    report.misses.length < report.missed ? ` The first ${report.misses.length} are listed.` : "";
  return [
    card(
      { title: "Backtest", about: span },
      html`
      <div class="stack">
        ${
          !report.complete &&
          html`<p class="notice warn">
            Time ran out before the end. Choose a shorter period, or run greenroom policy test.
          </p>`
        }
        ${report.not_replayed?.map((each) => html`<p class="notice warn">${each}</p>`)}
        <div class="stats">
          ${stat(
            "Reviews saved",
            html`${number(report.reviews_saved)} <small>of ${number(report.reviews)}</small>`,
          )}
          ${stat("Reviews added", report.reviews_added)}
          ${stat("Approved then, denied now", report.now_denied)}
          ${stat("Mistakes let through", report.missed)}
        </div>
      </div>
      ${table(report.rules, RULES)}`,
    ),
    report.missed > 0 &&
      card(
        {
          title: "Mistakes let through",
          about: `This policy would have approved what a person edited or rejected.${listed}`,
        },
        table(report.misses, misses),
      ),
  ];
}
