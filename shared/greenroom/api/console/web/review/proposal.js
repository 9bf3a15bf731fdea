// One proposal: who asks, for what, what it would change, and what became of it.

import { html } from "../core/html.js";
import { ago, duration, label, moment, person, tokenTag, until } from "../core/words.js";
import { badge } from "../parts/blocks.js";
import { beforeAndAfter, editedFields, readable } from "../parts/readable.js";
import { Comments, Justification } from "./comments.js";
import { reviewOf } from "./extensions.js";
import { MakeRule, Permitted, RecentlyRead } from "./policy-notes.js";
import { useSecrets } from "./privacy.js";
import { Approvals } from "./quorum.js";
import { linked, Related } from "./related.js";
import { hasBegun, isSet, Progress, SetCard } from "./set-card.js";
import { Afterwards, earlierLines, isConnected, planned } from "./write-card.js";

const SHOWN_ELSEWHERE = ["warning", "note", "possible_duplicate_of"];
const APPROVALS = ["approved", "edited", "auto_approved"];
const WITHDRAWN = "Withdrawn by the agent.";

export const timeLeft = (proposal) => `${duration(until(proposal.expires_at))} left`;

/** Why it is not certain to be done, although it is executed. */
function unconfirmed({ status, result, unconfirmed: inHeadline }) {
  const why = inHeadline ?? result?.unconfirmed;
  return status === "executed" && typeof why === "string" && why;
}

/** It is stored as expired, or as failed if it had been approved. A list's row has no timeline. */
const isWithdrawn = ({ withdrawn, decisions }) =>
  withdrawn || decisions?.at(-1)?.reason === WITHDRAWN;

/** `executed` says less than how it came to be. */
export function outcome(proposal) {
  const { status, decision, decided_by, error } = proposal;
  if (unconfirmed(proposal)) return badge("pending", "Accepted, not confirmed");
  if (isWithdrawn(proposal)) return badge("withdrawn");
  if (error?.code === "delivery_unknown") return badge("pending", "Outcome unknown");
  if (error?.code === "stopped") return badge("pending", "Stopped");
  if (error?.code === "stale") return badge("pending", "Stale");
  if (status === "rejected" && decided_by === "policy") return badge("deny", "Denied");
  if (status === decision && status !== "rejected")
    return badge("pending", proposal.delay ? "Waiting" : "Not finished");
  return badge(status === "executed" ? decision : status);
}

/** For one that has an error. Whoever is told that it failed may do it again, so doubt is said. */
export function setback(done, { error }) {
  const how = error.code === "delivery_unknown" ? "its outcome is unknown" : "it failed";
  return `${done}, but ${how}: ${error.error}`;
}

/** Who ended the wait, for someone who was about to decide it. */
export function decidedBy(proposal) {
  const { status, decision, decided_by, error } = proposal;
  if (isWithdrawn(proposal)) return "The agent has withdrawn it.";
  if (status === "expired") return error ? "It has gone stale." : "It has expired.";
  if (!decision || !decided_by) return "";
  return `${decision === "rejected" ? "Rejected" : "Approved"} by ${person(decided_by)}.`;
}

/**
 * `choosing` and `stepButtons` are given while the proposal can be decided, and `opened` where it
 * takes comments.
 */
export function Proposal({ workspace, proposal: masked, choosing, stepButtons, opened }) {
  const [proposal, secrets] = useSecrets(workspace, masked);
  return html`
    <${Heading} proposal=${proposal} />
    <${Notices} workspace=${workspace} proposal=${proposal} />
    <${Retried} proposal=${proposal} />
    ${secrets}
    <${Approvals} workspace=${workspace} proposal=${proposal} />
    <${Related} workspace=${workspace} proposal=${proposal} />
    <${Permitted} workspace=${workspace} proposal=${proposal} />
    <${RecentlyRead} proposal=${proposal} />
    ${
      isSet(proposal)
        ? html`<${ManyWrites} proposal=${proposal} stepButtons=${stepButtons} />`
        : html`<${OneWrite} workspace=${workspace} proposal=${proposal} choosing=${choosing} />`
    }
    <${MakeRule} workspace=${workspace} proposal=${proposal} />
    <${Comments} workspace=${workspace} proposal=${proposal} opened=${opened} />
    <${Timeline} proposal=${proposal} />`;
}

function ManyWrites({ proposal, stepButtons }) {
  const { status, decision, steps, edits } = proposal;
  const sent = status !== "pending" && APPROVALS.includes(decision);
  const edited = Object.entries(edits?.edit?.after ?? {});
  const values = Object.fromEntries(edited.map(([number, each]) => [`Step ${number}`, each]));
  return html`
    ${(sent || hasBegun(proposal)) && status !== "executed" && html`<${Progress} steps=${steps} />`}
    <${Justification} proposal=${proposal} />
    <${SetCard} plan=${proposal} sent=${sent} stepButtons=${stepButtons} />
    <${Outdated} proposal=${proposal} />
    ${edited.length > 0 && html`<h3>Edited by ${editorOf(proposal)}</h3>${readable(values)}`}`;
}

