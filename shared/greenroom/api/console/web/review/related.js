// How a proposal stands to others: what it builds on, what it undoes, and whether it can be undone.

import { html } from "../core/html.js";
import { count } from "../core/words.js";
import { badge } from "../parts/blocks.js";
import { isSet, keptSteps } from "./set-card.js";

const ID = /([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/;

/** One of Greenroom's own sentences, with a link in place of each proposal's id. */
export const linked = (workspace, sentence) =>
  sentence
    ?.split(ID)
    .map((part, index) =>
      index % 2 ? html`<a href=${workspace.href(`review/${part}`)}>an earlier proposal</a>` : part,
    );

export function Related({ workspace, proposal }) {
  const { status, blocked, undoes, undone_by: undo, group_warning: warning } = proposal;
  const { possible_duplicate_of: twin, on_top_of: base } = proposal.proposal_data;
  const link = (id, text, page = "history") =>
    html`<a href=${workspace.href(`${page}/${id}`)}>${text}</a>`;
  const notice = (tone, ...content) => html`<p class="notice ${tone}">${content}</p>`;
  const pending = status === "pending";
  const each = (id, index) => [index > 0 && ", ", link(id, index + 1)];
  return [
    pending && warning && notice("warn", warning),
    twin && notice("warn", "This may repeat ", link(twin, "an earlier proposal"), "."),
    pending &&
      base &&
      !blocked?.includes(base) &&
      notice(
        "",
        "This is previewed on top of ",
        link(base, "an earlier proposal", "review"),
        ", which goes first.",
      ),
    undoes?.length === 1 && notice("", "This undoes ", link(undoes[0], "an earlier proposal"), "."),
    undoes?.length > 1 &&
      notice("", `This undoes ${count(undoes.length, "proposal")}: `, undoes.map(each), "."),
    undo && notice("", "This has ", link(undo, "an undo"), "."),
  ];
}

/** For beside Approve. Only a connected write says either way. */
export function Undoable({ plan }) {
  const { undoable, undo_reason: why } = plan.proposal_data;
  if (typeof undoable !== "boolean") return null;
  const partly = isSet(plan) && keptSteps(plan).some((step) => step.undoable);
  const verdict = undoable
    ? badge("executed", "Can be undone")
    : badge("pending", partly ? "Can be partly undone" : "Cannot be undone");
  return html`<p class="undoable">${verdict} <small>${why}</small></p>`;
}
