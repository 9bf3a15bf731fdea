// Tells when the page shows the result of a write. Until then its button stays busy and its dialog
// stays open, or a hurried person would next click on something that is no longer there.

import { useLayoutEffect, useRef } from "preact/hooks";

// A read that hangs must not hold back the write's own answer, which may be a secret shown once.
const PATIENCE_MS = 10_000;

export class CatchingUp {
  /** Counts the writes that have ended. */
  #written = 0;
  /** How many of them had ended when the latest poll began. */
  polled = 0;
  /** For each part of the page that reads on its own, how many of them it shows. */
  #parts = new Map();
  #waiting = new Map();

  /** Counts a write. The promise settles once a poll, and then every part, has read its result. */
  wrote() {
    const write = ++this.#written;
    return new Promise((shown) => {
      this.#waiting.set(write, shown);
      setTimeout(shown, PATIENCE_MS);
    });
  }

  /** A poll has ended, which began after every write so far. */
  notePoll() {
    this.polled = this.#written;
  }

  /** `writes` is how many the part has drawn, or undefined once it has left the page. */
  notePart(part, writes) {
    if (writes === undefined) this.#parts.delete(part);
    else this.#parts.set(part, writes);
    this.release(Math.min(this.polled, ...this.#parts.values()));
  }

  /** Stops waiting for the first `writes`, by default for all. */
  release(writes = this.#written) {
    for (const [write, shown] of this.#waiting) {
      if (write > writes) break;
      this.#waiting.delete(write);
      shown();
    }
  }
}

/** Holds back later writes' promises until this component is drawn with a higher `writes`. */
export function useShowing(workspace, writes) {
  const part = useRef();
  const catchingUp = workspace?.catchingUp;
  useLayoutEffect(() => catchingUp?.notePart(part, writes), [catchingUp, writes]);
  useLayoutEffect(() => () => catchingUp?.notePart(part), [catchingUp]);
}
