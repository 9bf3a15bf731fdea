// A change set: the net change to each thing, and beneath it the steps, with what became of each.

import { useEffect, useRef, useState } from "preact/hooks";
import { classes, html } from "../core/html.js";
import { count } from "../core/words.js";
import { badge } from "../parts/blocks.js";
import { readable } from "../parts/readable.js";
import {
  Afterwards,
  changeList,
  isConnected,
  kindOf,
  madeAs,
  planned,
  valueList,
  visible,
} from "./write-card.js";

const OUTCOMES = {
  executed: ["executed", "Happened"],
  unknown: ["pending", "May or may not have happened"],
  failed: ["failed", "Failed"],
  waiting: ["waiting", "Not sent"],
  dropped: ["dropped", "Dropped"],
};
const WARNINGS = ["warning", "advice", "not_shown"];
const SINCE = "What the system holds has changed since this was last shown.";
const TWIN = "The same call was sent within the hour.";

/** An erased set has no card, and is drawn as any erased proposal is. */
export const isSet = (plan) => "things" in plan.proposal_data;

export const keptSteps = (plan) => plan.steps.filter((step) => step.status !== "dropped");

const outcomeOf = ({ status, error }) => (error?.code === "delivery_unknown" ? "unknown" : status);

/** `step 2`, or `steps 1–3, 5` */
export function named(numbers) {
  const runs = Map.groupBy(numbers, (number, index) => number - index).values();
  const spans = [...runs].map((run) =>
    run.length > 2 ? `${run[0]}–${run.at(-1)}` : run.join(", "),
  );
  return `${numbers.length > 1 ? "steps" : "step"} ${spans.join(", ")}`;
}

/** One that is reviewed again after a failure may have steps that happened. */
export const hasBegun = ({ steps }) => steps.some(({ status }) => status === "executed");

const numbersOf = (steps) => steps.map((step) => step.number);

/** Exactly which steps happened. A set is not atomic, so a failure can leave some of them done. */
export function Progress({ steps }) {
  const among = Map.groupBy(steps, outcomeOf);
  const line = ([outcome, [tone, text]]) =>
    among.has(outcome) &&
    html`<li>${badge(tone, text)} ${named(numbersOf(among.get(outcome)))}</li>`;
  return html`<ul class="progress" aria-label="What happened">${Object.entries(OUTCOMES).map(line)}</ul>`;
}

/** `sent` says that it was approved. `stepButtons(step)` is given where steps can be changed. */
export function SetCard({ plan, sent, stepButtons }) {
  const { things, cannot_undo: left = [] } = plan.proposal_data;
  const byNumber = new Map(plan.steps.map((step) => [step.number, step]));
  const kept = keptSteps(plan);
  const dropped = plan.steps.length - kept.length;
  const whole = !sent || kept.every((step) => step.status === "executed");
  const thing = (each) =>
    html`<${Thing} key=${each.steps[0]} thing=${each} first=${byNumber.get(each.steps[0])} />`;
  const step = (each) =>
    html`<${Step} key=${each.number} step=${each} sent=${sent} present=${each.error && plan.present}
      buttons=${stepButtons?.(each)} />`;
  const notUndone = ({ summary, reason }) => html`<li><b>${summary}</b> ${reason}</li>`;
  return html`
    ${warnings(plan)}
    ${madeAs(plan.proposal_data)}
    <h3>${whole ? "Net change" : "Net change, if every step happens"}</h3>
    <div class="things">${things.length ? things.map(thing) : "Nothing, unless you put a step back."}</div>
    ${
      left.length > 0 &&
      html`<h3>Not undone by this</h3><ul class="values">${left.map(notUndone)}</ul>`
    }
    <h3>${count(kept.length, "step")}${dropped > 0 && `, and ${dropped} dropped`}</h3>
    <ol class="steps">${plan.steps.map(step)}</ol>`;
}

/** At the top, since the step that they are about may be many screens down. */
function warnings(plan) {
  const found = keptSteps(plan).flatMap(({ number, proposal_data: card }) =>
    [
      ...WARNINGS.map((name) => card[name]),
      card.possible_duplicate_of && TWIN,
      card.changed_since?.length && SINCE,
    ]
      .filter((text) => text && text !== plan.proposal_data.warning)
      .map((text) => ({ number, text })),
  );
  const conflicts = Map.groupBy(
    plan.steps.filter((step) => step.proposal_data.conflict),
    (step) => (step.status === "dropped" ? "left" : "back"),
  );
  const notice = (tone, steps, text) =>
    steps &&
    html`<p class="notice ${tone}"><b class="sentence">${named(numbersOf(steps))}:</b> ${text}</p>`;
  return [
    notice("warn", conflicts.get("left"), "Left out, to keep what someone has changed since."),
    notice(
      "bad",
      conflicts.get("back"),
      "Put back, so it overwrites what someone has changed since.",
    ),
    [...Map.groupBy(found, (each) => each.text)].map(([text, steps]) =>
      notice("warn", steps, text),
    ),
  ];
}

