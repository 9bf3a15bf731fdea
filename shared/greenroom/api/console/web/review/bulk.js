// One verdict on many proposals: in order, with progress, a Stop, and a record of what was skipped.

import { html } from "../core/html.js";
import { recall, remember } from "../core/saved.js";
import { useSettled } from "../core/settling.js";
import { Store, useStore } from "../core/store.js";
import { count, moment, number } from "../core/words.js";
import { badge, bar } from "../parts/blocks.js";
import { openDialog } from "../parts/dialog.js";
import { iconButton } from "../parts/icons.js";
import { approve, approveAsRead, newPlanIn } from "./approval.js";
import { askForReason } from "./dialogs.js";
import { Drafts } from "./drafts.js";
import { facetsOf } from "./filters.js";
import { setback } from "./proposal.js";

const DONE = { approve: "Approved", reject: "Rejected", retry: "Continued", dismiss: "Cancelled" };
const UNDER_WAY = {
  approve: "Approving",
  reject: "Rejecting",
  retry: "Continuing",
  dismiss: "Cancelling",
};
// These say nothing about the one proposal, so the rest would be refused too.
const STOPPERS = [undefined, "unauthenticated", "rate_limited", "busy"];
const SAVE_EVERY_MS = 1000;
const LISTED_PER_REASON = 200;
const UNFOLDED = 5;
const IDS_PER_REQUEST = 100;

const KEEP_GOING = html`<label class="check">
  <input type="checkbox" name="keepGoing" />
  <span>
    Keep going if one fails
    <small>Otherwise an agent's later writes stop, and wait under Needs attention.</small>
  </span>
</label>`;

export const useBulk = (workspace) => useStore(workspace.own(Bulk));

class Bulk extends Store {
  /** The run that is under way. It goes on while the person looks at other pages. */
  running = null;

  constructor(workspace) {
    super();
    this.workspace = workspace;
    /** Earlier runs, newest first, until each is dismissed. */
    this.reports = recall(`bulk:${workspace.id}`) ?? [];
    addEventListener("pagehide", () => this.running && this.#save());
  }

  /**
   * Asks first. Each approval names the preview of the entry as it was ticked. `choicesOf(id)`
   * gives what goes with it, `each(proposal)` hears of every verdict, and `after()` of the end.
   */
  async ask(verdict, entries, { choicesOf, ...listeners }) {
    const title = `${verdict === "approve" ? "Approve" : "Reject"} ${count(entries.length, "proposal")}`;
    const start = (send, order = entries) => {
      this.#run(verdict, order, send, listeners);
    };
    if (verdict === "reject")
      return askForReason({
        title,
        about: breakdown(entries),
        submit: (reason) =>
          start(({ id }) => this.workspace.request("POST", `proposals/${id}/reject`, { reason })),
      });
    const drafts = this.workspace.own(Drafts);
    const send = ({ id, digest, after }) => {
      const draft = drafts.get(id);
      return draft
        ? approve(this.workspace, id, draft.plan.digest, draft.edits, { after })
        : approveAsRead(this.workspace, id, digest, choicesOf(id), { after });
    };
    const chained = inOrder(entries);
    const missing = await this.#once(() => leftOut(this.workspace, entries));
    if (!missing) return;
    const destructive = entries.filter((each) => each.destructive).length;
    return openDialog({
      title: `${title}?`,
      action: "Yes, approve",
      danger: destructive > 0,
      deliberate: true,
      body: () => html`
        ${breakdown(entries)}
        ${destructive > 0 && html`<p class="notice warn">${number(destructive)} of them can delete or overwrite things.</p>`}
        ${missing.length > 0 && missingNotice(missing)}
        ${warnings(entries)}
        <p class="muted">They run oldest first. Any whose preview has changed is skipped, and listed for you.</p>
        ${chained.some((each) => each.after) && KEEP_GOING}`,
      submit: ({ target }) => start(send, target.elements.keepGoing?.checked ? entries : chained),
    });
  }

  /** Continues (`retry`) or cancels (`dismiss`) writes that were stopped, given oldest first. */
  askAboutStopped(way, entries, listeners) {
    const action = way === "retry" ? "Continue" : "Cancel";
    const send = ({ id, digest }) =>
      this.workspace.request("POST", `proposals/${id}/${way}?digest=${digest}`, {});
    const about =
      way === "retry"
        ? "They are checked again and sent in this order, even though an earlier one failed."
        : "They are not sent, and leave Needs attention.";
    openDialog({
      title: `${action} ${count(entries.length, "stopped proposal")}?`,
      action: `${action} them`,
      cancel: "Back",
      deliberate: true,
      body: () => html`<p class="muted">${about}</p>
        <ul class="values">${entries.map(({ summary }) => html`<li>${summary}</li>`)}</ul>`,
      submit: () => {
        this.#run(way, entries, send, listeners);
      },
    });
  }

  /** A key that is pressed twice must not open two dialogs. */
  async #once(work) {
    if (this.asking) return null;
    this.asking = true;
    return work().finally(() => this.update({ asking: false }));
  }

