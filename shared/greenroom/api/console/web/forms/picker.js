// Choosing several names out of a few or out of thousands.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { html } from "../core/html.js";
import { number, ruleName } from "../core/words.js";
import { icon } from "../parts/icons.js";

const OFFERED = 8;

/** Shortest first, so that a name typed whole leads those that only contain it. */
function matching(options, typed) {
  const words = typed.toLowerCase().split(/[\s*]+/);
  const found = options.filter((each) =>
    words.every((word) => `${each} ${ruleName(each)}`.toLowerCase().includes(word)),
  );
  return typed ? found.sort((one, other) => one.length - other.length) : found;
}

/** `chosen` is a list, or undefined for `none`. With `patterns`, text with a * can be chosen too. */
export function Picker({ title, none, options, chosen = [], set, patterns }) {
  const [text, setText] = useState("");
  const box = useRef();
  const typed = text.trim();
  const found = matching(options, typed).filter((each) => !chosen.includes(each));
  const pattern = patterns && typed.includes("*") && !chosen.includes(typed) && typed;
  const offered = [pattern, ...found.slice(0, OFFERED)].filter(Boolean);

  // Sent as it is, a name that was typed and never chosen would leave the rule far wider.
  useLayoutEffect(() => {
    box.current?.setCustomValidity(typed ? "Choose one from the list, or empty this box." : "");
  }, [typed]);

  function pick(name) {
    set([...chosen, name]);
    setText("");
  }

  function drop(name) {
    const left = chosen.filter((each) => each !== name);
    set(left.length ? left : undefined);
  }

  function onKeyDown(event) {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (typed && offered.length) pick(offered[0]);
  }

  const picked = (name) => html`<button type="button" key=${name} class="small picked"
    aria-label="Remove ${ruleName(name)}" onClick=${() => drop(name)}>${ruleName(name)}${icon("close")}</button>`;
  const offer = (name) => html`<button type="button" key=${name} class="small quiet"
    aria-label="Add ${ruleName(name)}" onClick=${() => pick(name)}>
    ${icon("plus")}${name === pattern ? `Every tool like ${name}` : ruleName(name)}
  </button>`;
  const searches = patterns || options.length > OFFERED;
  return html`<fieldset class="picker">
    <legend>${title}</legend>
    <div class="row">${chosen.length ? chosen.map(picked) : html`<span class="muted">${none}</span>`}</div>
    ${
      searches &&
      html`<input ref=${box} type="search" aria-label="Search ${title.toLowerCase()}" value=${text}
        placeholder=${patterns ? "Search, or type a pattern with *" : "Search"} autocomplete="off"
        onKeyDown=${onKeyDown} onInput=${({ target }) => setText(target.value)} />`
    }
    ${
      (typed || !searches || !chosen.length) &&
      html`<div class="row">
        ${offered.map(offer)}
        ${found.length > OFFERED && html`<small>and ${number(found.length - OFFERED)} more</small>`}
        ${typed && !offered.length && html`<small>Nothing has that name.</small>`}
      </div>`
    }
  </fieldset>`;
}
