// The selected workspace: its live state, and requests within it.

import { act } from "../parts/actions.js";
import { request } from "./api.js";
import { CatchingUp } from "./catching-up.js";
import { poll } from "./poll.js";
import { Store } from "./store.js";

const searchOf = (query) => new URLSearchParams(Object.entries(query).filter(([, value]) => value));

export class Workspace extends Store {
  /** The server's answer to the poll, once the first is back. */
  live = null;
  offline = false;
  /** Counts the polls that have ended, with or without an answer. */
  polls = 0;
  catchingUp = new CatchingUp();
  #owned = new Map();
  #polling = new AbortController();
  /** Polls at once. */
  refresh = () => {};

  /** `modules` is the browser code of those of its `packs` that bring any. */
  constructor(place, modules) {
    super();
    Object.assign(this, place, { modules });
  }

  /** `query` asks for a pack's live state too. `lost` is called if this person may have no access. */
  watch(query, lost) {
    this.#polling.abort();
    this.#polling = new AbortController();
    this.refresh = poll(`api/console/workspaces/${this.id}/live?${new URLSearchParams(query)}`, {
      signal: this.#polling.signal,
      changed: (live) => {
        this.live = live;
      },
      answered: (status) => {
        if ([401, 403, 404].includes(status)) lost();
        this.catchingUp.notePoll();
        this.update({ offline: status !== 200 && status !== 304, polls: this.polls + 1 });
      },
    });
  }

  leave() {
    this.#polling.abort();
    this.catchingUp.release();
  }

  /** This workspace's one instance of a class, for state that outlasts a page. */
  own(Kind) {
    if (!this.#owned.has(Kind)) this.#owned.set(Kind, new Kind(this));
    return this.#owned.get(Kind);
  }

  /** Whether they may take this action, if only on what they sponsor. */
  can(action) {
    return this.actions_as_sponsor.includes(action);
  }

  /** Whether they may take it on what is anyone's. */
  canForAll(action) {
    return this.actions.includes(action);
  }

  href(page, query = {}) {
    const search = String(searchOf(query));
    return `#/${this.id}/${page}${search && `?${search}`}`;
  }

  request(method, path, body) {
    return request(method, `workspaces/${this.id}/${path}`, body);
  }

  get(path, query = {}) {
    return this.request("GET", `${path}?${searchOf(query)}`);
  }

  /** Reads everything on the page again, and settles once that is drawn. */
  async catchUp() {
    const shown = this.catchingUp.wrote();
    this.refresh();
    // Neither a hidden tab nor a workspace that was left polls.
    if (!document.hidden && !this.#polling.signal.aborted) await shown;
  }

  /**
   * A request that changes something. It settles once the page shows the new state, unless `wait`
   * is false, as for a step that more will follow.
   */
  send(method, path, body, { wait = true } = {}) {
    return this.request(method, path, body).finally(() => wait && this.catchUp());
  }

  read(tool, input = {}) {
    return this.request("POST", `actions/${tool}`, input);
  }

  act(tool, input = {}, options = {}) {
    return act(this, tool, input, options);
  }
}
