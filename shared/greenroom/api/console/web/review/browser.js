// Proposals that the server searches, a page at a time: History and Needs attention.

import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { html } from "../core/html.js";
import { useKeys } from "../core/keys.js";
import { ago } from "../core/words.js";
import { empty, loading, select } from "../parts/blocks.js";
import { Filters, facetsOf, focusSearch, isNarrowed, spanOf } from "./filters.js";
import { useOpened, useProposal } from "./opened.js";
import { neighbour, Panes, Row, usePlace } from "./panes.js";
import { eraseButton } from "./privacy.js";
import { outcome, Proposal } from "./proposal.js";
import { waysForward } from "./ways-forward.js";

const PAGE = 50;
const TYPING_MS = 250;

/** Asks step after step until the page is full. One that took a single step follows new commits. */
function useSearch(workspace, { status, agent, tool, type, age, search, from }) {
  const [found, setFound] = useState({});
  const [turn, setTurn] = useState(0);
  const subject = JSON.stringify([status, agent, tool, type, age, search, from]);
  const again = () => setTurn(turn + 1);

  useEffect(() => {
    let wanted = true;
    const { seq } = workspace.live;
    const query = {
      status,
      token_id: agent,
      tool,
      agent_type: type,
      words: search,
      ...spanOf(age),
    };
    async function run() {
      let [proposals, cursor, steps, done] = [[], from, 0, false];
      while (wanted && !done) {
        const step = await workspace.get("inbox", {
          ...query,
          cursor,
          limit: PAGE - proposals.length,
        });
        [proposals, cursor, steps] = [[...proposals, ...step.proposals], step.cursor, steps + 1];
        done = cursor === null || proposals.length === PAGE;
        if (wanted)
          setFound({ subject, seq, proposals, cursor, done, follows: done && steps === 1 });
      }
    }
    const failed = (refusal) => wanted && setFound({ subject, problem: refusal.message });
    const timer = setTimeout(() => run().catch(failed), search ? TYPING_MS : 0);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [subject, turn]);

  useEffect(() => {
    if (found.follows && found.seq !== workspace.live.seq) again();
  }, [found, found.seq === workspace.live.seq]);

  return { proposals: [], again, ...(found.subject === subject && found) };
}

/** Every agent and tool of the workspace. If they do not load, the menus have those of the rows. */
function useKnown(workspace) {
  const [known, setKnown] = useState();
  useEffect(() => {
    workspace.get("inbox/filters").then(setKnown, () => {});
  }, []);
  return known;
}

/**
 * `statuses` names the lists to choose from, the default first. `none` stands in for no rows, and
 * `beneath(proposals)` draws what goes under them.
 */
export function Browser({ page, statuses, none, beneath, ...props }) {
  const { workspace } = props;
  const place = usePlace(props, page);
  const status = place.filter.status in statuses ? place.filter.status : Object.keys(statuses)[0];
  const { proposals, cursor, done, problem, again } = useSearch(workspace, {
    ...place.filter,
    status,
  });
  const opened = useOpened(workspace);
  const listed = proposals.find((each) => each.id === place.id);
  const [proposal, placeholder] = useProposal(opened, place.id, listed?.status);
  const earlier = useRef([]).current;
  const seen = useRef(new Map()).current;
  const known = useKnown(workspace);
  const facets = useMemo(() => {
    for (const each of proposals) seen.set(`${each.token_id} ${each.tool}`, each);
    return facetsOf([...seen.values()], known);
  }, [proposals, known]);

  useLayoutEffect(() => {
    if (!place.id && proposals.length) place.change({ id: proposals[0].id });
  }, [place.id, proposals[0]]);

  const step = (by) => () => place.open((neighbour(proposals, place.id, by) ?? place).id);
  useKeys({ j: step(1), k: step(-1), "/": focusSearch });

  function narrow(changes) {
    earlier.length = 0;
    place.narrow(changes);
  }

  function older() {
    earlier.push(place.filter.from ?? "");
    place.narrow({ from: cursor });
  }

  function rows() {
    const row = (each) =>
      html`<${Row} key=${each.id} proposal=${each} place=${place}
        agent=${facets.agents.get(each.token_id).name} note=${[ago(each.created_at), outcome(each)]} />`;
    if (problem)
      return empty(
        "alert",
        "This did not load",
        problem,
        html`<button onClick=${again}>Try again</button>`,
      );
    if (proposals.length) return html`<ul key=${place.filter.from}>${proposals.map(row)}</ul>`;
    if (!done) return loading();
    return isNarrowed(place.filter)
      ? empty("inbox", "Nothing matches", "Try fewer words, or fewer filters.")
      : none;
  }

  const actions =
    proposal &&
    [
      proposal.status === "pending" &&
        html`<a class="button" href=${workspace.href(`review/${proposal.id}`)}>Open in Pending</a>`,
      ...waysForward(opened, proposal),
      eraseButton(opened, proposal, again),
    ].filter(Boolean);
  const reading = proposal
    ? html`<${Proposal} workspace=${workspace} proposal=${proposal} />`
    : placeholder;
  return html`<${Panes} place=${place} reading=${reading} actions=${actions?.length > 0 && actions}>
    <${Filters} filter=${place.filter} facets=${facets} narrow=${narrow}>
      ${select("Status", status, statuses, (status) => narrow({ status }))}
    <//>
    ${rows()}
    ${beneath?.(proposals)}
    ${
      Boolean(cursor || place.filter.from) &&
      html`<footer class="pager">
        <span class="muted">${!done && !problem && "Searching older proposals…"}</span>
        <button class="small" disabled=${!place.filter.from}
          onClick=${() => place.narrow({ from: earlier.pop() ?? "" })}>
          ${earlier.length || !place.filter.from ? "Newer" : "Newest"}
        </button>
        <button class="small" disabled=${!done || !cursor} onClick=${older}>Older</button>
      </footer>`
    }
  <//>`;
}
