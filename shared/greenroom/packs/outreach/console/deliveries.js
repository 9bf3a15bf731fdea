// The lists of approved messages: ready to send, waiting, sent and failed.

import {
  badge,
  card,
  confirmAction,
  copy,
  count,
  empty,
  html,
  moment,
  toast,
  until,
  useEffect,
  usePager,
  useRemote,
} from "greenroom";
import { personNotes } from "./notes.js";
import { openProfile } from "./profile.js";

const isEmpty = ({ deliveries, held, next }) => !deliveries.length && !held && !next;

/** `actions(delivery, ids)` draws each one's buttons, and `none` stands in for an empty list. */
function useDeliveries(workspace, state, { intro, none, actions }) {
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

export function Ready({ workspace }) {
  async function mark(handle, ids) {
    await workspace.act("mark_dm_sent", ids);
    toast(`The DM to @${handle} is marked as sent. You can undo that under Sent.`);
  }

  const release = ({ handle, block, obstacle }, ids) =>
    confirmAction(
      workspace,
      "release_dm",
      { ...ids, block },
      {
        title: `Release the DM to @${handle}?`,
        intro: `${obstacle} Release it only if that was not their own wish, as with a manager's address. The address still gets no email.`,
        action: "Release",
        danger: true,
      },
    );

  async function cancel({ handle }, ids) {
    await workspace.act("cancel_message", ids);
    toast(`The DM to @${handle} is cancelled. You can bring it back under Failed.`);
  }

  const held = (delivery, ids) => html`
    <button onClick=${() => openProfile(workspace, { id: ids.influencerId, handle: delivery.handle })}>
      Open @${delivery.handle}
    </button>
    ${delivery.block && html`<button onClick=${() => release(delivery, ids)}>Release</button>`}
    <button onClick=${() => cancel(delivery, ids)}>Do not send</button>`;

  const ready = ({ handle, text, link }, ids) => html`
    <button onClick=${() => copy(text)}>Copy text</button>
    <a class="button" href=${link} target="_blank" rel="noreferrer">Open conversation</a>
    <button class="primary" onClick=${() => mark(handle, ids)}>Mark as sent</button>`;

  return useDeliveries(workspace, "ready", {
    intro:
      "Instagram does not let a business start a conversation through its API, so you send these yourself.",
    none: empty(
      "send",
      "Nothing to send",
      "Instagram DMs that you approve in Review wait here for you to send them.",
    ),
    actions: (delivery, ids) => (delivery.obstacle ? held : ready)(delivery, ids),
  });
}

export function Waiting({ workspace }) {
  async function sendNow({ handle }, ids) {
    await workspace.act("send_message_now", ids);
    toast(`The email to @${handle} is on its way.`);
  }

  const cancel = ({ handle, to }, ids) =>
    confirmAction(workspace, "cancel_message", ids, {
      title: `Stop the email to @${handle}?`,
      intro: `Nothing goes to ${to}. It moves to Failed, from where you can send it after all.`,
      action: "Do not send",
      danger: true,
    });

  const nextTry = ({ next_try }) =>
    next_try && html`<small>Next try: ${until(next_try) > 0 ? moment(next_try) : "now"}</small>`;

  return useDeliveries(workspace, "queued", {
    intro: "Approved email that has not left yet. Send now also goes past the daily limit.",
    none: empty("check", "No email is waiting", "Approved email waits here until it is sent."),
    actions: (delivery, ids) => html`
      ${delivery.obstacle ? html`<small>If that is still so at its turn, it moves to Failed.</small>` : nextTry(delivery)}
      <button onClick=${() => cancel(delivery, ids)}>Cancel</button>
      <button disabled=${Boolean(delivery.obstacle || delivery.needs_check)} onClick=${() => sendNow(delivery, ids)}>Send now</button>`,
  });
}

const TONES = { replied: "good", bounced: "bad", unsubscribed: "bad" };

export function Sent({ workspace }) {
  async function undo({ handle }, ids) {
    await workspace.act("unmark_dm_sent", ids);
    toast(`The DM to @${handle} is back under Ready to send.`);
  }

  return useDeliveries(workspace, "sent", {
    intro: "Email that the mail server accepted, and DMs that you marked as sent.",
    none: empty(
      "send",
      "Nothing sent yet",
      "Approve a draft in Review, and it appears here once it has gone out.",
    ),
    actions: (delivery, ids) => html`
      ${delivery.captured ? badge("pending", "Captured locally, not delivered") : badge("sent")}
      ${delivery.outcomes.map((each) => badge(each, undefined, TONES[each]))}
      <small>${moment(delivery.sent_at)}</small>
      ${
        delivery.channel === "dm" &&
        html`<button class="small" onClick=${() => undo(delivery, ids)}>Mark as not sent</button>`
      }`,
  });
}

const UNKNOWN = "delivery_unknown";

// Someone else may have sent it again while this person was looking.
const lookFirst = (approvedAt) =>
  `It was last approved at ${moment(approvedAt)}. Look in your sent mail from then on.`;

export function Failed({ workspace }) {
  function resend(delivery, ids) {
    const { handle, error_code, approved_at: approvedAt } = delivery;
    const { resend_to: to, resend_from: sender } = delivery;
    const input = { ...ids, to, sender, approvedAt };
    const done = () =>
      toast(
        to
          ? `The email to @${handle} is queued again.`
          : `The DM to @${handle} is under Ready to send again.`,
      );
    if (error_code !== UNKNOWN) return workspace.act("resend_message", input).then(done);
    return confirmAction(workspace, "resend_message", input, {
      title: `Send it again, to ${to}?`,
      intro: `It may have reached @${handle}. ${lookFirst(approvedAt)} Otherwise they could get it twice.`,
      action: "Send again",
      danger: true,
      done,
    });
  }

  function resolve({ to, approved_at: approvedAt }, ids, happened) {
    const input = { ...ids, happened, approvedAt };
    return confirmAction(workspace, "resolve_message", input, {
      title: `Record the email to ${to} as ${happened ? "sent" : "not sent"}?`,
      intro: `${lookFirst(approvedAt)} This cannot be changed later.`,
      action: happened ? "It was sent" : "It was not sent",
    });
  }

  function actions(delivery, ids) {
    const { influencerId: id, handle, error_code, resend_to, obstacle } = delivery;
    const from = delivery.resend_from === delivery.sender ? "" : ` from ${delivery.resend_from}`;
    return html`
      ${obstacle && html`<small>It cannot be sent again. ${obstacle}</small>`}
      ${
        error_code === UNKNOWN &&
        html`<button onClick=${() => resolve(delivery, ids, true)}>It was sent</button>
          <button onClick=${() => resolve(delivery, ids, false)}>It was not sent</button>`
      }
      ${
        obstacle
          ? html`<button onClick=${() => openProfile(workspace, { id, handle })}>Open @${handle}</button>`
          : html`<button class="wraps" onClick=${() => resend(delivery, ids)}>
              ${resend_to ? `Send again to ${resend_to}${from}` : "Move to Ready to send"}
            </button>`
      }`;
  }

  return useDeliveries(workspace, "failed", {
    intro: "Sending one again is logged as a new approval by you.",
    none: empty(
      "check",
      "No failed deliveries",
      "An approved message that was cancelled or could not be sent appears here, with the reason.",
    ),
    actions,
  });
}
