// What agents have read, in a workspace that records it.

import { html } from "../core/html.js";
import { label, moment, person } from "../core/words.js";
import { badge, card, empty, table } from "../parts/blocks.js";
import { readable } from "../parts/readable.js";
import { usePager, useRemote } from "../parts/remote.js";

const PAGE = 100;
const COLUMNS = {
  Tool: ({ tool, denied }) => html`<b>${label(tool)}</b> ${denied && badge("deny", "Denied")}`,
  Arguments: (read) => readable(read.arguments),
  By: (read) => person(read.actor),
  When: (read) => moment(read.at),
};

export function Reads({ workspace }) {
  const pager = usePager();
  const load = (before) => workspace.get("audit/reads", { before });
  const [reads, placeholder] = useRemote(workspace, load, pager.cursor);
  if (placeholder) return placeholder;
  if (!reads.length && !pager.cursor)
    return empty(
      "chart",
      "No reads recorded",
      "Reads are recorded only if that is turned on under Settings, in Limits.",
    );
  return card({ title: "Reads", about: "What agents read in the last 90 days, newest first." }, [
    table(reads, COLUMNS),
    pager.view(reads.length === PAGE && reads.at(-1).id),
  ]);
}
