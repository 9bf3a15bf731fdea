// The round: its name, phase and score, and the moves that end it.

import { confirmAction, html, iconButton, label, number } from "greenroom";
import { renameRound } from "./rows.js";
import { roundName, SIDES } from "./terms.js";

const PHASES = ["collecting", "voting", "ready", "live", "complete"];

export function scoreboard(workspace, { session, nextActions, lineupIds }) {
  const can = (tool) => nextActions.includes(tool);
  const confirm = (tool, dialog) => () => confirmAction(workspace, tool, {}, dialog);
  const rename = () => renameRound(workspace, session);
  const suggest = confirm("generate_round_name", { title: "Use this name?", action: "Use it" });
  const complete = confirm("complete_round", {
    title: "Complete this round?",
    intro: "Its results become final, and any bonus is added.",
    action: "Complete the round",
  });
  const next = () => workspace.act("start_next_round", { revision: session.revision });
  const cancel = confirm("cancel_round", {
    title: "Cancel this round?",
    intro: "Its vote, scores and awards are dropped.",
    action: "Cancel the round",
    danger: true,
  });
  const move = (tool, style, onClick) =>
    can(tool) && html`<button class=${style} onClick=${onClick}>${label(tool)}</button>`;
  const step = (phase) =>
    html`<li aria-current=${phase === session.phase && "step"}>${label(phase)}</li>`;
  const score = ([side, name]) => html`<p class="score ${side}">
    <span>${name}</span>
    <b>${number(session[`${side}Score`])}</b>
  </p>`;
  return html`<section class="scoreboard" aria-label="Round">
    <div>
      <div class="row">
        <h2 dir="auto">${roundName(session)}</h2>${iconButton("pencil", "Rename the round", rename)}
        ${lineupIds.length > 0 && html`<button class="small quiet" onClick=${suggest}>Suggest a name</button>`}
      </div>
      <ol class="phases">${PHASES.map(step)}</ol>
    </div>
    ${Object.entries(SIDES).map(score)}
    <div class="row">
      ${move("complete_round", "primary", complete)}
      ${move("start_next_round", "primary", next)}
      ${move("cancel_round", "danger", cancel)}
    </div>
  </section>`;
}
