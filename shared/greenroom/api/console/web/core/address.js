// A page keeps its state in the address bar, without opening the page anew.

let opened;

/** The session says which address the page on screen was opened at. */
export function noteOpened(hash) {
  opened = hash;
}

/** Does nothing if the person has just gone elsewhere, and that page is still on its way. */
export function showAddress(hash) {
  if (location.hash !== opened) return;
  history.replaceState(null, "", hash);
  opened = location.hash;
}
