// A reviewer's drops and edits of a change set. They are only previewed until the set is approved.

import { useLayoutEffect } from "preact/hooks";
import { same } from "../core/json.js";
import { Store, useStore } from "../core/store.js";
import { toast } from "../parts/toast.js";

/** The proposal as the reviewer's draft would leave it, or as it is if they have none. */
export function useDrafted(workspace, proposal) {
  const drafts = useStore(workspace.own(Drafts));
  const draft = proposal?.status === "pending" && drafts.get(proposal.id);
  useLayoutEffect(() => {
    if (!draft || draft.base.digest === proposal.digest) return;
    // The old draft stays on screen until then, and the server refuses its digest.
    const edits = carriedOver(draft.edits, standing(draft.base), standing(proposal));
    drafts.preview(proposal, edits).catch((refusal) => toast(refusal.message, "bad"));
  }, [draft, proposal?.digest]);
  if (!draft) return proposal;
  const { plan, edits, base } = draft;
  const isNew = (step, index) =>
    step.status !== "dropped" && !same(step.proposal_data, base.steps[index].proposal_data);
  const steps = plan.steps.map((step, index) => ({ ...step, changed: isNew(step, index) }));
  return { ...proposal, ...plan, steps, draft: edits, approvals: [] };
}

export class Drafts extends Store {
  #drafts = new Map();

  constructor(workspace) {
    super();
    this.workspace = workspace;
  }

  /** The `edits`, the `plan` that they make, and the proposal that was their `base`. */
  get(id) {
    return this.#drafts.get(id);
  }

  drop(proposal, number) {
    return this.#change(proposal, ({ drop }) => ({ drop: [...drop, number] }));
  }

  putBack(proposal, number) {
    return this.#change(proposal, ({ drop }) => ({ drop: drop.filter((each) => each !== number) }));
  }

  edit(proposal, number, changes) {
    return this.#change(proposal, ({ edit }) => ({
      edit: { ...edit, [number]: { ...edit[number], ...changes } },
    }));
  }

  /** Whether it was left out by choice. One that went with an earlier step comes back with that. */
  canPutBack(proposal, number) {
    return this.#edits(proposal).drop.includes(number);
  }

  discard(id) {
    this.#drafts.delete(id);
    this.update();
  }

  async preview(base, wanted) {
    const edits = { ...wanted, drop: wanted.drop.toSorted((one, other) => one - other) };
    if (same(edits, standing(base))) return this.discard(base.id);
    const plan = await this.workspace.request("POST", `proposals/${base.id}/preview`, edits);
    this.#drafts.set(base.id, { base, edits, plan });
    this.update();
  }

  #edits(proposal) {
    return this.get(proposal.id)?.edits ?? standing(proposal);
  }

  async #change(proposal, change) {
    const base = this.get(proposal.id)?.base ?? proposal;
    const edits = { ...this.#edits(proposal), ...change(this.#edits(proposal)) };
    await this.preview(base, edits);
  }
}

/** What `mine` changed in `old`, applied to `theirs`, so that a colleague's drop or edit stays. */
function carriedOver(mine, old, theirs) {
  const pick = (read) => read(same(read(mine), read(old)) ? theirs : mine);
  const drop = [...new Set([...mine.drop, ...theirs.drop])].filter((number) =>
    pick((each) => each.drop.includes(number)),
  );
  const ofStep = (number) =>
    Object.keys({ ...theirs.edit[number], ...mine.edit[number] }).map((name) => [
      name,
      pick((each) => each.edit[number]?.[name]),
    ]);
  const numbers = Object.keys({ ...theirs.edit, ...mine.edit });
  const steps = numbers.map((number) => [number, Object.fromEntries(ofStep(number))]);
  return { drop, edit: Object.fromEntries(steps) };
}

/** Each edit replaces the last of its name, so it repeats what others dropped, and the conflicts. */
function standing({ edits, steps }) {
  const dropped = steps.filter((step) => step.status === "dropped").map((step) => step.number);
  return { drop: edits?.drop?.after ?? dropped, edit: edits?.edit?.after ?? {} };
}
