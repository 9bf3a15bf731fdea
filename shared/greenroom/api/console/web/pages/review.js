// Review: the pending proposals, oldest first, and the one being decided.

import { useLayoutEffect, useRef } from "preact/hooks";
import { html } from "../core/html.js";
import { useKeys } from "../core/keys.js";
import { useSettled } from "../core/settling.js";
import { number } from "../core/words.js";
import { empty, loading } from "../parts/blocks.js";
import { useSettledInView } from "../parts/dialog.js";
import { AllowMore } from "../review/allow-more.js";
import { BulkStatus, useBulk } from "../review/bulk.js";
import { useDrafted } from "../review/drafts.js";
import { reviewOf } from "../review/extensions.js";
import { Filters, focusSearch, isNarrowed } from "../review/filters.js";
import { useChecking, useSweeping } from "../review/housekeeping.js";
import { useOpened, useProposal } from "../review/opened.js";
import { neighbour, Panes, usePlace } from "../review/panes.js";
import { Pages, Rows, SelectAll, useMatches, useTicked } from "../review/pending-list.js";
import { decidedBy, Proposal } from "../review/proposal.js";
import { useQueue } from "../review/queue.js";
import { Whose } from "../review/quorum.js";
import { Undoable } from "../review/related.js";
import { isSet } from "../review/set-card.js";
import { DraftNotice, useVerdicts, VerdictButtons } from "../review/verdicts.js";
import { waysForward } from "../review/ways-forward.js";

const HINTS = html`<p class="hints">
  <kbd>J</kbd><kbd>K</kbd> move <kbd>X</kbd> select <kbd>/</kbd> search
</p>`;

