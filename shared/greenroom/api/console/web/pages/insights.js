import { useLayoutEffect, useState } from "preact/hooks";
import { showAddress } from "../core/address.js";
import { html } from "../core/html.js";
import { now } from "../core/poll.js";
import { duration, label, number, percent } from "../core/words.js";
import { budgets } from "../insights/budgets.js";
import { lineChart } from "../insights/charts.js";
import { figure } from "../insights/figure.js";
import { standings } from "../insights/standings.js";
import { bar, card, empty, select, stat, table } from "../parts/blocks.js";
import { useRemote } from "../parts/remote.js";

const PERIODS = { 7: "Last 7 days", 30: "Last 30 days", 90: "Last 90 days", 365: "Last year" };
const ENDINGS = {
  rejected: "By a person",
  denied: "By the policy",
  expired: "Undecided, or withdrawn",
  failed: "Or cancelled, after approval",
};
const DAY_MS = 86_400_000;
// Tops of the time axis whose quarters are round, in seconds.
const TIME_SCALES = [4, 20, 60, 480, 1200, 3600, 28_800, 86_400, 691_200, 2_764_800];

// The lists of History that take in several of a day's counts.
const SUMS = {
  all: ["proposed"],
  reviewed: ["reviews"],
  unchanged: ["approved", "auto_approved"],
  decided: ["approved", "auto_approved", "edited", "rejected", "denied"],
};

const sum = (rows, of) => rows.reduce((total, row) => total + of(row), 0);
const total = (rows, list) => sum(SUMS[list] ?? [list], (field) => sum(rows, (row) => row[field]));

function ratio(rows) {
  const decided = total(rows, "decided");
  return decided ? total(rows, "unchanged") / decided : null;
}

/** Days are weighted by how many reviews each had. */
function reviewTime(rows) {
  const reviews = total(rows, "reviewed");
  return reviews ? sum(rows, (row) => row.avg_review_latency_ms * row.reviews) / reviews : null;
}

const OUTCOMES = ["auto_approved", "approved", "edited", "rejected", "denied", "expired", "failed"];

const counted = (workspace, period, rows, status, type) =>
  figure(workspace, total(rows, status), { status, type, age: `${period}-days` });

const columns = (workspace, period) => ({
  "Agent type": ({ name }) => name,
  ...Object.fromEntries(
    ["all", ...OUTCOMES].map((list) => [
      list === "all" ? "Proposed" : label(list),
      ({ rows, type }) => counted(workspace, period, rows, list, type),
    ]),
  ),
  "Agent-first": ({ rows }) => percent(ratio(rows)),
  "Review time": ({ rows }) => duration(reviewTime(rows)),
});

function activity(workspace, rows, period) {
  if (!rows.length)
    return html`<div class="card">
      ${empty(
        "chart",
        "No proposals in this period",
        "Connect an agent under Settings. Its first write starts these charts.",
      )}
    </div>`;
  const days = Array.from({ length: period }, (_, index) =>
    new Date(now() - (period - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
  const types = [...new Set(rows.map((row) => row.agent_type))].sort().map((type) => ({
    type,
    name: label(type),
    rows: rows.filter((row) => row.agent_type === type),
  }));
  function chart(title, about, field, scale) {
    const series = types.map(({ name, rows }) => ({
      name,
      values: days.map((day) => rows.find((row) => row.day === day)?.[field] ?? null),
    }));
    return card({ title, about }, lineChart({ title, days, series, ...scale }));
  }
  const slowest = Math.max(...rows.map((row) => row.avg_review_latency_ms));
  const top = 1000 * (TIME_SCALES.find((seconds) => seconds * 1000 >= slowest) ?? slowest / 1000);
  return html`
    <div class="columns">
      ${chart(
        "Agent-first ratio",
        "The share of decided proposals that a person or a rule approved unchanged, even if they then failed.",
        "agent_first_ratio",
        { top: 1, format: percent },
      )}
      ${chart(
        "Review time",
        "How long a proposal waited for a person, on average.",
        "avg_review_latency_ms",
        { top, format: duration },
      )}
    </div>
    ${card(
      {
        title: "By agent type",
        about: "A failed proposal is also counted under the way that it was approved.",
      },
      html`<div class="wide-table" tabindex="0" role="group" aria-label="By agent type">${table(types, columns(workspace, period))}</div>`,
    )}`;
}

const gauge = (used, cap) => bar(used / cap, used >= cap * 0.9 && "bad");

export function Insights({ workspace, query }) {
  const [period, setPeriod] = useState(query.days in PERIODS ? Number(query.days) : 30);
  useLayoutEffect(
    () => showAddress(workspace.href("insights", { days: period !== 30 && period })),
    [period],
  );
  const load = (days) =>
    Promise.all([
      workspace.get("metrics", { days }),
      workspace.get("usage"),
      workspace.get("standings"),
      workspace.get("budgets"),
    ]);
  const [figures, placeholder] = useRemote(workspace, load, period);
  if (placeholder) return placeholder;

  const [rows, usage, records, uses] = figures;
  const count = (list) => counted(workspace, period, rows, list);
  const today = rows.filter((row) => row.day === new Date(now()).toISOString().slice(0, 10));
  return html`
    <div class="row lead">
      <p class="muted">Days are in UTC.</p>
      ${select("Period", period, PERIODS, (days) => setPeriod(Number(days)))}
    </div>
    <div class="stats">
      ${stat(
        "Agent-first ratio",
        percent(ratio(rows)),
        html`<small>${count("unchanged")} approved unchanged, of ${count("decided")} decided</small>`,
      )}
      ${stat(
        "Review time",
        duration(reviewTime(rows)),
        html`<small>Reviews: ${count("reviewed")}</small>`,
      )}
      ${stat("Proposals today", counted(workspace, 1, today, "all"), [
        html`<small>
          The daily cap counts ${number(usage.proposals)} of ${number(usage.daily_cap)}. It leaves out denied calls.
        </small>`,
        gauge(usage.proposals, usage.daily_cap),
      ])}
      ${stat(
        "Model calls today",
        html`${number(usage.model_calls)} <small>of ${number(usage.daily_model_calls)}</small>`,
        gauge(usage.model_calls, usage.daily_model_calls),
      )}
    </div>
    <div class="stats">
      ${stat("Proposals", count("all"), html`<small>${PERIODS[period]}</small>`)}
      ${Object.entries(ENDINGS).map(([list, note]) => stat(label(list), count(list), html`<small>${note}</small>`))}
    </div>
    ${budgets(uses)}
    ${activity(workspace, rows, period)}
    ${standings(workspace, records)}`;
}
