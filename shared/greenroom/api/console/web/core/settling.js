// What has only just appeared is not what a tap or a key was meant for.

import { useLayoutEffect, useState } from "preact/hooks";

// Longer than a double tap, and than it takes to notice a change and hold back.
const SETTLE_MS = 800;

/** Whether `subject` has stayed the same for a moment. */
export function useSettled(subject) {
  const [settled, setSettled] = useState(null);
  useLayoutEffect(() => {
    setSettled(null);
    const timer = setTimeout(() => setSettled({ subject }), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [subject]);
  return settled !== null && settled.subject === subject;
}
