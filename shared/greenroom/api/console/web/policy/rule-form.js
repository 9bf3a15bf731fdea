// The dialog in which a rule is made or changed. It changes the draft, and saves nothing.

import { classes, html } from "../core/html.js";
import { Store, useStore } from "../core/store.js";
import { plain } from "../forms/draft.js";
import { useAnswer, whyNoAnswer } from "../parts/answer.js";
import { openDialog } from "../parts/dialog.js";
import { useBacktest, verdictOn } from "./backtest.js";
import { Conditions, isFinished } from "./conditions.js";
import * as fields from "./rule-fields.js";
import { problemIn } from "./rules.js";

const VERBS = { auto_approve: "approve", review: "ask about", deny: "deny" };
const ROUTING = ["reviewers", "approvals", "escalate", "not_sponsor"];
const UNDER_MORE = [
  "tokens",
  "agent_types",
  "after_reading",
  "destructive",
  "undoable",
  "external",
  "consequential",
  "preview",
  "earned",
  "require_justification",
  "not_sponsor",
  "permits",
];
const NO_ARGUMENTS = { arguments: [] };

/** It holds the whole rule, so a key that no menu offers goes back as it came. */
class RuleForm extends Store {
  askOtherwise = true;
  set = (changes) => this.update({ rule: { ...this.rule, ...changes } });

  get suggestedName() {
    const { effect, tools, agent_types } = this.rule;
    const name = `${VERBS[effect]} ${(tools ?? agent_types)?.[0] ?? "writes"}`.slice(0, 50);
    let number = 1;
    const numbered = () => (number > 1 ? `${name} ${number}` : name);
    while (this.outline.rules.some(({ rule }) => rule?.name === numbered())) number += 1;
    return numbered();
  }

  /** Without what the chosen effect has no use for. The form keeps that, in case it is chosen back. */
  get request() {
    const rule = plain(this.rule);
    const unused = [
      ...(rule.effect === "auto_approve" ? [] : ["budget", "earned"]),
      ...(rule.effect === "deny" ? ["require_justification", "permits"] : ["reads"]),
      ...(fields.asks(rule) ? [] : ROUTING),
      ...(rule.preview?.length ? [] : ["preview"]),
    ];
    for (const key of unused) delete rule[key];
    const edit = {
      action: this.index === undefined ? "add" : "change",
      index: this.index,
      rule: { ...rule, name: rule.name?.trim() || this.suggestedName },
      when: this.when,
      ask_otherwise: this.askOtherwise,
    };
    return { source: this.outline.source, edit };
  }
}

/**
 * Changes the rule at `index` of the `outline`, or adds one that begins as `start`. `example` is
 * the arguments of the call that it is made from. `changed` gets the new outline.
 */
export async function openRuleForm({ workspace, outline, index, start, example, changed }) {
  const blank = {
    rule: { effect: "auto_approve", ...start },
    when: { needs: "all", conditions: [] },
  };
  const { rule, when } = outline.rules[index] ?? blank;
  const menus = await workspace.get("policy/menus");
  const form = Object.assign(new RuleForm(), {
    workspace,
    outline,
    index,
    example,
    menus,
    rule,
    when,
  });
  const expanded = UNDER_MORE.some((key) => key in rule);
  openDialog({
    title: index === undefined ? "Add a rule" : `Change ${rule.name}`,
    action: index === undefined ? "Add to draft" : "Change draft",
    wide: true,
    body: () => html`<${Body} form=${form} expanded=${expanded} />`,
    submit: async () => changed(await workspace.request("POST", "policy/rules", form.request)),
  });
}

function Body({ form, expanded }) {
  const { workspace, rule, when, menus, example } = useStore(form);
  const scope = { tools: rule.tools, agent_types: rule.agent_types };
  const known = useAnswer(workspace, "policy/arguments", scope, 0);
  const menu = known.answer ?? NO_ARGUMENTS;
  return html`
    ${fields.effects(form)}
    ${fields.tools(form)}
    ${fields.reads(form)}
    ${known.refusal && whyNoAnswer(known)}
    ${
      when
        ? html`<${Conditions} when=${when} set=${(when) => form.update({ when })} menu=${menu}
            comparisons=${menus.comparisons} example=${example} />`
        : html`<div class="field">
            <span>Only if</span><pre>${rule.when}</pre>
            <small>Menus cannot say this condition, so it is kept as it is. Change it in the YAML.</small>
          </div>`
    }
    ${fields.budget(form, menu)}
    ${fields.reviewers(form)}
    <details open=${expanded}><summary>More</summary><div class="stack">${fields.more(form)}</div></details>
    <label class="field">
      <span>Name</span>
      <input maxlength="64" autocomplete="off" value=${rule.name ?? ""} placeholder=${form.suggestedName}
        onInput=${({ target }) => form.set({ name: target.value })} />
    </label>
    <${ReadBack} form=${form} />`;
}

function ReadBack({ form }) {
  const { workspace, when, index, outline } = useStore(form);
  const finished = !when || when.conditions.every(isFinished);
  const asked = useAnswer(workspace, "policy/rules", finished ? form.request : null);
  const { answer, fresh } = asked;
  const tested = useBacktest(workspace, fresh && answer);
  const frame = (content) =>
    html`<div class=${classes("read-back", !fresh && "outdated-answer")}>${content}</div>`;
  if (!finished) return frame("Finish the condition to see what this rule does.");
  if (!answer) return frame(asked.refusal ? whyNoAnswer(asked, "") : "Reading the rule…");

  const { rules, approved_anyway: approving } = answer;
  const nameAt = (place) => `“${rules[place].rule?.name ?? place + 1}”`;
  // A rule that has not been narrowed yet hides all the others, which is no mistake so far.
  const isBlank = Object.keys(form.rule).length === 1 && !when.conditions.length;
  const addsMore = rules.length > outline.rules.length + 1;
  const below = answer.index + 1 < rules.length && `above ${nameAt(answer.index + 1)}`;
  return frame([
    html`<p role="status"><b>${rules[answer.index].sentences.join(" ")}</b></p>`,
    index === undefined &&
      (addsMore || approving.length > 0) &&
      fields.tick(
        "Ask a person about the other calls of these tools",
        form.askOtherwise,
        (askOtherwise) => form.update({ askOtherwise }),
      ),
    approving.length > 0 &&
      html`<p class="notice warn">Other calls are still approved, by ${approving.map(nameAt).join(" and ")}.</p>`,
    answer.problem && !isBlank && html`<p class="notice bad">${problemIn(answer)}</p>`,
    html`<small>
      ${index === undefined && `It becomes rule ${answer.index + 1}${below ? `, ${below}` : ""}. `}
      ${tested.fresh && tested.answer && verdictOn(tested.answer)}
    </small>`,
  ]);
}
