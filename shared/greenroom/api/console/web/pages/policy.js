// The policy: editing it, trying it on past proposals, and its earlier versions.

import { useEffect, useRef, useState } from "preact/hooks";
import { showAddress } from "../core/address.js";
import { classes, html } from "../core/html.js";
import { recall, remember } from "../core/saved.js";
import { label, person } from "../core/words.js";
import { useAnswer, whyNoAnswer } from "../parts/answer.js";
import { badge, card, loading, select } from "../parts/blocks.js";
import { Diff } from "../parts/diff.js";
import { useRemote } from "../parts/remote.js";
import { toast } from "../parts/toast.js";
import { backtest, USUAL_DAYS, useBacktest } from "../policy/backtest.js";
import { openRuleForm } from "../policy/rule-form.js";
import { Rules } from "../policy/rules.js";
import { Versions } from "../policy/versions.js";

const PRESETS = {
  supervised: "Consequential writes wait for you. The rest runs at once.",
  open: "Writes run at once, unless they act outside Greenroom.",
  reversible: "Connected writes that are exact and can be undone run at once. The rest waits.",
  strict: "Every write waits for a person.",
  frozen: "Every write is denied. To stop agents and keep your rules, use Freeze.",
};
const SYNTAX =
  "A rule has a name and an effect (auto_approve, review or deny), and can match on tools, " +
  "agent_types, tokens, consequential and when. Add a budget to limit what it approves, " +
  "editable to limit reviewers' edits, or earned: {} to approve only a proven agent.";
const PERIODS = { "": "All history", 7: "Last 7 days", 30: "Last 30 days" };

export function Policy({ workspace, query }) {
  const [saved, placeholder] = useRemote(workspace, () => workspace.get("policy"));
  return (
    placeholder ??
    html`
    <${Editor} workspace=${workspace} saved=${saved} from=${query.from} />
    <${Versions} workspace=${workspace} inForce=${saved} />`
  );
}

/** State that the browser keeps across pages and reloads. */
function useKept(key) {
  const [value, setValue] = useState(() => recall(key));
  function change(next) {
    remember(key, next);
    setValue(next);
  }
  return [value, change];
}

