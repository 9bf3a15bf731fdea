// Two long texts, compared line by line.

import { diffLines, diffWordsWithSpace } from "diff";
import { useMemo, useState } from "preact/hooks";
import { html } from "../core/html.js";
import { count } from "../core/words.js";

const CONTEXT = 3;
// Past this many differing lines, the comparison would stall the page.
const MOST_EDITS = 1000;
const MOST_WORD_EDITS = 40;
const MOST_WORD_COMPARISONS = 200;
const MARKS = { added: "+", removed: "−", kept: " " };
const SPOKEN = { added: "Added: ", removed: "Removed: " };

/** Runs of lines that were added, removed or kept. */
function compare(before, after) {
  const parts = diffLines(before, after, { maxEditLength: MOST_EDITS }) ?? [
    { removed: true, value: before },
    { added: true, value: after },
  ];
  return parts
    .filter(({ value }) => value)
    .map(({ added, removed, value }) => ({
      kind: added ? "added" : removed ? "removed" : "kept",
      lines: value.match(/[^\n]*\n|[^\n]+/g),
    }));
}

const ending = (text) => text.match(/\r?\n$|$/)[0];
const bare = (text) => text.slice(0, text.length - ending(text).length);
const ENDINGS = { "\n": "LF", "\r\n": "CRLF", "": "no line break" };

/** A line and the one that replaces it, each with what differs marked, even if it is invisible. */
function contrast(old, next) {
  const words = diffWordsWithSpace(bare(old), bare(next), { maxEditLength: MOST_WORD_EDITS });
  const shared = words?.some(({ added, removed, value }) => !added && !removed && value.trim());
  // Marking every word of two unrelated lines would say nothing.
  if (!shared && bare(old).trim() !== bare(next).trim()) return [bare(old), bare(next)];
  const side = (text, own, other) => [
    words
      ?.filter((word) => !word[other])
      .map((word) => (word[own] ? html`<mark>${word.value}</mark>` : word.value)) ?? bare(text),
    ending(old) !== ending(next) && html` <mark class="ending">${ENDINGS[ending(text)]}</mark>`,
  ];
  return [side(old, "removed", "added"), side(next, "added", "removed")];
}

/** Gives each run what to draw. Lines that were replaced are compared with their replacements. */
function marked(runs) {
  const drawn = runs.map(({ kind, lines }) => ({ kind, lines: lines.map(bare) }));
  let left = MOST_WORD_COMPARISONS;
  runs.forEach(({ kind, lines }, at) => {
    const next = runs[at + 1];
    if (kind !== "removed" || next?.kind !== "added") return;
    for (let n = 0; n < Math.min(lines.length, next.lines.length) && left-- > 0; n++)
      [drawn[at].lines[n], drawn[at + 1].lines[n]] = contrast(lines[n], next.lines[n]);
  });
  return drawn;
}

const line = (kind) => (text) =>
  html`<p class=${kind}>
    <i aria-hidden="true">${MARKS[kind]}</i>
    <span>${SPOKEN[kind] && html`<span class="unseen">${SPOKEN[kind]}</span>`}${text}</span>
  </p>`;

/** Unchanged lines, with those far from any change folded away. */
function Kept({ lines, first, last }) {
  const [open, setOpen] = useState(false);
  const [start, end] = [first ? 0 : CONTEXT, last ? lines.length : lines.length - CONTEXT];
  if (open || end - start < 2) return lines.map(line("kept"));
  return html`
    ${lines.slice(0, start).map(line("kept"))}
    <button type="button" class="quiet small" onClick=${() => setOpen(true)}>
      Show ${count(end - start, "unchanged line")}
    </button>
    ${lines.slice(end).map(line("kept"))}`;
}

export function Diff({ before, after }) {
  return useMemo(() => {
    const runs = marked(compare(before, after));
    const run = ({ kind, lines }, index) =>
      kind === "kept"
        ? html`<${Kept} lines=${lines} first=${index === 0} last=${index === runs.length - 1} />`
        : lines.map(line(kind));
    return html`<div class="diff">${runs.map(run)}</div>`;
  }, [before, after]);
}
