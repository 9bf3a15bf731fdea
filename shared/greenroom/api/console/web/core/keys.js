// Single-key shortcuts. They never fire while someone types, or behind a dialog.

import { useLayoutEffect } from "preact/hooks";

const TYPING = "main :is(textarea, select, input:not([type=checkbox], [type=radio]))";
const MOVES = new Set(["j", "k"]);

/** `bindings` maps each key to what it does. They are those of what was last drawn. */
export function useKeys(bindings) {
  function listen(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches(TYPING) || document.querySelector("dialog[open]")) return;
    // On a Korean or Russian layout, the key in that place serves.
    const typed = /^[ -~]$/.test(event.key) ? event.key : event.code.replace("Key", "");
    const key = typed.toLowerCase();
    const action = bindings[key];
    // A key held down must not work through the whole queue.
    if (!action || (event.repeat && !MOVES.has(key))) return;
    event.preventDefault();
    action();
  }

  useLayoutEffect(() => {
    document.addEventListener("keydown", listen);
    return () => document.removeEventListener("keydown", listen);
  });
}
