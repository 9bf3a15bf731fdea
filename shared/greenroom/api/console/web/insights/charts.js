// Line charts over days. Lines are SVG that stretches; text is HTML, so it never does.

import { html } from "../core/html.js";

const TICKS = [1, 0.75, 0.5, 0.25, 0];
const days = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  timeZone: "UTC",
});
const dayName = (day) => days.format(new Date(day));

/** Each of `series` has a `name`, and a value or null for each of the `days`. */
export function lineChart({ title, days, series, top, format }) {
  const x = (index) => (100 * index) / (days.length - 1);
  const y = (value) => 100 - (100 * value) / top;
  const pointsOf = ({ values }) =>
    values.flatMap((value, index) => (value === null ? [] : [{ value, index }]));
  const line = (each, colour) =>
    html`<polyline class="series-${colour % 6}" points=${pointsOf(each)
      .map(({ value, index }) => `${x(index)},${y(value)}`)
      .join(" ")}/>`;
  const dots = (each, colour) =>
    pointsOf(each).map(
      ({ value, index }) => html`
    <i class="series-${colour % 6}" style="left: ${x(index)}%; top: ${y(value)}%"
      title="${each.name}, ${dayName(days[index])}: ${format(value)}"></i>`,
    );
  return html`<figure class="chart">
    <div class="values-axis" aria-hidden="true">
      ${TICKS.map((share) => html`<span>${format(top * share)}</span>`)}
    </div>
    <div class="plot" role="img" aria-label="${title} by day. The table below has the totals.">
      <svg viewBox="0 0 100 100" preserveAspectRatio="none">
        ${TICKS.map((share) => html`<path d="M0 ${share * 100}h100"/>`)}${series.map(line)}
      </svg>
      ${series.map(dots)}
    </div>
    <div class="days-axis" aria-hidden="true">
      ${[0, days.length >> 1, days.length - 1].map(
        (index) => html`<span>${dayName(days[index])}</span>`,
      )}
    </div>
    <figcaption class="row">
      ${series.map((each, colour) => html`<span class="series-${colour % 6}">${each.name}</span>`)}
    </figcaption>
  </figure>`;
}
