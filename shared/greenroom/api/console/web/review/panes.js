// A list of proposals beside the one being read. A phone shows one of the two at a time.

import { useLayoutEffect, useState } from "preact/hooks";
import { showAddress } from "../core/address.js";
import { classes, html } from "../core/html.js";
import { badge } from "../parts/blocks.js";

const phone = matchMedia("(width < 800px)");

/**
 * What a page of proposals shows, kept in the address: the `filter`, and the `id` being read.
 * `opened` says that the person or a link chose it, rather than the page.
 */
export function usePlace({ workspace, item, query }, page) {
  const [place, setPlace] = useState({ id: item, opened: Boolean(item), filter: query });
  const change = (changes) => setPlace((before) => ({ ...before, ...changes }));
  const { id, opened, filter } = place;
  const address = workspace.href(opened && id ? `${page}/${id}` : page, filter);

  useLayoutEffect(() => showAddress(address), [address]);
  useLayoutEffect(() => {
    document.querySelector(".queue [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [id]);

  function open(id) {
    // So that a phone's Back button returns to the list.
    if (phone.matches && !opened) history.pushState(null, "", address);
    change({ id, opened: true });
  }

  return {
    ...place,
    change,
    open,
    /** Whether the proposal is on screen at all. */
    showing: opened || !phone.matches,
    narrow: (changes) =>
      change({ id: null, opened: false, filter: { ...filter, from: "", ...changes } }),
  };
}

export function Row({ proposal, place, agent, note, grouped, children }) {
  const doubt = proposal.possibly_done && proposal.status !== "executed";
  const size = proposal.step_count > 1 && ` · ${proposal.step_count} steps`;
  return html`<li class=${classes(proposal.gone && "gone", grouped && "grouped")}>
    ${children}
    <button aria-current=${proposal.id === place.id} onClick=${() => place.open(proposal.id)}>
      <b>${proposal.summary}</b><small><span>${agent ?? proposal.token_name}${size}</span>${doubt && badge("pending", "Possibly done")}${note}</small>
    </button>
  </li>`;
}

/** `children` is the list's side. `reading` and `actions` are the other's. */
export function Panes({ place, reading, actions, children }) {
  return html`<div class=${classes("panes", place.opened && place.id && "opened")}>
    <section class="queue" aria-label="Proposals">${children}</section>
    <section class="reading" aria-label="Selected proposal">
      <button class="quiet back" onClick=${() => place.change({ opened: false })}>
        ← All proposals
      </button>
      <article key=${place.id} class="stack" tabindex="0">${reading}</article>
      ${actions && html`<footer>${actions}</footer>`}
    </section>
  </div>`;
}

/** The entry `by` places from the one with this id, skipping those that are gone. */
export function neighbour(entries, id, by) {
  const index = entries.findIndex((each) => each.id === id);
  const stays = (each) => !each.gone;
  if (index < 0) return entries.find(stays);
  return by > 0 ? entries.slice(index + 1).find(stays) : entries.slice(0, index).findLast(stays);
}