  async #run(verdict, entries, send, { each, after }) {
    if (this.running) return;
    const report = {
      verdict,
      at: Date.now(),
      total: entries.length,
      done: 0,
      short: 0,
      skipped: [],
    };
    const approved = new Set();
    let savedAt = 0;
    this.update({ running: report, stopping: false });
    for (const entry of entries) {
      if (this.stopping) break;
      const skip = (reason) =>
        report.skipped.push({ id: entry.id, summary: entry.summary, reason });
      try {
        const decided = await send(entry);
        if (decided.error && verdict !== "dismiss") skip(setback(DONE[verdict], decided));
        else report.done += 1;
        if (decided.status === "pending") report.short += 1;
        else approved.add(entry.id);
        each?.(decided);
      } catch (refusal) {
        skip(
          newPlanIn(refusal)
            ? `Its preview has changed. It ${verdict === "retry" ? "was not sent" : "is still pending"}.`
            : refusal.message,
        );
        this.stopping ||= STOPPERS.includes(refusal.code);
      }
      if (Date.now() - savedAt > SAVE_EVERY_MS) savedAt = this.#save();
      this.update();
    }
    report.held = heldUp(entries, approved);
    const worthKeeping = this.reports.filter((earlier) => earlier.done < earlier.total);
    this.update({ running: null, reports: [report, ...worthKeeping] });
    this.#save();
    after();
  }

  dismiss(report) {
    this.update({ reports: this.reports.filter((each) => each !== report) });
    this.#save();
  }

  #save() {
    const unfinished = [this.running, ...this.reports].filter(
      (each) => each && each.done < each.total,
    );
    remember(`bulk:${this.workspace.id}`, unfinished.length ? unfinished : null);
    return Date.now();
  }
}

/**
 * An agent's connected proposals are approved newest first, each `after` the one before it. So they
 * are sent oldest first, and none is sent until all have been checked.
 */
function inOrder(entries) {
  const chains = Map.groupBy(entries, (each) => (each.step_count ? each.token_id : each.id));
  return [...chains.values()].flatMap((chain) =>
    chain.map((each, index) => ({ ...each, after: chain[index - 1]?.id })).reverse(),
  );
}

/** Earlier proposals of their groups that were rejected, failed, or are not being approved. */
async function leftOut(workspace, entries) {
  const ids = entries.filter((each) => each.group).map((each) => each.id);
  const found = new Map();
  for (let start = 0; start < ids.length; start += IDS_PER_REQUEST) {
    const some = { ids: ids.slice(start, start + IDS_PER_REQUEST) };
    for (const each of await workspace.request("POST", "inbox/left-out", some))
      found.set(each.id, each);
  }
  for (const id of ids) found.delete(id);
  return [...found.values()];
}

