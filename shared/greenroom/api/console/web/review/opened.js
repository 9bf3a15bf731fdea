// Proposals read in full, each with what approving it would do now.

import { useLayoutEffect, useMemo } from "preact/hooks";
import { html } from "../core/html.js";
import { same } from "../core/json.js";
import { Store, useStore } from "../core/store.js";
import { empty, loading } from "../parts/blocks.js";

// A busy workspace commits all the time, and a preview can also change with no commit, as votes do.
const SOONEST_MS = 1500;
const LATEST_MS = 10_000;

export const useOpened = (workspace) => useStore(useMemo(() => new Opened(workspace), [workspace]));

/** Keeps a proposal fresh while it is shown. It is read again at once when `version` changes. */
export function useProposal(opened, id, version) {
  useLayoutEffect(() => {
    if (id) opened.refresh(id, version);
  });
  if (!id) return [];
  const { proposal, problem } = opened.read(id);
  if (proposal) return [proposal];
  const again = html`<button onClick=${() => opened.reload(id)}>Try again</button>`;
  return [undefined, problem ? empty("alert", "This did not load", problem, again) : loading()];
}

class Opened extends Store {
  #read = new Map();

  constructor(workspace) {
    super();
    this.workspace = workspace;
  }

  read(id) {
    if (!this.#read.has(id)) this.#read.set(id, { at: 0, turn: 0 });
    return this.#read.get(id);
  }

  refresh(id, version) {
    const last = this.read(id);
    const wait = last.seq === this.workspace.live.seq && !last.problem ? LATEST_MS : SOONEST_MS;
    if (last.loading || (last.version === version && Date.now() - last.at < wait)) return;
    last.version = version;
    this.reload(id);
  }

  /** So that the next proposal is there the moment it is wanted. */
  prefetch(id) {
    if (id && !this.read(id).turn) this.reload(id);
  }

  async reload(id) {
    const last = this.read(id);
    const turn = ++last.turn;
    Object.assign(last, { loading: true, seq: this.workspace.live.seq });
    const outcome = await this.workspace.get(`proposals/${id}`).then(
      (proposal) => ({ proposal: marked(proposal, last.proposal), problem: null }),
      (refusal) => ({ problem: refusal.message }),
    );
    if (turn === last.turn) this.#keep(last, outcome);
  }

  /** The answer to a verdict, which is newer than any reading that is still on its way. */
  put(proposal) {
    const last = this.read(proposal.id);
    last.turn += 1;
    this.#keep(last, { proposal: { ...last.proposal, ...proposal }, problem: null });
  }

  #keep(last, outcome) {
    Object.assign(last, outcome, { loading: false, at: Date.now() });
    last.wasPending ||= last.proposal?.status === "pending";
    this.update();
  }
}

/** `outdated` holds the lines of an earlier preview that are no longer true. */
function marked(proposal, before) {
  if (before?.digest === proposal.digest) return { ...proposal, outdated: before.outdated };
  // A write that is reviewed again says for itself what has changed.
  if (before?.status !== "pending") return { ...proposal, outdated: proposal.difference?.was };
  const lines = ({ proposal_data: { changes, preview_kind }, summary }) =>
    changes?.length || preview_kind ? changes : [{ label: "Summary", after: summary }];
  const holds = (line) => lines(proposal).some((each) => same(each, line));
  return { ...proposal, outdated: lines(before).filter((line) => !holds(line)) };
}
