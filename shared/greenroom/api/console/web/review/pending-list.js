// The pending proposals that match the filter: a page of rows, and ticking them.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { html } from "../core/html.js";
import { count, number } from "../core/words.js";
import { empty, loading } from "../parts/blocks.js";
import { facetsOf, isNarrowed, matcher, spanOf } from "./filters.js";
import { Row } from "./panes.js";
import { outcome, timeLeft } from "./proposal.js";
import { tally } from "./quorum.js";

const PAGE = 50;

const progress = (entry) =>
  entry.approvals_needed > 1 ? `${tally(entry)} · ${timeLeft(entry)}` : timeLeft(entry);

const stays = (entry) => !entry.gone;

/** A page's rows, with those of each group together. */
function gathered(rows, places) {
  for (const { group, seq } of rows) if (group && !places.has(group)) places.set(group, seq);
  const place = ({ group, seq }) => places.get(group) ?? seq;
  return rows.toSorted((one, other) => place(one) - place(other));
}

/** A page begins at a proposal, not at an offset, so verdicts on other pages do not move it. */
export function useMatches(queue, filter, onlyMine) {
  const { agent, tool, type, age, search, from } = filter;
  // Fixed when it is chosen, so that rows do not age out from under the pointer.
  const span = useMemo(() => spanOf(age), [age]);
  const facets = useMemo(() => facetsOf(queue.entries.filter(stays)), [queue.entries]);
  // A group stays where its first row was, also once that row has been decided.
  const places = useMemo(() => new Map(), [agent, tool, type, search, span, from, onlyMine]);
  return useMemo(() => {
    const matching = queue.entries
      .filter((each) => each.mine || !onlyMine)
      .filter(matcher(filter, span));
    const waiting = matching.filter(stays);
    const found = waiting.findIndex((each) => each.seq >= (from || 0));
    const start = found < 0 ? Math.max(0, waiting.length - PAGE) : found;
    const [first, end] = [
      start ? Math.min(from, waiting[start].seq) : 0,
      waiting[start + PAGE]?.seq,
    ];
    const rows = gathered(
      matching.filter(({ seq }) => seq >= first && !(seq >= end)),
      places,
    );
    const entries = [
      ...matching.filter(({ seq }) => seq < first),
      ...rows,
      ...matching.filter(({ seq }) => seq >= end),
    ];
    /** The `from` of the page that holds the entry at this index. */
    const pageAt = (index) => (index < PAGE ? "" : waiting[index - (index % PAGE)].seq);
    const previous = start > 0 && (start > PAGE ? waiting[start - PAGE].seq : "");
    return { entries, waiting, rows, facets, start, previous, next: end, pageAt };
  }, [queue.entries, agent, tool, type, search, span, from, onlyMine]);
}

/** Ticked entries are kept as they were when ticked, which is what a verdict on them is about. */
export function useTicked(queue, { agent, tool, type, age, search, whose }) {
  const [ticked, setTicked] = useState(new Map());
  const set = (entries) => setTicked(new Map(entries.map((each) => [each.id, each])));
  useLayoutEffect(() => set([]), [agent, tool, type, age, search, whose]);
  const entries = useMemo(
    () =>
      [...ticked.values()]
        .filter(({ id }) => queue.get(id)?.gone === false)
        .sort((one, other) => one.seq - other.seq),
    [ticked, queue.entries],
  );
  const has = ({ id }) => ticked.has(id);
  const toggle = (entry) =>
    set(has(entry) ? entries.filter(({ id }) => id !== entry.id) : [...entries, entry]);
  return { entries, has, set, toggle };
}