/** `from` is the id of a proposal to make a rule from. */
function Editor({ workspace, saved, from }) {
  // The text and the version that it began from, or null. The menus change this same text.
  const [draft, setDraft] = useKept(`policy:${workspace.id}`);
  const [inYaml, setInYaml] = useKept("policy-in-yaml");
  const source = draft?.source ?? saved.source;
  const latest = useRef();
  latest.current = source;
  const changed = source !== saved.source;
  const basedOn = changed ? draft.basedOn : saved.version;
  const overtaken = basedOn !== saved.version;
  const edit = (source) => setDraft(source === saved.source ? null : { source, basedOn });

  // An edit by the menus answers with the new outline, which saves asking for it.
  const [edited, setEdited] = useState(null);
  const isEdited = edited?.source === source;
  const asked = useAnswer(workspace, "policy/rules", isEdited ? null : { source });
  const fresh = isEdited || asked.fresh;
  const outline = isEdited ? edited : asked.answer;

  // What presets, menus and Discard have replaced. Typing has the browser's own undo.
  const [earlier, setEarlier] = useState([]);

  function replace(text) {
    setEarlier([...earlier, source]);
    edit(text);
  }

  function undo() {
    setEarlier(earlier.slice(0, -1));
    edit(earlier.at(-1));
  }

  function accept(next) {
    if (latest.current !== source)
      throw new Error("The policy changed meanwhile. Look at it, and try again.");
    setEdited(next);
    replace(next.source);
  }

  const openForm = (options) => openRuleForm({ workspace, outline, changed: accept, ...options });
  const actions = {
    change: (index) => openForm({ index }),
    edit: async (edit) => accept(await workspace.request("POST", "policy/rules", { source, edit })),
  };

  const begun = useRef();
  useEffect(() => {
    if (!(from && fresh && outline) || begun.current) return;
    begun.current = true;
    showAddress(workspace.href("policy"));
    workspace.get(`proposals/${encodeURIComponent(from)}`).then((proposal) => {
      // A change set's rules are those of its steps.
      const calls = proposal.steps?.[0].arguments ? proposal.steps : [proposal];
      const tools = [...new Set(calls.map(({ tool }) => tool))];
      return openForm({ start: { tools }, example: calls[0].arguments });
    });
  });

  async function save() {
    const { version } = await workspace.send("PUT", "policy", { source, based_on: basedOn });
    // What was typed while it was being saved is the next draft.
    const typed = latest.current;
    setDraft(typed === source ? null : { source: typed, basedOn: version });
    setEarlier([]);
    toast(`Version ${version} is in force.`);
  }

  const preset = ([name, text]) => html`<label class="option">
    <input type="radio" name="preset" checked=${source === text} onInput=${() => replace(text)} />
    <span><b>${label(name)}</b><small>${PRESETS[name]}</small></span>
  </label>`;
  const heading = {
    title: "Policy",
    about: "The first rule that matches decides. A write that matches none waits for a person.",
    actions: [
      changed
        ? badge("pending", "Not saved")
        : badge("approved", `Version ${saved.version} in force`),
      html`<button onClick=${() => setInYaml(inYaml ? null : true)}>${inYaml ? "Hide YAML" : "Edit as YAML"}</button>`,
      html`<button class=${classes(!changed && "primary")} disabled=${!(fresh && outline)}
        onClick=${() => openForm()}>Add a rule</button>`,
    ],
  };
  const rules = outline
    ? html`<${Rules} outline=${outline} fresh=${fresh} actions=${!inYaml && actions} />`
    : asked.refusal
      ? html`<div class="stack">${whyNoAnswer(asked)}</div>`
      : loading();
  const yaml = html`<div class="columns">
    <label class="field">
      <span>Rules, in YAML</span>
      <textarea class="code" spellcheck=${false} value=${source}
        onInput=${(event) => edit(event.target.value)} />
      <small>${SYNTAX}</small>
    </label>
    <div class="field"><span>How Greenroom reads them</span>${rules}</div>
  </div>`;
  const editor = html`
    <div class="stack">
      <fieldset class="presets" aria-label="Presets">${Object.entries(saved.presets).map(preset)}</fieldset>
      ${inYaml && yaml}
      ${overtaken && overtakenBy(saved, source, () => setDraft({ source, basedOn: saved.version }))}
    </div>
    ${!inYaml && rules}
    <footer class=${classes(changed && "unsaved")}>
      <button class="primary" disabled=${!changed || overtaken} onClick=${save}>Save policy</button>
      ${earlier.length > 0 && html`<button onClick=${undo}>Undo</button>`}
      ${changed && html`<button class="quiet" onClick=${() => replace(saved.source)}>Discard changes</button>`}
      ${changed && html`<small>Nothing changes for agents until you save.</small>`}
    </footer>`;
  return [
    card(heading, editor),
    html`<${Backtest} workspace=${workspace} outline=${fresh && outline} />`,
  ];
}

function Backtest({ workspace, outline }) {
  const [days, setDays] = useState(USUAL_DAYS);
  const tested = useBacktest(workspace, outline, days);
  const waiting =
    outline === undefined || outline.problem
      ? "It runs once the rules can be saved."
      : "Backtesting…";
  return html`<div class="stack backtest">
    <div class="row lead">
      <p class="muted" role="status">${tested.fresh ? "What these rules would have done." : waiting}</p>
      ${select("Backtest period", days, PERIODS, setDays)}
    </div>
    ${tested.fresh && (tested.answer ? backtest(workspace, tested.answer) : whyNoAnswer(tested))}
  </div>`;
}

const overtakenBy = ({ version, author, source: inForce }, source, keep) => html`
  <p class="notice warn" role="alert">
    ${`Version ${version} was saved${author ? ` by ${person(author)}` : ""} after you began. `}
    Saving your draft would make these changes to it.
  </p>
  <${Diff} before=${inForce} after=${source} />
  <div><button onClick=${keep}>Keep my draft</button></div>`;
