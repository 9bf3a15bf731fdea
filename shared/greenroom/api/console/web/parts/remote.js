// Data that a page reads from the server, kept as fresh as the workspace.

import { useLayoutEffect, useState } from "preact/hooks";
import { useShowing } from "../core/catching-up.js";
import { html } from "../core/html.js";
import { useStore } from "../core/store.js";
import { empty, loading } from "./blocks.js";

const RETRY_MS = 3000;

/**
 * Returns `[answer, placeholder]`. While there is no answer, the placeholder is what to draw
 * instead. `load(query)` runs again whenever the query or the workspace has changed, one request
 * at a time, and the last answer stays meanwhile. It also stays through an outage, so that a form
 * drawn from it keeps what was typed.
 */
export function useRemote(workspace, load, query) {
  const writes = useStore(workspace).catchingUp.polled;
  const [last, setLast] = useState({ writes });
  const [waiting, setWaiting] = useState(false);
  const subject = JSON.stringify([query]);
  const question = `${workspace.live?.seq} ${writes} ${subject}`;
  const retry = () => setLast((before) => ({ ...before, question: null }));

  async function reload() {
    setWaiting(true);
    try {
      setLast({ question, writes, subject, answer: await load(query) });
    } catch (refusal) {
      const passing = !refusal.code || refusal.code === "busy";
      const keep = passing && last.subject === subject;
      setLast({ ...(keep ? last : { problem: refusal.message }), question, writes });
      if (passing) setTimeout(retry, RETRY_MS);
    }
    setWaiting(false);
  }

  useShowing(workspace, last.writes);
  useLayoutEffect(() => {
    if (!waiting && last.question !== question) reload();
  });

  if (last.subject) return [last.answer, null];
  if (!last.problem) return [undefined, loading()];
  const again = html`<button type="button" onClick=${retry}>Try again</button>`;
  return [undefined, empty("alert", "This did not load", last.problem, again)];
}

/** Steps through a list whose pages each name the next. */
export function usePager() {
  const [trail, setTrail] = useState([]);
  const cursor = trail.at(-1);

  function view(next, note) {
    if (!next && !trail.length && !note) return null;
    return html`<footer class="pager">
      <span class="muted">${note}</span>
      <button class="small" disabled=${!trail.length} onClick=${() => setTrail(trail.slice(0, -1))}>
        Previous
      </button>
      <button class="small" disabled=${!next}
        onClick=${() => next !== cursor && setTrail([...trail, next])}>Next</button>
    </footer>`;
  }

  return { cursor, view, reset: () => setTrail([]) };
}
