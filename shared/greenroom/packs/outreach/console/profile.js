// One influencer: their details, campaigns and replies, and editing or erasing them.

import {
  badge,
  closeDialogs,
  confirmAction,
  html,
  moment,
  number,
  only,
  openAction,
  openDialog,
  readable,
  useRemote,
} from "greenroom";
import { personNotes } from "./notes.js";

const SUPPRESSED = {
  unsubscribed: "This address has unsubscribed",
  imported: "This address opted out in an imported list",
  graded: "This address belongs to someone graded X",
  bounced: "Mail to this address bounced",
};
const KINDS = {
  reply: ["Reply", "good"],
  auto_reply: ["Automatic reply", null],
  bounce: ["Bounce", "bad"],
  unsubscribe: ["Unsubscribed", "bad"],
};

function standing(draft) {
  if (!draft) return badge("none", "No draft");
  if (draft.error?.code === "delivery_unknown") return badge("pending", "Outcome unknown");
  if (draft.error?.code === "cancelled") return badge("cancelled");
  return badge(draft.status, draft.captured ? "Captured locally" : undefined);
}

/** How and when the message went, or why it did not. */
function journey({ channel, email, sender, sent_at, approved_at, error }) {
  const how = channel === "dm" ? "Instagram DM" : `Email to ${email}`;
  const when = sent_at
    ? `sent ${moment(sent_at)}`
    : approved_at && `approved ${moment(approved_at)}`;
  return [how, sender && `from ${sender.address}`, when, error?.error].filter(Boolean).join(" · ");
}

/** `erased` is called once they are deleted. */
export function openProfile(workspace, { id: influencerId, handle }, erased) {
  function edit(person) {
    closeDialogs();
    return openProfileForm(workspace, person);
  }

  function erase({ handle, grade }) {
    closeDialogs();
    const afterwards =
      grade === "X"
        ? "They stay on the do-not-contact list."
        : "A later import could add them again. To prevent all contact, grade them X first.";
    return confirmAction(
      workspace,
      "delete_influencer",
      { influencerId },
      {
        title: `Delete @${handle}?`,
        intro: `Their details, drafts and replies are erased for good. ${afterwards}`,
        action: "Delete",
        danger: true,
        done: erased,
      },
    );
  }

  const allow = ({ email, suppressed }) =>
    confirmAction(
      workspace,
      "allow_address",
      { influencerId },
      {
        title: `Allow email to ${email}?`,
        intro: `${SUPPRESSED[suppressed]}. Allow it only if they asked you to, or the fault is mended.`,
        action: "Allow email",
        danger: true,
      },
    );

  const enrol = (campaignId, enrolled) =>
    workspace.act("enroll_influencer", { influencerId, campaignId, enrolled });

  const enrolment = ({ campaignId, campaignName, enrolled, draft }) => html`<li>
    <div class="lines">
      <b>${campaignName}</b>
      ${draft && html`<small>${journey(draft)}</small><small>${draft.text}</small>`}
    </div>
    ${standing(draft)}
    <button type="button" class="small" onClick=${() => enrol(campaignId, !enrolled)}>
      ${enrolled ? "Take out" : "Enrol again"}
    </button>
  </li>`;

  const reply = ({ id, kind, sender, subject, text, received_at }) => html`
    <div class="option" key=${id}>
      <span>
        <small>${badge(null, ...KINDS[kind])} ${sender} · ${moment(received_at)} · ${subject}</small>
        ${text}
      </span>
    </div>`;

  function draw(person) {
    const { name, email, followers, grade, category, bio, enrollments, replies } = person;
    return html`
      ${
        person.suppressed &&
        html`<div class="notice warn row lead">
          <span>${SUPPRESSED[person.suppressed]}, so it gets no email.</span>
          ${
            grade !== "X" &&
            html`<button type="button" class="small" onClick=${() => allow(person)}>Allow again</button>`
          }
        </div>`
      }
      ${personNotes(workspace, person)}
      ${readable({ name, email, followers: number(followers), grade, category, bio })}
      <div class="row">
        <button type="button" onClick=${() => edit(person)}>Edit</button>
        <button type="button" class="danger" onClick=${() => erase(person)}>Delete</button>
      </div>
      ${replies.length > 0 && html`<h3>Replies</h3>${replies.map(reply)}`}
      ${
        enrollments.length > 0 &&
        html`<h3>Campaigns</h3><ul class="rows card sample">${enrollments.map(enrolment)}</ul>`
      }`;
  }

  function Profile() {
    const load = () => workspace.read("get_influencer", { influencerId });
    const [person, placeholder] = useRemote(workspace, load);
    return placeholder ?? draw(person);
  }

  openDialog({ title: `@${handle}`, body: Profile });
}

const FIELDS = ["handle", "name", "email", "followers", "grade", "category", "bio", "notes"];

/** With `person` it edits them, and sends only what changed, so that no newer edit is undone. */
export async function openProfileForm(workspace, person) {
  const { input } = await workspace.get("forms/add_influencer");
  // These allow enough characters to be drawn as boxes of several lines.
  for (const name of ["handle", "email"]) input.properties[name].format = "text";
  const update = (fields) => [
    "update_influencer",
    { ...fields, influencerId: person.id, liftX: person.grade === "X" },
  ];
  await openAction(workspace, {
    title: person ? `Edit @${person.handle}` : "Add an influencer",
    action: "Save",
    schema: only(input, FIELDS),
    initial: person,
    unchanged: person && update(Object.fromEntries(FIELDS.map((name) => [name, person[name]]))),
    call: (form) => (person ? update(form.changes()) : ["add_influencer", form.values()]),
  });
}
