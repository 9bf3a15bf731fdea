// The `html` template tag: htm on Preact. Only a template's own literal is read as markup. What is
// put into it becomes a text node or an attribute's value, so nobody's text turns into an element.

import htm from "htm";
import { h } from "preact";

// Characters that reorder the text around them, or that nobody can see. Those that scripts and
// emoji need are left alone: joiners, direction marks, and the tags that spell a flag.
const FLAG = /\u{1F3F4}[\u{E0061}-\u{E007A}]{3,6}\u{E007F}/u;
const UNSEEN =
  /(?![\t\n\r])[\p{Cc}\u202A-\u202E\u2066-\u2069\u200B\u2060\uFEFF\u{E0000}-\u{E007F}]/u;
const FLAG_OR_UNSEEN = new RegExp(`(${FLAG.source})|${UNSEEN.source}`, "gu");

const codeOf = (character) => character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");

/** Such a character is shown by its code, so that text reads as what would be sent. */
function revealed(child) {
  if (Array.isArray(child)) return child.map(revealed);
  if (typeof child !== "string") return child;
  return child.replace(FLAG_OR_UNSEEN, (found, flag) => flag ?? `[U+${codeOf(found)}]`);
}

export const html = htm.bind((type, props, ...given) => {
  if (typeof type !== "string") return h(type, props, ...given);
  const children = revealed(given);
  if (!(props?.onClick || props?.onSubmit)) return h(type, props, ...children);
  const handlers = { onClick: once(props.onClick), onSubmit: once(props.onSubmit) };
  return h(type, { ...props, ...handlers }, ...children);
});

/** A class attribute from the names that are not false or missing. */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** A button or form is busy until its handler's promise settles, so a double click acts once. */
function once(handler) {
  if (!handler) return undefined;
  return async (event) => {
    const element = event.currentTarget;
    if (event.type === "submit") event.preventDefault();
    if (element.ariaBusy) return;
    const outcome = handler(event);
    if (!(outcome instanceof Promise)) return;
    element.ariaBusy = "true";
    await outcome.finally(() => {
      element.ariaBusy = null;
    });
  };
}
