// The pending proposals. They are read once, a step at a time, and then kept up to date from the
// audit log. So searching and counting need no request, and a poll costs the same at any size.

import { useLayoutEffect } from "preact/hooks";
import { now } from "../core/poll.js";
import { Store, useStore } from "../core/store.js";

const FIRST_STEP = 50;
const STEP = 500;
const UNFINISHED = ["approved", "edited"];

export function useQueue(workspace) {
  const queue = useStore(workspace.own(Queue));
  // The page is drawn after every poll, so this also retries after a failure.
  useLayoutEffect(() => {
    queue.follow();
  }, [workspace.polls]);
  useLayoutEffect(() => {
    queue.sweep();
    return queue.watch();
  }, []);
  return queue;
}

class Queue extends Store {
  /** Oldest first. One that has left the queue stays in its place, `gone`, until the next sweep. */
  entries = [];
  /** Whether all have been read. */
  complete = false;
  problem = null;
  #known = new Map();
  #cursor = null;
  #row = null;
  #lanes = null;
  #busy = false;
  #watched = false;

  constructor(workspace) {
    super();
    this.workspace = workspace;
  }

  get(id) {
    return this.#known.get(id);
  }

  watch() {
    this.#watched = true;
    return () => {
      this.#watched = false;
    };
  }

  async follow() {
    if (this.#busy) return;
    this.#busy = true;
    try {
      this.#row ??= this.workspace.live.rows;
      this.#lanes ??= { ...this.workspace.live, newest: 0 };
      do {
        if (this.#row < this.workspace.live.rows) await this.#catchUp();
        if (!this.complete) await this.#readOn();
      } while (!this.complete && this.#watched);
      if (this.complete) await this.#readArrivals();
      this.note(this.entries.filter((each) => !each.gone && each.deadline <= now()).map(overdue));
      if (this.problem) this.update({ problem: null });
    } catch (refusal) {
      this.update({ problem: refusal.message });
    }
    this.#busy = false;
  }

  async #readOn() {
    const limit = this.#cursor ? STEP : FIRST_STEP;
    const { proposals, cursor } = await this.workspace.get("inbox", {
      cursor: this.#cursor,
      limit,
    });
    [this.#cursor, this.complete] = [cursor, cursor === null];
    this.note(proposals);
    this.update();
  }

  async #catchUp() {
    const { proposals, cursor } = await this.workspace.get("inbox/changes", { row: this.#row });
    this.#row = cursor ?? this.workspace.live.rows;
    if (cursor !== null) return this.note(proposals);
    [this.#cursor, this.#known] = [null, new Map()];
    this.update({ entries: [], complete: false });
  }

  /**
   * Other lanes add proposals that are not in the log which `#catchUp` follows. A slow commit can
   * land behind a newer one, so each stretch of the list is read again once it has settled.
   */
  async #readArrivals() {
    const [before, { seq, settled }] = [this.#lanes, this.workspace.live];
    if (!settled || seq === before.seq) return;
    const again = settled !== before.settled;
    let cursor = again ? before.settled : Math.max(before.settled, before.newest);
    let { newest } = before;
    do {
      const found = await this.workspace.get("inbox", { cursor, limit: STEP });
      this.note(found.proposals);
      [cursor, newest] = [found.cursor, found.proposals.at(-1)?.seq ?? newest];
    } while (cursor !== null);
    this.#lanes = { seq, newest, settled };
  }

  /** Takes in what the server said of some proposals. */
  note(headlines) {
    let changed = false;
    for (const headline of headlines) {
      const [before, gone] = [this.#known.get(headline.id), headline.status !== "pending"];
      // An answer that was on its way must not bring back what has been decided since. One that
      // is reviewed again has a later place.
      const returned = !gone && headline.seq > before?.seq;
      const ended = gone && UNFINISHED.includes(before?.status);
      const isNews = returned || ended || !(before ? before.gone : gone);
      if (headline.seq < before?.seq || !isNews) continue;
      this.#known.set(headline.id, {
        ...headline,
        gone,
        // One that is decided keeps its place in the list that it was in.
        mine: gone ? before.mine : headline.mine,
        deadline: Date.parse(headline.expires_at),
      });
      changed = true;
    }
    if (changed) this.#list();
  }

  /** Takes in a proposal that has been opened, whose preview may be newer than the list's. */
  noteOpened({ id, cannot_approve, decisions, ...opened }) {
    const { status, decision, decided_by, error, summary, digest } = opened;
    // The answer to a verdict has no `cannot_approve`, and whoever gave it has had their turn.
    const [before, mine] = [this.#known.get(id), cannot_approve === null];
    const opening = decisions.findLast((row) => row.transition === "reopened") ?? decisions[0];
    if (before?.seq !== (opening.position ?? opening.seq)) return;
    if (before.status !== status || before.digest !== digest || before.mine !== mine)
      this.note([{ ...before, status, decision, decided_by, error, summary, digest, mine }]);
  }

  /** Closes the gaps. Rows move, so this waits for an act of the reviewer's own. */
  sweep() {
    const gone = this.entries.filter((each) => each.gone);
    for (const { id, seq } of gone) this.#known.set(id, { seq, gone: true, swept: true });
    if (gone.length) this.#list();
  }

  #list() {
    const listed = [...this.#known.values()].filter((each) => !each.swept);
    this.update({ entries: listed.sort((one, other) => one.seq - other.seq) });
  }
}

const overdue = (entry) => ({ ...entry, status: "expired" });
