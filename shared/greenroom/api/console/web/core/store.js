// State that lives outside components, and the hooks that draw them again.

import { useEffect, useLayoutEffect, useReducer } from "preact/hooks";

export class Store {
  #listeners = new Set();

  /** Returns the function that unsubscribes. */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Sets these fields, and draws every component that uses this store again. */
  update(fields) {
    Object.assign(this, fields);
    for (const listener of this.#listeners) listener();
  }
}

const useRedraw = () => useReducer((turn) => turn + 1, 0)[1];

export function useStore(store) {
  const redraw = useRedraw();
  useLayoutEffect(() => store?.subscribe(redraw), [store]);
  return store;
}

/** Draws the component again every `ms` while the tab is visible, for clocks and ages. */
export function useTick(ms) {
  const redraw = useRedraw();
  useEffect(() => {
    const timer = setInterval(() => document.hidden || redraw(), ms);
    return () => clearInterval(timer);
  }, [ms]);
}
