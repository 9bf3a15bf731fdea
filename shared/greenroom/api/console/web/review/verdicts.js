// Approving, editing and rejecting one proposal. An approval names the preview that was drawn.

import { useMemo } from "preact/hooks";
import { html } from "../core/html.js";
import { Store, useStore } from "../core/store.js";
import { label } from "../core/words.js";
import { closeDialogs, STAY_OPEN } from "../parts/dialog.js";
import { only, openForm } from "../parts/form.js";
import { editedFields } from "../parts/readable.js";
import { toast } from "../parts/toast.js";
import { approve, approveAsRead } from "./approval.js";
import { askForReason, confirmPlan, runOrConfirm } from "./dialogs.js";
import { Drafts } from "./drafts.js";
import { reviewOf } from "./extensions.js";
import { setback } from "./proposal.js";
import { needs, tally } from "./quorum.js";
import { isSet } from "./set-card.js";

const DESTRUCTIVE = "This tool can delete or overwrite things.";
const UNCHECKED =
  "The present state cannot be read, so this could overwrite someone's work unseen. The audit log will say that you sent it without checking.";

const isUnread = (plan) => plan.proposal_data.preview_kind === "unread";

/** `decided(proposal)` is called after each verdict that is given here. */
export const useVerdicts = (opened, decided) =>
  Object.assign(useStore(useMemo(() => new Verdicts(opened), [opened])), { decided });

class Verdicts extends Store {
  #choices = new Map();
  /**
   * By a proposal's id, the key of the verdict or form that is on its way. An approval can take as
   * long as the other system does, so it holds up only its own proposal.
   */
  underWay = new Map();

  constructor(opened) {
    super();
    Object.assign(this, { opened, workspace: opened.workspace });
    this.drafts = this.workspace.own(Drafts);
  }

  /** What the reviewer has chosen for a proposal, if anything, such as one of several drafts. */
  chosen(id) {
    return this.#choices.get(id);
  }

  choosing(proposal) {
    const choices =
      this.chosen(proposal.id) ?? reviewOf(this.workspace, proposal).choices?.(proposal) ?? {};
    const choose = (changes) => {
      this.#choices.set(proposal.id, { ...choices, ...changes });
      this.update();
    };
    return { choices, choose };
  }

  /** The verdicts that can be given now, by their key. None can until the card has `settled`. */
  offered(proposal, settled) {
    const open = proposal?.status === "pending" && this.workspace.can("proposals.decide");
    if (!open || !settled || this.underWay.has(proposal.id)) return {};
    const alone = (key, work) => () => this.#alone(proposal, work, key);
    const runs = !proposal.blocked && !proposal.cannot_approve;
    const edits = !isSet(proposal) && this.#mayEdit(proposal);
    return {
      a: runs && alone("a", () => this.#approve(proposal)),
      e: edits && alone("e", () => this.#edit(proposal)),
      r: !proposal.cannot_reject && (() => this.#reject(proposal)),
    };
  }

  /** Someone who has approved can still change their mind, by an edit or a rejection. */
  #mayEdit({ blocked, cannot_approve, approvals, editable, draft }) {
    const approved = approvals.some(({ by }) => by === this.workspace.you);
    return !blocked && editable.length > 0 && Boolean(draft || approved || !cannot_approve);
  }

  /** Draws a step's buttons. No verdict is taken until the preview that one asks for is shown. */
  stepButtons(proposal, settled) {
    if (!this.#mayEdit(proposal)) return null;
    const ready = settled && !this.underWay.has(proposal.id);
    return (step) => {
      const button = (text, work) =>
        html`<button key=${text} class="small" aria-label="${text} step ${step.number}"
          aria-disabled=${!ready} onClick=${ready ? () => this.#alone(proposal, work) : null}>${text}</button>`;
      if (step.status === "executed") return null;
      if (step.status !== "dropped")
        return [
          button("Edit", () => this.#editStep(proposal, step)),
          button("Drop", () => this.drafts.drop(proposal, step.number)),
        ];
      const putBack = () => this.drafts.putBack(proposal, step.number);
      return this.drafts.canPutBack(proposal, step.number) && button("Put back", putBack);
    };
  }

  async #editStep(proposal, { number, tool, summary, arguments: initial }) {
    const { input } = await this.workspace.get(`forms/${tool}`);
    openForm({
      title: `Edit step ${number}`,
      intro: summary,
      action: "Preview",
      wide: true,
      schema: input,
      initial,
      submit: (form) =>
        this.#alone(proposal, () => this.drafts.edit(proposal, number, form.changes())),
    });
  }

  async #alone({ id }, work, key) {
    if (this.underWay.has(id)) return;
    this.underWay.set(id, key);
    this.update();
    try {
      await work();
    } finally {
      this.underWay.delete(id);
      this.update();
    }
  }

  #approve(proposal) {
    const { id, draft } = proposal;
    const { choices } = this.choosing(proposal);
    const send = (digest) =>
      draft
        ? approve(this.workspace, id, digest, draft)
        : approveAsRead(this.workspace, id, digest, choices);
    const approval = {
      title: "Approve this?",
      action: "Yes, approve",
      plan: proposal,
      run: (digest) => this.follow(proposal, send(digest)),
    };
    if (isUnread(proposal))
      return confirmPlan({ ...approval, ...this.#unchecked(proposal, draft) });
    if (!proposal.destructive) return runOrConfirm(approval);
    return confirmPlan({ ...approval, warning: DESTRUCTIVE, danger: true });
  }

  /** For the dialog of a plan that could not be read. If it can be by now, that is shown first. */
  #unchecked(proposal, edits) {
    const run = (digest) =>
      this.follow(
        proposal,
        approve(this.workspace, proposal.id, digest, edits, { unchecked: true }),
      ).then(closeDialogs);
    const changed = { title: "Approve this?", action: "Yes, approve", danger: false };
    const action = "Send without checking";
    return { title: `${action}?`, action, warning: UNCHECKED, danger: true, run, changed };
  }

  #reject(proposal) {
    askForReason({
      title: "Reject this proposal",
      about: html`<p class="muted">${proposal.summary}</p>`,
      submit: (reason) =>
        this.follow(
          proposal,
          this.workspace.request("POST", `proposals/${proposal.id}/reject`, { reason }),
        ),
    });
  }

  async #edit(proposal) {
    const { workspace } = this;
    const { choices } = this.choosing(proposal);
    const forms = await workspace.get(`forms/${proposal.tool}`);
    const properties = { ...forms.input.properties, ...forms.choices?.properties };
    const edited = Object.entries(proposal.edits ?? {}).map(([name, { after }]) => [name, after]);
    const standing = { ...proposal.arguments, ...Object.fromEntries(edited) };
    const standard = { schema: { ...forms.input, properties }, initial: standing };
    const { editor } = reviewOf(workspace, proposal);
    const { schema, initial } = editor
      ? await editor({ workspace, proposal, choices, ...standard })
      : standard;
    const names = Object.keys(schema.properties);
    const allowed = names.filter((name) => proposal.editable.includes(name));
    const fixed = names
      .filter((name) => !allowed.includes(name))
      .map(label)
      .join(", ");
    openForm({
      title: `Edit: ${label(proposal.tool)}`,
      intro: [proposal.summary, fixed && ` The policy does not let you change: ${fixed}.`],
      action: "Preview",
      wide: true,
      schema: only(schema, allowed),
      initial,
      submit: (form) => this.#preview(proposal, choices, form),
    });
  }

