// A list of approved messages in one state.

import { card, count, html, useEffect, usePager, useRemote } from "greenroom";
import { personNotes } from "./notes.js";

/** `actions(delivery, ids)` draws each one's buttons, and `none` stands in for an empty list. */
export function useDeliveries(workspace, state, { intro, none, actions }) {
  const pager = usePager();
  const load = (query) => workspace.read("list_deliveries", query);
  const [listing, placeholder] = useRemote(workspace, load, { state, after: pager.cursor });

  // Dealing with a later page's last message leaves that page empty.
  useEffect(() => {
    if (pager.cursor && listing && !listing.deliveries.length && !listing.next) pager.reset();
  }, [listing]);

  function message(delivery) {
    const { influencerId, campaignId, handle, name, campaign, to, subject, text } = delivery;
    const { error, waiting } = delivery;
    const heading = {
      title: name ? `${name} (@${handle})` : `@${handle}`,
      about: [campaign, to].filter(Boolean).join(" · "),
    };
    return html`<div key="${influencerId}/${campaignId}">${card(
      heading,
      html`
      <div class="stack">
        ${error && html`<p class="notice bad">${error}</p>`}
        ${waiting && !delivery.needs_check && html`<p class="notice warn">${waiting}</p>`}
        ${state !== "sent" && personNotes(workspace, { ...delivery, id: influencerId })}
        <p class="option"><span>${subject && html`<small>${subject}</small>`}${text}</span></p>
      </div>
      <footer>${actions(delivery, { influencerId, campaignId })}</footer>`,
    )}</div>`;
  }

  function draw({ deliveries, held, next }) {
    const holding =
      held > 0 &&
      html`<p class="notice warn">
        Held back by grade X, an unanswered note, a freeze or leaving the campaign: ${count(held, "message")}.
      </p>`;
    if (!deliveries.length && !next) return [holding, none, pager.view(null)];
    return html`<div class="stack narrow">
      <p class="muted">${intro}</p>
      ${holding}
      ${deliveries.map(message)}
      ${pager.view(next)}
    </div>`;
  }

  return placeholder ?? draw(listing);
}
