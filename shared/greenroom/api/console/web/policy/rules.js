// A draft's rules in the server's words, with buttons to change and reorder them.

import { useEffect, useRef } from "preact/hooks";
import { Refusal } from "../core/api.js";
import { classes, html } from "../core/html.js";
import { useSettled } from "../core/settling.js";
import { badge, empty } from "../parts/blocks.js";
import { icon } from "../parts/icons.js";
import { EFFECTS } from "./rule-fields.js";

/** What would keep this draft from being saved. */
export const problemIn = ({ problem }) => new Refusal(problem).message;

/** `actions` has `change(index)` and `edit(edit)`. They wait until the outline is `fresh`. */
export function Rules({ outline, fresh, actions }) {
  const { rules, problem, source } = outline;
  // The next rule takes the place of a removed one, and a double tap must not remove that too.
  const settled = useSettled(source);
  // On a phone, the rule that the menus have just added or moved may be a screen away.
  const list = useRef();
  useEffect(() => {
    list.current?.children[outline.index]?.scrollIntoView({ block: "nearest" });
  }, [outline]);
  const faulty = problem?.details?.[0]?.rule - 1;

  function buttons({ rule }, index) {
    const name = rule?.name ?? `rule ${index + 1}`;
    const button = (style, title, content, act) => html`<button class=${style} title=${title}
      aria-label=${title} aria-disabled=${!(fresh && act)} onClick=${fresh && act ? act : null}>${content}</button>`;
    const move = (way, to) =>
      button(
        "quiet square",
        `Move ${name} ${way}`,
        icon(way),
        to in rules && (() => actions.edit({ action: "move", index, to })),
      );
    return html`<div class="row">
      ${move("up", index - 1)}${move("down", index + 1)}
      ${rule && button("small", `Change ${name}`, "Change", () => actions.change(index))}
      ${button("small danger", `Remove ${name}`, "Remove", settled && (() => actions.edit({ action: "remove", index })))}
    </div>`;
  }

  const names = rules.map(({ rule }) => rule?.name);
  const row = (
    each,
    index,
  ) => html`<li key=${names.indexOf(names[index]) === index ? `name ${names[index]}` : index}>
    <span class="position">${index + 1}</span>
    <div class="lines">
      ${each.rule ? reading(each) : unread(each)}
      ${index === faulty && html`<p class="notice bad" role="status">${problemIn(outline)}</p>`}
    </div>
    ${actions && buttons(each, index)}
  </li>`;

  return html`<div class=${classes(!fresh && "outdated-answer")}>
    ${
      rules.length
        ? html`<ol ref=${list} class=${classes("rows rule-list", !actions && "card beside")}>${rules.map(row)}</ol>`
        : empty("sliders", "No rules", "Every write waits for a person.")
    }
    ${problem && !(faulty in rules) && html`<p class="notice bad" role="status">${problemIn(outline)}</p>`}
  </div>`;
}

const reading = ({ rule, when, sentences }) => html`
  <p><b>${rule.name}</b> ${badge(rule.effect, EFFECTS[rule.effect])}</p>
  <p>${sentences.join(" ")}</p>
  ${!when && html`<small>Its condition was written in YAML, and is kept as it is.</small>`}`;

const unread = ({ text }) => html`
  <pre>${text}</pre>
  <small>Menus cannot show this rule, so it is kept as it is. Change it in the YAML.</small>`;