export function Review(props) {
  const { workspace } = props;
  const place = usePlace(props, "review");
  const [queue, opened, bulk] = [useQueue(workspace), useOpened(workspace), useBulk(workspace)];
  const decides = workspace.can("proposals.decide");
  const matches = useMatches(queue, place.filter, decides && !place.filter.whose);
  const ticked = useTicked(queue, place.filter);
  const listed = queue.get(place.id);
  const [stored, placeholder] = useProposal(opened, place.id, Boolean(listed?.gone));
  const proposal = useDrafted(workspace, stored);
  const following = neighbour(matches.entries, place.id, 1);

  // Only the reviewer moves on. If someone else decides the proposal being read, it stays on
  // screen with its outcome, or the next one would be under a finger that is about to approve.
  function moveOn() {
    const next = following ?? neighbour(matches.entries, place.id, -1);
    place.change({ id: next?.id === place.id ? null : next?.id });
    queue.sweep();
  }

  const verdicts = useVerdicts(opened, (decided) => {
    queue.noteOpened(decided);
    if (decided.id === place.id) moveOn();
  });

  const reads = useRef();
  reads.current = place.id;

  function decideTicked(verdict) {
    bulk.ask(verdict, ticked.entries, {
      choicesOf: (id) => verdicts.chosen(id),
      each(decided) {
        queue.noteOpened(decided);
        queue.sweep();
      },
      after() {
        ticked.set([]);
        // A long run must not take away a proposal that they are still reading.
        if (reads.current === place.id && queue.get(place.id)?.gone)
          place.change({ id: null, opened: false });
      },
    });
  }

  // The page chose it, and it could never have run, so nobody is about to decide it.
  useLayoutEffect(() => {
    const dead = proposal?.status === "expired" && !proposal.ways_forward.length;
    if (!place.opened && dead && !opened.read(place.id).wasPending) moveOn();
  }, [stored]);

  useSweeping(queue, matches.rows);
  useChecking(workspace, matches.rows);
  useFollowing(place, matches, queue);
  useLayoutEffect(() => {
    if (!stored) return;
    queue.noteOpened(stored);
    opened.prefetch(following?.id);
  }, [stored]);

  const open = proposal?.status === "pending" && !listed?.gone;
  const settled = useSettledInView(`${proposal?.id} ${proposal?.digest} ${place.showing}`);
  const ready = settled && open && place.showing && !bulk.running;
  const offered = verdicts.offered(proposal, ready);
  const choosing = open && decides ? verdicts.choosing(proposal) : null;
  const many = ticked.entries.length > 0 && !bulk.running;
  const onTicked = {
    a: !workspace.live.freeze && (() => decideTicked("approve")),
    r: () => decideTicked("reject"),
  };
  // If others decide the last ticked one, a key meant for it must not land on the open proposal.
  const keysSettled = useSettled(many);
  const step = (by) => () => place.open((neighbour(matches.entries, place.id, by) ?? place).id);

  useKeys({
    ...(choosing && reviewOf(workspace, proposal).keys?.({ proposal, ...choosing })),
    ...(many ? onTicked : keysSettled && offered),
    j: step(1),
    k: step(-1),
    x: decides && listed?.gone === false && (() => ticked.toggle(listed)),
    "/": focusSearch,
  });

  if (!place.id && !queue.entries.length && !isNarrowed(place.filter) && !queue.problem)
    return queue.complete
      ? html`${nothingToReview(workspace)}<${BulkStatus} bulk=${bulk} />`
      : loading();

  function actions() {
    if (!proposal) return null;
    if (open && !decides)
      return html`<p class="muted">Your role can read proposals, but not decide them.</p>`;
    if (open)
      return html`<${DraftNotice} proposal=${proposal} drafts=${verdicts.drafts} />
        <${Undoable} plan=${proposal} />
        <${VerdictButtons} offered=${many || keysSettled ? offered : {}} keys=${!many}
          underWay=${verdicts.underWay.get(proposal.id)} edits=${!isSet(proposal)} />
        <${AllowMore} ...${{ proposal, verdicts, queue, bulk }} ready=${(many || keysSettled) && offered.a} />
        ${HINTS}`;
    return html`<p role="alert">It is no longer waiting. ${decidedBy(proposal)}</p>
      ${waysForward(opened, proposal)}
      <button key="next" onClick=${moveOn}>Next</button>`;
  }

  function turn(from) {
    queue.sweep();
    place.narrow({ from });
  }

  const list = { queue, matches, ticked, decides };
  const total = queue.complete
    ? queue.entries.filter((each) => !each.gone).length
    : workspace.live.waiting.pending;
  const reading = proposal
    ? html`<${Proposal} workspace=${workspace} proposal=${proposal} choosing=${choosing} opened=${opened}
        stepButtons=${choosing && verdicts.stepButtons(proposal, ready)} />`
    : placeholder;
  return html`<${Panes} place=${place} reading=${reading} actions=${actions()}>
    ${decides && html`<${Whose} entries=${queue.entries} filter=${place.filter} narrow=${place.narrow} />`}
    <${Filters} filter=${place.filter} facets=${matches.facets} counted narrow=${place.narrow} />
    <${SelectAll} ...${list} filter=${place.filter} total=${total} />
    <${Rows} ...${list} place=${place} />
    <${Pages} matches=${matches} turn=${turn} />
    <${BulkStatus} bulk=${bulk} />
    ${many && bulkButtons(number(ticked.entries.length), onTicked)}
  <//>`;
}

/** With nothing chosen, the page's first proposal is read. The list turns to a chosen one's page. */
function useFollowing(place, { rows, waiting, pageAt }, queue) {
  const first = rows.find((each) => !each.gone);
  useLayoutEffect(() => {
    if (!place.id && first) place.change({ id: first.id });
  }, [place.id, first]);
  useLayoutEffect(() => {
    const index = waiting.findIndex((each) => each.id === place.id);
    if (index >= 0 && !rows.includes(waiting[index]))
      place.change({ filter: { ...place.filter, from: pageAt(index) } });
  }, [place.id, queue.complete]);
}

const bulkButtons = (size, { a, r }) => html`<div class="bulk verdicts">
  <button class="primary" disabled=${!a} onClick=${a || null}>Approve ${size}</button>
  <button class="danger" onClick=${r}>Reject ${size}</button>
</div>`;

const nothingToReview = (workspace) =>
  empty(
    "check",
    "Nothing to review",
    "When an agent asks for something that needs a person, it appears here at once.",
    workspace.can("tokens.manage") &&
      html`<a class="button" href=${workspace.href("tokens")}>Connect an agent</a>`,
  );
