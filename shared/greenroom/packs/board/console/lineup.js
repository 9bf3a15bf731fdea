// The round's challenges: those to come, and those with a result.

import {
  card,
  confirmAction,
  empty,
  html,
  iconButton,
  openAction,
  openToolForm,
  stopwatch,
  until,
  useRef,
} from "greenroom";
import { actOn, confirmStart, rejectButton, resultBadge, takeDownButton, wordsOf } from "./rows.js";
import { RESULTS, userText } from "./terms.js";

const REOPEN_SECONDS = 30;

export function Lineup({ workspace, board }) {
  // The board moves a challenge up when it gets a result. Here, rows keep their places.
  const order = useRef([]);
  order.current = [...new Set([...order.current, ...board.lineupIds])].filter((id) =>
    board.lineupIds.includes(id),
  );
  const challenge = (id) => board.challenges.find((each) => each.id === id);
  const next = board.lineupIds.map(challenge).find((each) => each.status === "queued");
  const row = (each) => html`<li key=${each.id}>
    ${wordsOf(each, board.nextStartAt && each === next && "Starts next")}
    <div class="row">${controls(workspace, board, each)}${takeDownButton(workspace, each)}</div>
  </li>`;
  const rows = order.current.length
    ? html`<ol class="rows">${order.current.map(challenge).map(row)}</ol>`
    : empty("inbox", "Every winner was rejected", "Reopen the vote, or cancel the round.");
  return card(heading(workspace, board), rows);
}

function heading(workspace, { session, nextActions, nextStartAt }) {
  const reopen = () =>
    openToolForm(workspace, "reopen_vote", {
      title: "Reopen the vote",
      intro: "The votes cast so far are kept.",
      action: "Reopen",
      fields: ["durationSeconds"],
      initial: { durationSeconds: REOPEN_SECONDS },
    });
  const hold = () =>
    workspace.act("hold_auto_next", { held: Boolean(nextStartAt), revision: session.revision });
  const automatic = nextActions.includes("hold_auto_next");
  const countdown = nextStartAt
    ? `The next challenge starts by itself in ${stopwatch(until(nextStartAt))}.`
    : "Nothing starts until you say so.";
  return {
    title: "Lineup",
    about: automatic && countdown,
    actions: html`
      ${automatic && html`<button class="small" onClick=${hold}>${nextStartAt ? "Hold" : "Start the countdown"}</button>`}
      ${nextActions.includes("reopen_vote") && html`<button class="small" onClick=${reopen}>Reopen vote</button>`}`,
  };
}

function controls(workspace, { session, nextActions }, challenge) {
  const { title, status } = challenge;
  if (session.phase === "complete" || status === "active")
    return resultBadge(status, RESULTS[status]);
  if (status in RESULTS) {
    const undo = html`<button class="small" aria-label="Undo: ${title}"
      onClick=${() => confirmUndo(workspace, challenge)}>Undo</button>`;
    return html`
      ${resultBadge(status, RESULTS[status])}
      ${!challenge.takenDown && undo}
      ${iconButton("pencil", `Change the result of ${title}`, () => correct(workspace, challenge))}`;
  }
  const idle = nextActions.includes("start_challenge");
  const start = () => confirmStart(workspace, challenge, session);
  const skip = () => actOn(workspace, challenge, "resolve_challenge", { result: "skipped" });
  return html`
    <button class=${idle ? "small primary" : "small"} disabled=${!idle} aria-label="Start: ${title}"
      onClick=${start}>Start</button>
    <button class="small" aria-label="Skip: ${title}"
      onClick=${skip}>Skip</button>
    ${rejectButton(workspace, challenge)}`;
}

function confirmUndo(workspace, { id }) {
  const dialog = { title: "Undo this result?", action: "Undo" };
  return confirmAction(workspace, "undo_challenge", { challengeId: id }, dialog);
}

function correct(workspace, challenge) {
  const result = { enum: Object.keys(RESULTS), names: RESULTS };
  const call = (result) => ["correct_result", { challengeId: challenge.id, result }];
  return openAction(workspace, {
    title: "Change this result",
    intro: userText(challenge.title),
    action: "Save",
    schema: { properties: { result }, required: ["result"] },
    initial: { result: challenge.status },
    unchanged: call(challenge.status),
    call: (form) => call(form.values().result),
  });
}
