// Intake: this round's candidates, and the Inbox.

import {
  card,
  empty,
  html,
  number,
  searchBox,
  select,
  usePager,
  useRef,
  useRemote,
  useState,
} from "greenroom";
import { addIdea, CANDIDATES, ideaRow, SET_ASIDE } from "./idea.js";
import { shortlistFooter } from "./shortlist.js";

const PAGE = 25;
const HOLD_MS = 5000;
const NONE = "Viewers suggest them with !challenge. You can also add one, or look in the Inbox.";

// So that neither a new idea nor a new status moves a row from under the pointer.
const oldestFirst = (one, other) =>
  Date.parse(one.createdAt) - Date.parse(other.createdAt) || one.id.localeCompare(other.id);

/** The lists to choose from, each with its size. */
function shelvesOf(counts, collecting) {
  const candidates = Object.keys(CANDIDATES).reduce((sum, status) => sum + counts[status], 0);
  const sizes = { ...counts, candidates };
  const names = collecting ? { candidates: "Candidates", ...CANDIDATES, ...SET_ASIDE } : SET_ASIDE;
  // The rejected are counted for this round only, but listed for every round.
  const sized = ([shelf, name]) => [
    shelf,
    shelf === "rejected" ? name : `${name} (${number(sizes[shelf])})`,
  ];
  return { sizes, shelves: Object.fromEntries(Object.entries(names).map(sized)) };
}

function heading(workspace, { phase, submissionsOpen, revision }) {
  const toggle = () => workspace.act("set_submissions", { open: !submissionsOpen, revision });
  const intake = submissionsOpen ? "Close submissions" : "Open submissions";
  return {
    title: "Ideas",
    about: submissionsOpen
      ? "Submissions are open."
      : "Submissions are closed. New ideas go to the Inbox.",
    actions: html`
      ${phase === "collecting" && html`<button onClick=${toggle}>${intake}</button>`}
      <button onClick=${() => addIdea(workspace)}>Add an idea</button>`,
  };
}

function rows(workspace, board, found, search) {
  if (!found.length)
    return empty("inbox", "No ideas here", search ? "Try fewer words, or another list." : NONE);
  return html`<ul class="rows">${found.map((idea) => ideaRow(workspace, board, idea))}</ul>`;
}

/**
 * The board holds only the latest candidates, so in a flood each new one pushes the rows up. They
 * stand still while someone is pointing at them.
 */
function Candidates({ workspace, board, total }) {
  const held = useRef({ until: 0, ideas: [], touched: new Set() }).current;
  const latest = board.challenges.filter((each) => each.status in CANDIDATES).sort(oldestFirst);
  const flooded = latest.length < total;
  // One that has left the board since it was clicked here was sorted, and not pushed out.
  const updated = (idea) =>
    board.challenges.find((each) => each.id === idea.id) ?? (!held.touched.has(idea.id) && idea);
  const still = flooded && Date.now() < held.until;
  held.ideas = still ? held.ideas.map(updated).filter((each) => each.status in CANDIDATES) : latest;

  function hold({ type, target }) {
    held.until = Date.now() + HOLD_MS;
    if (type === "click") held.touched.add(target.closest("li")?.dataset.id);
  }
  return html`<div onPointerMove=${hold} onPointerDown=${hold} onClickCapture=${hold}>
    ${rows(workspace, board, held.ideas)}
    ${flooded && html`<p class="pager muted">The list “To review” has the other candidates.</p>`}
  </div>`;
}

/** A list that the live board does not hold, read a page at a time. */
function Searched({ workspace, board, shelf, search, pager }) {
  const status = shelf === "candidates" ? null : shelf;
  const query = { status, search, limit: PAGE, cursor: pager.cursor };
  const load = () => workspace.read("list_challenges", query);
  const [page, placeholder] = useRemote(workspace, load, query);
  if (placeholder) return placeholder;
  return [rows(workspace, board, page.challenges, search), pager.view(page.nextCursor)];
}

export function Ideas({ workspace, board }) {
  const { session, counts } = board;
  const pager = usePager();
  const [filter, setFilter] = useState({ shelf: "candidates", search: "" });
  const collecting = session.phase === "collecting";

  const narrow = (name) => (value) => {
    setFilter({ ...filter, [name]: value });
    pager.reset();
  };

  const { sizes, shelves } = shelvesOf(counts, collecting);
  const shelf = filter.shelf in shelves ? filter.shelf : "inbox";
  const list =
    shelf === "candidates" && !filter.search
      ? html`<${Candidates} workspace=${workspace} board=${board} total=${sizes.candidates} />`
      : html`<${Searched} workspace=${workspace} shelf=${shelf} search=${filter.search}
          pager=${pager} board=${board} />`;
  return card(
    heading(workspace, session),
    html`
      <div class="row filters">
        ${select("List", shelf, shelves, narrow("shelf"))}
        ${searchBox("Search ideas", filter.search, narrow("search"))}
      </div>
      ${list}
      ${collecting && shortlistFooter(workspace, board)}`,
  );
}
