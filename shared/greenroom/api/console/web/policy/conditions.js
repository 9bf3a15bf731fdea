// The conditions of a rule: an argument, a comparison and a value each.

import { html } from "../core/html.js";
import { isNumber } from "../core/json.js";
import { select } from "../parts/blocks.js";
import { iconButton } from "../parts/icons.js";

const NEEDS = { all: "All of these are true", any: "Any of these is true" };
const EQUALITIES = ["is", "other", "is_not"];
const isNumeric = (kind) => kind === "number" || kind === "decimal";
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export const isFinished = ({ path, kind, value }) => path && (value || !isNumeric(kind));

/** The example's own value, unless that is a secret's mask. */
function valueIn(example, { path, kind, choices }) {
  const given = path.reduce((at, name) => at?.[name], example);
  const usable = isNumber(given) || ["string", "boolean"].includes(typeof given);
  if (usable && !String(given).startsWith("[secret")) return String(given);
  return kind === "boolean" ? "true" : (choices[0] ?? "");
}

/** `menu` has the tools' arguments. `example` is the arguments of a call, if the rule is from one. */
export function Conditions({ when, set, menu, comparisons, example }) {
  const { needs, conditions } = when;
  const change = (next) => set({ needs, conditions: next });
  const row = (each, index) =>
    html`<${Condition} number=${index + 1} condition=${each} ...${{ menu, comparisons, example }}
      set=${(next) => change(conditions.with(index, next))}
      remove=${() => change(conditions.toSpliced(index, 1))} />`;
  return html`<fieldset>
    <legend>Only if</legend>
    ${conditions.length > 1 && html`<div>${select("Conditions needed", needs, NEEDS, (needs) => set({ needs, conditions }))}</div>`}
    ${conditions.map(row)}
    ${conditions.length > 0 && menu.more && html`<small>Choose fewer tools to see more of their arguments.</small>`}
    <button type="button" class="small" onClick=${() => change([...conditions, {}])}>Add a condition</button>
  </fieldset>`;
}

function Condition({ number, condition, set, remove, menu, comparisons, example }) {
  const { path, comparison, kind, value } = condition;
  const listed = menu.arguments.find(
    (each) => same(each.path, path) && (!kind || each.kind === kind),
  );
  // A condition stays as it is even if the tools that are now chosen lack its argument.
  const argument = listed ?? (path && { path, kind, choices: [] });
  const options = listed || !path ? menu.arguments : [...menu.arguments, argument];
  const fitting = (of) =>
    Object.entries(comparisons).filter(([, { kinds }]) => !kinds.length || kinds.includes(of.kind));

  function compare(of, name, typed) {
    const takesValue = comparisons[name].kinds.length > 0;
    const given = takesValue ? typed || valueIn(example, of) : "";
    set({ path: of.path, comparison: name, kind: takesValue ? of.kind : null, value: given });
  }

  function chooseArgument({ target }) {
    const chosen = options[target.value];
    // The call that a rule is made from should match it.
    compare(chosen, example && isNumeric(chosen.kind) ? "at_most" : fitting(chosen)[0][0]);
  }

  function valueBox() {
    const title = `Value ${number}`;
    const choose = (value) => set({ ...condition, value });
    const choices = kind === "boolean" ? ["true", "false"] : argument.choices;
    if (EQUALITIES.includes(comparison) && choices.includes(value))
      return select(title, value, Object.fromEntries(choices.map((each) => [each, each])), choose);
    return html`<input aria-label=${title} value=${value} autocomplete="off"
      required=${!EQUALITIES.includes(comparison) || isNumeric(kind)}
      inputmode=${isNumeric(kind) ? "decimal" : "text"}
      onInput=${({ target }) => choose(isNumeric(kind) ? target.value.trim() : target.value)} />`;
  }

  const words = () => Object.fromEntries(fitting(argument).map(([name, it]) => [name, it.words]));
  return html`<div class="condition">
    <select aria-label="Argument ${number}" required value=${path ? options.indexOf(argument) : ""}
      onInput=${chooseArgument}>
      ${!path && html`<option value="">Choose an argument…</option>`}
      ${options.map((each, index) => html`<option value=${index}>${each.path.join(".")}</option>`)}
    </select>
    ${path && select(`Comparison ${number}`, comparison, words(), (name) => compare(argument, name, value))}
    ${kind && valueBox()}
    ${iconButton("close", `Remove condition ${number}`, remove)}
  </div>`;
}
