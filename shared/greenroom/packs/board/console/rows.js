// What the board's lists share: a row's words, badge and buttons, and their dialogs.

import { badge, confirmAction, iconButton, openAction, openToolForm, twoLines } from "greenroom";
import { detailsOf, roundName, userText } from "./terms.js";

/** A button that asks nothing has shown only its row, and the revision stands for that row. */
export const actOn = (workspace, { id, revision }, tool, input) =>
  workspace.act(tool, { challengeId: id, revision, ...input });

/** A vote or a challenge begins at the top of the page, which may be far from its button. */
export const showStage = () => document.querySelector(".scoreboard")?.scrollIntoView(false);

/** Every word of a challenge that goes on air. */
export const wordsOf = (challenge, ...notes) =>
  twoLines(userText(challenge.title), detailsOf(challenge, ...notes));

export const renameRound = (workspace, round) =>
  openToolForm(workspace, "set_round_name", {
    title: "Name this round",
    fields: ["name"],
    fixed: { roundNumber: round.number },
    editing: { name: roundName(round) },
  });

export function confirmStart(workspace, { id }, { phase }) {
  const dialog =
    phase === "collecting"
      ? { title: "Start without a vote?", intro: "This closes submissions.", action: "Start now" }
      : { title: "Start this challenge?", action: "Start" };
  const input = { challengeId: id };
  return confirmAction(workspace, "start_challenge", input, { ...dialog, done: showStage });
}

function confirmReject(workspace, { id }) {
  const input = { challengeId: id, status: "rejected" };
  return confirmAction(workspace, "set_challenge_status", input, {
    title: "Reject this challenge?",
    intro: "It leaves the screen and the contest.",
    action: "Reject",
    danger: true,
  });
}

/** A past round's challenges come without their authors' ids, so they offer no ban. */
function confirmTakeDown(workspace, { id: challengeId, authorId, authorDisplayName }) {
  const ban = {
    type: "boolean",
    title: `Also ban ${authorDisplayName}, and take down their ideas`,
  };
  return openAction(workspace, {
    title: "Take this challenge down?",
    intro: "Its words are erased from the overlay and past rounds. This can't be undone.",
    action: "Take down",
    danger: true,
    schema: authorId && { properties: { ban } },
    call: (form) =>
      form.values().ban
        ? ["ban_viewer", { authorId, challengeId }]
        : ["take_down_challenge", { challengeId }],
  });
}

export const rejectButton = (workspace, challenge) =>
  iconButton("close", `Reject ${challenge.title}`, () => confirmReject(workspace, challenge));

export const takeDownButton = (workspace, challenge) =>
  !challenge.takenDown &&
  iconButton("alert", `Take down ${challenge.title}`, () => confirmTakeDown(workspace, challenge));

const TONES = { streamer_won: "streamer", chat_won: "chat" };

/** A status as a badge, in the winning side's colour if it names one. */
export const resultBadge = (status, text) => badge(status, text, TONES[status]);
