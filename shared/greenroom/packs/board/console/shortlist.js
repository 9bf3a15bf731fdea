// The candidates that anyone in the control room has ticked for the next vote.

import { html, only, openAction, useState } from "greenroom";
import { showStage } from "./rows.js";
import { userText } from "./terms.js";

const VOTE_SECONDS = 60;

const tick = (workspace, challengeIds, shortlisted) =>
  workspace.act("set_shortlisted", { challengeIds, shortlisted });

const shortlistOf = ({ shortlistIds, challenges }) =>
  shortlistIds.map((id) => challenges.find((each) => each.id === id));

/** While a tick is on its way to the server, it is the one shown. */
export function ShortlistTick({ workspace, board, idea }) {
  const [sending, setSending] = useState(null);
  async function onInput({ target }) {
    setSending(target.checked);
    await tick(workspace, [idea.id], target.checked).finally(() => setSending(null));
  }
  return html`<input type="checkbox" aria-label="Shortlist ${idea.title}" onInput=${onInput}
    checked=${sending ?? board.shortlistIds.includes(idea.id)} />`;
}

export function shortlistFooter(workspace, board) {
  const { shortlistIds: ids } = board;
  const clear = html`<button class="quiet" onClick=${() => tick(workspace, ids, false)}>Clear</button>`;
  const entry = (each) => html`<li key=${each.id}>${userText(each.title)}</li>`;
  return html`<footer class="shortlist">
    ${ids.length > 0 && html`<ol aria-label="Shortlist">${shortlistOf(board).map(entry)}</ol>`}
    <span class="muted">
      ${ids.length < 2 ? "Tick two or more for a vote." : `${ids.length} on the shortlist.`}
    </span>
    ${ids.length > 0 && clear}
    <button class="primary" disabled=${ids.length < 2} onClick=${() => openVote(workspace)}>
      Put to a vote
    </button>
  </footer>`;
}

async function openVote(workspace) {
  const { input } = await workspace.get("forms/open_vote");
  const { channel, shortlistIds } = workspace.live.board;
  // Ticks are shared, so the ballot follows them. They are gone once someone has begun the round.
  const ticked = ({ session, shortlistIds: now }) =>
    session.phase === "collecting" ? now : shortlistIds;
  await openAction(workspace, {
    title: "Put these challenges to a vote",
    intro: "This closes submissions.",
    action: "Open vote",
    schema: only(input, ["durationSeconds", "winnersCount"]),
    initial: {
      durationSeconds: VOTE_SECONDS,
      winnersCount: Math.min(channel.winnersCount, shortlistIds.length - 1),
    },
    call: (form) => ["open_vote", { ...form.values(), challengeIds: ticked(workspace.live.board) }],
    done: showStage,
  });
}
