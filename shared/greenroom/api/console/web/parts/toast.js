// A short message, in a place of its own where it covers nothing. Bad news stays longer.

import { html } from "../core/html.js";
import { Store, useStore } from "../core/store.js";
import { icon, iconButton } from "./icons.js";

const SHOWN_MS = { good: 4000, bad: 15_000 };
const latest = new Store();
let timer;

export const dismissToast = () => latest.update({ text: null });

/** An error beside something that has just worked would be read as its error. */
export const dismissProblem = () => latest.tone !== "good" && dismissToast();

export function toast(text, tone = "good") {
  latest.update({ text, tone });
  clearTimeout(timer);
  timer = setTimeout(dismissToast, SHOWN_MS[tone] ?? SHOWN_MS.bad);
}

export function Toasts() {
  const { text, tone } = useStore(latest);
  const good = tone === "good";
  return html`<div id="toasts" role="status">
    ${
      text &&
      html`<p class="toast ${tone}">
        ${icon(good ? "check" : "alert")}<span>${text}</span>
        ${!good && iconButton("close", "Dismiss", dismissToast)}
      </p>`
    }
  </div>`;
}
