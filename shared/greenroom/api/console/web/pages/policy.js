// The policy: editing it, trying it on past proposals, and its earlier versions.

import { useRef, useState } from "preact/hooks";
import { html } from "../core/html.js";
import { recall, remember } from "../core/saved.js";
import { label, person } from "../core/words.js";
import { badge, card, select } from "../parts/blocks.js";
import { Diff } from "../parts/diff.js";
import { useRemote } from "../parts/remote.js";
import { toast } from "../parts/toast.js";
import { backtest } from "../policy/backtest.js";
import { Reading } from "../policy/reading.js";
import { Versions } from "../policy/versions.js";

const PRESETS = {
  supervised: "Consequential writes wait for you. The rest runs at once.",
  open: "Writes run at once, unless they act outside Greenroom.",
  strict: "Every write waits for a person.",
  frozen: "Every write is denied. To stop agents and keep your rules, use Freeze.",
};
const SYNTAX =
  "A rule has a name and an effect (auto_approve, review or deny), and can match on tools, " +
  "agent_types, tokens, consequential and when. Add a budget to limit what it approves, " +
  "editable to limit reviewers' edits, or earned: {} to approve only a proven agent.";
const PERIODS = { "": "All history", 7: "Last 7 days", 30: "Last 30 days" };

export function Policy({ workspace }) {
  const [saved, placeholder] = useRemote(workspace, () => workspace.get("policy"));
  return (
    placeholder ??
    html`
    <${Editor} workspace=${workspace} saved=${saved} />
    <${Versions} workspace=${workspace} inForce=${saved} />`
  );
}

/** The text and the version that it began from, or null. The browser keeps it until it is saved. */
function useDraft(workspace) {
  const key = `policy:${workspace.id}`;
  const [draft, setDraft] = useState(() => recall(key));
  function change(next) {
    remember(key, next);
    setDraft(next);
  }
  return [draft, change];
}

function Editor({ workspace, saved }) {
  const [draft, setDraft] = useDraft(workspace);
  const [days, setDays] = useState("");
  const [tested, setTested] = useState(null);
  const source = draft?.source ?? saved.source;
  const latest = useRef();
  latest.current = source;
  const changed = source !== saved.source;
  const basedOn = changed ? draft.basedOn : saved.version;
  const overtaken = basedOn !== saved.version;
  const edit = (source) => setDraft(source === saved.source ? null : { source, basedOn });

  // A preset replaces the text, so rules that someone typed can be brought back.
  const [replaced, setReplaced] = useState(null);
  const isPreset = Object.values(saved.presets).includes(source);

  function choosePreset(text) {
    if (changed && !isPreset) setReplaced(source);
    edit(text);
  }

  async function test() {
    const report = await workspace.request("POST", "policy/backtest", {
      source,
      days: days || null,
    });
    setTested({ source, days, report });
    requestAnimationFrame(() =>
      document.querySelector(".backtest")?.scrollIntoView({ block: "nearest" }),
    );
  }

  async function save() {
    const { version } = await workspace.send("PUT", "policy", { source, based_on: basedOn });
    // What was typed while it was being saved is the next draft.
    const typed = latest.current;
    setDraft(typed === source ? null : { source: typed, basedOn: version });
    setReplaced(null);
    toast(`Version ${version} is in force.`);
  }

  const preset = ([name, text]) => html`<label class="option">
    <input type="radio" name="preset" checked=${source === text} onInput=${() => choosePreset(text)} />
    <span><b>${label(name)}</b><small>${PRESETS[name]}</small></span>
  </label>`;
  const heading = {
    title: "Policy",
    about: "The first rule that matches decides. A write that matches none waits for a person.",
    actions: changed
      ? badge("pending", "Not saved")
      : badge("approved", `Version ${saved.version} in force`),
  };
  const editor = html`
    <div class="stack">
      <fieldset class="presets" aria-label="Presets">${Object.entries(saved.presets).map(preset)}</fieldset>
      <div class="columns">
        <label class="field">
          <span>Rules, in YAML</span>
          <textarea class="code" spellcheck=${false} value=${source}
            onInput=${(event) => edit(event.target.value)} />
          <small>${SYNTAX}</small>
        </label>
        <div class="field">
          <span>How Greenroom reads them</span><${Reading} workspace=${workspace} source=${source} />
        </div>
      </div>
      ${overtaken && overtakenBy(saved, source, () => setDraft({ source, basedOn: saved.version }))}
    </div>
    <footer>
      <button class="primary" disabled=${!changed || overtaken} onClick=${save}>Save policy</button>
      <button onClick=${test}>Backtest</button>
      ${select("Backtest period", days, PERIODS, setDays)}
      ${changed && html`<button class="quiet" onClick=${() => setDraft(null)}>Discard changes</button>`}
      ${isPreset && replaced && html`<button class="quiet" onClick=${() => edit(replaced)}>Back to my rules</button>`}
    </footer>`;
  const stale =
    tested && (tested.source !== source ? "rules have" : tested.days !== days && "period has");
  return [
    card(heading, editor),
    tested &&
      html`<div class="stack backtest">
        ${stale && html`<p class="notice warn" role="status">The ${stale} changed since this backtest. Run it again.</p>`}
        ${backtest(workspace, tested.report)}
      </div>`,
  ];
}

const overtakenBy = ({ version, author, source: inForce }, source, keep) => html`
  <p class="notice warn" role="alert">
    ${`Version ${version} was saved${author ? ` by ${person(author)}` : ""} after you began. `}
    Saving your draft would make these changes to it.
  </p>
  <${Diff} before=${inForce} after=${source} />
  <div><button onClick=${keep}>Keep my draft</button></div>`;