const missingNotice = (missing) => html`
  <p class="notice warn">
    They may depend on ${count(missing.length, "earlier write")} that this will not send.
  </p>
  <details open=${missing.length <= UNFOLDED}>
    <summary>Which</summary>
    <ul class="values">${missing.map(({ summary, status }) => html`<li>${summary} ${badge(status)}</li>`)}</ul>
  </details>`;

/** How many were approved, but come after one that was not. */
function heldUp(entries, approved) {
  const free = new Set();
  for (const { id, after } of entries.toReversed())
    if (approved.has(id) && (!after || free.has(after))) free.add(id);
  return approved.size - free.size;
}

function breakdown(entries) {
  const { agents, tools } = facetsOf(entries);
  const spelt = (facet) =>
    [...facet.values()].map((each) => `${each.name} (${number(each.count)})`).join(", ");
  return html`<dl><dt>Tools</dt><dd>${spelt(tools)}</dd><dt>Agents</dt><dd>${spelt(agents)}</dd></dl>`;
}

/** What their cards would have warned of, had each been opened. */
function warnings(entries) {
  const warned = entries.filter((each) => each.warning);
  const group = ([warning, alike]) => html`
    <p class="notice warn">${number(alike.length)} with a warning: ${warning}</p>
    <details open=${alike.length <= UNFOLDED}>
      <summary>Which</summary>
      <ul class="values">${alike.map(({ summary }) => html`<li>${summary}</li>`)}</ul>
    </details>`;
  return [...Map.groupBy(warned, (each) => each.warning)].map(group);
}

function tally({ verdict, done, total, short, held }) {
  const behind =
    held > 0 ? ` ${number(held)} will not be sent until an earlier one is approved.` : "";
  const waiting = short > 0 ? ` ${number(short)} will not run until others approve too.` : "";
  return `${DONE[verdict]} ${number(done)} of ${count(total, "proposal")}.${waiting}${behind}`;
}

function showSkipped(workspace, report) {
  const link = ({ id, summary }) =>
    html`<li><a href=${workspace.href(`review/${id}`)}>${summary}</a></li>`;
  const group = ([reason, skipped]) => html`
    <p class="notice warn">${number(skipped.length)} skipped: ${reason}</p>
    <ul class="values">${skipped.slice(0, LISTED_PER_REASON).map(link)}</ul>
    ${
      skipped.length > LISTED_PER_REASON &&
      html`<details>
        <summary>The other ${number(skipped.length - LISTED_PER_REASON)}</summary>
        <ul class="values">${skipped.slice(LISTED_PER_REASON).map(link)}</ul>
      </details>`
    }`;
  const content = html`
    <p class="muted">${moment(report.at)}. ${tally(report)}</p>
    ${[...Map.groupBy(report.skipped, (each) => each.reason)].map(group)}`;
  openDialog({ title: "Skipped proposals", wide: true, body: () => content });
}

export function BulkStatus({ bulk }) {
  // Dismiss appears where Stop was, and a late press on Stop must not throw the report away.
  const settled = useSettled(bulk.reports[0]);
  function ended(report) {
    const { total, done, skipped } = report;
    const untried = total - done - skipped.length;
    return html`<div class="bulk" key=${report.at}>
      <p role="status">
        ${tally(report)}${untried > 0 && ` Stopped, with ${number(untried)} not tried.`}
      </p>
      ${
        skipped.length > 0 &&
        html`<button class="small" onClick=${() => showSkipped(bulk.workspace, report)}>
          ${number(skipped.length)} skipped
        </button>`
      }
      ${iconButton("close", "Dismiss this report", () => settled && bulk.dismiss(report))}
    </div>`;
  }
  function underWay({ verdict, total, done, skipped }) {
    const tried = done + skipped.length;
    return html`<div class="bulk" key="running">
      <p>${UNDER_WAY[verdict]}: ${number(tried)} of ${number(total)}${bar(tried / total)}</p>
      <button class="small" onClick=${() => bulk.update({ stopping: true })}>Stop</button>
    </div>`;
  }
  return [bulk.reports.map(ended), bulk.running && underWay(bulk.running)];
}