/** What is not predicted is known only by its step's arguments, so they stand in for its rows. */
function Thing({ thing, first }) {
  const { label, connection, steps, preview_kind: kind, changes } = thing;
  const card = first.proposal_data;
  const unknown = !changes.length && kind !== "exact";
  const [tone, name] = kindOf(unknown ? card : thing);
  return html`<section class="thing">
    <header>
      <b>${visible(label)}</b>
      ${kind !== "exact" && badge(tone, name)}
      <small>${connection} · ${named(steps)}</small>
    </header>
    ${thing.not_shown && html`<p class="notice warn">Not all of this is shown. Open its steps below.</p>`}
    ${changes.length > 0 && changeList(changes)}
    ${!changes.length && !unknown && html`<p class="muted">Nothing changes in the end.</p>`}
    ${unknown && card.not_yet_read && html`<p class="muted">${card.not_yet_read}</p>`}
    ${unknown && card.sent?.length > 0 && valueList(card.sent)}
  </section>`;
}

function* references(value) {
  if (typeof value !== "object" || value === null) return;
  if ("$step" in value) yield `${value.path} from step ${value.$step}`;
  else for (const each of Object.values(value)) yield* references(each);
}

/** What a step sends that neither its summary nor the net change shows. It is never folded away. */
function alsoSent({ summary, proposal_data: { changes, preview_kind, sent = [], read } }) {
  if (preview_kind !== "exact" && !changes?.length) return [];
  const namesTheThing = ({ label, value }) =>
    read?.arguments?.[label] === value && summary.includes(value);
  return sent.filter((row) => !namesTheThing(row));
}

/** `changed` marks a step whose preview is new, after a drop or an edit. */
function Step({ step, sent, present, buttons }) {
  const { number, summary, status, error, changed, proposal_data: card } = step;
  const dropped = status === "dropped";
  const [toggled, setToggled] = useState(null);
  const open = toggled ?? Boolean(changed || error || card.conflict || card.changed_since?.length);
  const uses = [...new Set(references(step.arguments))];
  const aside = (text) => text && html`<small>${text}</small>`;
  const notice = (tone, text) => text && html`<p class="notice ${tone}">${text}</p>`;
  const [tone, outcome] = OUTCOMES[outcomeOf(step)];
  const rest = open || dropped ? [] : alsoSent(step);
  const item = useRef(null);
  const pressed = useRef(false);
  // A drop replaces the button that was pressed, and the footer grows over the lowest steps.
  useEffect(() => {
    if (!pressed.current) return;
    pressed.current = false;
    item.current.querySelector(".fold").focus({ preventScroll: true });
    item.current.scrollIntoView({ block: "nearest" });
  }, [dropped]);
  const press = () => {
    pressed.current = true;
  };
  return html`<li ref=${item} class=${classes(dropped && "dropped")}>
    <div class="row">
      <button type="button" class="fold" aria-expanded=${open} onClick=${() => setToggled(!open)}>
        <i>${number}</i> <span>${summary}</span>
      </button>
      <div class="row" onClick=${press}>
        ${changed && badge("edited", "Changed")}
        ${step.as_predicted === false && badge("failed", "Not as predicted")}
        ${card.conflict && badge("pending", "Conflict")}
        ${(sent || status !== "waiting") && badge(tone, outcome)}
        ${buttons}
      </div>
    </div>
    ${notice("bad", error?.error)}
    ${card.conflict ? notice("warn", card.conflict) : aside(step.dropped_because)}
    ${aside(uses.length > 0 && `Uses ${uses.join(", and ")}.`)}
    ${aside(!dropped && card.undoable === false && `Cannot be undone. ${card.undo_reason}`)}
    ${rest.length > 0 && valueList(rest)}
    ${open && html`<${StepDetails} step=${{ ...step, present }} sent=${sent} />`}
  </li>`;
}

function StepDetails({ step, sent }) {
  const { proposal_data: card, result } = step;
  return html`<div class="stack">
    ${card.on_top_of_steps?.length > 0 && html`<p class="muted">Previewed on top of ${named(card.on_top_of_steps)}.</p>`}
    <${Afterwards} proposal=${step} />
    ${isConnected(card) && planned(card, sent)}
    <details><summary>Arguments of ${step.tool}</summary>${readable(step.arguments)}</details>
    ${result && html`<details><summary>What came back</summary>${readable(result)}</details>`}
  </div>`;
}
