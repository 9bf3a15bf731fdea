// Approving a call, and giving its agent a permit for more like it.

import { classes, html } from "../core/html.js";
import { isNumber, stringify } from "../core/json.js";
import { Store, useStore } from "../core/store.js";
import { count } from "../core/words.js";
import { Scalar } from "../forms/controls.js";
import { plain } from "../forms/draft.js";
import { useAnswer, whyNoAnswer } from "../parts/answer.js";
import { select } from "../parts/blocks.js";
import { openDialog } from "../parts/dialog.js";
import { toast } from "../parts/toast.js";
import { runOrConfirm } from "./dialogs.js";

const MINUTES = {
  15: "15 minutes",
  30: "30 minutes",
  60: "An hour",
  240: "4 hours",
  480: "8 hours",
};
const CALLS = { type: "integer", minimum: 1, maximum: 1000 };
const SHOWN_CHARACTERS = 40;
const DESTRUCTIVE =
  "This tool can delete or overwrite things, and nobody will see the later calls first.";

/** Each argument by its dotted path. An object with a dot in a name can only be held whole. */
function leaves(value, path = []) {
  const isObject = typeof value === "object" && value && !Array.isArray(value) && !isNumber(value);
  const names = isObject ? Object.keys(value) : [];
  const dotless = names.filter((name) => !name.includes("."));
  if (path.length && (!names.length || dotless.length < names.length))
    return [[path.join("."), value]];
  return dotless.flatMap((name) => leaves(value[name], [...path, name]));
}

const folderOf = (text) =>
  text.slice(0, Math.max(text.lastIndexOf("/"), text.lastIndexOf("\\"), 0));

class Terms extends Store {
  minutes = 30;
  calls = 20;
  /** For each path that is limited: `how`, and the `bound` that it is held to. */
  limits = {};
  alsoPending = false;

  get body() {
    const held = (how) => Object.entries(this.limits).filter(([, limit]) => limit.how === how);
    const bounds = (how) =>
      Object.fromEntries(held(how).map(([path, { bound }]) => [path, plain(bound) ?? ""]));
    return {
      minutes: this.minutes,
      calls: plain(this.calls),
      same: held("same").map(([path]) => path),
      within: bounds("within"),
      at_most: bounds("at_most"),
    };
  }
}

/** It is `ready` when Approve is. */
export function AllowMore({ proposal, verdicts, queue, bulk, ready }) {
  const { workspace } = verdicts;
  // A permit approves the agent's own version, so it cannot go with a choice among several.
  if (proposal.cannot_permit !== null || Object.keys(verdicts.choosing(proposal).choices).length)
    return null;

  // A permit is only for new calls. These are approved like any that are ticked, warnings included.
  function approveCovered(covers) {
    const waiting = covers.filter(({ id }) => queue.get(id)?.gone === false);
    const entries = waiting.map(({ id, digest }) => ({ ...queue.get(id), digest }));
    if (!entries.length) return;
    bulk.ask("approve", entries, {
      choicesOf: () => undefined,
      each: (decided) => queue.noteOpened(decided),
      // On a phone, the list and its report are not on screen.
      after() {
        const { done, total } = bulk.reports[0];
        const rest = done < total ? " The list says why the others were skipped." : "";
        toast(
          `Approved ${done} of ${count(total, "other proposal")}.${rest}`,
          rest ? "bad" : "good",
        );
      },
    });
  }

  function open() {
    const terms = new Terms();
    async function run(digest) {
      const path = `proposals/${proposal.id}/permit?digest=${digest}`;
      await verdicts.follow(proposal, workspace.request("POST", path, terms.body));
      if (terms.alsoPending && terms.covers?.length) approveCovered(terms.covers);
    }
    const title = "Approve and allow more";
    const approval = { title, action: "Approve and allow", danger: proposal.destructive };
    openDialog({
      ...approval,
      wide: true,
      // On a phone, its button lies where the one that opens it was.
      deliberate: true,
      body: () => html`<${Body} workspace=${workspace} proposal=${proposal} terms=${terms} />`,
      submit: () => runOrConfirm({ ...approval, plan: proposal, run }),
    });
  }

  return html`<button class="allow-more" aria-disabled=${!ready} onClick=${ready ? open : null}>Approve and allow more</button>`;
}

function Body({ workspace, proposal, terms }) {
  const { minutes, calls, limits } = useStore(terms);
  const limit = ([path, value]) =>
    html`<${Limit} key=${path} path=${path} value=${value} limit=${limits[path]}
      set=${(next) => terms.update({ limits: { ...limits, [path]: next } })} />`;
  return html`
    ${proposal.destructive && html`<p class="notice warn">${DESTRUCTIVE}</p>`}
    <p><b>${proposal.summary}</b></p>
    <div class="fields">
      <label class="field">
        <span>For</span>${select("For", minutes, MINUTES, (chosen) => terms.update({ minutes: Number(chosen) }))}
      </label>
      <label class="field">
        <span>More calls, at most</span>
        <${Scalar} required schema=${CALLS} draft=${calls} set=${(calls) => terms.update({ calls })} />
      </label>
    </div>
    <fieldset><legend>Later calls may have</legend>${leaves(proposal.arguments).map(limit)}</fieldset>
    <${Coverage} workspace=${workspace} proposal=${proposal} terms=${terms} />`;
}

function Limit({ path, value, limit: { how = "", bound } = {}, set }) {
  const text = typeof value === "string" ? value : stringify(value);
  const folder = typeof value === "string" && folderOf(value);
  const ways = {
    "": "Any value",
    same: `Only ${text.slice(0, SHOWN_CHARACTERS)}${text.length > SHOWN_CHARACTERS ? "…" : ""}`,
    ...(isNumber(value) && { at_most: "At most" }),
    ...(folder && { within: "In the folder" }),
  };
  const box = { at_most: { type: "number" }, within: { type: "string" } }[how];
  return html`<div class="condition">
    <span>${path}</span>
    ${select(`Later ${path}`, how, ways, (how) => set({ how, bound: how === "within" ? folder : value }))}
    ${
      box &&
      html`<label class="field">
        <span class="unseen">Limit of ${path}</span>
        <${Scalar} required schema=${box} draft=${bound} set=${(bound) => set({ how, bound })} />
      </label>`
    }
  </div>`;
}

function Coverage({ workspace, proposal, terms }) {
  const asked = useAnswer(
    workspace,
    `proposals/${proposal.id}/permit/preview`,
    useStore(terms).body,
  );
  const { answer, fresh } = asked;
  // Only those that are on screen for these very terms can be approved with it.
  terms.covers = fresh ? answer?.covers : null;
  const frame = (content) =>
    html`<div class=${classes("read-back", !fresh && "outdated-answer")}>${content}</div>`;
  if (!answer) return frame(asked.refusal ? whyNoAnswer(asked) : "Reading the terms…");
  const { sentence, covers, more } = answer;
  const others = `${more ? "the first " : ""}${count(covers.length, "other pending proposal")}`;
  return frame([
    html`<p role="status"><b>${sentence}</b></p>`,
    covers.length
      ? html`<label class="check">
          <input type="checkbox" checked=${terms.alsoPending}
            onInput=${({ target }) => terms.update({ alsoPending: target.checked })} />
          <span>Also approve ${others} that it covers</span>
        </label>
        <ul class="covered" tabindex="0">${covers.map(({ id, summary }) => html`<li key=${id}>${summary}</li>`)}</ul>`
      : html`<small>It covers no other pending proposal.</small>`,
  ]);
}
