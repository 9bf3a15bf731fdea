// What is on screen now: the ballot, the running challenge and the lineup.

import { badge, bar, card, count, empty, html, stopwatch, toast, until, useRef } from "greenroom";
import { Lineup } from "./lineup.js";
import { actOn, rejectButton, takeDownButton } from "./rows.js";
import {
  attemptsOf,
  clockOf,
  detailsOf,
  mostVotes,
  termsOf,
  userText,
  verdictOf,
} from "./terms.js";

const MORE_SECONDS = 30;

export function stage(workspace, board) {
  const { session, activeRound, lineupIds } = board;
  const sweep = session.sweepLabel ? `${session.sweepLabel}! ` : "";
  const shared = { workspace, board };
  return [
    session.phase === "voting" && ballot(workspace, board),
    session.phase === "complete" &&
      html`<div class="card">
        ${empty("check", verdictOf(session), `${sweep}The scores are banked.`)}
      </div>`,
    activeRound && html`<${Running} key=${activeRound.id} ...${shared} />`,
    (lineupIds.length > 0 || session.phase === "ready") &&
      html`<${Lineup} key=${session.id} ...${shared} />`,
  ];
}

function addTime(workspace, { revision }) {
  const add = () => workspace.act("extend_clock", { seconds: MORE_SECONDS, revision });
  return html`<button aria-label="Add ${MORE_SECONDS} seconds" onClick=${add}>+${MORE_SECONDS} s</button>`;
}

function ballot(workspace, { ballot, session }) {
  const total = ballot.entries.reduce((sum, entry) => sum + entry.votes, 0);
  const about = `${count(total, "vote")} · ${count(ballot.winnersCount, "winner")}`;
  const close = () =>
    workspace.act("close_vote", { ballotId: ballot.id, revision: session.revision });
  const actions = html`
    <b class="countdown" role="timer">${stopwatch(until(ballot.endsAt))}</b>
    ${addTime(workspace, session)}
    <button class="primary" onClick=${close}>Close vote</button>`;
  const entry = ({ position, challenge, votes }) => html`<li key=${challenge.id}>
    <span class="position">${position}</span>
    <div class="lines">
      <b>${userText(challenge.title)}</b>
      <small>${detailsOf(challenge)}</small>
      ${bar(votes / mostVotes(ballot))}
    </div>
    <b class="votes">${votes}<span class="unseen"> votes</span></b>
    ${rejectButton(workspace, challenge)}
    ${takeDownButton(workspace, challenge)}
  </li>`;
  return card(
    { title: "Chat is voting", about, actions },
    html`<ol class="rows ballot">${ballot.entries.map(entry)}</ol>`,
  );
}

function Running({ workspace, board: { activeRound: attempt, challenges, session } }) {
  const challenge = challenges.find((each) => each.id === attempt.challengeId);
  const act = (tool, input) => actOn(workspace, challenge, tool, input);
  const resolve = (result) => () => act("resolve_challenge", { result });
  const clock = clockOf(attempt);
  const paused = Boolean(attempt.pausedAt);
  const rules = (title, texts) =>
    texts.length > 0 &&
    html`<p class="row"><small>${title}</small>${texts.map((text) => badge(null, text))}</p>`;
  const constraints = challenge.constraints.map((each) => each.label);

  // Every press counts, so the button is never busy: presses wait their turn instead.
  const presses = useRef(Promise.resolve());
  const adjust = (delta) => () => {
    presses.current = presses.current
      .then(() => act("adjust_attempts", { delta }))
      .catch((refusal) => toast(refusal.message, "bad"));
  };

  return html`<section class="card running" aria-label="Now playing">
    <header>
      <div><small>Now playing · ${termsOf(challenge)}</small><h2>${userText(challenge.title)}</h2>
        ${challenge.objective !== challenge.title && html`<p class="muted">${userText(challenge.objective)}</p>`}
        ${rules("Rules", constraints)}
        ${rules("Fails if", challenge.failureConditions)}
      </div>
      <p class="clock" role="timer"><small>${clock.state}</small><b>${clock.time}</b></p>
    </header>
    <footer>
      <button class="pause" disabled=${!paused && !clock.running}
        onClick=${() => act("set_challenge_paused", { paused: !paused })}>
        ${paused ? "Resume" : "Pause"}
      </button>
      ${attempt.endsAt && addTime(workspace, session)}
      <button aria-label="One attempt fewer" disabled=${!attempt.attemptsUsed}
        onClick=${adjust(-1)}>−</button>
      <button aria-label="One more attempt" onClick=${adjust(1)}>+</button>
      <span class="attempts">${attemptsOf(attempt, challenge)}</span>
      ${takeDownButton(workspace, challenge)}
    </footer>
    <footer class="results">
      <button class="streamer" onClick=${resolve("streamer_won")}>Streamer won</button>
      <button class="chat" onClick=${resolve("chat_won")}>Chat won</button>
      <button onClick=${resolve("skipped")}>Skip</button>
      <button onClick=${resolve("voided")}>Void</button>
    </footer>
  </section>`;
}
