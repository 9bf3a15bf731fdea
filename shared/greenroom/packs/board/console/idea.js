// One idea in a list, and the forms that add and edit one.

import { html, iconButton, openAction, openToolForm } from "greenroom";
import { actOn, confirmStart, resultBadge, takeDownButton, wordsOf } from "./rows.js";
import { ShortlistTick } from "./shortlist.js";
import { userText } from "./terms.js";

export const CANDIDATES = { pending_review: "To review", approved: "Approved", queued: "Queued" };
export const SET_ASIDE = { inbox: "Inbox", rejected: "Rejected" };

// Buttons, because a menu's arrow keys would pass through Queued, and that puts an idea on air.
const AWAY = { inbox: "To Inbox", rejected: "Reject" };
const MOVES = {
  pending_review: { approved: "Approve", queued: "Queue", ...AWAY },
  approved: { pending_review: "Unapprove", queued: "Queue", ...AWAY },
  queued: { approved: "Unqueue", ...AWAY },
  inbox: { pending_review: "Use in this round", rejected: "Reject" },
  rejected: { inbox: "To Inbox" },
};

export function ideaRow(workspace, board, idea) {
  const { id, title, status } = idea;
  const collecting = board.session.phase === "collecting";
  const candidate = collecting && status in CANDIDATES;
  const moves = Object.entries(MOVES[status] ?? {}).filter(
    ([to]) => !idea.takenDown && (collecting || to in SET_ASIDE),
  );
  const move = ([to, text]) => html`
    <button key=${to} class="small" aria-label="${text}: ${title}"
      onClick=${() => actOn(workspace, idea, "set_challenge_status", { status: to })}>${text}</button>`;
  const start = html`<button class="small" aria-label="Start now: ${title}"
    onClick=${() => confirmStart(workspace, idea, board.session)}>Start now</button>`;

  return html`<li key=${id} data-id=${id} class=${candidate ? "candidate" : ""}>
    ${candidate && html`<${ShortlistTick} workspace=${workspace} board=${board} idea=${idea} />`}
    ${wordsOf(idea, ...idea.warnings)}
    <div class="row moves">
      ${status !== "pending_review" && resultBadge(status)}
      ${candidate && status !== "pending_review" && start}
      ${moves.map(move)}
    </div>
    ${candidate && iconButton("pencil", `Edit ${title}`, () => editIdea(workspace, idea))}
    ${takeDownButton(workspace, idea)}
  </li>`;
}

export const addIdea = (workspace) =>
  openToolForm(workspace, "create_challenge", {
    title: "Add an idea",
    intro: "Write it as a viewer would. Time limits and attempts are read from the text.",
    action: "Add idea",
    fields: ["text", "authorDisplayName", "game"],
  });

async function editIdea(workspace, idea) {
  const { input } = await workspace.get("forms/update_challenge");
  const { rawText: _, ...properties } = input.properties.updates.properties;
  const update = (updates) => ["update_challenge", { challengeId: idea.id, updates }];
  await openAction(workspace, {
    title: "Edit challenge",
    intro: html`As submitted: ${userText(idea.rawText)}`,
    action: "Save",
    wide: true,
    schema: { properties },
    initial: idea,
    unchanged: update(
      Object.fromEntries(Object.keys(properties).map((name) => [name, idea[name]])),
    ),
    call: (form) => update(form.changes()),
  });
}
