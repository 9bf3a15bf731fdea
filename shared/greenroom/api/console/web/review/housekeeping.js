// Keeping the pending list tidy without moving anything under someone's hand.

import { useEffect, useRef } from "preact/hooks";

const IDLE_MS = 30_000;
const MOST_GONE = 50;
const CHECK_EVERY_MS = 30_000;
const CHECK_AFTER_MS = 1000;

/** Rows that others have decided are cleared once nobody has touched the page for a while. */
export function useSweeping(queue, rows) {
  const touched = useRef(Date.now());
  useEffect(() => {
    const listening = new AbortController();
    const touch = () => {
      touched.current = Date.now();
    };
    for (const type of ["pointermove", "pointerdown", "keydown", "wheel"])
      addEventListener(type, touch, { signal: listening.signal, passive: true });
    return () => listening.abort();
  }, []);
  useEffect(() => {
    const gone = rows.filter((each) => each.gone).length;
    const idle = Date.now() - touched.current > IDLE_MS && !document.querySelector(".queue:hover");
    if (gone > MOST_GONE || idle) queue.sweep();
  });
}

/** Has the server expire those on this page that can no longer run. The poll then shows it. */
export function useChecking(workspace, rows) {
  const ids = useRef();
  ids.current = rows.filter((each) => !each.gone).map((each) => each.id);
  useEffect(() => {
    let timer = setTimeout(check, CHECK_AFTER_MS);
    let left = false;
    async function check() {
      const wanted = !document.hidden && ids.current.length > 0;
      // A failure needs no message: the poll reports an outage, and this is tried again.
      const expired =
        wanted &&
        (await workspace.request("POST", "inbox/check", { ids: ids.current }).catch(() => null));
      if (!left) timer = setTimeout(check, expired?.length ? CHECK_AFTER_MS : CHECK_EVERY_MS);
    }
    return () => {
      left = true;
      clearTimeout(timer);
    };
  }, [rows[0]?.id]);
}