/** `total` is the server's count, which stands in until the whole queue has been read. */
export function SelectAll({ queue, matches, ticked, filter, total, decides }) {
  const [onPage, { length }] = [matches.rows.filter(stays), ticked.entries];
  const matching = matches.waiting.length;
  const sofar = queue.complete ? "" : " so far…";
  const counted = isNarrowed(filter)
    ? `${number(matching)} of ${number(total)} match${sofar}`
    : `${count(queue.complete ? matching : total, "proposal")} waiting`;
  if (!decides) return html`<header><p class="muted">${counted}</p></header>`;
  const tickPage = ({ target }) => ticked.set(target.checked ? [...ticked.entries, ...onPage] : []);
  return html`<header>
    <label class="check">
      <input type="checkbox" aria-label="Select all on this page" onInput=${tickPage}
        checked=${onPage.length > 0 && onPage.every(ticked.has)} />
      ${length ? `${number(length)} selected` : counted}
    </label>
    ${
      length > 0 &&
      (length < matching || !queue.complete) &&
      html`<button class="small quiet" disabled=${!queue.complete} onClick=${() => ticked.set(matches.waiting)}>
        ${queue.complete ? `Select all ${number(matching)} that match` : "Counting…"}
      </button>`
    }
  </header>`;
}

export function Rows({ queue, matches, ticked, place, decides }) {
  if (!matches.rows.length) {
    if (queue.problem) return empty("alert", "This did not load", queue.problem);
    if (queue.complete && !isNarrowed(place.filter))
      return empty("check", "Nothing is waiting for you", "The rest need other people.");
    return queue.complete
      ? empty("inbox", "Nothing matches", "Try fewer words, or fewer filters.")
      : loading();
  }
  const agentOf = (entry) => matches.facets.agents.get(entry.token_id)?.name ?? entry.token_name;
  const groups = Map.groupBy(queue.entries, (entry) => entry.group);
  const isGrouped = ({ group }) => Boolean(group) && groups.get(group).length > 1;
  const heading = (entry) =>
    html`<${Group} key="group ${entry.group}" agent=${agentOf(entry)} ticked=${decides && ticked}
      members=${matches.waiting.filter(({ group }) => group === entry.group)} />`;
  const row = (entry) =>
    html`<${Row} key=${entry.id} proposal=${entry} place=${place} grouped=${isGrouped(entry)}
      agent=${agentOf(entry)}
      note=${entry.gone ? outcome(entry) : progress(entry)}>
      ${
        decides &&
        html`<input type="checkbox" aria-label="Select: ${entry.summary}" disabled=${entry.gone}
          checked=${!entry.gone && ticked.has(entry)} onInput=${() => ticked.toggle(entry)} />`
      }
    <//>`;
  const withHeading = (entry, index, rows) =>
    isGrouped(entry) && entry.group !== rows[index - 1]?.group
      ? [heading(entry), row(entry)]
      : [row(entry)];
  return html`<ul key=${place.filter.from}>${matches.rows.flatMap(withHeading)}</ul>`;
}

/** Its box ticks all of the group that match, also those on other pages. */
function Group({ agent, members, ticked }) {
  const text = `${number(members.length)} sent together by ${agent}`;
  if (!ticked) return html`<li class="group">${text}</li>`;
  const others = () => ticked.entries.filter(({ group }) => group !== members[0].group);
  const tick = ({ target }) => ticked.set([...others(), ...(target.checked ? members : [])]);
  return html`<li class="group">
    <label class="check">
      <input type="checkbox" disabled=${!members.length} onInput=${tick}
        checked=${members.length > 0 && members.every(ticked.has)} />
      ${text}
    </label>
  </li>`;
}

export function Pages({ matches: { waiting, start, previous, next }, turn }) {
  if (previous === false && !next) return null;
  const last = Math.min(start + PAGE, waiting.length);
  return html`<footer class="pager">
    <span class="muted">${number(start + 1)}–${number(last)} of ${number(waiting.length)}</span>
    <button class="small" disabled=${previous === false} onClick=${() => turn(previous)}>Previous</button>
    <button class="small" disabled=${!next} onClick=${() => turn(next)}>Next</button>
  </footer>`;
}
