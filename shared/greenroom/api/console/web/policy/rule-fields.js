// The parts of a rule's form. Each gets the `rule`, and `set` to change some of its keys.

import { html } from "../core/html.js";
import { Scalar } from "../forms/controls.js";
import { Fields } from "../forms/fields.js";
import { Picker } from "../forms/picker.js";
import { select } from "../parts/blocks.js";

export const EFFECTS = { auto_approve: "Approve at once", review: "Ask a person", deny: "Deny" };
const PERIODS = { hour: "An hour", day: "A day" };
const APPROVALS = {
  1: "One person",
  2: "Two people",
  3: "Three people",
  4: "Four people",
  5: "Five people",
};

const trait = (title, yes, no) => ({ title, enum: [true, false], names: { true: yes, false: no } });
const TRAITS = {
  properties: {
    destructive: trait("Destructive", "Can delete or overwrite", "Cannot delete or overwrite"),
    undoable: trait("Undoable", "Can be undone", "Cannot be undone"),
    external: trait("Where it acts", "Outside Greenroom", "Inside Greenroom"),
    consequential: trait("Weight", "Consequential", "Routine"),
    preview: {
      type: "array",
      title: "Its preview is",
      items: {
        enum: ["exact", "context", "none", "unread"],
        names: { context: "Only context", none: "Absent", unread: "Unreadable" },
      },
    },
  },
};

/** Whether the rule can ever hold a call for a person. */
export const asks = ({ effect, budget, earned }) =>
  effect === "review" || (effect === "auto_approve" && Boolean(budget || earned));

const field = (title, control) =>
  html`<label class="field"><span>${title}</span>${control}</label>`;
const choice = (title, ...rest) => field(title, select(title, ...rest));
const amount = (title, schema, draft, set) =>
  field(title, html`<${Scalar} required schema=${schema} draft=${draft} set=${set} />`);

export const tick = (title, checked, set) => html`<label class="check">
  <input type="checkbox" checked=${Boolean(checked)} onInput=${({ target }) => set(target.checked)} />
  <span>${title}</span>
</label>`;

/** A box that gives a key this value, or takes the key away. */
const option = ({ rule, set }, key, value, title) =>
  tick(title, value === false ? rule[key] === false : rule[key], (on) =>
    set({ [key]: on ? value : undefined }),
  );

const picker = ({ rule, set }, key, props) =>
  html`<${Picker} ...${props} chosen=${rule[key]} set=${(names) => set({ [key]: names })} />`;

export function effects({ rule, set }) {
  const each = ([effect, title]) => html`<label class="option">
    <input type="radio" name="effect" checked=${rule.effect === effect} onInput=${() => set({ effect })} />
    <b>${title}</b>
  </label>`;
  return html`<fieldset class="presets" aria-label="What it does">${Object.entries(EFFECTS).map(each)}</fieldset>`;
}

export function tools(form) {
  const { rule, menus } = form;
  const options = rule.effect === "deny" ? [...menus.writes, ...menus.reads] : menus.writes;
  return picker(form, "tools", { title: "Tools", none: "Every write", options, patterns: true });
}

export function budget(form, { arguments: known }) {
  const { effect, budget } = form.rule;
  if (effect !== "auto_approve") return null;
  const set = (key) => (value) =>
    form.set({ budget: { ...budget, [key]: value === "" ? undefined : value } });
  // An expression that was typed in the YAML is one more choice, so it stays unless it is changed.
  const among = (kinds, typed, words) => ({
    ...(typed && { [typed]: typed }),
    ...Object.fromEntries(
      known
        .filter(({ kind }) => kinds.includes(kind))
        .map(({ expression, path }) => [expression, `${words} ${path.join(".")}`]),
    ),
  });
  const sums = { "": "Calls", ...among(["number", "decimal"], budget?.sum, "Total of") };
  const groups = {
    "": "All calls together",
    token: "",
    ...among(["text", "number"], budget?.by, "Each"),
  };
  return [
    option(form, "budget", { per: "day" }, "Limit how much it approves"),
    budget &&
      html`<div class="fields">
        ${choice("What is counted", budget.sum ?? "", sums, set("sum"))}
        ${amount("Up to", { type: "number", minimum: 0 }, budget.max, set("max"))}
        ${choice("In", budget.per, PERIODS, set("per"))}
        ${choice("Counted for", budget.by ?? "", { ...groups, token: "Each agent" }, set("by"))}
      </div>`,
  ];
}

export function reviewers(form) {
  const { rule, set, menus } = form;
  const approvals = (count) => set({ approvals: count > 1 ? Number(count) : undefined });
  return (
    asks(rule) &&
    html`<div class="fields">
      ${choice("Approvals needed", rule.approvals ?? 1, APPROVALS, approvals)}
      ${picker(form, "reviewers", { title: "Who decides", none: "Anyone who can review", options: menus.reviewers })}
    </div>`
  );
}

function afterReading({ rule, set, menus }) {
  const read = rule.after_reading;
  const choose = (tools) => set({ after_reading: tools && { within_minutes: 30, ...read, tools } });
  const within = (within_minutes) => set({ after_reading: { ...read, within_minutes } });
  return [
    html`<${Picker} title="After the agent has read" none="Whatever it has read" patterns
      options=${menus.reads} chosen=${read?.tools} set=${choose} />`,
    read &&
      amount(
        "Within this many minutes",
        { type: "integer", minimum: 1 },
        read.within_minutes ?? 30,
        within,
      ),
  ];
}

export function more(form) {
  const { rule, set, menus } = form;
  const { effect } = rule;
  return [
    picker(form, "tokens", { title: "Agents", none: "Every agent", options: menus.tokens }),
    picker(form, "agent_types", {
      title: "Groups of tools",
      none: "Every group",
      options: menus.agent_types,
    }),
    // What narrows a rule is shown for as long as it is set, since dropping it would widen the rule.
    (effect !== "auto_approve" || rule.after_reading) && afterReading(form),
    html`<${Fields} schema=${TRAITS} root=${TRAITS} draft=${rule} set=${set} />`,
    effect === "auto_approve" && option(form, "earned", {}, "Only once the agent has earned it"),
    effect !== "deny" && option(form, "require_justification", true, "The agent must say why"),
    asks(rule) && option(form, "not_sponsor", true, "The agent's sponsor cannot approve"),
    asks(rule) && option(form, "permits", false, "Nobody can allow more calls in advance"),
  ];
}

export const reads = (form) =>
  form.rule.effect === "deny" &&
  (!form.rule.tools || form.rule.reads) &&
  option(form, "reads", true, "Deny reads too");
