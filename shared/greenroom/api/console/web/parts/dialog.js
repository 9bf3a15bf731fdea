// Modal dialogs.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { classes, html } from "../core/html.js";
import { useSettled } from "../core/settling.js";
import { Store, useStore } from "../core/store.js";
import { iconButton } from "./icons.js";

const dialogs = Object.assign(new Store(), { open: [] });
let opened = 0;

/** What `submit` returns to keep its dialog open, as when it opens another on top. */
export const STAY_OPEN = Symbol();

/**
 * A modal form. `body` is the component that fills it. If `submit` fails, the dialog stays open
 * with the reason and everything that was typed. With no `submit`, it only shows something.
 * A `deliberate` one has its main button focused, but takes no answer for a moment. Nor does one
 * whose `watched` store has a new `subject`.
 */
export function openDialog(options) {
  dialogs.update({ open: [...dialogs.open, { ...options, id: ++opened }] });
}

export function confirmDanger({ text, ...dialog }) {
  openDialog({ ...dialog, danger: true, body: () => html`<p>${text}</p>` });
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** As `useSettled`. What a dialog covered is new to the hand that closes it, so it settles again. */
export function useSettledInView(subject) {
  const covered = useStore(dialogs).open.length > 0;
  return useSettled(`${covered} ${subject}`) && !covered;
}

export const Dialogs = () =>
  useStore(dialogs).open.map((each) => html`<${Dialog} key=${each.id} ...${each} />`);

function Dialog({
  id,
  title,
  body,
  action,
  cancel = "Cancel",
  submit,
  danger,
  wide,
  deliberate,
  watched,
  closed,
}) {
  const dialog = useRef();
  const [problem, setProblem] = useState(null);
  const subject = useStore(watched)?.subject;
  const ready = useSettled(subject || id) || !(deliberate || subject);
  const close = () => dialog.current?.close();

  function forget() {
    dialogs.update({ open: dialogs.open.filter((each) => each.id !== id) });
    closed?.();
  }

  useLayoutEffect(() => {
    dialog.current.showModal();
    dialog.current
      .querySelector(`input, select, textarea, footer ${deliberate ? "button" : "[type=button]"}`)
      .focus({ preventScroll: true });
  }, []);

  async function onSubmit(event) {
    if (!ready) return;
    setProblem(null);
    try {
      if ((await submit(event)) !== STAY_OPEN) close();
    } catch (refusal) {
      setProblem(refusal.message);
    }
  }

  function onKeyDown(event) {
    const sends = submit && event.key === "Enter" && (event.ctrlKey || event.metaKey);
    // A key held down must not answer one dialog after another.
    if (event.key === "Enter" && event.repeat && deliberate) event.preventDefault();
    else if (sends) dialog.current.firstChild.requestSubmit();
  }

  return html`<dialog ref=${dialog} class=${classes(wide && "wide")} aria-label=${title}
    onClose=${forget} onKeyDown=${onKeyDown}>
    <form onSubmit=${onSubmit}>
      <h2>${title}</h2>
      <div class="stack scrolls" tabindex=${submit ? undefined : 0}><${body} /></div>
      ${problem && html`<p class="notice bad" role="alert">${problem}</p>`}
      <footer>
        ${submit && html`<button class=${danger ? "danger solid" : "primary"} aria-disabled=${!ready}>${action}</button>`}
        <button type="button" onClick=${close}>${submit ? cancel : "Done"}</button>
      </footer>
      ${iconButton("close", "Close", close)}
    </form>
  </dialog>`;
}
