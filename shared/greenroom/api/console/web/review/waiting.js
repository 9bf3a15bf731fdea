// A card of a pack's oldest pending proposals, for the pack to place beside its own controls.

import { useRef } from "preact/hooks";
import { classes, html } from "../core/html.js";
import { useKeys } from "../core/keys.js";
import { number, person } from "../core/words.js";
import { card } from "../parts/blocks.js";
import { useSettledInView } from "../parts/dialog.js";
import { useRemote } from "../parts/remote.js";
import { useOpened, useProposal } from "./opened.js";
import { Notices, outcome, timeLeft } from "./proposal.js";
import { Approvals } from "./quorum.js";
import { useVerdicts, VerdictButtons } from "./verdicts.js";
import { planned } from "./write-card.js";

const SHOWN = 3;
// How long one that someone else decided keeps its place, so that a key meant for it does nothing.
const LINGER_MS = 4000;

/** `pack` is the name of the pack whose proposals are shown. */
export function Waiting({ workspace, pack }) {
  const total = workspace.live.waiting.pending_by_pack[pack];
  const load = async () =>
    total ? (await workspace.get("inbox", { pack, limit: SHOWN })).proposals : [];
  const [oldest = [], placeholder] = useRemote(workspace, load);
  const held = useRef({ rows: [], mine: new Set(), pointing: false }).current;
  const opened = useOpened(workspace);
  const verdicts = useVerdicts(opened, ({ id }) => held.mine.add(id));
  const rows = rowsFor(held, oldest);

  const row = ({ id, left }, index) =>
    html`<${Request} key=${id} id=${id} left=${Boolean(left)} opened=${opened} verdicts=${verdicts}
      above=${rows
        .slice(0, index)
        .map((each) => `${each.id} ${opened.read(each.id).proposal?.digest}`)
        .join()} />`;
  const point = (pointing) => (event) => {
    held.pointing = pointing && event.pointerType === "mouse";
  };
  const heading = {
    title: "Waiting for you",
    about: !rows.length && !placeholder && "No agent is asking for anything.",
    actions: total > 1 && html`<a href=${workspace.href("review")}>${number(total)} waiting</a>`,
  };
  return html`<div class=${classes(rows.length && "urgent")} onPointerEnter=${point(true)}
    onPointerLeave=${point(false)}>
    ${card(heading, placeholder ?? (rows.length > 0 && html`<ul class="rows">${rows.map(row)}</ul>`))}
  </div>`;
}

/** Rows keep their order. New ones join at the end, and none leaves from under the pointer. */
function rowsFor(held, oldest) {
  const ids = oldest.map((each) => each.id);
  const lingers = ({ left }) => !left || held.pointing || Date.now() - left < LINGER_MS;
  const kept = held.rows
    .map(({ id, left }) => ({ id, left: ids.includes(id) ? null : (left ?? Date.now()) }))
    .filter(lingers);
  const added = ids.filter((id) => !kept.some((each) => each.id === id)).map((id) => ({ id }));
  held.rows = [...kept, ...added].filter(({ id }) => !held.mine.has(id)).slice(0, SHOWN);
  return held.rows;
}

/** `above` names the rows over this one. When they change, it has moved. */
function Request({ id, left, above, opened, verdicts }) {
  const [proposal, placeholder] = useProposal(opened, id, left);
  const open = !left && proposal?.status === "pending";
  // A banner that comes or goes moves the whole page.
  const { offline, live } = opened.workspace;
  const settled = useSettledInView(`${proposal?.digest} ${above} ${offline} ${live.frozen}`);
  const offered = verdicts.offered(proposal, open && settled);
  useKeys(above ? {} : offered);
  // It keeps its size once it is decided, so that the rows below stay put.
  const drawn = useRef();
  if (open || !drawn.current) drawn.current = proposal;
  if (!proposal) return html`<li class="request">${placeholder}</li>`;

  const { token_name, summary, proposal_data } = drawn.current;
  const ended = proposal.status !== "pending";
  return html`<li class=${classes("request", !open && "gone")}>
    <small>${token_name} asks · ${timeLeft(drawn.current)}</small>
    <b>${summary}</b>
    <${Notices} workspace=${opened.workspace} proposal=${drawn.current} />
    <${Approvals} workspace=${opened.workspace} proposal=${drawn.current} />
    ${planned(proposal_data)}
    <div class="row">
      ${
        open
          ? html`<${VerdictButtons} offered=${offered} underWay=${verdicts.underWay.get(id)} keys=${!above} />`
          : html`<p role="status">
            ${ended ? [outcome(proposal), proposal.decision && ` by ${person(proposal.decided_by)}`] : "No longer waiting"}
          </p>`
      }
    </div>
  </li>`;
}