  async #preview(proposal, choices, form) {
    const edits = { ...choices, ...form.changes() };
    const plan = await this.workspace.request("POST", `proposals/${proposal.id}/preview`, edits);
    const lines = ([name, after]) => editedFields(label(name), form.initial[name], after);
    const others = plan.routing && `This version needs ${needs(plan)}, counted from now.`;
    confirmPlan({
      title: "This is what will run",
      action: "Save and approve",
      cancel: "Back",
      warning: [others, proposal.destructive && DESTRUCTIVE].filter(Boolean).join(" "),
      plan,
      edits: Object.entries(form.changes()).flatMap(lines),
      run: (digest) =>
        this.follow(proposal, approve(this.workspace, proposal.id, digest, edits)).then(
          closeDialogs,
        ),
      ...(isUnread(plan) && this.#unchecked(proposal, edits)),
    });
    return STAY_OPEN;
  }

  /** Waits for a verdict's request, and shows how it ended. */
  async follow({ id }, verdict) {
    try {
      const decided = await verdict;
      this.drafts.discard(id);
      this.opened.put(decided);
      if (decided.status === "pending") this.opened.reload(id);
      announce(decided);
      // One that failed at once stays on screen, with its way forward.
      if (decided.status !== "failed") this.decided(decided);
    } catch (refusal) {
      this.opened.reload(id);
      throw refusal;
    } finally {
      this.workspace.refresh();
    }
  }
}

function announce(proposal) {
  const { status, decision, summary } = proposal;
  const said = { approved: "Approved", edited: "Approved with your changes", rejected: "Rejected" };
  if (status === "failed") toast(`${summary}. ${setback("Approved", proposal)}`, "bad");
  else if (status === "pending") toast(`It has ${tally(proposal)}, so it has not run: ${summary}`);
  else toast(`${said[decision] ?? "Recorded"}: ${summary}`);
}

/** Beside Approve, which would run the draft and not what the agent sent. */
export function DraftNotice({ proposal, drafts }) {
  if (!proposal.draft) return null;
  const others = proposal.approvals_needed > 1 && ` It needs ${needs(proposal)}, counted from now.`;
  return html`<p class="notice warn row draft" role="status">
    <span>Your version, saved on approval.${others}</span>
    <button class="small" onClick=${() => drafts.discard(proposal.id)}>Discard</button>
  </p>`;
}

/**
 * `offered` and `underWay` are from `Verdicts`. A button that is not on offer stays where it is.
 * A click returns no promise, or the button would stay busy for the next proposal too.
 */
export function VerdictButtons({ offered, underWay, keys = true, edits = true }) {
  const button = (key, text, style) =>
    html`<button class=${style} aria-disabled=${!offered[key]} aria-busy=${underWay === key || null}
      onClick=${offered[key] ? () => void offered[key]() : null}>
      ${text}${keys && html`<kbd aria-hidden="true">${key.toUpperCase()}</kbd>`}
    </button>`;
  return [
    button("a", "Approve", "primary"),
    edits && button("e", "Edit"),
    button("r", "Reject", "danger"),
  ];
}
