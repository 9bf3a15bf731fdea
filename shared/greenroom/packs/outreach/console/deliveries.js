// A list of approved messages in one state.

import { card, count, html, useEffect, usePager, useRemote } from "greenroom";
import { personNotes } from "./notes.js";

const isEmpty = ({ deliveries, held, next }) => !deliveries.length && !held && !next;

/** `actions(delivery, ids)` draws each one's buttons, and `none` stands in for an empty list. */
export function useDeliveries(workspace, state, { intro, none, actions }) {
  const pager = usePager();
  const load = (query) => workspace.read("list_deliveries", query);
  const [listing, placeholder] = useRemote(workspace, load, { state, after: pager.cursor });

  // Dealing with a later page's last message leaves that page empty.
  useEffect(() => {
    if (pager.cursor && listing && isEmpty(listing)) pager.reset();
  }, [listing]);

  function message(delivery) {
    const { influencerId, campaignId, handle, name, campaign, to, subject, text } = delivery;
    const { error, obstacle, sender } = delivery;
    const delay = state !== "failed" && (obstacle ?? delivery.waiting);
    // An unanswered note of their own explains itself below.
    const asksNote = delivery.needs_check && (state === "ready" ? !delivery.block : !obstacle);
    const heading = {
      title: name ? `${name} (@${handle})` : `@${handle}`,
      about: [campaign, to, sender && `from ${sender}`].filter(Boolean).join(" · "),
    };
    return html`<div key="${influencerId}/${campaignId}">${card(
      heading,
      html`
      <div class="stack">
        ${error && html`<p class="notice bad">${error}</p>`}
        ${delay && !asksNote && html`<p class="notice warn">${delay}</p>`}
        ${state !== "sent" && personNotes(workspace, { ...delivery, id: influencerId })}
        <p class="option"><span>${subject && html`<small>${subject}</small>`}${text}</span></p>
      </div>
      <footer>${actions(delivery, { influencerId, campaignId })}</footer>`,
    )}</div>`;
  }

  function draw({ deliveries, held, held_back, next }) {
    if (isEmpty(listing)) return [none, pager.view(null)];
    return html`<div class="stack narrow">
      <p class="muted">${intro}</p>
      ${deliveries.map(message)}
      ${
        held > 0 &&
        html`<section class="stack" aria-label="Held back">
          <h2>Held back: ${count(held, "message")}</h2>
          ${held_back.map(message)}
        </section>`
      }
      ${pager.view(next)}
    </div>`;
  }

  return placeholder ?? draw(listing);
}