function OneWrite({ workspace, proposal, choosing }) {
  const { preview: Preview } = reviewOf(workspace, proposal);
  const { changes = [], ...data } = proposal.proposal_data;
  const connected = isConnected(proposal.proposal_data);
  const preview = Object.fromEntries(
    Object.entries(data).filter(([key]) => !SHOWN_ELSEWHERE.includes(key)),
  );
  return html`
    <${Afterwards} proposal=${proposal} />
    ${Preview ? html`<${Preview} workspace=${workspace} proposal=${proposal} ...${choosing} />` : planned(proposal.proposal_data, proposal.status !== "pending")}
    <${Outdated} proposal=${proposal} />
    <${Edits} proposal=${proposal} />
    <${Justification} proposal=${proposal} />
    <details open=${!changes.length && !Preview && !connected}>
      <summary>What the agent sent</summary>
      ${proposal.summary === "(erased)" ? html`<p class="muted">It was erased.</p>` : readable(proposal.arguments)}
      ${!Preview && !connected && Object.keys(preview).length > 0 && html`<h3>Preview</h3>${readable(preview)}`}
    </details>
    ${
      proposal.status === "executed" &&
      proposal.result &&
      html`<details><summary>What came back</summary>${readable(proposal.result)}</details>`
    }`;
}

function Heading({ proposal }) {
  const { rule, spot_check } = proposal.policy;
  const why = rule
    ? `${spot_check ? "Spot check under" : "Policy"} rule “${rule}”`
    : "No policy rule matched";
  const systems = new Set(proposal.proposal_data.things?.map((thing) => thing.connection));
  const what = isSet(proposal)
    ? [proposal.undoes?.length ? "Undo" : "Change set", [...systems].join(", ")]
    : [label(proposal.tool), label(proposal.agent_type)];
  return html`<header>
    <p class="asker">
      <span class="avatar" aria-hidden="true">${[...proposal.token_name][0]}</span>
      <span>
        <b>${proposal.token_name}</b> ${!proposal.token_id.startsWith("person:") && html`<small>${tokenTag(proposal.token_id)}</small>`} asked ${ago(proposal.created_at)}
      </span>
      ${proposal.status === "pending" ? badge("pending", timeLeft(proposal)) : outcome(proposal)}
    </p>
    <h2>${proposal.summary}</h2>
    <p class="muted">${[...what, why].filter(Boolean).join(" · ")}</p>
  </header>`;
}

/** What stands in its way, or went wrong. */
export function Notices({ workspace, proposal }) {
  const { status, error, delay, blocked, held_because, outdated, reason } = proposal;
  const { warning, note } = proposal.proposal_data;
  const pending = status === "pending";
  const notice = (tone, text) => text && html`<p class="notice ${tone}">${text}</p>`;
  const ending = isWithdrawn(proposal)
    ? "The agent withdrew it, so it did not run."
    : `It expired and did not run. ${reason}`;
  const next = delay?.until ? ` The next try is at ${moment(delay.until)}.` : "";
  return [
    notice("bad", error?.code === "stopped" ? linked(workspace, error.error) : error?.error),
    status !== "executed" && notice("warn", proposal.possibly_done),
    notice("warn", unconfirmed(proposal)),
    notice("warn", delay && `${delay.reason}${next}`),
    notice("warn", status === "expired" && !error && ending),
    pending && notice("bad", blocked && linked(workspace, `It cannot be approved now. ${blocked}`)),
    pending &&
      notice("warn", outdated && "The preview has changed. This is what approving does now."),
    pending && notice("warn", typeof warning === "string" && warning),
    pending && notice("", !warning?.startsWith?.(held_because) && held_because),
    notice("", typeof note === "string" && note),
  ];
}

/** The page keeps itself fresh, so someone who went to look may come back to a later attempt. */
export function Retried({ proposal: { attempt, error, decisions } }) {
  if (attempt < 2 || error?.code !== "delivery_unknown") return null;
  const { actor, at } = decisions.findLast((row) => APPROVALS.includes(row.transition));
  return html`<p class="notice warn">
    This is attempt ${attempt}. It was retried by ${person(actor)} at ${moment(at)}. If you
    looked in the other system before then, look again.
  </p>`;
}

export const Outdated = ({ proposal: { status, outdated } }) =>
  status === "pending" &&
  outdated?.length > 0 &&
  html`<h3>What it showed earlier</h3><div class="outdated">${earlierLines(outdated)}</div>`;

const editorOf = ({ decisions, decided_by }) =>
  person(decisions.findLast((row) => row.transition === "revised")?.actor ?? decided_by);

function Edits({ proposal }) {
  const { edits, original } = proposal;
  const lines = Object.entries(edits ?? {}).flatMap(([name, { before, after }]) =>
    editedFields(label(name), before, after),
  );
  return [
    lines.length > 0 && html`<h3>Edited by ${editorOf(proposal)}</h3>${beforeAndAfter(lines)}`,
    original &&
      html`<details>
        <summary>As the agent proposed it</summary>
        <div class="stack"><p>${original.summary}</p>${planned(original.proposal_data)}</div>
      </details>`,
  ];
}

function Timeline({ proposal }) {
  function step(row) {
    const given = row.transition === "rejected" ? proposal.reason : row.reason;
    const [what, reason] = given === WITHDRAWN ? ["withdrawn"] : [row.transition, given];
    const wait = row.latency_ms >= 1000 && ` · after ${duration(row.latency_ms)}`;
    // A send is logged under its approver, but "failed by" them would read as their doing.
    const by = { worker: "Greenroom", runner: "a runner" }[row.via] ?? person(row.actor);
    return html`<li>
      <span><b>${label(what)}</b> by ${by}${reason && `: ${reason}`}</span>
      <small>${moment(row.at)}${wait}</small>
    </li>`;
  }
  // Each step of a set says for itself that it happened.
  const rows = proposal.decisions.filter((row) => row.transition !== "step_executed");
  return html`<h3>Timeline</h3><ol class="timeline">${rows.map(step)}</ol>`;
}
